"""Flags on text that a reader may have misread. A flagged run has its reason in `uncertain`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from sanketvaani.engine.documents.body import Block
from sanketvaani.engine.documents.outline import Outline, Row, Text
from sanketvaani.engine.documents.passage import Passage
from sanketvaani.engine.documents.runs import Run, clean_text, get_plain_text


@dataclass(frozen=True)
class Flag:
    text: str
    reason: str


def find_flags(body: list[Block]) -> list[Flag]:
    """List the flags of a cleaned body. Adjacent runs of a paragraph, item or table share one flag."""
    return [flag for runs in _iterate_texts(body) for flag in group_flags(runs)]


def group_flags(runs: Iterable[Run]) -> list[Flag]:
    """Make one flag of each sequence of runs that have the same reason."""
    groups: list[tuple[str, list[Run]]] = []
    for run in runs:
        reason = run.get("uncertain", "")
        if groups and (groups[-1][0] == reason or run["text"].isspace()):
            groups[-1][1].append(run)
        else:
            groups.append((reason, [run]))
    return [Flag(clean_text(get_plain_text(group)), reason) for reason, group in groups if reason]


def _iterate_texts(body: list[Block]) -> Iterator[list[Run]]:
    for block in body:
        match block["type"]:
            case "heading" | "paragraph":
                yield block["text"]
            case "list":
                for item in block["items"]:
                    yield item["text"]
                    yield from _iterate_texts(item["children"])
            case "table":
                cells = [block["caption"], *block["head"], *(cell for row in block["rows"] for cell in row)]
                yield [run for cell in cells for run in (*cell, {"text": " "})]


def copy_flagged_title(heading: Block) -> list[Block]:
    """Return a paragraph that keeps the flags of the `heading` that becomes the title, or no block.

    A title is plain text, and cannot hold a flag itself.
    """
    if not any(run.get("uncertain") for run in heading["text"]):
        return []
    advice = "The title was copied from this line: check both, then delete this line."
    runs = [
        run | {"uncertain": f"{advice} {run['uncertain']}"} if run.get("uncertain") else run
        for run in heading["text"]
    ]
    return [{"type": "paragraph", "text": runs}]


def attach_reasons(outline: Outline) -> list[Passage]:
    """Return the outline's passages, each with the reasons of the flags in its text, headers and lead-in."""
    if not outline.passages:
        return []
    reasons: list[dict[str, None]] = [{} for _ in outline.passages]
    current_index = 0
    for index, runs in _iterate_passage_runs(outline.blocks):
        # Text with no word, such as a lone "≥", is in no passage. The previous one takes its flag.
        current_index = current_index if index is None else index
        reasons[current_index] |= {run["uncertain"]: None for run in runs if "uncertain" in run}
    reasons_by_text: dict[str, dict[str, None]] = {}
    for passage, own_reasons in zip(outline.passages, reasons, strict=True):
        own_reasons |= reasons_by_text.get(passage.lead_in, {})
        reasons_by_text[passage.text] = own_reasons
    return [
        replace(passage, uncertain=tuple(own_reasons))
        for passage, own_reasons in zip(outline.passages, reasons, strict=True)
    ]


def _iterate_passage_runs(blocks: list[Block]) -> Iterator[tuple[int | None, list[Run]]]:
    """Yield runs with the index of the passage that signs them, or None."""
    for block in blocks:
        match block["type"]:
            case "heading" | "paragraph":
                yield from _split_text(block["text"])
            case "list":
                for item in block["items"]:
                    yield from _split_text(item["text"])
                    yield from _iterate_passage_runs(item["children"])
            case "table":
                yield from _split_text(block["caption"])
                yield from _split_table(block["head"], block["rows"])


def _split_text(text: Text) -> Iterator[tuple[int | None, list[Run]]]:
    run_end = span_index = 0
    for run in text.runs:
        run_start, run_end = run_end, run_end + len(run["text"])
        while span_index < len(text.spans) and text.spans[span_index][2] <= run_start:
            span_index += 1
        overlap_end = span_index
        while overlap_end < len(text.spans) and text.spans[overlap_end][1] < run_end:
            yield text.spans[overlap_end][0], [run]
            overlap_end += 1
        if overlap_end == span_index:
            yield None, [run]


def _split_table(head: Row, rows: list[Row]) -> Iterator[tuple[int | None, list[Run]]]:
    signed_columns: set[int] = set()
    for row in rows:
        columns = [column for column, cell in enumerate(row.cells) if cell]
        headers = [head.cells[column] for column in columns if head.cells and row.number is not None]
        signed_columns.update(columns if headers else [])
        yield row.number, [run for cell in (*headers, *row.cells) for run in cell]
    for column, cell in enumerate(head.cells):
        if head.number is not None or column not in signed_columns:
            yield head.number, cell
