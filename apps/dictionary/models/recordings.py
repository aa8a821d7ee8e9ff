"""Recordings and their sentences."""

from pathlib import Path

from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVector, SearchVectorField
from django.db import models
from django.db.models import F, Func, Q, Value
from django.db.models.functions import MD5, Lower

from apps.core.storage import get_original_path
from apps.dictionary.models.signers import Signer

CONTRACTED_NOT_PATTERN = r"(n['’]t|(?<=can)not)(?![a-z])"
_EXPANDED_TEXT = Func(
    Lower("text"),
    *map(Value, (CONTRACTED_NOT_PATTERN, " not", "g")),
    function="regexp_replace",
    output_field=models.TextField(),
)
# A sentence's stems, plus its unstemmed words, which include the stop words that the stemmer drops.
SEARCH_VECTOR = Func(
    SearchVector(_EXPANDED_TEXT, config="english") + SearchVector(_EXPANDED_TEXT, config="simple"),
    function="strip",
    output_field=SearchVectorField(),
)


class Recording(models.Model):
    """An original video, which never changes, and what was measured from it."""

    signer = models.ForeignKey(Signer, models.PROTECT, related_name="recordings")
    name = models.TextField()
    digest = models.CharField("SHA-256", max_length=64, unique=True, editable=False)
    seconds = models.FloatField(editable=False)
    scene = models.JSONField(editable=False)
    track = models.BinaryField()
    script = models.JSONField(default=list, editable=False)  # the sentences asked for: `text` and `domain`
    # The `imported_as` of each of its clips that a person deleted. An import skips those rows.
    deleted_rows = models.JSONField(default=list, editable=False)
    created_at = models.DateTimeField("imported", auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return get_original_path(self.digest)


class Sentence(models.Model):
    """A time range of a recording in which one English sentence is signed."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="sentences")
    text = models.TextField(blank=True)
    domain = models.CharField(max_length=50, blank=True, help_text="Such as health or school.")
    start = models.FloatField(help_text="Seconds of the original.")
    end = models.FloatField()
    dropped = models.BooleanField(default=False, help_text="A bad take: neither it nor its clips are used.")
    doubt = models.TextField(
        blank=True, help_text="Why its text may be another's. Until cleared, it is not used."
    )
    scene = models.JSONField(null=True, editable=False)  # per sentence, as a signer moves between sentences
    version = models.PositiveIntegerField(default=0, editable=False)  # of its annotation
    key = models.GeneratedField(
        expression=MD5(Lower(Func("text", Value(" .!"), function="RTRIM", output_field=models.TextField()))),
        output_field=models.CharField(max_length=32),
        db_persist=True,
        db_index=True,
    )

    class Meta:
        ordering = ["recording", "start"]
        indexes = [GinIndex(SEARCH_VECTOR, name="sentence_words")]
        constraints = [
            models.CheckConstraint(
                condition=Q(start__gte=0, end__gt=F("start")),
                name="sentence_has_length",
                violation_error_message="A sentence must end after it starts.",
            )
        ]

    def __str__(self) -> str:
        return self.text or f"{self.recording}, from {self.start:.1f} s"
