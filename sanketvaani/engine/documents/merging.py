"""Three-way merge of page bodies. The unit is a block, a list item or a table row."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from sanketvaani.engine.documents.alignment import EntryId, Version, identify_entries
from sanketvaani.engine.documents.body import Block
from sanketvaani.engine.documents.diff import format_body_lines, format_row
from sanketvaani.engine.documents.flat_body import Entry, flatten_body, get_entry_text, nest_entries
from sanketvaani.engine.documents.merge_order import insert_remaining_ids, merge_orders

Location = tuple[int | str, ...]  # the same for every merge from one base

_LABELS = {"item": "List item", "row": "Table row", "image": "Picture"}


@dataclass(frozen=True)
class Conflict:
    """One part of a page in three versions, each as lines of text. No lines means that it is absent."""

    location: Location
    label: str
    base: list[str]
    theirs: list[str]
    mine: list[str]


@dataclass
class Merger:
    """Merges their changes with mine. Where the two conflict, it keeps mine and adds to `conflicts`."""

    conflicts: list[Conflict] = field(default_factory=list)

    def merge_value[T](
        self, location: Location, label: str, values: list[T], format_lines: Callable[[T], list[str]]
    ) -> T:
        """Merge `values`, which are the base's, theirs and mine."""
        base, theirs, mine = values
        if _is_conflict(base, theirs, mine):
            self.conflicts.append(Conflict(location, label, *map(format_lines, values)))
        return theirs if mine == base else mine

    def merge_bodies(self, base: list[Block], theirs: list[Block], mine: list[Block]) -> list[Block]:
        """Merge three cleaned bodies."""
        return nest_entries(self._merge_entries(("body",), *map(flatten_body, (base, theirs, mine))))

    def _merge_entries(
        self,
        location: Location,
        base_entries: list[Entry],
        their_entries: list[Entry],
        my_entries: list[Entry],
    ) -> list[Entry]:
        base: Version = dict(enumerate(base_entries))
        theirs, mine = (identify_entries(base_entries, entries) for entries in (their_entries, my_entries))
        dependent_ids = {
            *_find_orphans_and_parents(base, theirs, mine),
            *_find_split_and_joined(base, theirs, mine),
        }
        merged: Version = {}
        for entry_id in base | theirs | mine:
            entries = [version.get(entry_id) for version in (base, theirs, mine)]
            if entry_id in dependent_ids:
                entry = self._keep_mine((*location, entry_id), entries)
            else:
                entry = self._merge_entry((*location, entry_id), entries)
            if entry:
                merged[entry_id] = entry

        common_ids = base.keys() & theirs.keys() & mine.keys()
        orders = [[key for key in version if key in common_ids] for version in (base, theirs, mine)]
        order, conflicting_ranges = merge_orders(*orders)
        for part in conflicting_ranges:
            lines = ([line for key in ids[part] for line in _describe_entry(base[key])] for ids in orders)
            self.conflicts.append(Conflict((*location, "order", orders[0][part.start]), "Order", *lines))
        return [merged[entry_id] for entry_id in insert_remaining_ids(order, merged, [theirs, mine])]

    def _merge_entry(self, location: Location, entries: list[Entry | None]) -> Entry | None:
        base, theirs, mine = entries
        if not _is_conflict(base, theirs, mine):
            return theirs if mine == base else mine
        if not (base and theirs and mine and base["type"] == theirs["type"] == mine["type"]):
            return self._keep_mine(location, entries)
        if base["type"] == "table":
            if _has_same_columns(base, theirs) and _has_same_columns(base, mine):
                return self._merge_tables(location, [base, theirs, mine])
        elif not any(_is_conflict(base[name], theirs[name], mine[name]) for name in base):
            return {name: theirs[name] if mine[name] == base[name] else mine[name] for name in base}
        return self._keep_mine(location, entries)

    def _keep_mine(self, location: Location, entries: list[Entry | None]) -> Entry | None:
        entry_type = next(entry["type"] for entry in entries if entry)
        label = _LABELS.get(entry_type, entry_type.capitalize())
        self.conflicts.append(Conflict(location, label, *map(_describe_entry, entries)))
        return entries[-1]

    def _merge_tables(self, location: Location, tables: list[Entry]) -> Entry:
        captions, heads = [[table["caption"]] for table in tables], [table["head"] for table in tables]
        rows = ([{"type": "row", "cells": cells} for cells in table["rows"]] for table in tables)
        return tables[0] | {
            "caption": self.merge_value((*location, "caption"), "Table caption", captions, _describe_cells)[
                0
            ],
            "head": self.merge_value((*location, "head"), "Column headings", heads, _describe_cells),
            "rows": [row["cells"] for row in self._merge_entries(location, *rows)],
        }


def _is_conflict(base: object, theirs: object, mine: object) -> bool:
    return base != theirs != mine != base


def _has_conflict(entries: list[Entry | None]) -> bool:
    """Tell whether the base, their and my version of one entry conflict, even when merged field by field."""
    merger = Merger()
    merger._merge_entry((), entries)
    return bool(merger.conflicts)


def _has_same_columns(base: Entry, edited: Entry) -> bool:
    """Tell whether a row of table `base` would have each cell under the right heading in table `edited`."""
    base_widths, edited_widths = ({*map(len, [table["head"], *table["rows"]])} for table in (base, edited))
    return base_widths == edited_widths and all(
        old == new or new not in base["head"] for old, new in zip(base["head"], edited["head"], strict=True)
    )


def _find_orphans_and_parents(base: Version, theirs: Version, mine: Version) -> Iterator[EntryId]:
    """Yield the ids that conflict because one editor wrote under a heading or lead-in that the other deleted.

    Merging those would put a dose under the previous medicine's heading.
    """
    for _, parent_ids in _iterate_written_entries(base, mine):
        yield from (key for key in parent_ids if key in base and key not in theirs)
    for entry_id, parent_ids in _iterate_written_entries(base, theirs):
        is_their_insertion = entry_id not in base and entry_id not in mine
        if is_their_insertion and any(key in base and key not in mine for key in parent_ids):
            yield entry_id


def _iterate_written_entries(base: Version, edited: Version) -> Iterator[tuple[EntryId, list[EntryId]]]:
    """Yield each new or changed entry's id, with the ids of the headings, lead-in and items above it."""
    parents: list[tuple[int, EntryId]] = []
    for entry_id, entry in edited.items():
        # Headings have levels 2 to 4. A paragraph is the parent of the items at its own depth.
        level = entry.get("level") or 5 + 2 * entry.get("depth", 0) + (entry["type"] == "item")
        while parents and parents[-1][0] >= level:
            parents.pop()
        if entry != base.get(entry_id):
            yield entry_id, [key for _, key in parents]
        if entry["type"] in ("heading", "item") or get_entry_text(entry).endswith(":"):
            parents.append((level, entry_id))


def _find_split_and_joined(base: Version, theirs: Version, mine: Version) -> Iterator[EntryId]:
    """Yield the ids of their entries that took text from an entry that I changed.

    Keeping those beside my entry would repeat its old text.
    """
    contested_texts = [
        text
        for key, entry in base.items()
        if key in mine
        and _has_conflict([entry, theirs.get(key), mine[key]])
        and (text := get_entry_text(entry))
    ]
    for key, entry in theirs.items():
        if entry in (base.get(key), mine.get(key)) or not (text := get_entry_text(entry)):
            continue
        if key not in base:
            if any(text in contested for contested in contested_texts):
                yield key
        elif any(old in text and old not in get_entry_text(base[key]) for old in contested_texts):
            yield key


def _describe_entry(entry: Entry | None) -> list[str]:
    if not entry:
        return []
    if entry["type"] == "row":
        return _describe_cells(entry["cells"])
    return list(format_body_lines(nest_entries([entry]), "    " * entry["depth"]))


def _describe_cells(cells: list[Any]) -> list[str]:
    return [format_row(cells)]
