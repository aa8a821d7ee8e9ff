"""The stored poses of clips, and failures to detect them."""

from django.db import models
from django.db.models import F
from pgvector.django import HalfVectorField, HnswIndex

from apps.dictionary.models import Clip
from sanketvaani.engine.recognition.embedding import DIMENSION, VERSION
from sanketvaani.engine.recognition.landmarks import Landmarks


def get_recognizable_clips() -> models.QuerySet[Clip]:
    """Return the clips that can be recognised: single signs by real signers."""
    return Clip.objects.filter_real().filter(extent=Clip.Extent.SIGN)


class ClipPoseQuerySet(models.QuerySet["ClipPose"]):
    def filter_current(self) -> ClipPoseQuerySet:
        """Filter to poses made with the current version, and the clip's current core and type."""
        same = {name: F(f"clip__{name}") for name in ("core_start", "core_end", "type_id")}
        return self.filter(version=VERSION, **same)

    def filter_usable(self) -> ClipPoseQuerySet:
        """Filter to current poses of recognisable clips in which a signer was detected."""
        return self.filter_current().filter(clip__in=get_recognizable_clips(), vector__isnull=False)


class ClipPose(models.Model):
    """The landmarks of a clip's core as viewers see it, and their embedding."""

    clip = models.OneToOneField(Clip, models.CASCADE, primary_key=True, related_name="pose")
    points = models.BinaryField()
    vector = HalfVectorField(dimensions=DIMENSION, null=True)  # null if no signer was detected

    # The inputs of the pose, to detect when it is stale. The type determines the playback speed.
    version = models.PositiveSmallIntegerField()
    core_start = models.FloatField()
    core_end = models.FloatField()
    type_id = models.BigIntegerField()
    made_at = models.DateTimeField(auto_now=True)

    objects = ClipPoseQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        indexes = [HnswIndex(name="clip_pose_nearness", fields=["vector"], opclasses=["halfvec_l2_ops"])]

    def __str__(self) -> str:
        return f"Pose of clip {self.pk}"

    @property
    def landmarks(self) -> Landmarks:
        return Landmarks.from_bytes(self.points)


class IndexingFailure(models.Model):
    """The latest failure to read a clip's video. It delays the worker's next attempt."""

    clip = models.OneToOneField(Clip, models.CASCADE, primary_key=True, related_name="indexing_failure")
    failed_at = models.DateTimeField(auto_now=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Indexing failure of clip {self.pk}"
