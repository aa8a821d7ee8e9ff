"""Tables that have more columns than a page allows."""

from sanketvaani.engine.documents.body import MAX_COLUMNS, Block
from sanketvaani.engine.documents.runs import Run

_REASON = "This continues a table that was too wide, with only its first column repeated."


def get_column_count(table: Block) -> int:
    """Return the length of the longest row of `table`, its headings included."""
    return max(map(len, [table.get("head", []), *table["rows"]]))


def split_wide_table(table: Block) -> list[Block]:
    """Return `table` as several of at most MAX_COLUMNS columns, which each begin with its first column."""
    parts: list[Block] = []
    for start in range(1, get_column_count(table), MAX_COLUMNS - 1):
        head, *rows = (
            row[:1] + row[start : start + MAX_COLUMNS - 1] for row in [table.get("head", []), *table["rows"]]
        )
        if parts:
            rows = [row for row in rows if any(row[1:])]
            rows[:1] = [[_mark_uncertain(cell) for cell in row] for row in rows[:1]]
        parts.append(table | {"head": head, "rows": rows})
    return parts


def _mark_uncertain(cell: str | list[Run]) -> list[Run]:
    return [{"uncertain": _REASON} | run for run in ([{"text": cell}] if isinstance(cell, str) else cell)]
