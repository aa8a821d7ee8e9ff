"""Applies to a restored database the decisions made since its backup."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction

from apps.core import audit
from apps.maintenance.decisions.base import DecisionKind
from apps.maintenance.decisions.files import Decision, DecisionRecord
from apps.maintenance.decisions.recording import KINDS, save_snapshot


@transaction.atomic
def reapply_decisions(
    records: Iterable[DecisionRecord], backup_time: datetime, actor: User | None
) -> dict[str, list[str]]:
    """Apply the decisions made after `backup_time`. Return the changed rows' names by each kind's label."""
    decisions: dict[str, dict[int, list[Decision]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        for decision in record.get_decisions():
            decisions[record.kind][decision.row_id].append(decision)
    changed = {kind.label: _reapply_kind(kind, decisions[kind.code], backup_time, actor) for kind in KINDS}
    # Recorded as new decisions, these changes would outrank a reversal that a later backup holds.
    # Every row with a record is watched from now on, so that its own reversal is recorded.
    for kind in KINDS:
        save_snapshot(kind, kind.get_states(decisions[kind.code]))
    return {label: names for label, names in changed.items() if names}


def _reapply_kind(
    kind: DecisionKind, decisions: dict[int, list[Decision]], backup_time: datetime, actor: User | None
) -> list[str]:
    """Apply each row's latest decision of `kind`, and return the names of the changed rows."""
    names = []
    for pk, restored in kind.get_states(decisions).items():
        matching = [each for each in decisions.get(pk, ()) if {*each.state.identity} & {*restored.identity}]
        latest = max(matching, key=lambda each: each.decided_at, default=None)
        if restored.restricted or not latest or latest.decided_at <= backup_time:
            continue
        # A reversal counts only for the version that it allowed: a corrected page, not its earlier text.
        if latest.state.restricted or latest.state.version != restored.version:
            row = kind.model._default_manager.get(pk=pk)
            name = str(row)
            if kind.reapply(actor, row, latest.state):
                names.append(name)
                if row.pk:  # unless `reapply` deleted it
                    audit.record_action(
                        actor, row, f"Restored from a backup. {kind.label}.", action="decision.reapply"
                    )
    return sorted(names)
