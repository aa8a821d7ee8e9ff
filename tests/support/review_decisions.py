"""Observing what a decision did: the public video, the events and the audit trail."""

import json

from django.contrib.admin.models import LogEntry

from apps.api.models import Delivery, Webhook
from apps.pages.events import Event
from apps.pages.playlist import get_public_playlist


class EventLog:
    """Collects the webhook deliveries that are queued from its creation on."""

    def __init__(self):
        self.webhook = Webhook.objects.create(url="http://127.0.0.1/", events=list(Event))

    def pop_events(self):
        """Return each event since the last call as (page slug, event), sorted."""
        deliveries = Delivery.objects.filter(webhook=self.webhook)
        events = sorted((json.loads(each.body)["page"]["slug"], each.event) for each in deliveries)
        deliveries.delete()
        return events


def get_public_glosses(page, text):
    """Return the glosses that the public sees for `text`, or None in a gap."""
    page.refresh_from_db()
    (video,) = (item.video for item in get_public_playlist(page).items if item.text == text)
    return video and video.stored_plan.glosses


def get_audit_messages(page):
    entries = LogEntry.objects.filter(content_type__model="page", object_id=str(page.pk)).order_by("id")
    return [entry.change_message for entry in entries]
