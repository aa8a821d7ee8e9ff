"""Rating studies, their sentences and videos, and raters' answers."""

import secrets
from pathlib import Path

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from apps.core.storage import get_media_store
from apps.dictionary.models import Clip, Signer
from apps.jobs.models import Job


def new_key() -> str:
    """Return a random 128-bit key as 32 hex digits."""
    return secrets.token_hex(16)


class Engine(models.TextChoices):
    DEFAULT = "default", "The default"
    LEARNED = "learned", "Learned model"
    FRAMEPACK = "framepack", "FramePack"
    HARD_CUT = "hard-cut", "Hard cut"
    CROSS_FADE = "cross-fade", "Cross-fade"
    OPTICAL_FLOW = "optical-flow", "Optical flow"


class Study(models.Model):
    """A blind comparison of join engines on a set of sentences."""

    class Kind(models.TextChoices):
        SENTENCES = "sentences", "Whole sentences"
        JOINS = "joins", "Joins alone, at half speed"

    class State(models.TextChoices):
        NEW = "new", "Not opened yet"
        OPEN = "open"
        CLOSED = "closed"

    title = models.CharField(max_length=200)  # for staff only, as it may name an engine
    kind = models.CharField(max_length=10, choices=Kind)
    engines = models.JSONField()
    signer = models.ForeignKey(Signer, models.SET_NULL, null=True, related_name="+")  # the preferred signer
    key = models.CharField(max_length=32, unique=True, default=new_key)  # the secret in its link
    state = models.CharField(max_length=10, choices=State, default=State.NEW)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField("created", auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        verbose_name = "rating study"
        verbose_name_plural = "rating studies"

    def __str__(self) -> str:
        return self.title

    @property
    def link(self) -> str:
        """The secret path at which raters take part."""
        return reverse("studies:rate", args=[self.key])


def _has_clip_use(condition: Q) -> Exists:
    """Return the condition that an item has a `Use` that matches `condition`."""
    return Exists(Use.objects.filter(condition, item=OuterRef("pk")))


class ItemQuerySet(models.QuerySet["Item"]):
    def filter_intact(self) -> ItemQuerySet:
        """Filter to items that have lost no clip. The video files of the others are stale."""
        return self.filter(~_has_clip_use(Q(clip=None)))

    def filter_valid(self) -> ItemQuerySet:
        """Filter to items that staff may see: rendered, with no recalled, withdrawn or deleted clip."""
        barred = Clip.objects.filter_barred().filter(study_uses__item=OuterRef("pk"))
        return self.filter_intact().filter(~Exists(barred), made=True)

    def filter_permitted(self) -> ItemQuerySet:
        """Filter to valid items whose signers all have consent or a licence on record."""
        return self.filter_valid().filter(
            ~_has_clip_use(Q(clip__recording__signer__permission=Signer.Permission.NONE))
        )

    def filter_public(self) -> ItemQuerySet:
        """Filter to permitted, approved items of open studies.

        This is the only query that decides what a rater may see.
        """
        return self.filter_permitted().filter(approved=True, study__state=Study.State.OPEN)


class Item(models.Model):
    """A sentence of a study. It has one plan, and a video of it by each engine."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="items")
    text = models.TextField()
    glosses = models.JSONField(default=list)
    problems = models.JSONField(default=list)  # the messages of its blocking problems
    refusal = models.TextField(blank=True)  # why it has no videos
    made = models.BooleanField(default=False)  # from then on, its videos never change
    approved = models.BooleanField(default=False)

    objects = ItemQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.text


class Use(models.Model):
    """Links an item to a clip. A recall, withdrawal or deletion sets `clip` to null permanently."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="uses")
    clip = models.ForeignKey(Clip, models.SET_NULL, null=True, related_name="study_uses")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.clip} in “{self.item}”"


class VideoQuerySet(models.QuerySet["Video"]):
    def filter_intact(self) -> VideoQuerySet:
        """Filter to videos whose item has lost no clip."""
        return self.filter(item__in=Item.objects.filter_intact())


class Video(models.Model):
    """An item rendered by one engine. The row and its ratings remain after its file is deleted."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="videos")
    engine = models.CharField(max_length=20, choices=Engine)
    key = models.CharField(max_length=32, unique=True, default=new_key)  # never sent to a rater

    objects = VideoQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["item", "engine"], name="one_video_an_engine")]

    def __str__(self) -> str:
        return f"“{self.item}”: {self.get_engine_display()}"

    @property
    def path(self) -> Path:
        return get_media_store().get_path("studies", self.key, ".mp4")


class Rater(models.Model):
    """An anonymous participant in a study. Nothing else is stored about them."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="raters")
    key = models.CharField(max_length=32, unique=True, default=new_key)  # in their cookie
    started_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Rater {self.pk}"


class Rating(models.Model):
    """One rater's rank and scores for one video."""

    rater = models.ForeignKey(Rater, models.CASCADE, related_name="ratings")
    video = models.ForeignKey(Video, models.CASCADE, related_name="ratings")
    position = models.PositiveSmallIntegerField()  # on the rater's screen, from 1
    rank = models.PositiveSmallIntegerField()
    understandability = models.PositiveSmallIntegerField()
    fluency = models.PositiveSmallIntegerField()
    naturalness = models.PositiveSmallIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["rater", "video"], name="one_rating_a_video")]

    def __str__(self) -> str:
        return f"{self.rater} on {self.video}"
