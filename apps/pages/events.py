"""Page events, sent as a signal to higher apps."""

from enum import StrEnum

from django.dispatch import Signal

from apps.pages.models import Page

page_event = Signal()  # sent with `event` and `page`, inside the transaction that caused it


class Event(StrEnum):
    READY_FOR_REVIEW = "request.ready"
    NEEDS_SIGNS = "request.needs-signs"
    APPROVED = "page.approved"  # every line of its draft is approved
    PUBLISHED = "page.published"
    UNPUBLISHED = "page.unpublished"
    VIDEO_PULLED = "video.pulled"


def send_page_event(event: Event, page: Page) -> None:
    """Send the `page_event` signal. Call it inside the transaction that causes `event`."""
    page_event.send(Page, event=event, page=page)
