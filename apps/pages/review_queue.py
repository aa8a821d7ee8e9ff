"""Queries and JSON for the review screen."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.urls import reverse

from apps.pages.models import Line, Page, Report
from apps.pages.review_status import IS_APPROVED, Stage, annotate_stage, get_current_keys, get_current_lines
from apps.pages.shared_sentences import (
    LineChange,
    filter_current,
    get_previous_video,
    get_sentence_lines,
    load_lines,
    plan_changes,
)
from apps.pages.uncertain_lines import get_uncertain_reasons
from apps.pages.wording_problems import Passage, get_passage, get_problems
from apps.signing.models import SentenceVideo
from apps.signing.stored_plan import StoredPlan
from sanketvaani.engine.problems import Code
from sanketvaani.engine.selection.plan import Source


def build_review_queue(page: Page) -> list[dict[str, Any]]:
    """Return the JSON of the page's draft and live lines, riskiest first."""
    index_by_key = {key: place for place, key in enumerate(get_current_keys(page))}
    lines = sorted(
        _prefetch_review_data(page.lines.filter(key__in=index_by_key)),
        key=lambda line: index_by_key[line.key],
    )
    passages = {p["key"]: p for revision in (page.draft, page.live) if revision for p in revision.passages}
    uncertain = get_uncertain_reasons([page.pk])
    described = [
        _serialize_line(line, passages[line.key], uncertain.get((page.pk, line.key), [])) for line in lines
    ]
    # A sentence such as "It is not safe" can be judged only with the one before it.
    for line, previous_line in zip(described[1:], lines, strict=False):
        line["before"] = previous_line.text
    return sorted(described, key=_compute_risk_key, reverse=True)


def get_pages_to_review() -> list[dict[str, Any]]:
    """Return a row (`page`, `sentences`, `reported`) for each page with unapproved or reported lines.

    Reported pages come first, then live pages, then those with the oldest draft.
    """
    open_reports = Line.objects.filter(reports__closed_at=None, reports__isnull=False)
    reported = set(open_reports.values_list("page", "key"))
    in_review = Line.objects.filter(video__in=SentenceVideo.objects.filter_valid()).exclude(IS_APPROVED)
    pending = reported | set(in_review.values_list("page", "key"))
    pending &= get_current_lines({page for page, _ in pending})
    sentences, reports = (Counter(page for page, _ in lines) for lines in (pending, pending & reported))
    pages = (
        Page.objects.select_titles().filter(pk__in=sentences).select_related("section").order_by("draft_id")
    )
    rows: list[dict[str, Any]] = [
        {"page": page, "sentences": sentences[page.pk], "reported": reports[page.pk]} for page in pages
    ]
    return sorted(rows, key=lambda row: (not row["reported"], not row["page"].live_id))


def describe_line(pk: int) -> dict[str, Any]:
    """Describe one line, with `other_pages`: those that hold its sentence, and what approving would do."""
    (line,) = _prefetch_review_data(Line.objects.filter(pk=pk))
    others = load_lines(get_sentence_lines(line).exclude(pk=pk))
    if line.stage == Stage.UNSIGNED:
        changes = [LineChange(other) for other in others]
    else:
        changes = plan_changes(line.key, line.video, get_previous_video(line), others)
    uncertain = get_uncertain_reasons([line.page_id]).get((line.page_id, line.key), [])
    described = _serialize_line(line, get_passage(line), uncertain)
    return described | {"other_pages": describe_changes(filter_current(changes))}


def describe_changes(changes: Sequence[LineChange]) -> list[dict[str, Any]]:
    """Describe each change for the review screen, those that change something first."""
    return [
        {
            "line": change.line.pk,
            "title": str(change.line.page),
            "url": reverse("pages:review", args=[change.line.page_id]),
            "is_live": bool(change.line.page.live_id),
            "text": change.line.text,
            "changes": not change.is_empty,
            "outcome": change.description,
        }
        for change in sorted(changes, key=lambda change: change.is_empty)
    ]


def _prefetch_review_data(lines: QuerySet[Line]) -> Iterable[Any]:
    """Annotate `lines` with `stage` and `open_reports`, and join their videos and approvals."""
    reports = Prefetch("reports", Report.objects.filter(closed_at=None), to_attr="open_reports")
    return (
        annotate_stage(lines)
        .select_related("video__read_back", "approval__reviewer")
        .defer("video__pieces")
        .prefetch_related(reports)
    )


def _serialize_line(line: Any, passage: Passage, uncertain: list[str]) -> dict[str, Any]:
    """Return the JSON of a line from `_prefetch_review_data`. `uncertain` holds its flags' reasons."""
    video = line.video if line.stage != Stage.UNSIGNED else None
    approval = line.approval if line.approval and not line.approval.revoked_at else None
    return {
        "id": line.pk,
        "text": line.text,
        "wording": line.wording,
        "stage": line.stage,
        "video": video and video.pk,
        "plan": video and video.stored_plan.replace_problems(get_problems(passage, video)).to_json(),
        "uncertain": uncertain,
        "engine": video and video.get_engine_display(),
        "earlier": video and video.earlier_id,
        "approval": approval and {"by": str(approval.reviewer), "reason": approval.reason},
        "reports": [
            {"id": report.pk, "gloss": report.gloss, "message": report.message}
            for report in line.open_reports
        ],
        "read_back": _serialize_read_back(video) if video and not video.practice else None,
    }


def _serialize_read_back(video: SentenceVideo) -> dict[str, Any]:
    """Return the state and doubts of the recogniser's check of `video`."""
    if not (read_back := getattr(video, "read_back", None)):
        return {"state": "waiting", "error": "", "doubts": []}
    state = "failed" if read_back.error else "doubts" if read_back.doubts else "agrees"
    return {"state": state, "error": read_back.error, "doubts": read_back.doubts}


def _compute_risk_key(line: dict[str, Any]) -> tuple[int, ...]:
    """Return the sort key of a serialized line: reports weigh most, then stage, then problems."""
    plan = StoredPlan.from_json(line["plan"] or {"problems": [], "tokens": []})
    return (
        len(line["reports"]),
        line["stage"] == Stage.IN_REVIEW,
        sum(problem.code in (Code.MEANING, Code.MISSING) for problem in plan.problems),
        len(plan.blocking_problems),
        sum(token.source is Source.NUMBER or token.is_critical for token in plan.tokens),
        len(plan.problems),
    )
