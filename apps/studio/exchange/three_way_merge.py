"""Three-way merge of a file's marks or sentences with the stored ones. Nothing here uses the database."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from apps.studio.exchange.pairing import match_by_overlap
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.engine.formats.tiers import EXPORTED_KEY, Utterance

type FieldGroup = tuple[str, ...]

# The fields of a group merge together. Edits to different groups of one annotation do not conflict.
_FIELD_GROUPS: dict[type, tuple[FieldGroup, ...]] = {
    Mark: (("start", "end"), ("gloss", "sense", "type", "combined"), ("face",)),
    Utterance: (("start", "end"), ("text",), ("domain",)),
}


@dataclass(frozen=True)
class VersionEntry[Value: (Mark, Utterance)]:
    """One annotation of a file, with its id in the file and the id of its clip or sentence."""

    key: str
    value: Value
    row_id: int | None = None

    @property
    def start(self) -> float:
        return self.value.start

    @property
    def end(self) -> float:
        return self.value.end

    @property
    def label(self) -> str:
        return self.value.gloss if isinstance(self.value, Mark) else self.value.text


class FileOrigin(Enum):
    """What is known about a file. It decides how an entry with no base version treats a stored row."""

    TRACKED = auto()  # it has a base version, so a differing stored row is a conflict
    EXTERNAL = auto()  # the first import of a file made elsewhere, which updates stored rows
    UNTRACKED_EXPORT = auto()  # an export with no snapshot: any difference may be an edit on either side


@dataclass
class Decision[Value: (Mark, Utterance)]:
    """The result for one annotation. None in a value field means that the annotation is absent there."""

    outcome: str  # added, changed, removed, unchanged, kept, or left
    row_id: int | None = None
    stored: Value | None = None
    in_file: Value | None = None
    merged: Value | None = None
    next_base: VersionEntry[Value] | None = None  # what the next import of this file is compared with
    is_conflict: bool = False


def find_changed_groups[Value: (Mark, Utterance)](first: Value, second: Value) -> list[FieldGroup]:
    """Return the field groups in which `first` and `second` differ."""
    return [
        group
        for group in _FIELD_GROUPS[type(first)]
        if any(getattr(first, name) != getattr(second, name) for name in group)
    ]


def match_entries[Value: (Mark, Utterance)](
    entries: Sequence[VersionEntry[Value]],
    base: Sequence[VersionEntry[Value]],
    score: Callable[[Value, Value], float],
) -> dict[int, VersionEntry[Value]]:
    """Return the entry of `base` that each index of `entries` is a version of.

    An exported id is decisive. Other programs may renumber ids, so those count only with an equal label,
    and after overlap.
    """
    unmatched = {entry.key: entry for entry in base}
    matches = {
        index: unmatched.pop(entry.key)
        for index, entry in enumerate(entries)
        if EXPORTED_KEY.fullmatch(entry.key) and entry.key in unmatched
    }
    indexes = [index for index in range(len(entries)) if index not in matches]
    overlapping = match_by_overlap(
        [entries[index] for index in indexes],
        list(unmatched.values()),
        lambda entry, candidate: score(entry.value, candidate.value),
    )
    matches |= {indexes[position]: unmatched.pop(match.key) for position, match in overlapping.items()}
    for index, entry in enumerate(entries):
        if index not in matches and entry.key in unmatched and unmatched[entry.key].label == entry.label:
            matches[index] = unmatched.pop(entry.key)
    return matches


@dataclass
class ThreeWayMerge[Value: (Mark, Utterance)]:
    """Apply to `stored` only what a file changed since `base`."""

    stored: Mapping[int, Value]  # by row id
    score: Callable[[Value, Value], float]  # above 0 if two overlapping values are one annotation
    # Takes a file's value and its base version, and fills in the fields that the file has no tier for.
    complete: Callable[[Value, Value | None], Value]
    # Takes a stored value and a file's value with no base version, and returns the updated value.
    overlay: Callable[[Value, Value], Value]
    origin: FileOrigin
    base: Sequence[VersionEntry[Value]] = ()
    # Versions before `base`, by row id. A return to one of these may come from an older copy of the file.
    ancestors: Sequence[Mapping[int | None, Value]] = ()
    is_older_than_base: bool = False
    can_remove: bool = True
    unread_keys: Collection[str] = ()  # in the file, but on an unmapped tier or impossible to place
    locked_ids: Collection[int] = ()  # rows that no file may change
    prefer_file: bool = False
    # In an untracked export, whether a value with no stored match is certain to be the file's addition.
    is_safe_addition: Callable[[Value], bool] = field(default=lambda value: True)

    def merge(self, entries: Sequence[VersionEntry[Value]]) -> list[Decision[Value]]:
        """Return a decision for each of the file's `entries`, and for each stored row that the file lacks."""
        matches = match_entries(entries, self.base, self.score)
        decisions, new_entries = [], []
        for index, entry in enumerate(entries):
            if index in matches and (decision := self._merge_existing(entry, matches[index])):
                decisions.append(decision)
            else:
                new_entries.append(entry)
        matched_keys = {entry.key for entry in matches.values()}
        decisions += [
            self._merge_deleted(entry, self.stored[entry.row_id])
            for entry in self.base
            if entry.key not in matched_keys and entry.row_id is not None and entry.row_id in self.stored
        ]
        decided_ids = {decision.row_id for decision in decisions}
        rows = [VersionEntry("", value, pk) for pk, value in self.stored.items() if pk not in decided_ids]
        row_matches = match_by_overlap(
            new_entries, rows, lambda entry, row: self.score(entry.value, row.value)
        )
        decisions += [
            self._merge_overlapping(entry, row_matches[index])
            if index in row_matches
            else self._merge_new(entry)
            for index, entry in enumerate(new_entries)
        ]
        paired_ids = {row.row_id for row in row_matches.values()}
        unpaired = [row for row in rows if row.row_id not in paired_ids]
        return decisions + [Decision("left", row.row_id, row.value, merged=row.value) for row in unpaired]

    def _merge_existing(
        self, entry: VersionEntry[Value], base: VersionEntry[Value]
    ) -> Decision[Value] | None:
        """Merge an `entry` that has a `base` version.

        Returns None if it must be added again, because the file overrides its deletion on the site.
        """
        value = self.complete(entry.value, base.value)
        edited = find_changed_groups(base.value, value)
        unresolved = replace(base, key=entry.key)
        if base.row_id is None or base.row_id not in self.stored:
            if edited and self.prefer_file:
                return None
            return Decision("kept", in_file=value, next_base=unresolved, is_conflict=bool(edited))
        stored = self.stored[base.row_id]
        pending = [group for group in edited if group in find_changed_groups(stored, value)]
        versions = [version[base.row_id] for version in self.ancestors if base.row_id in version]
        is_contested = any(
            group in find_changed_groups(base.value, stored)
            or any(group not in find_changed_groups(version, value) for version in versions)
            for group in pending
        )
        if pending and self._should_keep_stored(base.row_id, is_contested):
            return Decision("kept", base.row_id, stored, value, stored, unresolved, is_conflict=True)
        changes: dict[str, Any] = {name: getattr(value, name) for group in pending for name in group}
        # An export withholds some labels, so a blank label that was not edited is not a difference.
        differs = find_changed_groups(stored, self.overlay(stored, entry.value))
        outcome = "changed" if pending else "kept" if differs else "unchanged"
        next_base = VersionEntry(entry.key, value, base.row_id)
        return Decision(outcome, base.row_id, stored, value, replace(stored, **changes), next_base)

    def _merge_deleted(self, base: VersionEntry[Value], stored: Value) -> Decision[Value]:
        """Decide whether to remove `stored`, whose `base` entry is missing from the file."""
        if not self.can_remove or base.key in self.unread_keys:
            return Decision("left", base.row_id, stored, merged=stored, next_base=base)
        is_recent_addition = any(base.row_id not in version for version in self.ancestors)
        if self._should_keep_stored(
            base.row_id, is_recent_addition or bool(find_changed_groups(base.value, stored))
        ):
            return Decision("kept", base.row_id, stored, merged=stored, next_base=base, is_conflict=True)
        return Decision("removed", base.row_id, stored)

    def _merge_overlapping(self, entry: VersionEntry[Value], row: VersionEntry[Value]) -> Decision[Value]:
        """Merge an `entry` that has no base version with the stored `row` that it overlaps."""
        value, merged = self.complete(entry.value, None), self.overlay(row.value, entry.value)
        differs = bool(find_changed_groups(row.value, merged))
        # A sentence with no text and its boundaries are a placeholder that the file fills in.
        is_placeholder = isinstance(row.value, Utterance) and not row.label and bool(entry.label)
        if differs and self._should_keep_stored(
            row.row_id, self.origin != FileOrigin.EXTERNAL and not is_placeholder
        ):
            return Decision("kept", row.row_id, row.value, value, row.value, is_conflict=True)
        next_base = VersionEntry(entry.key, value, row.row_id)
        return Decision(
            "changed" if differs else "unchanged", row.row_id, row.value, value, merged, next_base
        )

    def _merge_new(self, entry: VersionEntry[Value]) -> Decision[Value]:
        """Decide whether to add an `entry` that matches neither the base version nor a stored row."""
        value = self.complete(entry.value, None)
        if self.origin == FileOrigin.UNTRACKED_EXPORT:
            is_contested = not self.is_safe_addition(value)
        else:
            # An exported id with no base version was removed by an earlier import.
            is_contested = bool(EXPORTED_KEY.fullmatch(entry.key))
        if self._should_keep_stored(None, is_contested):
            return Decision("kept", in_file=value, is_conflict=True)
        return Decision("added", in_file=value, merged=value, next_base=VersionEntry(entry.key, value))

    def _should_keep_stored(self, row_id: int | None, is_contested: bool) -> bool:
        """Return whether the stored value of `row_id` wins over the file's."""
        return row_id in self.locked_ids or (
            (is_contested or self.is_older_than_base) and not self.prefer_file
        )
