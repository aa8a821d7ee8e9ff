"""The snapshot against which decisions are detected."""

from django.db import models


class DecisionSnapshot(models.Model):
    """The last known state of the rows that one kind of decision concerns.

    It is in the database so that it is restored with those rows: a restore must not look like a decision.
    """

    kind = models.CharField(max_length=40, primary_key=True)
    states = models.JSONField(null=True)  # a `RowState` by row id; null until the first comparison

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.kind
