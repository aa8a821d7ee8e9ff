"""Publish, schedule and unpublish a page's text. Its public video is determined on each request."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from apps.core import audit
from apps.core.permissions import require_permission
from apps.pages.actions.request_signing import queue_request
from apps.pages.events import Event, send_page_event
from apps.pages.models import Page, Revision
from apps.pages.review_status import Stage, count_gaps, count_stages
from apps.pages.uncertain_lines import get_uncertain_passages, require_confirmed_revision


@transaction.atomic
def publish_revision(user: User, revision: Revision) -> None:
    """Publish at once, and request signing for sentences with no video. Do nothing if it is live already."""
    require_permission(user, "pages.publish_page")
    page = _lock_page(revision.page)
    if page.live_id == revision.pk:
        return
    require_confirmed_revision(revision)
    _set_live_revision(user, page, revision, f"Published revision {revision.pk}.")
    if count_stages(revision)[Stage.UNSIGNED]:
        queue_request(user, revision)


@transaction.atomic
def publish_when_approved(user: User, revision: Revision) -> None:
    """Schedule the revision to go live once it has no gaps. Do nothing if it is live already."""
    require_permission(user, "pages.publish_page")
    page = _lock_page(revision.page)
    if page.live_id == revision.pk:
        return
    require_confirmed_revision(revision)
    if page.waiting_id != revision.pk:
        Page.objects.filter(pk=page.pk).update(waiting=revision, scheduled_by=user)
        audit.record_action(
            user,
            page,
            f"Asked for revision {revision.pk} to be published once it is approved.",
            action="page.schedule",
        )
    publish_if_ready(user, page)


@transaction.atomic
def publish_if_ready(user: User | None, page: Page) -> None:
    """Carry out the page's scheduled publication if nothing blocks it.

    `user` removed the last obstacle, and needs no permission. If None, the audit entry names the scheduler.
    """
    revision = _lock_page(page).waiting
    if revision and not count_gaps(revision) and not get_uncertain_passages(revision):
        user = user or page.scheduled_by or revision.author
        _set_live_revision(user, page, revision, f"Published revision {revision.pk} as scheduled.")


def publish_ready_pages() -> None:
    """Carry out every scheduled publication that nothing blocks."""
    for page in Page.objects.exclude(waiting=None).order_by("pk"):
        publish_if_ready(None, page)


@transaction.atomic
def unpublish_page(user: User, page: Page) -> None:
    """Take the page off the site, and cancel its scheduled publication."""
    require_permission(user, "pages.publish_page")
    was_live = bool(_lock_page(page).live_id)
    if not was_live and not page.waiting_id:
        return
    page.live = page.waiting = page.published_at = None
    page.save(update_fields=["live", "waiting", "published_at"])
    if was_live:
        audit.record_action(user, page, "Unpublished.", action="page.unpublish")
        send_page_event(Event.UNPUBLISHED, page)
    else:
        audit.record_action(user, page, "Cancelled the scheduled publication.", action="page.unschedule")


def _lock_page(page: Page) -> Page:
    """Lock the page's row until commit, and refresh and return `page`."""
    page.refresh_from_db(from_queryset=Page.objects.select_for_update())
    return page


def _set_live_revision(user: User, page: Page, revision: Revision, message: str) -> None:
    """Make `revision` live, write the audit entry `message`, and send `page.published`."""
    page.live, page.waiting, page.published_at = revision, None, timezone.now()
    page.save(update_fields=["live", "waiting", "published_at"])
    audit.record_action(
        user, page, f"{message} Sentences with no video: {count_gaps(revision)}.", action="page.publish"
    )
    send_page_event(Event.PUBLISHED, page)
