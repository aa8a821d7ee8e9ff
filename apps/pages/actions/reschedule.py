"""Cancel or move a page's scheduled publication when a new draft is saved."""

from django.contrib.auth.models import User
from django.db import transaction

from apps.core import audit
from apps.pages.actions.publish import publish_when_approved
from apps.pages.models import Notice, Revision
from sanketvaani.errors import InputError


def update_scheduled_publication(user: User, draft: Revision, keep_scheduled: bool) -> None:
    """Move the scheduled publication to `draft`, or cancel it and tell `user` and whoever scheduled it.

    The caller holds the lock on the page's row.
    """
    page = draft.page
    if not (scheduled := page.waiting):
        return
    recipients = {user, page.scheduled_by or user}
    page.waiting = None
    page.save(update_fields=["waiting"])
    refusal = ""
    if keep_scheduled:
        try:
            with transaction.atomic():
                publish_when_approved(user, draft)
        except InputError as error:
            refusal = f" It could not be kept for the new draft. {error}"
        else:
            page.refresh_from_db()
            return
    audit.record_action(
        user,
        page,
        f"Cancelled the scheduled publication of revision {scheduled.pk} by saving draft {draft.pk}.",
        action="page.unschedule",
    )
    kind = Notice.Kind.PUBLICATION_CANCELLED
    Notice.objects.filter(page=page, kind=kind).delete()
    for recipient in recipients:
        cause = "Your save" if recipient == user else f"A save by {user}"
        text = f"{cause} cancelled the scheduled publication of “{draft.title}”. "
        text += f"It will not go live once approved.{refusal}"
        Notice.objects.create(
            recipient=recipient, kind=kind, page=page, revision=draft, earlier_revision=scheduled, text=text
        )
