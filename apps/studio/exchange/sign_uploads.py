"""Import a sign list and clips that were uploaded in the admin, as files or in a zip."""

import zlib
from collections import Counter
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from apps.dictionary.importing.importer import Importer
from apps.dictionary.importing.report import ImportReport
from sanketvaani.engine.formats.entries import Entry
from sanketvaani.engine.formats.sign_list import find_sign_lists, read_entries
from sanketvaani.engine.formats.tiers import clean_value
from sanketvaani.engine.formats.zips import check_zip
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress

MAX_BYTES = 20 * 10**9
MAX_FILES = 50_000


def import_upload(directory: Path, signer: str, progress: Progress) -> ImportReport:
    """Import the sign list or clips in `directory`, extracting a zip first. `signer` is the default
    signer.
    """
    zips = [file for file in directory.iterdir() if file.suffix.lower() == ".zip" and file.is_file()]
    if len(zips) > 1:
        raise InputError(f"The upload has {len(zips)} zip files. Upload one at a time.")
    if zips:
        _extract_zip(zips[0], directory)
    lists = find_sign_lists(directory)
    if len(lists) > 1:
        raise InputError(f"There are {len(lists)} sign lists in the upload. Upload one at a time.")
    try:
        entries = read_entries(lists[0] if lists else directory)
    except InputError as error:
        raise InputError(str(error).replace(str(directory), "the upload")) from error
    name_counts = Counter(path.name for path in {entry.path for entry in entries})
    entries = [
        replace(
            _resolve_entry_path(directory, entry, name_counts[entry.path.name] == 1),
            signer=entry.signer or clean_value(signer),
        )
        for entry in entries
    ]
    return Importer(f"upload of {lists[0].name if lists else 'clips'}", progress).import_entries(entries)


def _resolve_entry_path(directory: Path, entry: Entry, has_unique_name: bool) -> Entry:
    """Return `entry` with the path of its uploaded file, or with a fault if that is not in `directory`.

    Browsers send files without their directories, so a unique base name matches too.
    """
    try:
        for path in [entry.path, *([directory / entry.path.name] if has_unique_name else [])]:
            if path.resolve().is_relative_to(directory.resolve()) and path.is_file():
                return replace(entry, path=path)
    except OSError, ValueError:
        return replace(entry, fault="The file column is not a valid file name.")
    return replace(entry, fault=entry.fault or "It is not among the uploaded files.")


def _extract_zip(path: Path, directory: Path) -> None:
    """Extract the zip `path` into `directory`. Raise InputError if it is corrupt or exceeds the limits."""
    try:
        with ZipFile(path) as archive:
            # Video barely compresses, so a high compression ratio indicates a zip bomb.
            check_zip(archive, path.name, MAX_FILES, min(MAX_BYTES, 10**8 + 10 * path.stat().st_size))
            archive.extractall(directory)
    except (BadZipFile, RuntimeError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"{path.name} is not a valid zip file, or it is encrypted.") from error
    except OSError as error:
        raise InputError(f"Cannot unpack {path.name}: {error.strerror}.") from error
