"""The base class of all kinds of decision."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.db.models import Case, Max, Model, Q, QuerySet, When

from apps.maintenance.decisions.files import RowState
from sanketvaani.storage.store import compute_fingerprint

EVERY_ROW = Q(pk__isnull=False)


def hash_values(*values: object) -> str:
    """Hash column values, so that no name or secret is written to a record."""
    return compute_fingerprint(*map(str, values))[:16]


class DecisionKind(ABC):
    """Defines how one kind of decision is detected and re-applied.

    Its queries name their columns, because `restore` runs them on a database that may not be migrated.
    """

    code: str  # stored in records
    label: str  # printed by `restore`
    model: type[Model]
    unrestricted = EVERY_ROW
    # The rows to start watching. The others are in the state that a new row has, which is no decision.
    watched = EVERY_ROW
    identity_fields: Sequence[Sequence[str]] = [["created_at"]]  # each group gives one hash
    version_fields: Sequence[str] = ()
    deletion_restricts = True
    version_change_is_decision = False
    audit_condition: Q | None = None  # matches the audit entries of decisions older than the first snapshot

    @abstractmethod
    def reapply(self, actor: User | None, row: Any, decided: RowState) -> bool:
        """Apply the decision to the restored `row`. Return False if that changed nothing."""

    def get_rows(self) -> QuerySet[Any]:
        """Return all rows of the model, with the annotations that this kind's fields refer to."""
        return self.model._default_manager.all()

    def get_states(
        self, row_ids: Collection[int], scope: Collection[int] | None = None
    ) -> dict[int, RowState]:
        """Return the state of the watched rows, and of those in `row_ids` that exist, within `scope`."""
        fields = {*self.version_fields, *(field for group in self.identity_fields for field in group)}
        restricted = Case(When(self.unrestricted, then=False), default=True)
        rows = self.get_rows().filter(self.watched | Q(pk__in=row_ids))
        if scope is not None:
            rows = rows.filter(pk__in=scope)
        return {row["pk"]: self.build_state(row) for row in rows.values("pk", *fields, restricted=restricted)}

    def build_state(self, row: dict[str, Any]) -> RowState:
        """Return the state of a row, given its column values."""
        groups = [[row[field] for field in group] for group in self.identity_fields]
        identity = [hash_values(index, *values) for index, values in enumerate(groups) if values[-1] != ""]
        return RowState(identity, row["restricted"], hash_values(*map(row.get, self.version_fields)))

    def get_audited_times(self) -> dict[int, datetime]:
        """Return the time of each row's latest decision in the audit trail."""
        if self.audit_condition is None:
            return {}
        entries = self.get_audit_entries().filter(self.audit_condition)
        return {int(pk): time for pk, time in entries.values_list("object_id").annotate(Max("action_time"))}

    def get_audit_entries(self) -> QuerySet[Any]:
        """Return the audit entries about this kind's model."""
        options = self.model._meta
        return LogEntry.objects.filter(
            content_type__app_label=options.app_label, content_type__model=options.model_name
        ).order_by()
