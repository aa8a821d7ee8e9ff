"""Word's tables as HTML tables, with merged cells as spans."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate

from sanketvaani.engine.documents.word.markup import wrap_html
from sanketvaani.engine.documents.word.package import Element, get_value, is_enabled, parse_integer

# Word adds a grid column wherever two rows' borders differ at all. One this narrow holds no cell of its own.
_MIN_COLUMN_TWIPS = 200
_LOOK_BITS = {"firstRow": 0x20, "lastRow": 0x40, "firstColumn": 0x80, "lastColumn": 0x100}
_LOOK_BITS |= {"noHBand": 0x200, "noVBand": 0x400}
_CORNERS = {
    **{("firstRow", "firstCol"): "nwCell", ("firstRow", "lastCol"): "neCell"},
    **{("lastRow", "firstCol"): "swCell", ("lastRow", "lastCol"): "seCell"},
}


@dataclass
class _Cell:
    content: str
    start: int  # the index of its first grid column
    end: int
    row_span: int = 1


def convert_table(
    table: Element, style_chain: list[Element], convert_cell: Callable[[Element, list[Element]], str]
) -> str:
    """Return `table` as HTML. `convert_cell` takes a cell, and the parts of the table's style that apply."""
    rows = table.findall("tr")
    look = _read_look(table)
    grid: list[list[_Cell]] = []
    above: dict[int, _Cell] = {}
    for row_index, row in enumerate(rows):
        column = max(0, parse_integer(get_value(row, "trPr/gridBefore")))
        cells = [_Cell("", 0, column)] if column else []
        current: dict[int, _Cell] = {}
        elements = row.findall("tc")
        for index, element in enumerate(elements):
            conditions = _get_conditions(look, (row_index, len(rows)), (index, len(elements)))
            content = convert_cell(element, _select_formats(style_chain, conditions))
            start, column = column, column + max(1, parse_integer(get_value(element, "tcPr/gridSpan")))
            # A continuation should be empty. Any text in one is kept as a cell of its own.
            if _is_continuation(element, "vMerge") and start in above and not content:
                current[start] = above[start]
                current[start].row_span += 1
            elif _is_continuation(element, "hMerge") and cells and not content:
                cells[-1].end = column
            else:
                cells.append(current.setdefault(start, _Cell(content, start, column)))
        grid.append(cells)
        above = current
    narrow = _find_narrow_columns(table, grid)
    heading_flags = accumulate((is_enabled(row.find("trPr/tblHeader")) for row in rows), min)
    written_rows = (
        wrap_html("tr", "".join(_write_cell(cell, is_heading, narrow) for cell in cells))
        for cells, is_heading in zip(grid, heading_flags, strict=True)
    )
    return wrap_html("table", "".join(written_rows), {"data-uncertain": _get_doubt(table)})


def is_grid(table: Element) -> bool:
    """Return whether `table` has several rows and columns, unlike one that only boxes some text."""
    return bool(table.xpath("count(tr[tc[2]]) > 1"))


def _get_doubt(table: Element) -> str:
    is_flattened = is_grid(table) and table.find(".//tbl") is not None
    return "This table holds another table, so it was read cell by cell." if is_flattened else ""


def _is_continuation(cell: Element, merge_name: str) -> bool:
    merge = cell.find(f"tcPr/{merge_name}")
    return merge is not None and merge.get("val") != "restart"


def _find_narrow_columns(table: Element, grid: list[list[_Cell]]) -> set[int]:
    widths = [
        parse_integer(column.get("w"), _MIN_COLUMN_TWIPS) for column in table.iterfind("tblGrid/gridCol")
    ]
    narrow = {index for index, width in enumerate(widths) if width < _MIN_COLUMN_TWIPS}
    for cells in grid:
        for cell in cells:
            if cell.content and narrow.issuperset(range(cell.start, min(cell.end, len(widths) + 1))):
                narrow.discard(cell.start)
    return narrow


def _write_cell(cell: _Cell, is_heading: bool, narrow_columns: set[int]) -> str:
    column_span = cell.end - cell.start - sum(cell.start <= column < cell.end for column in narrow_columns)
    spans = {"colspan": str(column_span), "rowspan": str(cell.row_span)}
    return wrap_html("th" if is_heading else "td", cell.content, spans) if column_span else ""


def _read_look(table: Element) -> set[str]:
    """Return the table's options for conditional formatting, which are attributes or else a bit mask."""
    look = table.find("tblPr/tblLook")
    if look is None:
        return {"firstRow", "firstColumn", "noVBand"}
    mask = int(look.get("val") or "0", 16)
    return {
        name
        for name, bit in _LOOK_BITS.items()
        if look.get(name, "1" * bool(mask & bit)) in ("1", "true", "on")
    }


def _get_conditions(look: set[str], row: tuple[int, int], column: tuple[int, int]) -> list[str]:
    """Return a cell's conditional formats, lowest priority first. `row` and `column` are (index, count)."""
    bands: list[str] = []
    edges: list[str] = []
    for (index, count), option, name, band, no_band in (
        (row, "Row", "Row", "Horz", "noHBand"),
        (column, "Column", "Col", "Vert", "noVBand"),
    ):
        has_first = f"first{option}" in look
        if index == 0 and has_first:
            edges.append(f"first{name}")
        elif index == count - 1 and f"last{option}" in look:
            edges.append(f"last{name}")
        elif no_band not in look:
            bands.insert(0, f"band{(index - has_first) % 2 + 1}{band}")
    corners = [corner for pair, corner in _CORNERS.items() if list(pair) == edges]
    return ["wholeTable", *bands, *edges, *corners]


def _select_formats(style_chain: list[Element], conditions: list[str]) -> list[Element]:
    conditional = [element for style in style_chain for element in style.iterfind("tblStylePr")]
    return [*style_chain, *(part for name in conditions for part in conditional if part.get("type") == name)]
