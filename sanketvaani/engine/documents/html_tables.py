"""An HTML table as a grid, with merged cells repeated so that every row can be read alone."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from lxml import etree
from lxml.html import HtmlElement

from sanketvaani.engine.documents.body import MAX_COLUMNS, MAX_TEXT_ELEMENTS, Block
from sanketvaani.engine.documents.document import quote_excerpt
from sanketvaani.engine.documents.html_visibility import get_visible_text
from sanketvaani.engine.documents.runs import Run, get_plain_text
from sanketvaani.errors import InputError

Cells = list[list[Run]]
ReadText = Callable[[HtmlElement], list[Run]]

_MAX_COLUMN_SPAN = 1000  # as in a browser
_MAX_SLOTS = 20 * MAX_TEXT_ELEMENTS  # grid positions, before columns that only widen a cell are removed
_MISALIGNED = "This cell lies partly under two headings, so it may belong to only one."
_STACKED = "This row's cells each have several lines of numbers, which may be separate rows."


@dataclass(eq=False)
class _Cell:
    runs: list[Run]
    columns: range

    def mark_uncertain(self, reason: str) -> None:
        self.runs = [{"uncertain": reason} | run for run in self.runs]


_Grid = list[dict[int, _Cell]]  # each row's cells, by the index of each column that they cover


def is_layout_table(table: HtmlElement) -> bool:
    """Return whether `table` only lays out a page or frames some text, or has cells outside any row."""
    if table.xpath(
        ".//*[(self::td or self::th) and not(parent::tr) or self::caption and not(parent::table)]"
    ):
        return True
    return table.get("role") in ("presentation", "none") or not table.xpath(
        "self::*[not(.//table or .//h1)][.//th or .//tr[count(td) > 1]]"
    )


def read_table(table: HtmlElement, read_text: ReadText, notes: list[str]) -> Block:
    """Return the block for `table`: a flagged paragraph, if it has more cells than a page can hold."""
    rows = table.xpath(".//tr[not(parent::tfoot)]") + table.xpath(".//tfoot/tr")
    if len(rows) > MAX_TEXT_ELEMENTS:
        raise InputError("A table has too many rows for one page.")
    caption = [run for element in table.xpath("caption") for run in read_text(element)]
    while len(rows) > 2 and _is_title_row(rows[0]):
        caption += [{"text": " "}, *read_text(rows.pop(0).xpath("td|th")[0])]
    grid = _build_grid(rows, read_text)
    columns = sorted({cell.columns.start for row in grid or [] for cell in row.values()})
    if grid is None or (len(columns) > MAX_COLUMNS and len(columns) * len(rows) > MAX_TEXT_ELEMENTS // 2):
        notes.append(
            f"Left out a table that is too large for a page: {quote_excerpt(get_visible_text(table))}."
        )
        reason = "A table with too many cells was left out here."
        return {"type": "paragraph", "text": [{"text": "[table]", "uncertain": reason}]}
    heading_count = next((index for index, row in enumerate(rows) if not _is_heading(row)), 1)
    if not heading_count and not table.xpath(".//th"):
        heading_count = _guess_heading_count(grid, notes)
    heading_count = _include_subheadings(grid, heading_count)
    if heading_count:
        _flag_misaligned_cells(grid[heading_count - 1], grid[heading_count:])
    head: Cells = [
        [run for cell in _get_column(grid[:heading_count], column) for run in ({"text": " "}, *cell.runs)]
        for column in columns
    ]
    body = [_get_row_text(row, columns, head if heading_count else []) for row in grid[heading_count:]]
    return {"type": "table", "caption": caption, "head": head, "rows": body}


def _get_column(grid: _Grid, column: int) -> list[_Cell]:
    return list(dict.fromkeys(row[column] for row in grid if column in row))


def _get_row_text(row: dict[int, _Cell], columns: list[int], head: Cells) -> Cells:
    """Repeat a merged cell in each column that it covers, except under a repeat of the same heading."""
    texts: Cells = []
    for index, column in enumerate(columns):
        cell = row.get(column)
        is_repeat = cell and head and column > cell.columns.start and head[index] == head[index - 1]
        texts.append(cell.runs if cell and not is_repeat else [])
    return texts


def _guess_heading_count(grid: _Grid, notes: list[str]) -> int:
    """Return the count of heading rows (0 or 1) of a table that marks none.

    A first row with a digit is data, unless it is bold. A note is added unless it is a bold heading.
    """
    first = [cell.runs for cell in dict.fromkeys(grid[0].values())]
    words = " | ".join(map(get_plain_text, first))
    bold = all(run.get("bold") for cell in first for run in cell)
    has_heading = len(grid) > 1 and (bold or not any(map(str.isdigit, words)))
    if not (has_heading and bold):
        interpretation = "column headings" if has_heading else "data, not as headings"
        notes.append(f"Check a table: its first row, {quote_excerpt(words)}, was taken as {interpretation}.")
    return int(has_heading)


def _include_subheadings(grid: _Grid, heading_count: int) -> int:
    """Return `heading_count`, raised to cover the rows that subdivide a heading of several columns."""
    while 0 < heading_count < len(grid) - 1:
        above = set(grid[heading_count - 1].values())
        if above.isdisjoint(grid[heading_count].values()) or all(len(cell.columns) == 1 for cell in above):
            break
        heading_count += 1
    return heading_count


def _is_heading(row: HtmlElement) -> bool:
    return row.getparent().tag == "thead" or bool(row.xpath("self::*[th][not(td[normalize-space()])]"))


def _is_title_row(row: HtmlElement) -> bool:
    cells = row.xpath("td|th")
    return len(cells) == 1 and _get_span(cells[0], "colspan") > 1 and _get_span(cells[0], "rowspan") == 1


def _build_grid(rows: list[HtmlElement], read_text: ReadText) -> _Grid | None:
    """Return the grid of `rows`, or None if it would pass _MAX_SLOTS."""
    grid: _Grid = [{} for _ in rows]
    slot_count = 0
    for index, row in enumerate(rows):
        elements = row.xpath("td|th")
        # A cell across the whole table is a note or a subheading, and belongs to no column.
        is_alone = len(elements) == 1 and not grid[index]
        stacked = _find_stacked_cells(elements)
        column = 0
        for element in elements:
            while column in grid[index]:
                column += 1
            width = 1 if is_alone else min(_MAX_COLUMN_SPAN, _get_span(element, "colspan") or 1)
            covered_rows = grid[index : index + (_get_span(element, "rowspan") or len(rows))]
            if (slot_count := slot_count + width * len(covered_rows)) > _MAX_SLOTS:
                return None
            cell = _Cell(read_text(element), range(column, column + width))
            if element in stacked:
                cell.mark_uncertain(_STACKED)
            for covered_row in covered_rows:
                covered_row.update(dict.fromkeys(cell.columns, cell))
    return grid


def _get_span(cell: HtmlElement, name: str) -> int:
    """Return the `name` attribute ("colspan" or "rowspan") of `cell`, or 1 if it is not a number."""
    raw_value = cell.get(name, "").strip()[:6]
    return int(raw_value) if raw_value.isdecimal() else 1


def _find_stacked_cells(cells: list[HtmlElement]) -> set[HtmlElement]:
    """Return the cells that have as many lines of numbers as another cell of their row, if several."""
    line_counts = {cell: _count_number_lines(cell) for cell in cells if len(cell)}
    frequencies = Counter(line_counts.values())
    return {cell for cell, count in line_counts.items() if count > 1 and frequencies[count] > 1}


def _count_number_lines(cell: HtmlElement) -> int:
    lines = [""]
    for event, element in etree.iterwalk(cell, events=("start", "end")):
        if element.tag in ("p", "div", "br"):
            lines.append("")
        if event == "start" or element is not cell:
            lines[-1] += (element.text if event == "start" else element.tail) or ""
    # A line in brackets explains the one above it.
    return sum(any(map(str.isnumeric, line)) and not line.lstrip().startswith("(") for line in lines)


def _flag_misaligned_cells(headings: dict[int, _Cell], rows: _Grid) -> None:
    for cell in {cell for row in rows for cell in row.values()}:
        first, last = headings.get(cell.columns[0]), headings.get(cell.columns[-1])
        if not first or not last or first is last:
            continue
        if (first.columns.start, last.columns.stop) != (cell.columns.start, cell.columns.stop):
            cell.mark_uncertain(_MISALIGNED)
