"""Apply a decision on a sentence to every page that contains it, with audit entries and events."""

from collections.abc import Collection, Sequence
from itertools import groupby

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Now

from apps.core import audit
from apps.pages.actions.publish import publish_if_ready
from apps.pages.actions.request_signing import queue_request
from apps.pages.events import Event, send_page_event
from apps.pages.learning import delete_revoked_examples
from apps.pages.models import Line, Page
from apps.pages.review_status import IS_APPROVED, Stage, count_stages
from apps.pages.shared_sentences import (
    LineChange,
    VideoChange,
    filter_current,
    get_sentence_approvals,
    has_same_signing,
)
from apps.pages.uncertain_lines import get_uncertain_passages, get_uncertain_reasons
from apps.signing.models import Approval, SentenceVideo


def lock_pages(lines: QuerySet[Line]) -> None:
    """Lock the lines' pages in id order. Locking pages before lines avoids deadlocks."""
    pages = Page.objects.filter(pk__in=lines.values("page")).order_by("pk")
    list(pages.select_for_update(no_key=True).values_list("pk"))


def revoke_superseded(line: Line, video: SentenceVideo) -> set[int]:
    """Revoke the sentence's approvals that sign it otherwise than `video`, and return their ids."""
    approvals = get_sentence_approvals(line).select_related("video").defer("video__pieces")
    ids = {approval.pk for approval in approvals if not has_same_signing(approval.video, video)}
    Approval.objects.filter(pk__in=ids).update(revoked_at=Now())
    delete_revoked_examples()
    return ids


def apply_changes(approval: Approval, changes: Sequence[LineChange]) -> list[LineChange]:
    """Apply changes that are ordered by page, and return those of draft or live lines.

    The caller holds the pages' locks and has revoked the superseded approvals.
    """
    changes = [change for change in changes if not change.is_empty]
    for change in changes:
        row = Line.objects.filter(pk=change.line.pk)
        if change.video is not VideoChange.KEEP:
            row.update(video=approval.video if change.video is VideoChange.REPLACE else None)
        if change.gains_approval:
            row.update(approval=approval)
    current = filter_current(changes)
    for page_id, page_changes in groupby(current, lambda change: change.line.page_id):
        _finish_page_changes(approval, Page.objects.get(pk=page_id), list(page_changes))
    return current


def _finish_page_changes(approval: Approval, page: Page, changes: list[LineChange]) -> None:
    """Audit the page's `changes`, send its events, and queue the lines that must be rendered again."""
    user = approval.reviewer
    for change in changes:
        message = f"Applied the approval of video {approval.video.digest[:12]} to “{change.line}”."
        audit.record_action(user, page, f"{message} {change.description}", action="approval.share")
    if any(change.loses_approval for change in changes):
        send_page_event(Event.VIDEO_PULLED, page)
    remade_keys = {change.line.key for change in changes if change.video is VideoChange.REMAKE}
    for revision in (page.live, page.draft):
        if revision and remade_keys.intersection(revision.keys):
            queue_request(user, revision, reuse_running=False)
            remade_keys.difference_update(revision.keys)
    newly_approved = [
        change.line.key for change in changes if change.gains_approval and not _was_approved(change.line)
    ]
    complete_page(user, page, newly_approved)


def _was_approved(line: Line) -> bool:
    """Return whether the line's latest video was approved when `line` was loaded."""
    return bool(line.approval and not line.approval.revoked_at and line.approval.video_id == line.video_id)


def complete_page(user: User, page: Page, newly_approved: Collection[str]) -> None:
    """Carry out a scheduled publication, and send `page.approved` if these line keys completed the draft."""
    publish_if_ready(user, page)
    draft = page.draft
    if (
        draft
        and set(newly_approved).intersection(draft.keys)
        and not get_uncertain_passages(draft)
        and set(count_stages(draft)) == {Stage.APPROVED}
    ):
        send_page_event(Event.APPROVED, page)


@transaction.atomic
def reuse_approvals(user: User, page: Page) -> None:
    """Approve the page's lines whose exact text and video are approved elsewhere, unless flagged."""
    active_approvals = Approval.objects.filter_active().filter(key=OuterRef("key"), video=OuterRef("video"))
    lines = (
        page.lines.exclude(video=None)
        .exclude(IS_APPROVED)
        .annotate(reusable=Subquery(active_approvals.order_by("-pk").values("pk")[:1]))
        .exclude(reusable=None)
    )
    uncertain = get_uncertain_reasons([page.pk])
    reused = [line for line in lines if (page.pk, line.key) not in uncertain]
    for line in reused:
        Line.objects.filter(pk=line.pk, video=line.video_id).update(approval=line.reusable)
        audit.record_action(user, page, f"Reused an earlier approval of “{line}”.", action="approval.reuse")
    if reused or page.waiting_id:
        complete_page(user, page, [line.key for line in reused])
