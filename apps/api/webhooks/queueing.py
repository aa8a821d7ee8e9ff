"""Creates webhook deliveries for page events, and schedules their attempts."""

import json
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from apps.api.models import Delivery, Webhook
from apps.core import audit
from apps.core.permissions import require_permission
from apps.jobs.messages import post_message
from apps.jobs.task_names import TaskName
from apps.pages.events import Event
from apps.pages.models import Page

CLUSTER = "webhooks"  # separate, so that an import and a slow receiver do not delay each other
RETENTION = timedelta(days=30)


def queue_deliveries(event: Event, page: Page, **signal: Any) -> None:
    """Queue a delivery of `event` to each active webhook that subscribes to it.

    The queue is a table, so nothing is sent unless the event's transaction commits.
    """
    page_json = {"slug": page.slug, "path": reverse("api:page-detail", args=[page.slug])}
    for webhook in Webhook.objects.filter(is_active=True, events__contains=[event.value]):
        _create_delivery(webhook, event.value, {"page": page_json})


@transaction.atomic
def send_ping(user: User, webhook: Webhook) -> None:
    """Queue a `ping` delivery to `webhook`."""
    require_permission(user, "api.change_webhook")
    _create_delivery(webhook, "ping", {})


@transaction.atomic
def resend_delivery(user: User, delivery: Delivery) -> bool:
    """Queue one more attempt at `delivery`. Return False unless it had failed."""
    require_permission(user, "api.change_webhook")
    failed = Delivery.objects.filter(pk=delivery.pk, state=Delivery.State.FAILED)
    if is_queued := bool(failed.update(state=Delivery.State.PENDING, due_at=timezone.now())):
        delivery.refresh_from_db()
        schedule_delivery(delivery)
        audit.record_action(
            user, delivery.webhook, f"Sent delivery {delivery.pk} again.", action="webhook.resend"
        )
    return is_queued


def schedule_delivery(delivery: Delivery) -> None:
    """Post the message that has a worker attempt `delivery` at its `due_at`."""
    assert delivery.due_at
    post_message(TaskName.SEND_WEBHOOK, str(delivery.pk), CLUSTER, delivery.due_at)


def _create_delivery(webhook: Webhook, event: str, content: dict[str, Any]) -> None:
    """Create and schedule a delivery of `event` with `content`, and delete the webhook's expired ones."""
    now = timezone.now()
    webhook.deliveries.filter(created_at__lt=now - RETENTION, due_at=None).delete()
    delivery = Delivery(webhook=webhook, event=event)
    delivery.body = json.dumps({"id": str(delivery.pk), "event": event, "at": now.isoformat(), **content})
    delivery.save()
    schedule_delivery(delivery)
