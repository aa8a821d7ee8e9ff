"""A page that has been imported from another format."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sanketvaani.engine.documents.body import MAX_COLUMNS, Block, clean_body
from sanketvaani.engine.documents.runs import clean_runs, clean_text, get_plain_text
from sanketvaani.engine.documents.uncertainty import copy_flagged_title
from sanketvaani.engine.documents.wide_tables import get_column_count, split_wide_table

_NOTE_BUDGET = 30  # shared equally among the kinds of note
_MIN_NOTES_PER_KIND = 10
_NOTE_DETAILS = re.compile(r"“.*”(?: \(\d+ words\))?|\d[\d, –-]*")


@dataclass(frozen=True)
class Document:
    title: str  # empty if the source has none
    summary: str
    body: list[Block]
    notes: list[str]  # what could not be imported, and what the editor should check


def build_document(blocks: list[Block], notes: Iterable[str], title: str = "", summary: str = "") -> Document:
    """Return a Document with a cleaned body, heading levels mapped to 2 to 4, and wide tables split.

    The first level-1 heading becomes the title; `title` is used if there is none.
    """
    headings = [block for block in blocks if block["type"] == "heading"]
    if first := next((heading for heading in headings if heading["level"] == 1), None):
        title = get_plain_text(first["text"])
    levels = sorted({heading["level"] for heading in headings if heading is not first})
    body, table_notes = [], []
    for block in blocks:
        if block is first:
            body += copy_flagged_title(block)
        elif block["type"] == "heading":
            body.append(block | {"level": min(4, 2 + levels.index(block["level"]))})
        elif block["type"] == "table" and (column_count := get_column_count(block)) > MAX_COLUMNS:
            body += split_wide_table(block)
            first_row = " | ".join(
                get_plain_text(clean_runs(cell)) for cell in block.get("head") or block["rows"][0]
            )
            table_notes.append(
                f"Split a table of {column_count} columns (the limit is {MAX_COLUMNS}): "
                f"{quote_excerpt(first_row)}."
            )
        else:
            body.append(block)
    return Document(
        clean_text(title), clean_text(summary), clean_body(body), _limit_notes([*table_notes, *notes])
    )


def _limit_notes(notes: list[str]) -> list[str]:
    """Group `notes` by kind, and cap each kind. Notes of one kind differ only in quotations and numbers."""
    by_kind: defaultdict[str, list[str]] = defaultdict(list)
    for note in dict.fromkeys(notes):
        by_kind[_NOTE_DETAILS.sub("", note)].append(note)
    limited = []
    for similar in by_kind.values():
        limit = max(_MIN_NOTES_PER_KIND, _NOTE_BUDGET // len(by_kind))
        if len(similar) > limit + 1:
            similar[limit:] = [f"There are {len(similar) - limit} more notes like the one above."]
        limited += similar
    return limited


def quote_excerpt(text: str) -> str:
    """Return `text` in quotation marks for a note, truncated if it exceeds 90 characters."""
    text = clean_text(text)
    return f"“{text}”" if len(text) <= 90 else f"“{text[:80]}…” ({len(text.split())} words)"
