"""Plan what a revision needs rendered, for both the estimate and the rendering."""

from collections.abc import Collection
from dataclasses import dataclass

from apps.dictionary.lexicon import Dictionary
from apps.pages.adapted_corrections import adapt_correction
from apps.pages.models import Line, Revision
from apps.pages.review_status import get_revision_lines, get_usable_videos
from apps.pages.shared_sentences import get_approved_corrections, has_same_signing
from apps.signing.models import Approval, SentenceVideo
from apps.signing.planning import Edit, Wording, extract_edit, plan_wordings
from sanketvaani.engine.selection.plan import Plan, Source

UNSIGNED_SOURCES = (Source.SPELLED, Source.MISSING)


@dataclass(frozen=True)
class RenderPlan:
    """A revision's lines, divided into those that keep their video, reuse an approval or need rendering."""

    dictionary: Dictionary
    existing_videos: list[tuple[Line, SentenceVideo]]
    reused_approvals: list[tuple[Line, Approval]]  # approved already, on another page or in an older revision
    planned: list[tuple[Line, Plan]]
    wordings: list[Wording]  # one for each entry of `planned`

    def get_gloss_sources(self) -> list[tuple[str, Source]]:
        """Return each gloss of the revision with its source, such as sign or spelled."""
        videos = [video for _, video in self.existing_videos] + [
            approval.video for _, approval in self.reused_approvals
        ]
        rendered = [(token.gloss, token.source) for video in videos for token in video.stored_plan.tokens]
        return rendered + [
            (token.word.gloss, token.source) for _, plan in self.planned for token in plan.tokens
        ]

    @property
    def spelled_percent(self) -> int:
        sources = [source for _, source in self.get_gloss_sources()]
        return round(100 * sum(source in UNSIGNED_SOURCES for source in sources) / max(1, len(sources)))


def plan_revision(revision: Revision, redo: Collection[int] = ()) -> RenderPlan:
    """Plan each line of `revision` that has no usable video or approval. Nothing is saved.

    Videos whose id is in `redo` count as unusable. Corrections carry over to the new plans.
    """
    dictionary = Dictionary()
    dictionary.require_signs()
    signer = dictionary.get_signer(revision.page.signer_id)
    by_key = {line.key: line for line in get_revision_lines(revision)}
    lines = [by_key[key] for key in revision.keys]

    usable = get_usable_videos(revision.page).exclude(pk__in=redo)
    videos = usable.defer("pieces").in_bulk([line.video_id for line in lines])
    lines_without_video = [line for line in lines if line.video_id not in videos]
    approvals = Approval.objects.filter_active().filter(
        key__in=[line.key for line in lines_without_video], video__in=usable
    )
    approvals_by_key = {
        approval.key: approval for approval in approvals.select_related("video").order_by("id")
    }
    corrections = get_approved_corrections(lines_without_video)
    for line in lines_without_video:
        if _is_superseded(approvals_by_key.get(line.key), corrections.get(line.pk)):
            del approvals_by_key[line.key]
    lines_to_plan = [line for line in lines_without_video if line.key not in approvals_by_key]
    corrected = SentenceVideo.objects.filter(corrected=True).in_bulk(
        [line.video_id for line in lines_to_plan]
    )
    region_id = revision.page.region_id

    def get_edit(line: Line) -> Edit:
        """Return the line's own correction, or else an approved one of its sentence, or none."""
        if line.video_id in corrected:
            return extract_edit(corrected[line.video_id])
        if approval := corrections.get(line.pk):
            return adapt_correction(
                approval.video, line, signer.id if signer else None, region_id, dictionary
            )
        return ()

    originals = {passage["key"]: passage["own_wording"] for passage in revision.passages}
    wordings = [
        Wording(line.wording, line.lead_in, get_edit(line), originals[line.key]) for line in lines_to_plan
    ]
    plans = plan_wordings(wordings, dictionary, signer, region_id)
    return RenderPlan(
        dictionary,
        existing_videos=[(line, videos[line.video_id]) for line in lines if line.video_id in videos],
        reused_approvals=[
            (line, approvals_by_key[line.key]) for line in lines_without_video if line.key in approvals_by_key
        ],
        planned=list(zip(lines_to_plan, plans, strict=True)),
        wordings=wordings,
    )


def _is_superseded(approval: Approval | None, correction: Approval | None) -> bool:
    """Return whether `correction` is newer than `approval` and signs the sentence differently."""
    if not approval or not correction:
        return False
    return correction.pk > approval.pk and not has_same_signing(approval.video, correction.video)
