"""Match the entries of an edited body to those of its base revision."""

import json
from collections import defaultdict, deque

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

from sanketvaani.engine.documents.flat_body import Entry, get_entry_text
from sanketvaani.storage.store import compute_fingerprint

EntryId = int | str  # an index into the base, or a hash for an inserted entry
Version = dict[EntryId, Entry]  # in reading order
_Matches = dict[int, int]  # from an index into the edited entries to one into the base

_MIN_SIMILARITY = 50  # percent, between the same two unchanged neighbours
_MIN_MOVED_SIMILARITY = 80
_MAX_COMPARISONS = 250_000
_COMPARED_LENGTH = 1000  # characters of each entry


def identify_entries(base: list[Entry], edited: list[Entry]) -> Version:
    """Key each of `edited` by the entry of `base` that it was kept, moved or changed from.

    An inserted entry's id depends on its content and its predecessor, so that two editors who insert
    the same entry at the same position get the same id.
    """
    base_keys, edited_keys = (
        [json.dumps(entry, sort_keys=True) for entry in entries] for entries in (base, edited)
    )
    matches: _Matches = {}
    changed_ranges: dict[int, range] = {}  # for each changed entry, the base indexes between its neighbours
    base_start = edited_start = 0
    for block in Indel.editops(base_keys, edited_keys).as_matching_blocks():
        changed_ranges |= dict.fromkeys(range(edited_start, block.b), range(base_start, block.a))
        matches |= {block.b + offset: block.a + offset for offset in range(block.size)}
        base_start, edited_start = block.a + block.size, block.b + block.size
    _match_equal_keys(base_keys, edited_keys, matches)
    _match_equal_keys([entry.get("id") for entry in base], [entry.get("id") for entry in edited], matches)
    _match_similar_texts(base, edited, changed_ranges, matches)
    _match_positions(len(base), len(edited), matches)

    version: Version = {}
    entry_id: EntryId = -1
    for index, entry in enumerate(edited):
        entry_id = matches[index] if index in matches else compute_fingerprint(entry_id, edited_keys[index])
        version[entry_id] = entry
    return version


def _list_unmatched(base_count: int, matches: _Matches) -> list[int]:
    return sorted(set(range(base_count)) - set(matches.values()))


def _match_equal_keys[Key](base_keys: list[Key], edited_keys: list[Key], matches: _Matches) -> None:
    """Add to `matches` each unmatched pair of entries that have equal keys, in order."""
    candidates: defaultdict[Key, deque[int]] = defaultdict(deque)
    for base_index in _list_unmatched(len(base_keys), matches):
        candidates[base_keys[base_index]].append(base_index)
    for index, key in enumerate(edited_keys):
        if key and index not in matches and candidates[key]:
            matches[index] = candidates[key].popleft()


def _match_similar_texts(
    base: list[Entry], edited: list[Entry], changed_ranges: dict[int, range], matches: _Matches
) -> None:
    """Add to `matches` the unmatched entries with similar text, preferring those that have not moved."""
    base_texts = {
        index: get_entry_text(base[index])[:_COMPARED_LENGTH] for index in _list_unmatched(len(base), matches)
    }
    indexes = [index for index in changed_ranges if index not in matches]
    if len(base_texts) * len(indexes) > _MAX_COMPARISONS:
        return
    pairs = []
    for index in indexes:
        text = get_entry_text(edited[index])[:_COMPARED_LENGTH]
        for _, score, base_index in process.extract_iter(
            text, base_texts, scorer=fuzz.ratio, score_cutoff=_MIN_SIMILARITY
        ):
            has_moved = base_index not in changed_ranges[index]
            if not has_moved or score >= _MIN_MOVED_SIMILARITY:
                pairs.append((has_moved, -score, index, base_index))
    for *_, index, base_index in sorted(pairs):
        if index not in matches and base_index in base_texts:
            matches[index] = base_index
            del base_texts[base_index]


def _match_positions(base_count: int, edited_count: int, matches: _Matches) -> None:
    """Treat an entry that takes a deleted one's position as its rewrite, so that two rewrites conflict."""
    unmatched = set(_list_unmatched(base_count, matches))
    base_index = 0
    for index in range(edited_count):
        if index not in matches and base_index in unmatched:
            matches[index] = base_index
            unmatched.remove(base_index)
        if index in matches:
            base_index = matches[index] + 1
