"""Read the first sheet of an Excel workbook as CSV."""

import csv
import io
import zipfile
from pathlib import Path

from sanketvaani.engine.formats.text_file import MAX_BYTES, read_bytes
from sanketvaani.engine.formats.zips import check_zip, read_member
from sanketvaani.errors import InputError
from sanketvaani.system.sandbox import parse_in_subprocess

MAX_ROWS = 30_000
_MAX_COLUMNS = 50
_MAX_PARTS = 5000


def read_workbook(path: Path) -> str:
    """Return the first sheet of the .xlsx file at `path` as CSV, with one line for each row."""
    error_message = f"{path.name} is not an Excel workbook, or it is damaged."
    return parse_in_subprocess(_convert_first_sheet, read_bytes(path), path.name, error_message)


def _convert_first_sheet(data: bytes) -> str:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_zip(archive, "The workbook", _MAX_PARTS, MAX_BYTES)
        if any(b"<!ENTITY" in read_member(archive, part).replace(b"\0", b"") for part in archive.infolist()):
            raise InputError("The workbook declares XML entities, which Excel itself never does.")
    sheet = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets[0]
    text = io.StringIO()
    rows = sheet.iter_rows(max_row=2 * MAX_ROWS, max_col=_MAX_COLUMNS, values_only=True)
    for number, row in enumerate(rows, 1):
        cells = ["" if value is None else " ".join(str(value).split()) for value in row]
        if number <= MAX_ROWS:
            csv.writer(text, lineterminator="\n").writerow(cells)
        elif any(cells):
            raise InputError(f"The workbook has more than the limit of {MAX_ROWS:,} rows. Split it.")
        if text.tell() > MAX_BYTES:  # any number of cells can share one long string
            raise InputError(f"The workbook's text is larger than the limit of {MAX_BYTES // 10**6} MB.")
    return text.getvalue()
