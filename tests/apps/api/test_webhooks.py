"""Webhook signatures, retries and administration."""

import json
import re
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django_q.models import OrmQ

from apps.api.models import Delivery, Webhook
from apps.api.webhooks import sending
from apps.jobs.registry import get_task
from apps.pages.actions.publish import publish_revision, unpublish_page
from sanketvaani.system.paths import PROJECT_ROOT


@pytest.fixture
def receiver(people):
    """Run an HTTP server that returns each of its `statuses` in turn, then 200. None sends no response."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.received.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            if (status := server.statuses.pop(0) if server.statuses else 200) is None:
                return time.sleep(0.5)
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            return self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.statuses = [], []
        url = f"http://127.0.0.1:{server.server_port}/"
        server.webhook = Webhook.objects.create(url=url, events=["page.published"])
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def process_message(should_skip_delay=True):
    """Run the one queued message as a worker would, and return the newest delivery."""
    if should_skip_delay:
        Delivery.objects.exclude(due_at=None).update(due_at=timezone.now())
    message = OrmQ.objects.get(key="webhooks")
    message.delete()
    get_task(message.task["func"])(*message.task["args"])
    return Delivery.objects.first()


def test_a_delivery_passes_the_documented_check(people, receiver, monkeypatch):
    page = people.create_page()
    publish_revision(people.editor, page.draft)
    unpublish_page(people.editor, page)
    assert not receiver.received
    assert process_message().state == "delivered"
    [(headers, body)], secret = receiver.received, receiver.webhook.secret
    sent = json.loads(body)
    assert (sent["id"], sent["event"]) == (headers["SanketVaani-Delivery"], "page.published")
    assert sent["page"]["slug"] == page.slug

    exec(
        re.search(r"```python\n(.*?)```", (PROJECT_ROOT / "docs/api.md").read_text(), re.S)[1], example := {}
    )
    is_genuine = example["is_genuine"]
    assert is_genuine(secret, headers, body)
    assert not any([is_genuine(secret, headers, body + b" "), is_genuine("other", headers, body)])
    assert not is_genuine(secret, {}, body)
    later = time.time() + 600
    monkeypatch.setattr(time, "time", lambda: later)
    assert not is_genuine(secret, headers, body)


def test_nothing_is_sent_for_a_transaction_that_is_rolled_back(people, receiver):
    page = people.create_page()
    with suppress(KeyError), transaction.atomic():
        publish_revision(people.editor, page.draft)
        raise KeyError
    assert not Delivery.objects.exists() and not OrmQ.objects.filter(key="webhooks").exists()


def test_failures_back_off_end_and_can_be_sent_again(people, receiver, monkeypatch):
    monkeypatch.setattr(sending, "TIMEOUT_SECONDS", 0.3)
    receiver.statuses = [307, None, *[500] * 5]
    publish_revision(people.editor, people.create_page().draft)
    for delay in sending.RETRY_DELAYS_SECONDS:
        delivery = process_message()
        assert process_message(should_skip_delay=False).attempts == delivery.attempts
        wait = OrmQ.objects.get(key="webhooks").lock - timezone.now()
        assert wait.total_seconds() == pytest.approx(delay, abs=5)
    delivery = process_message()
    assert delivery.state == "failed" and len(receiver.received) == 7
    assert not OrmQ.objects.filter(key="webhooks").exists()

    admin, log = people.get_client(people.administrator), reverse("admin:api_delivery_changelist")
    html = admin.get(f"{log}{delivery.pk}/change/").text
    assert "HTTP 307" in html and "No answer in time" in html
    admin.post(log, {"action": "resend_deliveries", "_selected_action": delivery.pk})
    assert process_message().state == "delivered"
    assert {headers["SanketVaani-Delivery"] for headers, _ in receiver.received} == {str(delivery.pk)}


def test_only_administrators_set_endpoints(people, receiver):
    screen, admin = reverse("admin:api_webhook_changelist"), people.get_client(people.administrator)
    form = {"url": receiver.webhook.url, "events": ["video.pulled"], "is_active": "on"}
    for user in (people.editor, people.interpreter):
        assert people.get_client(user).post(screen + "add/", form).status_code == 403
        assert people.get_client(user).get(f"{screen}{receiver.webhook.pk}/change/").status_code == 403
    assert "Enter a valid URL" in admin.post(screen + "add/", form | {"url": "ftp://127.0.0.1/"}).text
    admin.post(screen + "add/", form)
    webhook = Webhook.objects.get(events=["video.pulled"])
    assert webhook.secret in admin.get(f"{screen}{webhook.pk}/change/").text
    admin.post(screen, {"action": "ping", "_selected_action": webhook.pk})
    assert (process_message().event, len(receiver.received)) == ("ping", 1)
    admin.post(f"{screen}{webhook.pk}/delete/", {"post": "yes"})
    assert Webhook.objects.get() == receiver.webhook
