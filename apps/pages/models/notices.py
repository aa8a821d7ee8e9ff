"""Stored notices for editors."""

from django.conf import settings
from django.db import models

from apps.pages.models.content import Page, Revision


class Notice(models.Model):
    """A message about the effect of a save, shown in the admin until its recipient dismisses it."""

    class Kind(models.TextChoices):
        EDIT_OVERWRITTEN = "edit-overwritten"
        PUBLICATION_CANCELLED = "publication-cancelled"

    recipient = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=30, choices=Kind)
    page = models.ForeignKey(Page, models.CASCADE, related_name="+")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")  # the draft after that save
    # The revision that was scheduled, or that holds the overwritten edit. Null if only a setting was lost.
    earlier_revision = models.ForeignKey(Revision, models.CASCADE, null=True, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.text
