"""A table's grid as a block: its caption, its headings, and its continuation on later pages."""

import re
from collections import Counter
from collections.abc import Callable

from sanketvaani.engine.documents.body import Block
from sanketvaani.engine.documents.pdf.elements import Cell, Line, Table, has_digit
from sanketvaani.engine.documents.pdf.inline import mark_uncertain
from sanketvaani.engine.documents.pdf.spans import BULLETS
from sanketvaani.engine.documents.runs import Run, get_plain_text

SPLIT_BY_PAGE = "This row seems to continue over a page break, and its two parts were joined."
CONTINUED = "This row is on a new page, and was taken to continue the table before it."
REPEATED = "This heading is repeated, so the table may be two that stand side by side."
_MAX_HEADING_ROWS = 4


def extend_table(table: Table, following: Table) -> bool:
    """Append the rows of `following` to `table` if it is the same table on the next page."""
    if following.page != table.page + 1 or len(following.rows[0]) != len(table.rows[0]):
        return False
    texts, own_texts = ([[cell.text for cell in row] for row in part.rows] for part in (following, table))
    repeated = 0
    while repeated < min(len(texts), len(own_texts) - 1) and texts[repeated] == own_texts[repeated]:
        repeated += 1
    rows = following.rows[repeated:]
    if rows and _is_new_heading(table, rows):
        return False
    if rows and _continues_row(table.rows[-1], rows[0]):
        for cell, rest in dict(zip(table.rows[-1], rows.pop(0), strict=True)).items():
            cell.lines += rest.lines
            cell.uncertain = SPLIT_BY_PAGE if rest.lines and has_digit(cell.text) else cell.uncertain
    elif rows and not repeated and abs(following.width - table.width) > 5:
        rows[0][0].uncertain = CONTINUED
    table.rows += rows
    table.page = following.page
    return True


def _is_new_heading(table: Table, rows: list[list[Cell]]) -> bool:
    """Return whether the first of `rows` is unlike the data of `table`, and so opens another table."""
    if len(rows) < 2 or _continues_row(table.rows[-1], rows[0]):
        return False
    if _is_bold_heading(rows[0]) and not _is_bold_heading(table.rows[-1]):
        return True
    *above, first, second = (any(has_digit(cell.text) for cell in row) for row in table.rows[-2:] + rows[:2])
    return above[-1] and second and not first and all(0 < len(cell.text) < 30 for cell in rows[0])


def _continues_row(last: list[Cell], row: list[Cell]) -> bool:
    pairs = [(above.text, cell.text) for above, cell in zip(last, row, strict=True) if cell.lines]
    is_open = [bool(re.match(r"[a-z:,;)]", text)) and not above[:1].islower() for above, text in pairs]
    return any(is_open) and (not row[0].lines or is_open[0])


def get_filled_columns(table: Table) -> list[tuple[Cell, ...]]:
    return [column for column in zip(*table.rows, strict=True) if any(cell.lines for cell in column)]


def build_table_block(table: Table, join_lines: Callable[[list[Line]], list[Run]]) -> Block:
    """Return `table` as a block. A merged cell is repeated, so that every row can be read alone."""

    def read_cell(cell: Cell) -> list[Run]:
        runs = join_lines(cell.lines)
        return mark_uncertain(runs, cell.uncertain) if cell.uncertain else runs

    rows = [list(row) for row in zip(*get_filled_columns(table), strict=True)]
    caption: list[Run] = []
    while len(rows) > 1 and len(set(rows[0])) == 1:
        caption += [{"text": " "}, *read_cell(rows[0][0])]
        rows = rows[1:]
    count = _count_heading_rows(rows)
    head = [
        [run for cell in dict.fromkeys(column) for run in ({"text": " "}, *read_cell(cell))]
        for column in zip(*rows[:count], strict=True)
    ]
    # Two tables side by side look like one, except that their headings repeat.
    distinct = dict(zip(zip(*rows[:count], strict=True), map(get_plain_text, head), strict=True))
    if repeated := {text for text, total in Counter(distinct.values()).items() if total > 1 and text.strip()}:
        head = [mark_uncertain(cell, REPEATED) if get_plain_text(cell) in repeated else cell for cell in head]
    # A cell across the whole table is a note or a subheading, and belongs to no column.
    body = [[read_cell(cell) for cell in (row[:1] if _is_subheading(row) else row)] for row in rows[count:]]
    return {"type": "table", "caption": caption, "head": head, "rows": body}


def _is_subheading(row: list[Cell]) -> bool:
    return {cell for cell in row if cell.lines} == {row[0]}


def _count_heading_rows(rows: list[list[Cell]]) -> int:
    if len(rows) < 2 or rows[0][0].text[:1].isnumeric():
        return 0
    if not (_is_heading_row(*rows[:2]) or _is_subdivided(*rows[:2])):
        return 0
    count = 1
    while count < min(len(rows) - 1, _MAX_HEADING_ROWS):
        above, row, below = rows[count - 1 : count + 2]
        is_unlabelled = (
            not row[0].lines and all(later[0].lines for later in rows[count + 1 :]) and above[0].lines
        )
        is_beside_heading = row[0] is above[0] and row[0] is not below[0]
        is_data = (
            all(cell.text[:1].isnumeric() for cell in row if cell.lines)
            and row[0].lines
            and row[0] is not above[0]
        )
        if is_data or not (_is_subdivided(above, row) or is_beside_heading or is_unlabelled):
            break
        count += 1
    return count


def _is_subdivided(above: list[Cell], row: list[Cell]) -> bool:
    """Return whether a merged cell in `above` covers several cells of `row`."""
    return any(
        above[index] is above[index + 1] and row[index] is not row[index + 1] for index in range(len(row) - 1)
    )


def _is_heading_row(row: list[Cell], below: list[Cell]) -> bool:
    """Return whether `row` looks like labels for the row `below`, and not like data."""
    if _is_bold_heading(row):
        return True
    if any(cell.text.startswith(tuple(BULLETS)) or len(cell.text) > 80 for cell in row):
        return False
    # A heading may hold a strength, as in "Tablet (100 mg)", but it is not worded like the value below it.
    return not row[0].lines or all(
        not has_digit(cell.text) or (cell.text[:1].isalpha() and not value.text[:1].isalpha())
        for cell, value in zip(row, below, strict=True)
    )


def _is_bold_heading(row: list[Cell]) -> bool:
    cells = [cell for cell in row if cell.lines]
    if any(cell.text.startswith(tuple(BULLETS)) or len(cell.text) > 160 for cell in cells):
        return False
    is_data = cells[0].text[:1].isnumeric() or cells[-1].text.replace(",", "").isdigit()
    return not is_data and all(cell.lines[0].is_bold or cell.text[:4].isupper() for cell in cells)
