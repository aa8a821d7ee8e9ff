"""The learned join models of signers."""

from django.db import models
from django.db.models import Q

from apps.dictionary.models import Recording, Signer


class JoinModelQuerySet(models.QuerySet["JoinModel"]):
    def filter_derived_from(self, signer: Signer) -> JoinModelQuerySet:
        """Filter to the models of `signer`, and those trained on a recording now attributed to them."""
        learned = JoinModel.objects.filter(recordings__signer=signer)
        return self.filter(Q(signer=signer) | Q(pk__in=learned))


class JoinModel(models.Model):
    """An interpolator trained on one signer's footage, with its comparison against the default engine."""

    class State(models.TextChoices):
        ON = "on"
        OFF = "off", "Switched off"
        LOST = "lost", "No better than the default"
        REPLACED = "replaced"
        WITHDRAWN = "withdrawn", "Signer withdrew"

    signer = models.ForeignKey(Signer, models.CASCADE, related_name="join_models")
    state = models.CharField(max_length=10, choices=State)
    # Stored in the row, not in a file, so that they are committed, backed up and erased with it.
    weights = models.BinaryField()  # empty in the states LOST and REPLACED
    key = models.CharField(max_length=40)  # the hash of its weights
    recordings = models.ManyToManyField(Recording, related_name="+")  # its training set
    held_out = models.PositiveIntegerField("recordings held out")
    steps = models.PositiveIntegerField()
    figures = models.JSONField()  # a `Comparison`
    created_at = models.DateTimeField("trained", auto_now_add=True)

    objects = JoinModelQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(fields=["signer"], condition=Q(state="on"), name="one_join_model_on")
        ]

    def __str__(self) -> str:
        return f"Join model {self.pk} ({self.signer})"

    def format_metric(self, measure: str) -> str:
        """Format the metric `measure` for this model and the default engine: "1.20 (default 1.50)"."""
        return f"{self.figures['engine'][measure]:.2f} (default {self.figures['default'][measure]:.2f})"
