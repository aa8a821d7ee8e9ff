"""A page's body as plain text."""

from collections.abc import Iterator

from sanketvaani.engine.documents.body import Block
from sanketvaani.engine.documents.runs import Run, get_plain_text


def format_plain_text(title: str, summary: str, body: list[Block]) -> str:
    """Return a line for each heading, paragraph, list item and table row. Pictures are omitted."""
    return "\n".join(filter(None, [title, summary, *_iterate_lines(body, "")]))


def _iterate_lines(blocks: list[Block], indent: str) -> Iterator[str]:
    for block in blocks:
        match block["type"]:
            case "heading" | "paragraph":
                yield indent + get_plain_text(block["text"])
            case "list":
                for number, item in enumerate(block["items"], block["start"]):
                    marker = f"{number}." if block["ordered"] else "•"
                    yield f"{indent}{marker} {get_plain_text(item['text'])}"
                    yield from _iterate_lines(item["children"], indent + "  ")
            case "table":
                yield get_plain_text(block["caption"])
                yield from _iterate_table_lines(block["head"], block["rows"])


def _iterate_table_lines(head: list[list[Run]], rows: list[list[list[Run]]]) -> Iterator[str]:
    """Give each cell its column heading, so that a row can be read alone."""
    headings = [get_plain_text(cell) for cell in head]
    if any(heading and not any(row[index] for row in rows) for index, heading in enumerate(headings)):
        yield " | ".join(filter(None, headings))
    for row in rows:
        yield " | ".join(
            f"{headings[index].rstrip(':')}: {get_plain_text(cell)}"
            if headings and headings[index]
            else get_plain_text(cell)
            for index, cell in enumerate(row)
            if cell
        )
