"""Uploads, exports, and the snapshots that imports are compared with."""

from pathlib import Path

from django.conf import settings
from django.db import models

from apps.core.storage import get_derived_store, get_media_store
from apps.dictionary.models import Recording, Sentence, Signer
from apps.jobs.models import Job


class Upload(models.Model):
    """A video that is being uploaded. The row and its file are deleted once it has been imported."""

    signer = models.ForeignKey(Signer, models.CASCADE, related_name="uploads")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()
    modified = models.BigIntegerField()  # the client's mtime; with name and size, identifies the file
    split = models.CharField(max_length=10)
    script = models.JSONField(default=list)  # in the format of `Recording.script`
    cues = models.JSONField(default=list)  # takes marked by key presses: `text`, `domain`, `start`, `end`
    label = models.CharField(max_length=200, blank=True)  # its gloss and sense, if it holds one sign
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return get_media_store().root / "uploads" / str(self.pk)

    @property
    def received(self) -> int:
        return sum(part.size for part in get_media_store().list_parts(self.path))


class Cut(models.Model):
    """A hash of a sentence as an import stored it. Later imports skip a sentence that no longer matches."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, related_name="cut")
    fingerprint = models.CharField(max_length=40)

    def __str__(self) -> str:
        return str(self.sentence)


class AnnotationSnapshot(models.Model):
    """The content of an annotation file when it was exported or imported, as a base for merging."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="annotation_snapshots")
    export_id = models.CharField(max_length=16, blank=True, db_index=True)  # blank if made elsewhere
    is_export = models.BooleanField(default=False)
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    document_id = models.TextField(blank=True)  # ELAN's URN
    saved_at = models.FloatField(default=0)  # Unix time, by the clock of the machine that ran ELAN
    content = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["export_id"], condition=models.Q(is_export=True), name="one_snapshot_per_export"
            )
        ]

    def __str__(self) -> str:
        return f"Annotation file version of {self.recording}"


class Export(models.Model):
    """A requested zip archive of videos. The last three fields are blank until its job has written it."""

    class Kind(models.TextChoices):
        CORPUS = "corpus", "the corpus"
        SIGNS = "signs", "the signs with their clips"

    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    with_sound = models.BooleanField(default=False)
    with_dropped_takes = models.BooleanField(default=False)
    storage_key = models.CharField(max_length=40, blank=True)
    recording_ids = models.JSONField(default=list)  # not a relation: a recording may be deleted later
    consent_hash = models.CharField(max_length=40, blank=True)

    class Meta:
        ordering = ["-id"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"Export of {self.get_kind_display()}"

    @property
    def path(self) -> Path:
        return get_derived_store().get_path("exports", self.storage_key, f".{self.kind}.zip")
