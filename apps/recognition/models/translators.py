"""Trained translators, and the poses of the recorded sentences that they are trained on."""

from django.db import models
from django.db.models import F, Q

from apps.dictionary.models import Recording, Sentence, Signer
from sanketvaani.engine.recognition.embedding import VERSION


class SentencePoseQuerySet(models.QuerySet["SentencePose"]):
    def filter_current(self) -> SentencePoseQuerySet:
        """Filter to poses made with the current version and the sentence's current boundaries."""
        return self.filter(version=VERSION, start=F("sentence__start"), end=F("sentence__end"))


class SentencePose(models.Model):
    """The landmarks of a recorded sentence, cached because detection is slower than real time."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, primary_key=True, related_name="pose")
    points = models.BinaryField()

    # The inputs of the pose, to detect when it is stale.
    version = models.PositiveSmallIntegerField()
    start = models.FloatField()
    end = models.FloatField()

    objects = SentencePoseQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Pose of sentence {self.pk}"


class TranslatorModelQuerySet(models.QuerySet["TranslatorModel"]):
    def filter_derived_from(self, signer: Signer) -> TranslatorModelQuerySet:
        """Filter to models trained on footage of `signer`."""
        return self.filter(_build_signer_condition(Signer.objects.filter(pk=signer.pk)))

    def filter_usable(self) -> TranslatorModelQuerySet:
        """Filter to models of the current pose version that used no withdrawn signer's footage."""
        return self.filter(version=VERSION).exclude(
            _build_signer_condition(Signer.objects.exclude(withdrawn_at=None))
        )


def _build_signer_condition(signers: models.QuerySet[Signer]) -> Q:
    """Return the condition that a model was trained on footage of any of `signers`."""
    named = TranslatorModel.objects.filter(signers__in=signers)
    return Q(pk__in=named) | Q(pk__in=TranslatorModel.objects.filter(recordings__signer__in=signers))


class TranslatorModel(models.Model):
    """The weights of a trained model that translates poses to English."""

    # Stored in the row, not in a file, so that they are committed, backed up and erased with it.
    weights = models.BinaryField()
    version = models.PositiveSmallIntegerField()  # of the poses that it was trained on
    # A recording may since have been deleted, or found to be another signer's, so both are kept.
    recordings = models.ManyToManyField(Recording, related_name="+")
    signers = models.ManyToManyField(Signer, related_name="+")
    created_at = models.DateTimeField("trained", auto_now_add=True)

    objects = TranslatorModelQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Translator {self.pk}"
