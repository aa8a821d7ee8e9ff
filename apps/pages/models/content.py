"""Models for sections, pages, revisions and pictures."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVector, SearchVectorField
from django.db import models
from django.urls import reverse

from apps.core.storage import get_media_store
from apps.dictionary.models import Region, Signer


class Section(models.Model):
    """A category of pages on the public site."""

    class Symbol(models.TextChoices):
        HEALTH = "health"
        MEDICINE = "medicine"
        EMERGENCY = "emergency"
        FAMILY = "family"
        FOOD = "food"
        SCHOOL = "school"
        STORY = "story"
        SCIENCE = "science"

    name = models.CharField(max_length=60, unique=True)
    slug = models.SlugField(unique=True)
    symbol = models.CharField(
        max_length=20, choices=Symbol, help_text="The drawing by which viewers know it."
    )
    order = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["order", "name"]

    def __str__(self) -> str:
        return self.name


class Picture(models.Model):
    """An image for pages, re-encoded as WebP. It is public only while a live revision shows it."""

    digest = models.CharField(max_length=64, unique=True)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Picture {self.pk}"

    @property
    def path(self) -> Path:
        return get_media_store().get_path("pictures", self.digest, ".webp")


class AllowedHost(models.Model):
    """A host from which editors may import pages."""

    name = models.CharField(
        max_length=255, unique=True, help_text="Such as www.example.org, or example.org:8443."
    )

    def __str__(self) -> str:
        return self.name


class PageQuerySet(models.QuerySet["Page"]):
    def filter_live(self) -> PageQuerySet:
        """Keep the pages that have a published revision."""
        return self.filter(live__isnull=False)

    def select_titles(self) -> PageQuerySet:
        """Join each page's draft for its title, and defer the draft's large fields."""
        deferred_fields = ("body", "passages", "wordings", "text", "search", "estimate")
        return self.select_related("draft").defer(*(f"draft__{field}" for field in deferred_fields))


class Page(models.Model):
    """A page's settings, and pointers to its draft, live and scheduled revisions."""

    section = models.ForeignKey(Section, models.PROTECT, related_name="pages")
    slug = models.SlugField(max_length=100, unique=True)
    signer = models.ForeignKey(
        Signer,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="If blank, whoever has recorded most of its words.",
    )
    region = models.ForeignKey(
        Region,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="Whose variants it prefers.",
    )
    draft = models.OneToOneField("Revision", models.SET_NULL, null=True, editable=False, related_name="+")
    live = models.OneToOneField(
        "Revision", models.SET_NULL, null=True, editable=False, related_name="live_page"
    )
    # The revision that is scheduled to go live once all its lines are approved.
    waiting = models.OneToOneField("Revision", models.SET_NULL, null=True, editable=False, related_name="+")
    scheduled_by = models.ForeignKey(  # who last set `waiting`
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    published_at = models.DateTimeField(null=True, editable=False)
    spelling_allowed = models.BooleanField(default=False, editable=False)  # exempt from MAX_SPELLED_PERCENT
    # For each setting that was changed in the editor: {"user": id, "value": the value or id that they chose}.
    setting_changes = models.JSONField(default=dict, editable=False)
    # From the form that created the page, so that a repeated submission finds it.
    creation_key = models.UUIDField(null=True, unique=True, editable=False)

    objects = PageQuerySet.as_manager()

    class Meta:
        permissions = [
            ("sign_page", "Can request a signed version"),
            ("review_page", "Can correct and approve signed sentences"),
            ("publish_page", "Can publish"),
        ]

    def __str__(self) -> str:
        return self.draft.title if self.draft else self.slug

    def get_absolute_url(self) -> str:
        return reverse("public:page", args=[self.slug])


class Revision(models.Model):
    """A page's content at one save. It never changes, apart from gaining its estimate."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="revisions")
    title = models.CharField(max_length=200)
    summary = models.TextField(blank=True)
    body = models.JSONField(default=list)
    cover = models.ForeignKey(Picture, models.PROTECT, null=True, related_name="+")
    pictures = models.ManyToManyField(Picture, related_name="revisions")  # the cover and the body's
    signed_parts = models.JSONField(null=True)  # the parts to sign besides the title; null for all
    wordings = models.JSONField(default=dict)  # from a passage's own wording to a plainer one

    # In reading order: `text`, `own_wording`, `wording`, `lead_in`, `part`, `signed`, and its Line's `key`.
    # A passage with flagged text also has `uncertain`, the list of reasons.
    passages = models.JSONField()
    text = models.TextField()  # of all passages, for search
    search = models.GeneratedField(
        expression=SearchVector("title", weight="A", config="english")
        + SearchVector("text", config="english"),
        output_field=SearchVectorField(),
        db_persist=True,
    )
    estimate = models.JSONField(null=True)

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        indexes = [GinIndex(fields=["search"])]

    def __str__(self) -> str:
        return self.title

    @property
    def signed_passages(self) -> list[dict[str, Any]]:
        return [passage for passage in self.passages if passage["signed"]]

    @property
    def keys(self) -> list[str]:
        """The distinct line keys of its signed passages, in reading order."""
        return list(dict.fromkeys(passage["key"] for passage in self.signed_passages))
