"""Creates a backup of a running site."""

import os
import shutil
from pathlib import Path

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from apps.consent.withdrawal_records import record_withdrawals
from apps.core import record_files
from apps.core.file_integrity import compute_checksum
from apps.core.file_registry import (
    get_directory,
    get_optional_files,
    get_required_files,
    verify_file_integrity,
)
from apps.core.storage import get_media_store, get_store_name
from apps.maintenance.backup_format import DUMP_NAME, TIME_FORMAT, Backup, Manifest
from apps.maintenance.decisions.recording import record_decisions
from apps.maintenance.dumps import dump_database
from sanketvaani.errors import InputError
from sanketvaani.storage.scratch import create_scratch_directory, remove_abandoned_directories
from sanketvaani.storage.shared_store import map_concurrently
from sanketvaani.system.thread_pool import Progress

_MAX_ATTEMPTS = 5
_BATCH_SIZE = 64


def create_backup(destination: Path, progress: Progress) -> Backup:
    """Create a backup in a new subdirectory of `destination`, which is named only once it is complete."""
    try:
        destination.mkdir(mode=0o700, parents=True, exist_ok=True)
        remove_abandoned_directories(destination)
        with create_scratch_directory(destination) as temporary_directory:
            (directory := temporary_directory / "backup").mkdir(mode=0o700)
            Backup(directory, manifest := _write_backup_contents(directory, progress)).save_manifest()
            record_decisions()
            record_withdrawals()
            record_files.register_backup_directory(destination / record_files.DIRECTORY)
            os.sync()
            return Backup(directory.rename(destination / manifest.made_at), manifest)
    except OSError as error:
        raise InputError(f"Cannot back up to {destination}: {error.strerror}.") from error


def _write_backup_contents(directory: Path, progress: Progress) -> Manifest:
    """Dump the database and copy its files into `directory`, and return the manifest.

    A file is stored before its row, so a missing file was either lost or deleted after the dump. In the
    second case the database is dumped again.
    """
    copied: dict[Path, tuple[str, bool]] = {}
    for _ in range(_MAX_ATTEMPTS):
        progress(0, 0, "Dumping the database")
        record_decisions()  # so that whatever is public in the dump is watched from now on
        made_at = timezone.now().strftime(TIME_FORMAT)[:-3]
        with dump_database(directory / DUMP_NAME):
            required, optional = get_required_files(), get_optional_files()
            migrations = [list(each) for each in MigrationRecorder(connection).applied_migrations()]
        pending = [*optional, *(required.keys() - copied.keys())]
        for start in range(0, len(pending), _BATCH_SIZE):
            progress(start, len(pending), "Copying files")
            batch = pending[start : start + _BATCH_SIZE]
            outcomes = zip(
                batch, map_concurrently(lambda path: _copy_file(path, directory), batch), strict=True
            )
            copied.update((path, outcome) for path, outcome in outcomes if outcome)
        missing = required.keys() - copied.keys()
        if missing | ({*optional} - copied.keys()) <= {
            *(get_required_files() if missing else ()),
            *get_optional_files(),
        }:
            break
    else:
        raise InputError(f"Files were deleted during each of {_MAX_ATTEMPTS} attempts to back up. Try again.")
    for path in copied.keys() - required.keys() - set(optional):
        (directory / get_store_name(path)).unlink()
        del copied[path]
    faults = [f"{get_store_name(path)} is missing: {required[path]}." for path in missing]
    faults += [
        f"{get_store_name(p)} is corrupt: {required[p]}."
        for p in required.keys() - missing
        if not copied[p][1]
    ]
    checksums = {get_store_name(path): digest for path, (digest, _) in copied.items()}
    return Manifest(
        made_at, migrations, checksums | {DUMP_NAME: compute_checksum(directory / DUMP_NAME)}, sorted(faults)
    )


def _copy_file(path: Path, directory: Path) -> tuple[str, bool] | None:
    """Copy the stored file at `path` into `directory`.

    Return its checksum and whether it passed the integrity check, or None if it does not exist.
    """
    target = directory / get_store_name(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with (
            get_media_store().assemble_parts
            if get_directory(path).is_stored_in_parts
            else get_media_store().fetch_uncached
        )(path) as source:
            shutil.copyfile(source, target)
    except FileNotFoundError:
        return None
    return compute_checksum(target), verify_file_integrity(path, target)
