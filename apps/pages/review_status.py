"""Queries for the review stage of a page's lines."""

from collections import Counter
from collections.abc import Collection
from enum import StrEnum
from typing import Any

from django.db.models import Case, Exists, F, Func, JSONField, OuterRef, Q, QuerySet, Value, When

from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Clip, Signer
from apps.dictionary.models.signers import SignerQuerySet
from apps.pages.models import Line, Page, Revision
from apps.signing.models import Approval, ClipUse, SentenceVideo

IS_APPROVED = Q(approval__video=F("video"), approval__revoked_at=None)  # lines whose latest video is approved


class Stage(StrEnum):
    """The review stage of a line's latest video."""

    UNSIGNED = "unsigned"
    IN_REVIEW = "in-review"
    APPROVED = "approved"


def annotate_stage(lines: QuerySet[Line]) -> QuerySet[Any]:
    """Annotate each line with `stage`, the Stage value of its latest video."""
    valid_video = SentenceVideo.objects.filter_valid().filter(pk=OuterRef("video"))
    stage = Case(
        When(~Exists(valid_video), then=Value(Stage.UNSIGNED.value)),
        When(IS_APPROVED, then=Value(Stage.APPROVED.value)),
        default=Value(Stage.IN_REVIEW.value),
    )
    return lines.annotate(stage=stage)


def get_revision_lines(revision: Revision) -> QuerySet[Line]:
    """Return the lines of the revision's signed passages."""
    return Line.objects.filter(page=revision.page_id, key__in=revision.keys)


def get_usable_videos(page: Page) -> QuerySet[SentenceVideo]:
    """Return the valid videos for the page's region, and for its signer unless that signer has no clips."""
    videos = SentenceVideo.objects.filter_valid().filter(region=page.region_id)
    if page.signer_id and Dictionary().get_signer(page.signer_id):
        return videos.filter(Q(signer=page.signer_id) | Q(signer=None))
    return videos


def get_lines_without_gpu_version(revision: Revision) -> QuerySet[Line]:
    """Return the revision's lines that have a valid video whose joins are not by FramePack."""
    cpu_videos = SentenceVideo.objects.filter_valid().exclude(engine=SentenceVideo.Engine.FRAMEPACK)
    return get_revision_lines(revision).filter(video__in=cpu_videos)


def get_current_keys(page: Page) -> list[str]:
    """Return the line keys of the draft, followed by those that only the live revision has."""
    return list(
        dict.fromkeys(key for revision in (page.draft, page.live) if revision for key in revision.keys)
    )


def get_current_lines(pages: Collection[int] | QuerySet) -> set[tuple[int, str]]:
    """Return (page id, line key) for the draft and live lines of `pages`, without loading any revision."""
    rows = Page.objects.filter(pk__in=pages).values_list(
        "pk", _select_line_keys("draft"), _select_line_keys("live")
    )
    return {(page, key) for page, *revisions in rows for keys in revisions for key in keys or ()}


def get_live_lines(page_ids: Collection[int]) -> set[tuple[int, str]]:
    """Return each page's id with each line key of its live revision."""
    rows = Page.objects.filter(pk__in=page_ids).values_list("pk", _select_line_keys("live"))
    return {(page_id, key) for page_id, keys in rows for key in keys or ()}


def _select_line_keys(revision_field: str) -> Func:
    """Return an SQL expression for the signed line keys of a page's `revision_field`, "draft" or "live"."""
    path = Value("$[*] ? (@.signed == true).key")
    return Func(
        f"{revision_field}__passages", path, function="jsonb_path_query_array", output_field=JSONField()
    )


def count_stages(revision: Revision) -> Counter[str]:
    """Return the number of the revision's lines at each Stage."""
    return Counter(annotate_stage(get_revision_lines(revision)).values_list("stage", flat=True))


def count_gaps(revision: Revision) -> int:
    """Return the number of the revision's lines that have no public video."""
    return (
        get_revision_lines(revision)
        .filter(~Exists(Approval.objects.filter_public().filter(pk=OuterRef("approval"))))
        .count()
    )


def get_video_signers(videos: Collection[int] | QuerySet) -> SignerQuerySet:
    """Return the signers who appear in `videos`, given as ids or a query set."""
    clips = Clip.objects.filter(pk__in=ClipUse.objects.filter(video__in=videos).values("clip"))
    return Signer.objects.filter(pk__in=clips.values("recording__signer"))
