"""Read and write scripts: the sentences that a signer is asked to sign, in order."""

import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sanketvaani.engine.formats.tables import EXTRA, describe_split_quotation, parse_table
from sanketvaani.engine.formats.text_file import read_text
from sanketvaani.engine.formats.workbooks import read_workbook
from sanketvaani.errors import InputError
from sanketvaani.storage.hashing import stored_as

MAX_PROMPTS = 3000
MAX_TEXT = 2000
MAX_DOMAIN = 50

_TEXT_COLUMNS = ("text", "sentence", "english")
_LIMITS = f"a script has up to {MAX_PROMPTS:,} sentences of {MAX_TEXT:,} characters"
_NUMBER = re.compile(r"(\d{1,4})[.)] ")
_MAX_ROWS = 10 * MAX_PROMPTS


@stored_as("Prompt", "text", "domain")
@dataclass(frozen=True)
class Prompt:
    text: str
    domain: str = ""


def clean_prompt(text: str, domain: str) -> Prompt:
    """Return a Prompt with normalised whitespace. Raises InputError for a value that is too long or has
    control characters.
    """
    text = " ".join(text.split())
    domain = " ".join(unicodedata.normalize("NFKC", domain).lower().split()).rstrip(".:")
    for field_name, value, limit in (("sentence", text, MAX_TEXT), ("domain", domain, MAX_DOMAIN)):
        if len(value) > limit:
            raise InputError(f"A {field_name} can have at most {limit:,} characters, not {len(value):,}.")
        if re.search(r"[\x00-\x1f\ud800-\udfff]", value):
            raise InputError(f"A {field_name} must be text, with no control characters.")
    return Prompt(text, domain)


def read_script(path: Path) -> list[Prompt]:
    """Return the prompts of the text, CSV or .xlsx file at `path`. Raises InputError for an invalid file."""
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".doc", ".docx", ".rtf", ".pdf"):
        raise InputError(f"{path.name} cannot be read as a script. Save it as text, CSV or .xlsx.")
    content = read_workbook(path) if suffix == ".xlsx" else read_text(path)
    read = _parse_table_script if suffix in (".csv", ".tsv", ".xlsx") else _parse_text_script
    prompts = []
    for line, text, domain in read(path, content):
        try:
            prompts.append(clean_prompt(text, domain))
        except InputError as error:
            raise InputError(f"{path.name}, line {line}: {error}") from error
    if not 0 < len(prompts) <= MAX_PROMPTS:
        raise InputError(f"{path.name} has {len(prompts):,} sentences; a script has 1 to {MAX_PROMPTS:,}.")
    return prompts


def _parse_text_script(path: Path, content: str) -> Iterator[tuple[int, str, str]]:
    """Yield (line number, sentence, domain) for each line. A line that starts with "# " sets the domain."""
    rows: list[tuple[int, str, str]] = []
    domain = ""
    for number, line in enumerate(content.splitlines(), 1):
        if not rows and "\t" in line and {*line.lower().split("\t")} & {*_TEXT_COLUMNS}:
            yield from _parse_table_script(path, content)  # a spreadsheet's "tab-delimited text"
            return
        if number > _MAX_ROWS or len(line) > 10 * MAX_TEXT:
            raise InputError(f"{path.name} is too long at line {number:,}: {_LIMITS}.")
        line = " ".join(line.split())
        if line.startswith("# "):
            domain = line[2:]
        elif line:
            rows.append((number, line, domain))
    is_numbered = all(_NUMBER.match(text) for _, text, _ in rows)
    for number, text, domain in rows:
        yield number, _NUMBER.sub("", text, count=1) if is_numbered else text, domain


def _parse_table_script(path: Path, content: str) -> Iterator[tuple[int, str, str]]:
    """Yield (line number, sentence, domain) for each row of the CSV `content`."""
    column, rows = _find_text_column(path, content)
    for line, row in rows:
        if fault := describe_split_quotation(row):
            raise InputError(f"{path.name}, line {line} {fault}")
        if row[EXTRA]:
            raise InputError(
                f"{path.name}, line {line} has more cells than the header. Put its sentence in quotes."
            )
        if not row.get(column):
            raise InputError(f"{path.name}, line {line} has no sentence. Fill it in, or delete the row.")
        yield line, row[column], row.get("domain", "")


def _find_text_column(path: Path, content: str) -> tuple[str, list[tuple[int, dict[str, str]]]]:
    """Return the first of _TEXT_COLUMNS that the table has, and the parsed rows."""
    errors = []
    for column in _TEXT_COLUMNS:
        try:
            return column, parse_table(path, content, [column])
        except InputError as error:
            errors.append(error)
    raise errors[0]


def write_script_workbook(prompts: Sequence[Prompt]) -> bytes:
    """Return `prompts` as an .xlsx file that `read_script` can read."""
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    sheet = workbook.worksheets[0]
    sheet.column_dimensions["A"].width = 100
    for row, prompt in enumerate([Prompt("text", "domain"), *prompts], 1):
        for column, value in enumerate((prompt.text, prompt.domain), 1):
            # Forces the string type, as a sentence that begins with = would become a formula.
            sheet.cell(row, column, ILLEGAL_CHARACTERS_RE.sub(" ", value)).data_type = "s"
    workbook.save(buffer)
    return buffer.getvalue()
