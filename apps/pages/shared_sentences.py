"""Find the other lines with the same sentence, and plan what an approval changes in each."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any

from django.db.models import Exists, OuterRef, Prefetch, QuerySet, Subquery

from apps.dictionary.lexicon import Dictionary
from apps.pages.models import Line, Page
from apps.pages.models.signing import build_sentence_key
from apps.pages.review_status import get_current_lines
from apps.pages.uncertain_lines import get_uncertain_reasons
from apps.signing.models import Approval, SentenceVideo
from sanketvaani.engine.selection.plan import Source


class VideoChange(StrEnum):
    """What happens to a line's video when its sentence is approved on another line."""

    KEEP = "keep"
    REPLACE = "replace"  # with the approved video
    REMAKE = "remake"  # from the approved glosses, for the line's own wording, signer and region


@dataclass(frozen=True)
class LineChange:
    """The effect on one line of a decision on its sentence."""

    line: Line
    video: VideoChange = VideoChange.KEEP
    loses_approval: bool = False
    gains_approval: bool = False

    @property
    def is_empty(self) -> bool:
        return self.video is VideoChange.KEEP and not self.loses_approval and not self.gains_approval

    @property
    def description(self) -> str:
        """The change in words, for the review screen and the audit trail."""
        if self.gains_approval:
            return "The approved video replaces its own." if self.loses_approval else "It gets this approval."
        if self.is_empty:
            return "It stays as it is."
        outcome = {
            VideoChange.KEEP: "It needs a new review.",
            VideoChange.REPLACE: "It gets this video, and the approval once its uncertain text is confirmed.",
            VideoChange.REMAKE: "It is made again with this correction, and needs its own review.",
        }[self.video]
        return f"Its approval is withdrawn. {outcome}" if self.loses_approval else outcome


def get_sentence_lines(line: Line) -> QuerySet[Line]:
    """Return every line with the sentence of `line`, itself and those of old revisions included."""
    return Line.objects.alias(sentence_key=build_sentence_key()).filter(
        sentence_key=_select_sentence_key(line)
    )


def get_sentence_approvals(line: Line) -> QuerySet[Approval]:
    """Return the sentence's unrevoked approvals, including those that only the translation memory holds."""
    approvals = Approval.objects.alias(sentence_key=build_sentence_key("video__"))
    return approvals.filter(sentence_key=_select_sentence_key(line), revoked_at=None)


def get_approved_corrections(lines: Collection[Line]) -> dict[int, Approval]:
    """Map each line's id to the latest standing approval of a corrected video of its sentence, if any."""
    own_keys = Line.objects.filter(pk__in=[line.pk for line in lines]).values_list("pk", build_sentence_key())
    sentence_keys = dict(own_keys)
    approvals = (
        Approval.objects.filter_active()
        .annotate(sentence_key=build_sentence_key("video__"))
        .filter(video__corrected=True, sentence_key__in=sentence_keys.values())
        .select_related("video", "reviewer")
        .defer("video__pieces")
        .order_by("id")
    )
    latest = {approval.sentence_key: approval for approval in approvals}
    return {pk: latest[key] for pk, key in sentence_keys.items() if key in latest}


def load_lines(lines: QuerySet[Line]) -> list[Line]:
    """Load what `plan_changes` reads. A video or page that many lines share is loaded once."""
    videos = SentenceVideo.objects.defer("pieces")
    return list(
        lines.annotate(video_was_approved=Exists(Approval.objects.filter(video=OuterRef("video"))))
        .select_related("approval")
        .prefetch_related(
            Prefetch("page", Page.objects.select_titles()),
            Prefetch("video", videos),
            Prefetch("approval__video", videos),
        )
        .order_by("page_id", "id")
    )


def is_correction(video: SentenceVideo, previous: SentenceVideo | None) -> bool:
    """Return whether approving `video` in place of `previous` decides how the sentence is signed.

    A GPU version does not, and nor does a new sign for a word that was spelled.
    """
    return video.corrected or bool(previous and not has_same_signing(previous, video))


def has_same_signing(first: SentenceVideo, second: SentenceVideo) -> bool:
    """Compare glosses and senses, and also the reviewers' choices of takes if signer and region match."""
    if first.pk == second.pk:
        return True
    if first.stored_plan.glosses != second.stored_plan.glosses:
        return False
    compare_takes = (first.signer_id, first.region_id) == (second.signer_id, second.region_id)
    for one, other in zip(first.stored_plan.tokens, second.stored_plan.tokens, strict=True):
        is_chosen = one.choice is not None or other.choice is not None
        if one.source != other.source:
            if is_chosen:
                return False
        elif one.source is Source.SIGN:
            if is_chosen and compare_takes:
                differs = one.clip_ids != other.clip_ids
            else:
                differs = (one.clip_glosses, one.sense) != (other.clip_glosses, other.sense)
            if differs:
                return False
    return True


def plan_changes(
    key: str, video: SentenceVideo, previous: SentenceVideo | None, lines: Sequence[Any]
) -> list[LineChange]:
    """Return what approving `video` for the line key `key`, in place of `previous`, changes in each line.

    `lines` come from `load_lines`. An approval binds the text, so only a line with the same key can gain it.
    """
    corrects = is_correction(video, previous)
    uncertain = get_uncertain_reasons({line.page_id for line in lines})
    has_clips = cache(lambda signer_id: bool(Dictionary().get_signer(signer_id)))

    def is_outdated(other: SentenceVideo | None) -> bool:
        return bool(corrects and other and not has_same_signing(other, video))

    def plan_change(line: Any) -> LineChange:
        page = line.page
        approved = line.approval.video if line.approval and not line.approval.revoked_at else None
        loses_approval = is_outdated(approved)
        # Another reviewer's correction, which has to stay for its own review.
        has_pending_correction = (
            is_outdated(line.video)
            and line.video.corrected
            and not line.video_was_approved
            and not (previous and has_same_signing(line.video, previous))
        )
        needs_video = is_outdated(line.video) and not has_pending_correction
        suits_signer = video.signer_id in (None, page.signer_id) or not has_clips(page.signer_id)
        if line.key != key or page.region_id != video.region_id or not suits_signer:
            return LineChange(line, VideoChange.REMAKE if needs_video else VideoChange.KEEP, loses_approval)
        awaits_video = line.video == video if line.video else bool(page.live_id or page.waiting_id)
        if not (loses_approval or needs_video or awaits_video):
            return LineChange(line)
        keeps_video = has_pending_correction or line.video == video
        return LineChange(
            line,
            VideoChange.KEEP if keeps_video else VideoChange.REPLACE,
            loses_approval,
            gains_approval=approved != video and (page.pk, key) not in uncertain,
        )

    return [plan_change(line) for line in lines]


def get_previous_video(line: Line) -> SentenceVideo | None:
    """Return the video of the line's last approval, even a withdrawn one."""
    return line.approval.video if line.approval else None


def filter_current(changes: Sequence[LineChange]) -> list[LineChange]:
    """Keep the changes whose line is in its page's draft or live revision."""
    current = get_current_lines({change.line.page_id for change in changes})
    return [change for change in changes if (change.line.page_id, change.line.key) in current]


def _select_sentence_key(line: Line) -> Subquery:
    """Return a subquery for the sentence key of `line`."""
    return Subquery(Line.objects.filter(pk=line.pk).values_list(build_sentence_key())[:1])
