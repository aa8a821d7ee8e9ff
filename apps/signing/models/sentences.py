"""Rendered sentence videos, the clips that they use, and their approvals."""

from django.conf import settings
from django.db import models
from django.db.models import Exists, Func, OuterRef, Q, Value

from apps.dictionary.models import Clip, Region, Signer
from apps.dictionary.models.clips import SHOWS_WRONG_SIGN, WITHDRAWN
from apps.signing.stored_plan import StoredPlan
from sanketvaani.engine.video.profile import get_format_inputs
from sanketvaani.storage.store import compute_fingerprint


def current_profile() -> str:
    """Return the hash of the video format settings. Videos can be spliced only if theirs match."""
    return compute_fingerprint(*get_format_inputs(settings.PROFILE))


def _count_tokens(condition: str) -> models.GeneratedField:
    """Return a generated column that counts the plan's tokens that match the JSONPath `condition`."""
    path = Value(f"$.tokens[*] ? ({condition})")
    matches = Func("plan", path, function="jsonb_path_query_array", output_field=models.JSONField())
    count = Func(matches, function="jsonb_array_length", output_field=models.IntegerField())
    return models.GeneratedField(expression=count, output_field=models.IntegerField(), db_persist=True)


def _build_valid_condition(video_prefix: str = "", withheld: Q = WITHDRAWN) -> Q:
    """Return the condition that a video has the current profile, and no wrong or `withheld` clip.

    Practice video matches only while the dictionary has no real clip. `video_prefix` is the lookup path from
    the queried model to the video. With one subquery for both kinds of clip, or a subquery of videos,
    Postgres scans every clip or every video.
    """
    clips = Clip.objects.filter(uses__video=OuterRef(f"{video_prefix}pk"))
    is_compatible = Q(
        **{
            f"{video_prefix}profile": current_profile(),
            f"{video_prefix}practice": ~Exists(Clip.objects.filter_real()),
        }
    )
    return is_compatible & ~Exists(clips.filter(SHOWS_WRONG_SIGN)) & ~Exists(clips.filter(withheld))


class SentenceVideoQuerySet(models.QuerySet["SentenceVideo"]):
    def filter_valid(self) -> SentenceVideoQuerySet:
        """Filter to videos that staff may see: no wrong sign, no withdrawn signer, and the current
        profile.
        """
        return self.filter(_build_valid_condition())


class SentenceVideo(models.Model):
    """One sentence's plan and video. The video is immutable: a correction creates another row."""

    class Engine(models.TextChoices):
        DEFAULT = "default", "the default engine"
        LEARNED = "learned", "the signer's learned model"
        FRAMEPACK = "framepack", "FramePack, on a GPU"

    digest = models.CharField(max_length=40, unique=True)  # hash of its wording, plan and pieces
    wording = models.TextField()
    lead_in = models.TextField(blank=True)
    signer = models.ForeignKey(Signer, models.PROTECT, null=True, related_name="+")  # the preferred signer
    region = models.ForeignKey(
        Region, models.PROTECT, null=True, related_name="+"
    )  # the region whose variants are preferred
    plan = models.JSONField()  # read it through `stored_plan`
    pieces = models.JSONField()  # for each rendition, the hashes of its pinned pieces
    frames = models.PositiveIntegerField()
    # Generated columns, so that the dashboard need not parse every plan.
    words = _count_tokens('@.word.kind == "word"')
    signed_words = _count_tokens('@.word.kind == "word" && @.source == "sign"')
    profile = models.CharField(max_length=40, default=current_profile)
    corrected = models.BooleanField(default=False)  # an interpreter's glosses, reused on re-rendering
    practice = models.BooleanField()
    engine = models.CharField(max_length=10, choices=Engine, default=Engine.DEFAULT)  # of its joins
    # The video of which this is the GPU version.
    earlier = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    clips: models.ManyToManyField[Clip, ClipUse] = models.ManyToManyField(
        Clip, through="ClipUse", related_name="videos"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    objects = SentenceVideoQuerySet.as_manager()

    def __str__(self) -> str:
        return self.wording

    @property
    def stored_plan(self) -> StoredPlan:
        """The typed form of `plan`. It is not cached, so it reflects an assignment or a refresh."""
        return StoredPlan.from_json(self.plan)


class ClipUse(models.Model):
    """Links a video to a clip, so that a recall or a signer's withdrawal reaches every video."""

    video = models.ForeignKey(SentenceVideo, models.CASCADE, related_name="uses")
    clip = models.ForeignKey(Clip, models.PROTECT, related_name="uses")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["video", "clip"], name="one_use_a_clip")]

    def __str__(self) -> str:
        return f"{self.clip} in “{self.video}”"


class ApprovalQuerySet(models.QuerySet["Approval"]):
    def filter_active(self) -> ApprovalQuerySet:
        """Filter to approvals that are not revoked and whose video is valid."""
        return self.filter(_build_valid_condition("video__"), revoked_at=None)

    def filter_public(self) -> ApprovalQuerySet:
        """Filter to active approvals whose signers all have consent or a licence on record.

        This is the only query that decides which video the public may see.
        """
        unpermitted = Q(recording__signer__permission=Signer.Permission.NONE)
        return self.filter(_build_valid_condition("video__", WITHDRAWN | unpermitted), revoked_at=None)


class Approval(models.Model):
    """A reviewer's confirmation that this exact video signs this text. Approvals are the translation
    memory.
    """

    key = models.CharField(max_length=40, db_index=True)  # the hash of the text and its wording for signing
    text = models.TextField()
    video = models.ForeignKey(SentenceVideo, models.PROTECT, related_name="approvals")
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    reason = models.TextField(blank=True)  # why its blocking problems were accepted
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True)

    objects = ApprovalQuerySet.as_manager()

    def __str__(self) -> str:
        return f"“{self.text}”, approved by {self.reviewer}"
