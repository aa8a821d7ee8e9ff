"""Uploads a lesson. Its subtitles become a page, so they are reviewed like any other text."""

from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from apps.core import audit
from apps.core.permissions import require_permission
from apps.core.storage import get_media_store
from apps.lessons.models import Lesson
from apps.lessons.timing import find_first_cue_indexes
from apps.pages.actions.save_draft import Content, create_page, save_draft
from apps.pages.models import Revision, Section
from sanketvaani.engine.documents.body import Block
from sanketvaani.engine.documents.passage import SUMMARY, TITLE
from sanketvaani.engine.formats.non_speech import separate_speech
from sanketvaani.engine.formats.subtitles import MAX_BYTES, build_paragraphs, read_subtitles
from sanketvaani.engine.language.segmentation.validation import check_text
from sanketvaani.engine.lesson_video import measure_lesson_duration
from sanketvaani.engine.video.captions import Cue
from sanketvaani.errors import InputError

MAX_GIGABYTES = 2


@transaction.atomic
def upload_lesson(user: User, title: str, section: Section, video: File, subtitles: File) -> Lesson:
    """Store `video`, and create a lesson with an unpublished page of its subtitles in `section`."""
    require_permission(user, "lessons.add_lesson")
    if video.size > MAX_GIGABYTES * 10**9:
        raise InputError(f"The video is larger than the limit of {MAX_GIGABYTES} GB.")
    cues, body = _parse_subtitles(subtitles)
    lesson = Lesson(page=create_page(user, section, Content(title, body=body)))
    with get_media_store().write_file(lesson.original) as temporary_path:
        with temporary_path.open("wb") as copy:
            copy.writelines(video.chunks())
        try:
            lesson.seconds = measure_lesson_duration(temporary_path)
        except InputError as error:
            raise InputError(f"The video cannot be used. {error}") from error
        _save_cues(lesson, cues)
    audit.record_action(user, lesson, "Uploaded a lesson.", action="lesson.upload")
    return lesson


@transaction.atomic
def replace_subtitles(user: User, lesson: Lesson, subtitles: File) -> None:
    """Replace the lesson's subtitles. Unchanged sentences keep their plainer wording and approval."""
    require_permission(user, "lessons.change_lesson")
    cues, body = _parse_subtitles(subtitles)
    assert lesson.page.draft
    save_draft(user, lesson.page, Content.from_revision(lesson.page.draft, body=body, signed_parts=None))
    _save_cues(lesson, cues)
    audit.record_action(user, lesson, "Replaced the subtitles.", action="lesson.replace_subtitles")


def get_spoken_passages(revision: Revision) -> list[dict[str, Any]]:
    """Return the revision's signed passages, except its title and summary."""
    return [passage for passage in revision.signed_passages if passage["part"] not in (TITLE, SUMMARY)]


def find_unsigned_text(lesson: Lesson) -> list[str]:
    """Return the distinct sound descriptions and speaker labels that are captioned but not signed."""
    signed_text = " ".join(sentence["text"] for sentence in lesson.sentences)
    separated = separate_speech([text for _, _, text in lesson.cues])
    texts = dict.fromkeys(text for cue in separated for text in cue.non_speech)
    return [text for text in texts if text not in signed_text]


def remove_files(instance: Lesson, **signal: Any) -> None:
    """Delete the lesson's original and exports when the transaction commits. Receives `post_delete`."""
    transaction.on_commit(lambda: get_media_store().delete_files([instance.original]), robust=True)
    transaction.on_commit(lambda: get_media_store().delete_directory(instance.export_directory), robust=True)


def _parse_subtitles(subtitles: File) -> tuple[list[Cue], list[Block]]:
    """Parse a subtitle file, and return its cues and the page body made from their speech."""
    cues = read_subtitles(subtitles.read(MAX_BYTES + 1))
    if not (texts := build_paragraphs(cues)):
        raise InputError("The subtitles have no speech to sign, only sound descriptions.")
    check_text("\n\n".join(texts))
    return cues, [{"type": "paragraph", "text": text} for text in texts]


def _save_cues(lesson: Lesson, cues: list[Cue]) -> None:
    """Save `cues` and each sentence's first cue. Raise InputError if a cue starts after the video ends."""
    start, _, text = cues[-1]
    if start >= lesson.seconds:
        raise InputError(
            f"The subtitle “{text[:60]}” starts at {start:.1f} s, "
            f"but the video ends at {lesson.seconds:.1f} s. Are these its subtitles?"
        )
    assert lesson.page.draft
    texts = [passage["text"] for passage in get_spoken_passages(lesson.page.draft)]
    lesson.cues = cues
    lesson.sentences = [
        {"text": t, "cue": cue} for t, cue in zip(texts, find_first_cue_indexes(texts, cues), strict=True)
    ]
    lesson.save()
