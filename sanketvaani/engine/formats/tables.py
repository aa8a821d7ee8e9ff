"""Read and write CSV tables as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from sanketvaani.engine.formats.text_file import check_item_count, read_text
from sanketvaani.errors import InputError

EXTRA = ""  # the key for cells beyond the header's last column
MAX_COLUMNS = 16_384  # as many as a spreadsheet has

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
# A spreadsheet evaluates such a cell as a formula unless it starts with an apostrophe.
_FORMULA = r"'*\s*[=+\-@]"
_ESCAPE = re.compile(f"^'(?={_FORMULA})")


def read_table(path: Path, required: Collection[str]) -> list[tuple[int, dict[str, str]]]:
    """Read the CSV file at `path` and parse it with `parse_table`."""
    return parse_table(path, read_text(path), required)


def parse_table(path: Path, text: str, required: Collection[str]) -> list[tuple[int, dict[str, str]]]:
    """Return (line number, cells by lower-case column name) for each non-empty row of `text`.

    The separator and the header row are detected from the `required` columns. Raises InputError if no row has
    them. `path` is used only in messages.
    """
    if (index := text.find("\0")) >= 0:
        line = text.count("\n", 0, index) + 1
        raise InputError(f"{path.name}, line {line} is not UTF-8 text: it has a NUL character.")
    check_item_count(path, max(map(text.count, _SEPARATORS)))
    for separator in _SEPARATORS:
        rows = _iterate_rows(path, text, separator)
        for _, (_, cells) in zip(range(_ROWS_ABOVE_HEADER), rows, strict=False):
            header = [cell.lower() for cell in cells]
            if set(required) <= set(header):
                if duplicates := [name for name, count in Counter(header).items() if name and count > 1]:
                    raise InputError(f"{path.name} has two columns named “{duplicates[0]}”.")
                return [
                    (line, dict(zip(header, row, strict=False)) | {EXTRA: "".join(row[len(header) :])})
                    for line, row in rows
                    if any(row) and [cell.lower() for cell in row] != header
                ]
    raise InputError(f"{path.name} has no header row with the columns {' and '.join(required)}.")


def describe_split_quotation(row: dict[str, str]) -> str:
    """Return the end of a "Line N ..." message if a quotation spans cells of `row`, or an empty string.

    CSV honours only straight quotes around a whole cell, so a comma within any others starts a new cell.
    """
    cells = [
        (column, cell)
        for column, cell in row.items()
        if sum(map(cell.count, '"“”„«»')) % 2 or cell.startswith("‘") != cell.endswith("’")
    ]
    if len(cells) < 2:
        return ""
    (column, cell), *_ = cells
    return (
        f"has a quotation that begins in its {column} cell ({cell[:40]}) and ends in a later cell. "
        'Put straight quotes (") around the whole cell.'
    )


def write_table(rows: Iterable[Sequence[str | float]], preamble: str = "") -> bytes:
    """Return `preamble` and `rows` as CSV. Cells that look like formulas are escaped; `read_table`
    reverses that.
    """
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [f"'{cell}" if isinstance(cell, str) and re.match(_FORMULA, cell) else cell for cell in row]
        for row in rows
    )
    return (preamble + text.getvalue()).encode("utf-8-sig")


def _iterate_rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if len(row) > MAX_COLUMNS:
                raise InputError(f"{path.name}, line {reader.line_num} has more than {MAX_COLUMNS:,} cells.")
            yield reader.line_num, [_ESCAPE.sub("", " ".join(cell.split())) for cell in row]
    except csv.Error as error:
        raise InputError(f"{path.name}, line {reader.line_num}: {error}.") from error
