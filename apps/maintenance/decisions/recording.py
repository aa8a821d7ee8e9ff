"""Finds new decisions in the database, and writes them to record files."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime

from django.db import connection, transaction
from django.utils import timezone

from apps.maintenance.decisions import access, content
from apps.maintenance.decisions.base import DecisionKind
from apps.maintenance.decisions.files import DECISION_FILES, Decision, DecisionRecord, RowState
from apps.maintenance.models import DecisionSnapshot

# In the order of re-applying: webhooks come first, so that no event is queued for a removed one.
KINDS: list[DecisionKind] = [
    access.WebhookDeactivation(),
    content.PageDeletion(),
    content.Unpublishing(),
    content.ClipRecall(),
    content.ClipRemovalFromDictionary(),
    content.PermissionRemoval(),
    content.ApprovalWithdrawal(),
    content.StudyClosure(),
    access.AllowedHostRemoval(),
    access.TokenRevocation(),
    access.RoleRemoval(),
    access.PasswordChange(),
    access.UserDeactivation(),
]


def record_decisions(
    kinds: Iterable[DecisionKind] = KINDS, as_of: datetime | None = None, scope: Collection[int] | None = None
) -> bool:
    """Write a record of each decision since the last call, and return whether there was any.

    `as_of` is the time at which the database was in this state, if that is not now. `scope` limits the
    comparison to the rows with those ids.
    """
    has_snapshots = DecisionSnapshot._meta.db_table in connection.introspection.table_names()
    has_decisions = False
    for kind in kinds:
        with transaction.atomic():
            snapshot = _lock_snapshot(kind) if has_snapshots else DecisionSnapshot()
            time = as_of or timezone.now()
            stored = {int(pk): state for pk, state in (snapshot.states or {}).items()}
            compared = stored.keys() if scope is None else stored.keys() & scope
            previous = {pk: RowState(*stored.pop(pk)) for pk in list(compared)}
            if snapshot.states is None:
                current, decisions = _find_earlier_decisions(kind, time)
            else:
                current = kind.get_states(previous, scope)
                decisions = list(_find_changes(kind, previous, current, time))
            # The file goes first: if storage is unavailable, the old snapshot makes the next call try again.
            if decisions:
                DECISION_FILES.save([DecisionRecord.from_decisions(kind.code, decisions)])
                has_decisions = True
            if has_snapshots and (snapshot.states is None or current != previous):
                save_snapshot(kind, stored | current)
    return has_decisions


def save_snapshot(kind: DecisionKind, states: dict[int, RowState]) -> None:
    """Store `states`, by row id, as the last known state for `kind`."""
    DecisionSnapshot.objects.filter(kind=kind.code).update(states=states)


def _lock_snapshot(kind: DecisionKind) -> DecisionSnapshot:
    return DecisionSnapshot.objects.select_for_update().get_or_create(kind=kind.code)[0]


def _find_earlier_decisions(kind: DecisionKind, time: datetime) -> tuple[dict[int, RowState], list[Decision]]:
    """Return the first snapshot, and the decisions that the rows and the audit trail hold already."""
    audited_times = kind.get_audited_times()
    states = kind.get_states(audited_times)
    return states, [
        Decision(pk, audited_times.get(pk, time), state)
        for pk, state in states.items()
        if pk in audited_times or state.restricted or kind.version_change_is_decision
    ]


def _find_changes(
    kind: DecisionKind, previous: dict[int, RowState], current: dict[int, RowState], time: datetime
) -> Iterator[Decision]:
    """Yield each restriction, and each reversal of one."""
    for pk, state in current.items():
        before = previous.get(pk, state._replace(restricted=False))
        version_changed = kind.version_change_is_decision and state.version != before.version
        if state.restricted != before.restricted or version_changed:
            # The identity may have been edited along with the decision, and a backup has the earlier one.
            yield Decision(pk, time, state._replace(identity=sorted({*state.identity, *before.identity})))
    if kind.deletion_restricts:
        for pk in previous.keys() - current.keys():
            if not previous[pk].restricted:
                yield Decision(pk, time, previous[pk]._replace(restricted=True))
