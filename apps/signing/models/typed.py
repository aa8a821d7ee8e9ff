"""Text that a user typed on the "Sign a text" page."""

import uuid
from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse

from apps.core.storage import get_media_store
from apps.dictionary.models import Clip
from apps.jobs.models import Job


class TypedText(models.Model):
    """Text that a signed-in user typed, and its video. Nobody else can see either."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="typed_texts")
    text = models.TextField()
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    outcome = models.JSONField(null=True)
    clips = models.ManyToManyField(Clip, related_name="typed_texts")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return reverse("signing:result", args=[self.pk])

    @property
    def video_path(self) -> Path:
        return get_media_store().get_path("typed", self.pk.hex, ".mp4")

    @property
    def pulled(self) -> bool:
        """Whether the video shows a clip that was recalled, or whose signer withdrew."""
        return Clip.objects.filter_barred().filter(typed_texts=self).exists()
