"""Exports a lesson with a signer in one corner.

Approvals and consent are checked three times: at the request, by the worker, and at download.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from apps.core import audit
from apps.core.permissions import require_permission
from apps.core.storage import get_derived_store, get_media_store
from apps.jobs import queue
from apps.jobs.claims import complete_job
from apps.jobs.task_names import TaskName
from apps.lessons.models import Lesson
from apps.lessons.timing import plan_timeline, retime_cues
from apps.lessons.uploading import get_spoken_passages
from apps.pages.review_status import get_revision_lines, get_video_signers
from apps.signing.models import Approval, SentenceVideo
from apps.signing.rendering import build_notice
from apps.signing.sentence_videos import get_video_path
from sanketvaani.engine.lesson_video import VERSION, Inset, Timeline, write_lesson
from sanketvaani.engine.video.captions import format_webvtt
from sanketvaani.errors import InputError
from sanketvaani.storage.store import compute_fingerprint
from sanketvaani.system.thread_pool import Progress

MAX_HOURS = 5  # the audio must fit in a WAV file


@dataclass(frozen=True)
class Export:
    """Everything that determines an exported lesson's video and subtitles."""

    lesson: Lesson
    videos: list[SentenceVideo]
    timeline: Timeline
    notice: str

    @property
    def path(self) -> Path:
        """The MP4's path. Its name is a hash of every input, so it changes whenever the video would."""
        lesson, digests = self.lesson, [video.digest for video in self.videos]
        inputs = str(lesson), lesson.corner, int(lesson.size), digests, self.timeline, self.notice
        return lesson.export_directory / f"{compute_fingerprint(VERSION, *inputs)}.mp4"

    @property
    def seconds(self) -> float:
        return self.timeline.total / self.timeline.fps

    @property
    def subtitles(self) -> str:
        """The lesson's subtitles as WebVTT, retimed to the export."""
        text = format_webvtt(retime_cues(self.lesson.cues, self.timeline))
        # Subtitles at the top would cover a signer in a top corner, so move them just above the notice.
        return re.sub(r"(--> \S+) line:0", r"\1 line:-3", text) if "top" in self.lesson.corner else text


def plan_export(lesson: Lesson) -> Export:
    """Return the lesson's export, without writing it.

    Raise InputError unless every sentence has a video that the public may see, or if it would exceed
    `MAX_HOURS`.
    """
    videos = _get_approved_videos(lesson)
    signing = [(each["cue"], video.frames) for each, video in zip(lesson.sentences, videos, strict=True)]
    timeline = plan_timeline(lesson.cues, signing, lesson.seconds, settings.PROFILE.fps)
    signers = list(get_video_signers([video.pk for video in videos]))
    export = Export(lesson, videos, timeline, build_notice(signers, any(video.practice for video in videos)))
    if export.seconds > MAX_HOURS * 3600:
        raise InputError(
            f"With its signing the lesson would exceed the limit of {MAX_HOURS} hours. Split it."
        )
    return export


@transaction.atomic
def request_export(user: User, lesson: Lesson, corner: str, size: int) -> None:
    """Enqueue an export with the signer in `corner`, `size` pixels high.

    Raise InputError if an export is active or the lesson cannot be exported.
    """
    require_permission(user, "lessons.change_lesson")
    lesson.refresh_from_db(from_queryset=Lesson.objects.select_for_update())
    if lesson.job and lesson.job.is_active:
        raise InputError("This lesson is being exported already.")
    plan_export(lesson)
    task = TaskName.EXPORT_LESSON
    arguments: dict[str, Any] = {"pk": lesson.pk, "corner": corner, "size": size}
    lesson.job = queue.enqueue_job(task, title=f"Export “{lesson}”", user=user, **arguments)
    lesson.save(update_fields=["job"])
    audit.record_action(user, lesson, "Requested an export.", action="lesson.export")


@transaction.atomic
def cancel_export(user: User, lesson: Lesson) -> None:
    """Cancel the lesson's export job, if it is active."""
    require_permission(user, "lessons.change_lesson")
    if lesson.job and queue.cancel_job(lesson.job):
        audit.record_action(user, lesson, "Cancelled the export.", action="lesson.cancel_export")


def export_lesson(progress: Progress, pk: int, corner: str = "", size: int = 0) -> dict[str, float]:
    """Task: write the export of lesson `pk`, and delete its earlier exports.

    `corner` and `size` are saved only once the file is complete. The saved values name the file offered for
    download, so a cancelled or failed job leaves the previous export available.
    """
    if not (lesson := Lesson.objects.filter(pk=pk).first()):
        raise InputError(f"Lesson {pk} has been deleted.")
    lesson.corner, lesson.size = corner or lesson.corner, size or lesson.size
    export = plan_export(lesson)
    if not get_media_store().has_file(path := export.path):
        with (
            get_derived_store().lease_files(map(get_video_path, export.videos)) as videos,
            get_media_store().lease_files([lesson.original]) as (original,),
            get_media_store().write_file(path) as temporary_path,
        ):
            inset = Inset(videos, lesson.size, top="top" in lesson.corner, left="left" in lesson.corner)
            write_lesson(
                original, export.timeline, inset, str(lesson), export.notice, temporary_path, progress
            )
    superseded = {earlier.path for earlier in get_media_store().list_files(lesson.export_directory)} - {path}
    with transaction.atomic():
        Lesson.objects.filter(pk=pk).update(corner=lesson.corner, size=lesson.size)
        result = complete_job({"seconds": export.seconds})
    get_media_store().delete_files(superseded)
    return result


def get_finished_export(lesson: Lesson) -> Export:
    """Return the lesson's export. Raise InputError unless its file exists and is up to date."""
    if not get_media_store().has_file((export := plan_export(lesson)).path):
        raise InputError("The lesson has no up-to-date export. Export it again.")
    return export


def _get_approved_videos(lesson: Lesson) -> list[SentenceVideo]:
    """Return the public video of each spoken sentence, in order.

    Raise InputError if one is missing, or if the page's sentences differ from the subtitles'.
    """
    draft = lesson.page.draft
    assert draft
    passages = get_spoken_passages(draft)
    if [passage["text"] for passage in passages] != [sentence["text"] for sentence in lesson.sentences]:
        raise InputError(
            "The page no longer signs exactly the subtitles' sentences. Upload the subtitles again, "
            "with any corrections."
        )
    lines = (
        get_revision_lines(draft)
        .filter(approval__in=Approval.objects.filter_public())
        .select_related("approval__video")
    )
    videos = {line.key: line.approval.video for line in lines if line.approval}
    if missing := [passage["text"] for passage in passages if passage["key"] not in videos]:
        raise InputError(
            f"{len(missing)} of {len(passages)} sentences cannot be exported yet. Each needs an "
            f"interpreter's approval, and its signers' consent or licence on record. First: “{missing[0]}”"
        )
    return [videos[passage["key"]] for passage in passages]
