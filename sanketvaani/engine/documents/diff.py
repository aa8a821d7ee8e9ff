"""Compute the differences between two revisions of a page."""

import re
from collections.abc import Iterator
from itertools import groupby, zip_longest

from rapidfuzz.distance import Indel

from sanketvaani.engine.documents.body import Block
from sanketvaani.engine.documents.runs import Run

Change = list[tuple[str, str]]  # one line, as segments that are "same", "removed" or "added"

_MAX_DIFF_WORDS = 20_000  # matching takes one bit of memory per pair of words


def format_body_lines(body: list[Block], indent: str = "") -> Iterator[str]:
    """Yield a line for each paragraph, list item and table row, including its links, emphasis and flags."""
    for block in body:
        match block["type"]:
            case "heading":
                yield f"Heading {block['level']}: {_format_runs(block['text'])}"
            case "paragraph":
                yield indent + _format_runs(block["text"])
            case "image":
                yield f"Picture {block['picture']}: {block['alt']}"
            case "list":
                for number, item in enumerate(block["items"], block["start"]):
                    marker = f"{number}." if block["ordered"] else "•"
                    yield f"{indent}{marker} {_format_runs(item['text'])}"
                    yield from format_body_lines(item["children"], indent + "    ")
            case "table":
                yield f"Table: {_format_runs(block['caption'])}"
                if block["head"]:
                    yield "Headings: " + format_row(block["head"])
                yield from map(format_row, block["rows"])


def format_row(cells: list[list[Run]]) -> str:
    return " | ".join(map(_format_runs, cells))


def diff_lines(old: list[str], new: list[str]) -> list[Change]:
    """Return a word-level diff of each line that differs between `old` and `new`."""
    return [
        _diff_words(before, after)
        for is_equal, removed, added in _iterate_diff_ranges(old, new)
        if not is_equal
        for before, after in zip_longest(removed, added, fillvalue="")
    ]


def _iterate_diff_ranges(old: list[str], new: list[str]) -> Iterator[tuple[bool, list[str], list[str]]]:
    """Yield (is_equal, old items, new items) for each range of the diff.

    difflib is not used, as it takes minutes on a long page with many small changes.
    """
    for is_equal, group in groupby(Indel.opcodes(old, new), lambda step: step.tag == "equal"):
        steps = list(group)
        first, last = steps[0], steps[-1]
        yield is_equal, old[first.src_start : last.src_end], new[first.dest_start : last.dest_end]


def _diff_words(before: str, after: str) -> Change:
    old, new = (re.findall(r"\s+|\S+", line) for line in (before, after))
    if len(old) + len(new) > _MAX_DIFF_WORDS:
        old, new = [before], [after]
    change: Change = []
    for is_equal, removed, added in _iterate_diff_ranges(old, new):
        if is_equal:
            change.append(("same", "".join(added)))
        else:
            change += [("removed", "".join(removed)), ("added", "".join(added))]
    return [(kind, text) for kind, text in change if text]


def _format_runs(runs: list[Run]) -> str:
    parts = []
    for run in runs:
        stars = "*" * (2 * run.get("bold", 0) + run.get("italic", 0))
        parts.append(stars + run["text"] + stars + (f" ({run['href']})" if "href" in run else ""))
        if "uncertain" in run:
            parts[-1] = f"[{parts[-1]}] (uncertain: {run['uncertain']})"
    return "".join(parts)
