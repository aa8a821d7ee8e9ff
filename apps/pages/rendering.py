"""The task that renders a request. Each sentence is saved when done, so a retry renders only the rest."""

from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Max, QuerySet

from apps.dictionary.lexicon import Dictionary
from apps.jobs.claims import complete_job
from apps.jobs.models import Job
from apps.jobs.subtasks import distribute_subtasks
from apps.jobs.task_names import TaskName
from apps.pages import wanted_list
from apps.pages.actions.share_decision import apply_changes, complete_page, lock_pages, reuse_approvals
from apps.pages.events import Event, send_page_event
from apps.pages.models import Line, Page, Request
from apps.pages.planning import RenderPlan, plan_revision
from apps.pages.shared_sentences import get_approved_corrections, load_lines, plan_changes
from apps.pages.uncertain_lines import get_uncertain_reasons
from apps.signing.models import Approval
from apps.signing.planning import Wording
from apps.signing.sentence_videos import render_videos
from sanketvaani.engine.selection.plan import Plan
from sanketvaani.system.thread_pool import Progress, get_thread_count

_BATCH_SIZE = 4  # sentences whose joins are rendered together, so that no thread idles between sentences


class _Sentence(NamedTuple):
    line: Line
    wording: Wording
    plan: Plan


def render_request(progress: Progress, pk: int) -> dict[str, int]:
    """Task: render the lines of request `pk` that need video, and return the counts of lines.

    If the plan spells more than MAX_SPELLED_PERCENT, mark the request as held and return that share instead.
    """
    request = Request.objects.select_related("revision__page", "user").get(pk=pk)
    page = request.revision.page
    progress(0, 0, "Choosing signs")
    last_approval_id = Approval.objects.aggregate(last=Max("pk", default=0))["last"]
    previous_request = (
        request.revision.requests.filter(gpu=False, job__state=Job.State.DONE).exclude(pk=pk).first()
    )
    render_plan = plan_revision(request.revision, request.redo)
    exceeds_spelling_limit = (
        render_plan.spelled_percent > settings.MAX_SPELLED_PERCENT and not page.spelling_allowed
    )
    with transaction.atomic():
        lock_pages(page.lines.all())
        wanted_list.record_spelled_words(render_plan.planned, render_plan.dictionary)
        wanted_list.delete_stale_spelled_words(page)
        request.held = exceeds_spelling_limit and bool(render_plan.planned)
        request.save(update_fields=["held"])
        _apply_reused_approvals(page, render_plan)
        if request.held:
            if not (previous_request and previous_request.held):
                send_page_event(Event.NEEDS_SIGNS, page)
            return complete_job({"spelled_percent": render_plan.spelled_percent})
        _save_planned_signer(page, render_plan)

    # The whole page is planned here, so it has one signer whichever workers render its sentences.
    sentences = [
        _Sentence(line, w, plan)
        for (line, plan), w in zip(render_plan.planned, render_plan.wordings, strict=True)
    ]
    batch_size = _BATCH_SIZE if get_thread_count() > 1 else 1  # small batches balance the workers' load
    distribute_subtasks(
        [sentences[start : start + batch_size] for start in range(0, len(sentences), batch_size)],
        run_locally=lambda batch: _render_batch(batch, render_plan.dictionary),
        remote_task=TaskName.RENDER_BATCH,
        report_remaining=lambda left: progress(
            len(sentences) - sum(map(len, left)), len(sentences), "Signing sentences"
        ),
    )
    with transaction.atomic():
        lock_pages(page.lines.all())
        _apply_later_corrections(render_plan, last_approval_id)
        # A repeated request that changed nothing sends no event.
        has_changes = bool(
            sentences or render_plan.reused_approvals or not previous_request or previous_request.held
        )
        if has_changes:
            send_page_event(Event.READY_FOR_REVIEW, page)
        complete_page(request.user, page, request.revision.keys if has_changes else ())
        reuse_approvals(request.user, page)
        return complete_job(
            {
                "made": len(sentences),
                "remembered": len(render_plan.reused_approvals),
                "kept": len(render_plan.existing_videos),
            }
        )


def _apply_reused_approvals(page: Page, render_plan: RenderPlan) -> None:
    """Give each line the video of its reused approval, and the approval too unless its text is flagged."""
    uncertain = get_uncertain_reasons([page.pk])
    for line, approval in render_plan.reused_approvals:
        approval_id = line.approval_id if (page.pk, line.key) in uncertain else approval.pk
        filter_unchanged_line(line).update(video=approval.video, approval=approval_id)


def _apply_later_corrections(render_plan: RenderPlan, last_approval_id: int) -> None:
    """Apply the corrections approved after `last_approval_id`, while the planned lines had no video."""
    lines = [line for line, _ in (*render_plan.planned, *render_plan.reused_approvals)]
    for line_id, approval in get_approved_corrections(lines).items():
        if approval.pk > last_approval_id:
            loaded = load_lines(Line.objects.filter(pk=line_id))
            apply_changes(approval, plan_changes(approval.key, approval.video, None, loaded))


def render_batch_subtask(batch: list[_Sentence]) -> None:
    """Subtask: render a batch of planned sentences on another worker, without loading a language model."""
    dictionary = Dictionary()
    dictionary.load_recipe_keys(
        {take.clip for each in batch for token in each.plan.tokens for take in token.takes}
    )
    _render_batch(batch, dictionary)


def _render_batch(batch: list[_Sentence], dictionary: Dictionary) -> None:
    """Render each sentence of `batch`, and set it as its line's video unless the line has changed."""
    videos = render_videos([(each.wording, each.plan) for each in batch], dictionary)
    for each, video in zip(batch, videos, strict=True):
        filter_unchanged_line(each.line).update(video=video)


def _save_planned_signer(page: Page, render_plan: RenderPlan) -> None:
    """Store the planned signer on the page, unless an editor has changed the signer meanwhile."""
    signers = [plan.signer.id for _, plan in render_plan.planned if plan.signer]
    if signers:
        Page.objects.filter(pk=page.pk, signer=page.signer).update(signer=signers[0])


def filter_unchanged_line(line: Line) -> QuerySet[Line]:
    """Return a query set of `line` that is empty if its video has changed, so no correction is
    overwritten.
    """
    return Line.objects.filter(pk=line.pk, video=line.video_id)
