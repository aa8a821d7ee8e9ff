"""Render a page as HTML, with an element around each passage."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from html import escape
from itertools import accumulate, groupby

from sanketvaani.engine.documents.body import Block
from sanketvaani.engine.documents.outline import Outline, Row, Text
from sanketvaani.engine.documents.runs import Run

Attributes = Callable[[int], Mapping[str, str]]


@dataclass(frozen=True)
class Markup:
    title: str
    summary: str
    body: str


def render_markup(
    title: str,
    summary: str,
    body: list[Block],
    attributes: Attributes,
    picture: Attributes,
    show_flags: bool = False,
) -> Markup:
    """Return the page's title, summary and body as HTML.

    `attributes` maps a passage's index in `find_passages` to its element's attributes, and `picture` maps a
    Picture's id to its img's. `show_flags` marks uncertain text with its reason, which is for staff only.
    """
    outline = Outline(title, summary, body)
    writer = _Writer(attributes, picture, show_flags)
    return Markup(
        writer.write_text(outline.title),
        writer.write_text(outline.summary),
        writer.write_blocks(outline.blocks),
    )


@dataclass(frozen=True)
class _Writer:
    attributes: Attributes
    picture: Attributes
    show_flags: bool
    shown_reasons: set[str] = field(default_factory=set)  # in the current block

    def write_blocks(self, blocks: list[Block]) -> str:
        return "".join(self.write_block(block) + "\n" for block in blocks)

    def write_block(self, block: Block) -> str:
        self.shown_reasons.clear()
        match block["type"]:
            case "heading":
                return _write_element(
                    f"h{block['level']}", self.write_text(block["text"]), {"id": block["id"]}
                )
            case "list":
                items = "\n".join(
                    _write_element(
                        "li",
                        f"{self.write_text(item['text'])}\n{self.write_blocks(item['children'])}".strip(),
                    )
                    for item in block["items"]
                )
                start = {"start": block["start"]} if block["start"] != 1 else {}
                return _write_element("ol" if block["ordered"] else "ul", items, start)
            case "table":
                return self.write_table(block)
            case "image":
                image = {**self.picture(block["picture"]), "alt": block["alt"], "loading": "lazy"}
                return _write_element("figure", _write_start_tag("img", image))
        return _write_element("p", self.write_text(block["text"]))

    def write_table(self, block: Block) -> str:
        head: Row = block["head"]
        # An empty corner means that the first column names the rows.
        has_row_headings = bool(head.cells) and not head.cells[0]
        content = (
            _write_element("caption", self.write_text(block["caption"])) if block["caption"].runs else ""
        )
        if head.cells:
            content += _write_element("thead", self.write_row(head, "col", len(head.cells)))
        content += _write_element(
            "tbody", "\n".join(self.write_row(row, "row", has_row_headings) for row in block["rows"])
        )
        # A wide table scrolls inside this, which a keyboard must be able to reach.
        return _write_element("div", _write_element("table", content), {"class": "table", "tabindex": "0"})

    def write_row(self, row: Row, scope: str, heading_count: int) -> str:
        """Return a tr whose first `heading_count` cells are th elements with `scope`."""
        cells = "\n".join(
            _write_element("th", self.write_runs(cell), {"scope": scope})
            if cell and column < heading_count
            else _write_element("td", self.write_runs(cell))
            for column, cell in enumerate(row.cells)
        )
        return _write_element("tr", cells, {} if row.number is None else self.attributes(row.number))

    def write_text(self, text: Text) -> str:
        """Return `text` as HTML, with a span around each passage."""
        starts = list(accumulate((len(run["text"]) for run in text.runs), initial=0))

        def write_range(start: int, end: int) -> str:
            indexes = range(bisect_right(starts, start) - 1, bisect_left(starts, end))
            cut = ((text.runs[n], slice(max(0, start - starts[n]), end - starts[n])) for n in indexes)
            return self.write_runs(
                [run | {"text": part} for run, run_slice in cut if (part := run["text"][run_slice])]
            )

        pieces = []
        offset = 0
        for number, start, end in text.spans:
            pieces += [
                write_range(offset, start),
                _write_element("span", write_range(start, end), self.attributes(number)),
            ]
            offset = end
        return "".join(pieces) + write_range(offset, starts[-1])

    def write_runs(self, runs: list[Run]) -> str:
        pieces = []
        for reason, group in groupby(runs, lambda run: self.show_flags and run.get("uncertain")):
            html = "".join(map(_write_run, group))
            if reason:
                html = _write_element("mark", html, {"title": reason})
                # Every cell of a table may have the same reason.
                if reason not in self.shown_reasons:
                    html += " " + _write_element(
                        "small", escape(f"Uncertain: {reason}"), {"class": "flag-reason"}
                    )
                    self.shown_reasons.add(reason)
            pieces.append(html)
        return "".join(pieces)


def _write_run(run: Run) -> str:
    html = escape(run["text"])
    if html.isspace():
        return html
    for mark, tag in (("italic", "em"), ("bold", "strong")):
        if run.get(mark):
            html = _write_element(tag, html)
    return _write_element("a", html, {"href": run["href"]}) if "href" in run else html


def _write_start_tag(tag: str, attributes: Mapping[str, object]) -> str:
    attribute_text = "".join(f' {escape(name)}="{escape(str(value))}"' for name, value in attributes.items())
    return f"<{tag}{attribute_text}>"


def _write_element(tag: str, content: str, attributes: Mapping[str, object] | None = None) -> str:
    return f"{_write_start_tag(tag, attributes or {})}{content}</{tag}>"
