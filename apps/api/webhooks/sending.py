"""Sends webhook deliveries, with retries."""

import hmac
import time
from datetime import timedelta

import requests
from django.db import transaction
from django.utils import timezone

from apps.api.models import Delivery
from apps.api.webhooks.queueing import schedule_delivery

TIMEOUT_SECONDS = 5
RETRY_DELAYS_SECONDS = (10, 60, 300, 1800, 7200, 21600)


def attempt_delivery(pk: str) -> None:
    """Send delivery `pk` if it is due, record the outcome, and schedule a retry if it failed."""
    delivery = Delivery.objects.select_related("webhook").filter(pk=pk).first()
    if not delivery or not delivery.due_at:
        return
    # A message is redelivered if its worker died before acknowledging it.
    if delivery.due_at > timezone.now():
        schedule_delivery(delivery)
        return
    is_active = delivery.webhook.is_active
    is_delivered, outcome = (
        _post_delivery(delivery) if is_active else (False, "Not sent: the webhook is inactive")
    )
    now, attempt_count = timezone.now(), len(delivery.attempts)
    delivery.attempts.append({"at": now.isoformat(timespec="seconds"), "outcome": outcome})
    if is_active and not is_delivered and attempt_count < len(RETRY_DELAYS_SECONDS):
        delivery.due_at = now + timedelta(seconds=RETRY_DELAYS_SECONDS[attempt_count])
    else:
        delivery.due_at = None
        delivery.state = Delivery.State.DELIVERED if is_delivered else Delivery.State.FAILED
    with transaction.atomic():
        delivery.save(update_fields=["attempts", "due_at", "state"])
        if delivery.due_at:
            schedule_delivery(delivery)


def _post_delivery(delivery: Delivery) -> tuple[bool, str]:
    """POST the signed body, and return whether the status was 2xx, and a description of the outcome."""
    timestamp, body = str(int(time.time())), delivery.body.encode()
    signature = hmac.new(delivery.webhook.secret.encode(), f"{timestamp}.".encode() + body, "sha256")
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "SanketVaani",
        "SanketVaani-Delivery": str(delivery.pk),
        "SanketVaani-Timestamp": timestamp,
        "SanketVaani-Signature": f"sha256={signature.hexdigest()}",
    }
    try:
        # Streamed, so that the response's body is never read.
        with requests.post(
            delivery.webhook.url,
            body,
            headers=headers,
            timeout=TIMEOUT_SECONDS,
            allow_redirects=False,
            stream=True,
        ) as response:
            return 200 <= response.status_code < 300, f"HTTP {response.status_code}"
    except requests.Timeout:
        return False, "No answer in time"
    except (requests.RequestException, ValueError) as error:
        return False, f"Could not connect ({type(error).__name__})"
