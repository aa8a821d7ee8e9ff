"""Approve a sentence's video, withdraw an approval, and close viewers' reports."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models.functions import Now

from apps.core import audit
from apps.core.permissions import require_permission
from apps.pages.actions.share_decision import apply_changes, complete_page, lock_pages, revoke_superseded
from apps.pages.events import Event, send_page_event
from apps.pages.learning import delete_revoked_examples, learn_examples
from apps.pages.models import Line
from apps.pages.shared_sentences import (
    LineChange,
    filter_current,
    get_previous_video,
    get_sentence_approvals,
    get_sentence_lines,
    is_correction,
    load_lines,
    plan_changes,
)
from apps.pages.uncertain_lines import require_confirmed_line
from apps.pages.wording_problems import get_blocking_messages
from apps.signing.models import Approval, SentenceVideo
from sanketvaani.errors import InputError


@transaction.atomic
def approve_line(
    user: User,
    line: Line,
    video_id: int,
    reason: str = "",
    report_ids: Collection[int] = (),
    share: bool = True,
) -> list[LineChange]:
    """Approve `video_id`, close `report_ids`, and return the changes to the sentence's other lines.

    `reason` accepts the video's blocking problems. If `share` is False, no other line changes. Raise
    InputError unless `video_id` is still the line's latest video.
    """
    require_permission(user, "pages.review_page")
    lock_pages(get_sentence_lines(line))
    video = lock_line_at_video(line, video_id)
    require_confirmed_line(line)
    previous = get_previous_video(line)
    active_approval = line.approval if line.approval and not line.approval.revoked_at else None
    is_repeated = bool(active_approval and active_approval.video_id == video_id)
    approval = (
        active_approval if active_approval and is_repeated else _create_approval(user, line, video, reason)
    )
    close_reports(user, line, report_ids)

    changes: list[LineChange] = []
    if share:
        others = load_lines(get_sentence_lines(line).exclude(pk=line.pk))
        planned = plan_changes(line.key, video, previous, others)
        revoked_ids = revoke_superseded(line, video) if is_correction(video, previous) else set()
        changes = apply_changes(approval, planned)
        if (
            active_approval
            and active_approval.pk in revoked_ids
            and not _has_pulled_video(changes, line.page_id)
        ):
            send_page_event(Event.VIDEO_PULLED, line.page)
    complete_page(user, line.page, [] if is_repeated else [line.key])
    return changes


def _has_pulled_video(changes: list[LineChange], page_id: int) -> bool:
    """Return whether one of `changes` removes an approval from page `page_id`."""
    return any(change.loses_approval and change.line.page_id == page_id for change in changes)


def _create_approval(user: User, line: Line, video: SentenceVideo, reason: str) -> Approval:
    """Approve `video` for `line`. Raise InputError if it has blocking problems and `reason` is blank."""
    blocking_messages = get_blocking_messages(line, video)
    reason = " ".join(reason.replace("\0", "").split()) if blocking_messages else ""
    if blocking_messages and not reason:
        raise InputError("Fix the blocking problems, or give your reason for accepting them.")
    approval = Approval.objects.create(
        key=line.key, text=line.text, video=video, reviewer=user, reason=reason
    )
    line.approval = approval
    line.save(update_fields=["approval"])
    learn_examples(approval)
    detail = f" Accepted: {' '.join(blocking_messages)} Reason: {reason}" if reason else ""
    audit.record_action(
        user,
        line.page,
        f"Approved video {video.digest[:12]} of “{line.text}”.{detail}",
        action="sentence.approve",
    )
    return approval


@transaction.atomic
def close_reports(user: User, line: Line, report_ids: Collection[int]) -> None:
    """Close the line's reports in `report_ids`, which are those that the reviewer was shown."""
    require_permission(user, "pages.review_page")
    if count := line.reports.filter(pk__in=report_ids, closed_at=None).update(closed_at=Now()):
        audit.record_action(
            user, line.page, f"Closed viewers' reports on “{line.text}”: {count}.", action="report.close"
        )


@transaction.atomic
def withdraw_approval(user: User, line: Line) -> list[LineChange]:
    """Revoke every approval of the line's sentence, and return the changes to its other lines."""
    require_permission(user, "pages.review_page")
    lock_pages(get_sentence_lines(line))
    line.refresh_from_db()
    if not line.approval or line.approval.revoked_at:
        raise InputError("This sentence has no approval to withdraw.")
    approved = load_lines(get_sentence_lines(line).filter(approval__isnull=False, approval__revoked_at=None))
    changes = filter_current([LineChange(each, loses_approval=True) for each in approved])
    get_sentence_approvals(line).update(revoked_at=Now())
    delete_revoked_examples()
    for change in changes:
        audit.record_action(
            user,
            change.line.page,
            f"Withdrew the approval of “{change.line.text}”.",
            action="approval.withdraw",
        )
    for page in dict.fromkeys(change.line.page for change in changes):
        send_page_event(Event.VIDEO_PULLED, page)
    return [change for change in changes if change.line != line]


def lock_line_at_video(line: Line, video_id: int) -> SentenceVideo:
    """Lock and refresh `line`, and return its video. Raise InputError unless that is `video_id` and valid."""
    line.refresh_from_db(from_queryset=Line.objects.select_for_update())
    if line.video_id != video_id or not (
        valid_video := SentenceVideo.objects.filter_valid().filter(pk=video_id).first()
    ):
        raise InputError("This sentence's video has changed since you opened it. Watch the new one.")
    return valid_video
