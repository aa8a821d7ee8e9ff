"""API tokens, rate-limit counters, webhooks and their deliveries."""

import secrets
import uuid

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.core.validators import URLValidator
from django.db import models
from django.utils import timezone


class Token(models.Model):
    """A bearer token with which a program acts as a user. Only its hash is stored."""

    name = models.CharField(max_length=100, help_text="What will use it, such as “District website”.")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="api_tokens",
        limit_choices_to={"is_active": True},
        help_text="The token can do whatever this user's roles allow.",
    )
    digest = models.CharField(max_length=64, unique=True, editable=False)
    start = models.CharField("starts with", max_length=12, editable=False)
    created_at = models.DateTimeField("made", auto_now_add=True)
    used_at = models.DateTimeField("last used", null=True, editable=False)
    revoked_at = models.DateTimeField("revoked", null=True, editable=False)

    class Meta:
        ordering = ["-id"]
        verbose_name = "API token"

    def __str__(self) -> str:
        return f"{self.name} ({self.start}…)"


class Usage(models.Model):
    """One client's request count, in the one-minute window that began at `since`."""

    key = models.CharField(max_length=100, primary_key=True)
    since = models.DateTimeField(db_index=True)
    count = models.PositiveIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.key


def new_secret() -> str:
    """Return a random key for signing a webhook's deliveries."""
    return secrets.token_urlsafe(32)


class Webhook(models.Model):
    """A URL that is sent a signed POST for each of its `events`."""

    url = models.URLField("URL", max_length=500, validators=[URLValidator(["https", "http"])])
    events = ArrayField(models.CharField(max_length=40))
    secret = models.CharField(max_length=64, default=new_secret, editable=False)
    is_active = models.BooleanField("active", default=True)

    def __str__(self) -> str:
        return self.url


class Delivery(models.Model):
    """One event's message to one webhook, with its attempts."""

    class State(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    event = models.CharField(max_length=40)
    body = models.TextField()
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    attempts = models.JSONField(default=list)  # the time and outcome of each
    due_at = models.DateTimeField("next attempt", null=True, default=timezone.now)
    created_at = models.DateTimeField("created", auto_now_add=True, db_index=True)

    class Meta:
        ordering = ["-created_at"]
        verbose_name = "webhook delivery"
        verbose_name_plural = "webhook deliveries"

    def __str__(self) -> str:
        return f"{self.event} to {self.webhook}"
