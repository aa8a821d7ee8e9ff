"""The order of the entries in a merged body."""

from sanketvaani.engine.documents.alignment import EntryId, Version
from sanketvaani.engine.documents.flat_body import Entry

_LIST_CONTENT, _BLOCK, _HEADING = range(3)
_END = 10  # above the rank of every heading


def merge_orders(
    base: list[EntryId], theirs: list[EntryId], mine: list[EntryId]
) -> tuple[list[EntryId], list[slice]]:
    """Merge three permutations of the same ids. Also return the ranges that both reordered differently.

    `mine` decides in those ranges.
    """
    merged: list[EntryId] = []
    conflicting_ranges = []
    unbalanced_theirs: set[EntryId] = set()
    unbalanced_mine: set[EntryId] = set()
    for end, (base_id, their_id, my_id) in enumerate(zip(base, theirs, mine, strict=True), 1):
        unbalanced_theirs ^= {base_id} ^ {their_id}
        unbalanced_mine ^= {base_id} ^ {my_id}
        if unbalanced_theirs or unbalanced_mine:
            continue
        # All three have the same ids in this range, so it merges by itself.
        part = slice(len(merged), end)
        if mine[part] != base[part] and theirs[part] not in (base[part], mine[part]):
            conflicting_ranges.append(part)
        merged += theirs[part] if mine[part] == base[part] else mine[part]
    return merged, conflicting_ranges


def insert_remaining_ids(order: list[EntryId], merged: Version, versions: list[Version]) -> list[EntryId]:
    """Add to `order` the other ids of `merged`, each after its predecessor in one of `versions`.

    An entry must stay in the list or section that its author put it in. At one position, list items
    therefore come before other blocks, and those before a new heading.
    """
    positions = {entry_id: position for position, entry_id in enumerate(order)}
    ranks = [*(_get_rank(merged[entry_id]) for entry_id in order), _END]
    sort_keys: dict[EntryId, tuple[int, int]] = {}
    for version in versions:
        position = 0
        pending: list[EntryId] = []
        for next_id in [*(entry_id for entry_id in version if entry_id in merged), None]:
            if next_id is not None and next_id not in positions:
                pending.append(next_id)
                continue
            next_rank = _END if next_id is None else ranks[positions[next_id]]
            rank = _LIST_CONTENT
            for entry_id in pending:
                rank = max(rank, _get_rank(merged[entry_id]))
                # It followed a whole list or section, whose last entry the other editor has since moved.
                while ranks[position] < rank <= next_rank:
                    position += 1
                sort_keys.setdefault(entry_id, (position, rank))
            pending = []
            position = len(order) if next_id is None else positions[next_id] + 1
    sort_keys |= {entry_id: (position, _END) for entry_id, position in positions.items()}
    return sorted(sort_keys, key=sort_keys.__getitem__)


def _get_rank(entry: Entry) -> int:
    if entry["type"] == "heading":
        return _HEADING + 4 - int(entry["level"])
    return _LIST_CONTENT if entry["type"] in ("item", "row") or entry["depth"] else _BLOCK
