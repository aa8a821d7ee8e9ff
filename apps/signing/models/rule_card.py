"""The grammar rules in the LLM glosser's prompt."""

from django.conf import settings
from django.db import models


class RuleCard(models.Model):
    """The description of ISL in the LLM glosser's prompt. An edit adds a row, and the newest is used."""

    text = models.TextField(
        "rules",
        max_length=4000,
        help_text="Used for new sentences while the site's glosser is “llm”. Earlier cards are kept.",
    )
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Rule card {self.pk}"
