"""The stored form of decisions."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from apps.core.record_files import DECISIONS_DIRECTORY, RecordFiles
from sanketvaani.storage.hashing import stored_as


class RowState(NamedTuple):
    """Stored as a JSON array, so the order of its fields is fixed."""

    # A restore makes ids free for reuse. Two rows with one id are the same row if they share one of these.
    identity: list[str]
    restricted: bool  # recalled, unpublished, revoked and so on
    version: str = ""  # a hash of what is allowed while it is not restricted, such as the live revision
    data: Any = None  # JSON that re-applying needs


class Decision(NamedTuple):
    row_id: int
    decided_at: datetime
    state: RowState


@stored_as("Decisions", "kind", "entries")
@dataclass(frozen=True)
class DecisionRecord:
    kind: str
    entries: list[list[Any]]

    @classmethod
    def from_decisions(cls, kind: str, decisions: Iterable[Decision]) -> DecisionRecord:
        return cls(kind, [[each.row_id, each.decided_at.isoformat(), *each.state] for each in decisions])

    def get_decisions(self) -> list[Decision]:
        return [Decision(pk, datetime.fromisoformat(at), RowState(*state)) for pk, at, *state in self.entries]


DECISION_FILES = RecordFiles(DecisionRecord, "a decision", DECISIONS_DIRECTORY)
