"""Uploaded video lessons."""

import uuid
from pathlib import Path

from django.db import models

from apps.core.storage import get_media_store
from apps.jobs.models import Job
from apps.pages.models import Page


class Lesson(models.Model):
    """An uploaded video with subtitles. Its sentences are signed and reviewed as a page."""

    class Corner(models.TextChoices):
        BOTTOM_RIGHT = "bottom-right"
        BOTTOM_LEFT = "bottom-left"
        TOP_RIGHT = "top-right"
        TOP_LEFT = "top-left"

    class Size(models.IntegerChoices):
        """The signer's height in a 720-pixel frame. Below SMALL, fingers and the practice mark are
        illegible.
        """

        SMALL = 288
        MEDIUM = 360
        LARGE = 450

    page = models.OneToOneField(Page, models.CASCADE, related_name="lesson")
    key = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)  # names its directory
    seconds = models.FloatField()
    cues = models.JSONField()  # start, end and text
    sentences = models.JSONField()  # `text`, and the index of its first `cue`
    corner = models.CharField(max_length=12, choices=Corner, default=Corner.BOTTOM_RIGHT)
    size = models.PositiveSmallIntegerField(choices=Size, default=Size.MEDIUM)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")  # of the latest export
    created_at = models.DateTimeField("uploaded", auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return str(self.page)

    @property
    def export_directory(self) -> Path:
        """The directory of the lesson's exports."""
        return get_media_store().root / "lessons" / self.key.hex

    @property
    def original(self) -> Path:
        """The path of the uploaded video."""
        return self.export_directory.with_suffix(".original")
