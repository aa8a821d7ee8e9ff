"""Read and write sign lists, and read directories of clips that are named by gloss."""

import re
from collections.abc import Iterable
from pathlib import Path

from sanketvaani.engine.formats.entries import Entry, normalize_gloss, split_label
from sanketvaani.engine.formats.tables import EXTRA, describe_split_quotation, parse_table, write_table
from sanketvaani.engine.formats.text_file import read_text
from sanketvaani.engine.formats.video_suffixes import VIDEO_SUFFIXES
from sanketvaani.engine.formats.workbooks import read_workbook
from sanketvaani.errors import InputError

_TEXT_SUFFIXES = (".csv", ".tsv")
_UNSUPPORTED_SUFFIXES = (".xls", ".ods", ".numbers")


def find_sign_lists(directory: Path) -> list[Path]:
    """Return the CSV files under `directory` or, if it has none, its workbooks."""
    # Excel keeps a "~$" lock file beside each open workbook.
    files = [
        file for file in directory.rglob("*") if file.is_file() and not file.name.startswith((".", "~$"))
    ]
    text_files = [file for file in files if file.suffix.lower() in _TEXT_SUFFIXES]
    return text_files or [file for file in files if file.suffix.lower() in (".xlsx", *_UNSUPPORTED_SUFFIXES)]


def read_entries(path: Path) -> list[Entry]:
    """Return the entries of the sign list, video file or directory at `path`. Raises InputError if there
    are none.
    """
    if path.is_dir():
        files = {str(file.relative_to(path)): file for file in sorted(path.rglob("*")) if _is_video(file)}
        entries = [
            _make_entry_from_file_name(name, file)
            for name, file in files.items()
            if not re.search(r"(^|/)\.", name)
        ]
    elif _is_video(path):
        entries = [_make_entry_from_file_name(path.name, path)]
    elif path.suffix.lower() in _UNSUPPORTED_SUFFIXES:
        raise InputError(f"{path.name} cannot be read as a sign list. Save it as .xlsx or CSV.")
    else:
        text = read_workbook(path) if path.suffix.lower() == ".xlsx" else read_text(path)
        entries = [
            _make_entry_from_row(path.parent, line, row)
            for line, row in parse_table(path, text, ["file", "gloss"])
        ]
    if not entries:
        raise InputError(f"There are no clips in {path}.")
    return entries


def write_entries(entries: Iterable[Entry]) -> bytes:
    """Return `entries` as a CSV sign list."""
    rows = [[e.name, e.gloss, e.signer, e.type, e.sense, ";".join(e.words), e.example] for e in entries]
    return write_table([["file", "gloss", "signer", "type", "sense", "words", "example"], *rows])


def _is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES and path.is_file()


def _make_entry_from_file_name(name: str, file: Path) -> Entry:
    gloss, sense = split_label(file.stem)
    return Entry(name, file, gloss, sense=sense)


def _has_split_example(row: dict[str, str]) -> bool:
    """Return whether the example's sentence ends in a later sense or words cell, as after a bare comma."""
    ends = [
        column
        for column, cell in row.items()
        if cell and (column == "example" or (column in ("sense", "words") and cell.endswith(tuple(".?!"))))
    ]
    return len(ends) > 1 and ends[0] == "example" and row["example"][-1].isalnum()


def _make_entry_from_row(directory: Path, line: int, row: dict[str, str]) -> Entry:
    """Return the entry for `row`, with its file relative to `directory`. An invalid row sets `fault`."""
    file = row.get("file", "")
    fault = ""
    if split_quotation := describe_split_quotation(row):
        fault = f"Line {line} {split_quotation}"
    elif row[EXTRA]:
        fault = (
            f"Line {line} has more cells than the header. Put quotes around a cell that holds a separator."
        )
    elif _has_split_example(row):
        fault = f"Line {line} has an example that runs on into later cells. Put quotes around the example."
    elif not file or not row.get("gloss"):
        fault = f"Line {line} has no {'gloss' if file else 'file'}."
    return Entry(
        name=file or f"line {line}",
        path=directory / file.replace("\\", "/"),
        gloss=normalize_gloss(row.get("gloss", "")),
        signer=row.get("signer", ""),
        type=row.get("type", "").lower(),
        sense=row.get("sense", "").lower(),
        words=tuple(
            name for word in re.split("[;,|]", row.get("words", "")) if (name := normalize_gloss(word))
        ),
        example=row.get("example", ""),
        fault=fault,
    )
