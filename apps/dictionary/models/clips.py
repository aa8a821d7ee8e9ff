"""Clips, with their sign types and regions."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Exists, F, OuterRef, Q

from apps.dictionary.models.glosses import Sense
from apps.dictionary.models.recordings import Recording, Sentence
from apps.dictionary.models.signers import Signer
from sanketvaani.engine.selection.lexicon import Role

MAX_SECONDS = 60
WITHDRAWN = Q(recording__signer__withdrawn_at__isnull=False)  # of a clip

_OVERLAP_TOLERANCE = 0.01  # seconds; two ranges that only touch share no frame


class SignType(models.Model):
    name = models.CharField(max_length=50, unique=True)
    tag = models.CharField(max_length=10, blank=True, help_text="Marks it in an annotation, such as *P.")
    role = models.CharField(
        "used as",
        max_length=10,
        blank=True,
        choices=[(role.value, role.value) for role in Role],
        help_text="If blank, clips of this type are never put into a video.",
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Region(models.Model):
    name = models.CharField(max_length=60, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class ClipQuerySet(models.QuerySet["Clip"]):
    def filter_in_use(self) -> ClipQuerySet:
        """Keep the clips that a new video may use."""
        usable = self.filter(
            ~SHOWS_WRONG_SIGN, status=Clip.Status.IN_USE, recording__signer__withdrawn_at=None
        )
        return usable.exclude(type__role="").exclude(sentence__dropped=True)

    def filter_barred(self) -> ClipQuerySet:
        """Keep the recalled and withdrawn clips, which no video may show even if it was approved."""
        return self.filter(SHOWS_WRONG_SIGN | WITHDRAWN)

    def filter_cores_in_outer_range(self) -> ClipQuerySet:
        """Keep the clips whose core shares a frame with the outer query's clip or sentence."""
        return self.filter(
            recording=OuterRef("recording"),
            core_start__lt=OuterRef("end") - _OVERLAP_TOLERANCE,
            core_end__gt=OuterRef("start") + _OVERLAP_TOLERANCE,
        )

    def filter_real(self) -> ClipQuerySet:
        """Keep the clips in use, except those of the practice figure."""
        return self.filter_in_use().filter(recording__signer__is_practice=False)

    def filter_public(self) -> ClipQuerySet:
        """Keep the clips that anyone may watch in the public dictionary."""
        clips = self.filter_real().filter(is_public=True, sense__isnull=False)
        return clips.exclude(recording__signer__permission=Signer.Permission.NONE)


class Clip(models.Model):
    """One take of a sign. Its times are seconds of the original, so no change of format can move them."""

    class Status(models.TextChoices):
        DRAFT = "draft"  # marked, but not approved yet
        IN_USE = "in-use", "In use"
        RETIRED = "retired"  # left out of new video
        WRONG = "wrong", "Wrong sign"  # and taken out of all video

    class Extent(models.TextChoices):
        SIGN = "sign"
        COMBINED = "combined"  # several signs that together say one word; its parts are clips too
        SENTENCE = "sentence"

    class Face(models.TextChoices):
        QUESTION = "question"
        NEGATION = "negation"

    class Position(models.TextChoices):
        ALONE = "alone"
        FIRST = "first"
        MIDDLE = "middle"
        LAST = "last"

    # A whole sentence has no sense, and nor has a draft that is not labelled yet.
    sense = models.ForeignKey(Sense, models.PROTECT, null=True, blank=True, related_name="clips")
    type = models.ForeignKey(SignType, models.PROTECT, related_name="clips")
    status = models.CharField(max_length=10, choices=Status, default=Status.IN_USE)
    extent = models.CharField(max_length=10, choices=Extent, default=Extent.SIGN, editable=False)
    region = models.ForeignKey(
        Region,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="clips",
        help_text="If it is a regional variant.",
    )
    face = models.CharField("facial grammar", max_length=10, choices=Face, blank=True)
    preferred = models.BooleanField(
        default=False, help_text="Taken before the signer's other takes of this sense."
    )
    is_public = models.BooleanField("public", default=False, help_text="Shown in the public dictionary.")
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="clips")

    start = models.FloatField(help_text="The hands begin to move towards the sign.")
    core_start = models.FloatField(help_text="The sign itself begins.")
    core_end = models.FloatField(help_text="The sign itself is over.")
    end = models.FloatField(help_text="The hands are back at rest, or the next sign begins.")

    sentence = models.ForeignKey(Sentence, models.CASCADE, null=True, blank=True, related_name="clips")
    # The sign before it, if that one's margin runs all the way to this core.
    previous = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="+")
    # Set on a retired copy that has the earlier times of that clip, for the videos that were made with them.
    moved_clip = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="+")
    position = models.CharField(max_length=10, choices=Position, default=Position.ALONE)
    context = models.TextField(blank=True, help_text="The glosses around it in its sentence.")

    # Computed from the pose track, so that planning need not load it.
    entry = models.JSONField(editable=False)
    exit = models.JSONField(editable=False)
    rests_before = models.BooleanField(editable=False)
    rests_after = models.BooleanField(editable=False)

    origin = models.TextField(blank=True, editable=False)  # the sign list or directory of its import
    imported_as = models.CharField(max_length=40, blank=True, editable=False, db_index=True)  # its row's hash

    objects = ClipQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=Q(rests_before=True), name="clip_from_rest"),
            models.Index(fields=["status"], name="clip_status"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(start__gte=0, core_start__gte=F("start"), core_end__gt=F("core_start"))
                & Q(end__gte=F("core_end"), end__lte=F("start") + MAX_SECONDS),
                name="clip_times_in_order",
                violation_error_message=f"The four times must be in order, and within {MAX_SECONDS} seconds.",
            ),
            models.CheckConstraint(
                condition=Q(sense__isnull=False) | Q(extent="sentence") | ~Q(status="in-use"),
                name="clip_in_use_has_sense",
                violation_error_message="A clip that is in use needs a sense.",
            ),
        ]

    def __str__(self) -> str:
        label = self.sentence if self.extent == self.Extent.SENTENCE else self.sense
        return f"{label or 'Unlabelled'} by {self.recording.signer}"

    def clean(self) -> None:
        if self.recording_id and self.end and self.end > self.recording.seconds:
            raise ValidationError({"end": f"The recording is {self.recording.seconds:g} seconds long."})


def build_recall_condition(recalled: ClipQuerySet) -> Exists:
    """Return the condition that a clip shows a frame of the core of a clip in `recalled`.

    A recalled whole sentence matches only whole sentences, because it identifies no single sign as wrong.
    """
    reaches_extent = ~Q(extent=Clip.Extent.SENTENCE) | Q(extent=OuterRef("extent"))
    return Exists(recalled.filter_cores_in_outer_range().filter(reaches_extent))


class _ShowsRecalledFrames(models.Expression):
    """Builds its subquery on use, because a query set cannot be filtered while models are being imported."""

    def resolve_expression(self, *args: Any, **kwargs: Any) -> Any:
        recalled = Clip.objects.filter(status=Clip.Status.WRONG)
        return build_recall_condition(recalled).resolve_expression(*args, **kwargs)


# Evaluated in each query, so it also covers clips that are marked after the recall.
SHOWS_WRONG_SIGN = Q(_ShowsRecalledFrames(models.BooleanField()))
