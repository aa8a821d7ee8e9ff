"""The stored result of recognising a rendered sentence."""

from django.db import models

from apps.signing.models import SentenceVideo


class ReadBack(models.Model):
    """The signs recognised in a sentence's video. It is advice to the reviewer, and blocks nothing."""

    video = models.OneToOneField(SentenceVideo, models.CASCADE, primary_key=True, related_name="read_back")
    glosses = models.JSONField()
    # Each has a `kind`, a `message`, the plan's `token` or null, and `start` and `end` in seconds.
    doubts = models.JSONField()
    error = models.TextField(blank=True)  # why recognition failed

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Read-back of “{self.video}”"
