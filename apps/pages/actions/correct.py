"""Change a sentence's glosses or takes. The result is a new video, which needs approval."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from apps.core import audit
from apps.core.permissions import require_permission
from apps.dictionary import language
from apps.dictionary.lexicon import WHOLE_SENTENCE_GLOSS, Dictionary
from apps.dictionary.models import Sentence
from apps.dictionary.sentence_clips import get_or_create_sentence_clip
from apps.jobs.claims import complete_job
from apps.jobs.models import Job
from apps.jobs.queue import enqueue_job
from apps.jobs.task_names import TaskName
from apps.pages import wanted_list
from apps.pages.actions.review import lock_line_at_video
from apps.pages.models import Line
from apps.pages.wording_problems import get_passage
from apps.signing.models import SentenceVideo
from apps.signing.planning import Edit, Wording, extract_edit, plan_wordings
from apps.signing.sentence_videos import render_videos
from apps.signing.stored_plan import SPELL, Choice
from sanketvaani.engine.language.checks.gloss_editing import make_typed_word
from sanketvaani.engine.language.lexical.keys import make_key
from sanketvaani.engine.language.records import Word
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress

MAX_GLOSSES = 400

# {"token": an index in the base video} or {"gloss": "NEW"}, each with a "choice"; or {"sentence": an id}.
CorrectionItem = dict[str, Any]


@transaction.atomic
def request_correction(user: User, line: Line, video: int, base: int, items: list[CorrectionItem]) -> Job:
    """Validate a correction of `line`, and enqueue the job that renders it.

    `video` is the id of the line's latest video, and `base` that of the video whose tokens `items` index.
    Empty `items` discards all corrections, so the sentence is planned from its text.
    """
    require_permission(user, "pages.review_page")
    lock_line_at_video(line, video)
    token_count = len(_get_sentence_video(line, base).stored_plan.tokens)
    if (
        not isinstance(items, list)
        or len(items) > MAX_GLOSSES
        or not all(_is_valid_item(item, token_count) for item in items)
    ):
        raise InputError(f"Give at most {MAX_GLOSSES} glosses, each a word of at most 100 characters.")
    if len(items) > 1 and any("sentence" in item for item in items):
        raise InputError("A recorded sentence cannot be combined with other glosses.")
    return enqueue_job(
        TaskName.APPLY_CORRECTION,
        title=f"Correct “{line.text[:80]}”",
        cluster="interactive",
        user=user,
        **{"reviewer": user.pk, "pk": line.pk, "video": video, "base": base, "items": items},
    )


def apply_correction(
    progress: Progress, reviewer: int, pk: int, video: int, base: int, items: list[CorrectionItem]
) -> None:
    """Task: render the corrected video of line `pk`, and make it the line's latest.

    `reviewer` is a user id. The other parameters are those of `request_correction`.
    """
    line, dictionary = Line.objects.select_related("page").get(pk=pk), Dictionary()
    base_edit = extract_edit(_get_sentence_video(line, base))
    wording = Wording(
        line.wording,
        line.lead_in,
        [_resolve_item(item, base_edit, line, dictionary) for item in items],
        get_passage(line)["own_wording"],
    )
    if len(items) > 1 and any(word.gloss == WHOLE_SENTENCE_GLOSS for word, _ in wording.edit):
        raise InputError(
            "A recorded sentence cannot be combined with other glosses. Reset it to use single signs."
        )
    signer = dictionary.get_signer(line.page.signer_id)
    (plan,) = plan_wordings([wording], dictionary, signer, line.page.region_id, use_recorded_sentences=False)
    (corrected_video,) = render_videos([(wording, plan)], dictionary)
    with transaction.atomic():
        _set_latest_video(
            User.objects.get(pk=reviewer), line, video, corrected_video, "Corrected", "sentence.correct"
        )
        wanted_list.record_spelled_words([(line, plan)], dictionary)
        complete_job(None)


@transaction.atomic
def revert_video(user: User, line: Line, video_id: int, earlier_id: int) -> None:
    """Make the video `earlier_id` the line's latest again, provided that `video_id` still is."""
    require_permission(user, "pages.review_page")
    _set_latest_video(
        user, line, video_id, _get_sentence_video(line, earlier_id), "Went back in", "sentence.revert"
    )


def _set_latest_video(
    user: User, line: Line, latest_id: int, video: SentenceVideo, verb: str, action: str
) -> None:
    """Replace the line's video `latest_id` with `video`, and write an audit entry that starts with `verb`."""
    lock_line_at_video(line, latest_id)
    if line.video_id == video.pk:
        return
    line.video = video
    line.save(update_fields=["video"])
    glosses = " ".join(video.stored_plan.glosses)
    audit.record_action(
        user, line.page, f"{verb} “{line.text}” to video {video.digest[:12]}: {glosses}.", action=action
    )


def _get_sentence_video(line: Line, pk: int) -> SentenceVideo:
    """Return the valid video `pk`, or raise InputError unless it has the line's wording and lead-in."""
    if (
        video := SentenceVideo.objects.filter_valid()
        .filter(pk=pk, wording=line.wording, lead_in=line.lead_in)
        .first()
    ):
        return video
    raise InputError(f"Video {pk} is no longer one of this sentence's valid videos.")


def _is_valid_item(item: object, token_count: int) -> bool:
    """Return whether `item` is a well-formed CorrectionItem for a video with `token_count` tokens."""
    match item:
        case {"sentence": int()}:
            return True
        case {"token": int(index), "choice": choice}:
            is_valid_word = 0 <= index < token_count
        case {"gloss": str(gloss), "choice": choice}:
            is_valid_word = (
                gloss.isprintable() and len(make_key(gloss)) <= 100 and any(map(str.isalnum, gloss))
            )
        case _:
            return False
    return is_valid_word and (choice in (None, SPELL) or isinstance(choice, int))


def _resolve_item(
    item: CorrectionItem, base_edit: Edit, line: Line, dictionary: Dictionary
) -> tuple[Word, Choice]:
    """Convert `item` to a word and a choice of clip. Raise InputError if its clip or sentence is gone."""
    full_span = (0, len(line.wording))
    if "sentence" in item:
        if not (sentence := Sentence.objects.filter(pk=item["sentence"]).first()):
            raise InputError(f"Recorded sentence {item['sentence']} has been deleted.")
        word, choice = Word(WHOLE_SENTENCE_GLOSS, full_span), get_or_create_sentence_clip(sentence).pk
    elif "token" in item:
        word, choice = base_edit[item["token"]][0], item["choice"]
    else:
        spans = language.get_glosser().locate_word(item["gloss"], line.wording)
        word, choice = make_typed_word(item["gloss"], spans[0] if spans else full_span), item["choice"]
    if isinstance(choice, int):
        if not (take := dictionary.get_takes([choice]).get(choice)):
            raise InputError(f"Clip {choice} is no longer in use.")
        matching_glosses = {
            sense.gloss for senses in dictionary.get_senses(word.forms).values() for sense in senses
        }
        # The meaning check reads glosses, so the gloss must name the sign that is shown.
        if take.gloss not in (word.gloss, *matching_glosses):
            word = make_typed_word(take.gloss, word.span)
    return word, choice
