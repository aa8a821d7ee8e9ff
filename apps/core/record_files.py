"""Small immutable files that keep decisions outside the database, where a restore cannot undo them.

They are stored with the site's files, and copied beside its backups. Each is named by its content's hash.
"""

import json
import logging
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from apps.core.storage import get_media_store
from sanketvaani.errors import InputError, StorageUnavailable
from sanketvaani.storage.hashing import from_stored_json, to_stored_json
from sanketvaani.storage.store import compute_fingerprint, write_atomically
from sanketvaani.system import paths

logger = logging.getLogger(__name__)

DIRECTORY = "withdrawals"
# In the store it is not inside DIRECTORY, where the first release would refuse it as damaged after a
# downgrade. Beside backups it is, so that one directory holds all that a restore needs.
DECISIONS_DIRECTORY = "decisions"
_COPY_SUBDIRECTORIES = {DIRECTORY: "", DECISIONS_DIRECTORY: DECISIONS_DIRECTORY}


@dataclass(frozen=True)
class RecordFiles[Record]:
    """The files of one class of record."""

    record_class: type[Record]
    description: str  # for error messages, such as "a withdrawal"
    directory_name: str

    def save(self, records: Iterable[Record]) -> None:
        """Write each of `records` that the store does not have yet."""
        for record in records:
            if not get_media_store().has_file(
                path := self._get_directory() / f"{compute_fingerprint(record)}.json"
            ):
                with get_media_store().write_file(path) as temporary_path:
                    temporary_path.write_text(json.dumps(to_stored_json(record)))

    def load(self) -> list[Record]:
        """Return all stored records. Raise InputError if one is damaged."""
        paths = [file.path for file in get_media_store().list_files(self._get_directory())]
        get_media_store().prefetch_files(paths)
        return [self._read_record(get_media_store().get_local_path(path)) for path in paths]

    def load_copies(self, directory: Path) -> list[Record]:
        """Read the records in `directory`, the DIRECTORY beside backups or in another media directory."""
        if not (source := directory / _COPY_SUBDIRECTORIES[self.directory_name]).is_dir():
            source = directory.parent / self.directory_name
        return [self._read_record(path) for path in source.glob("*.json")]

    def _get_directory(self) -> Path:
        return get_media_store().root / self.directory_name

    def _read_record(self, path: Path) -> Record:
        """Parse the record at `path`. Raise InputError unless its hash is the file name."""
        try:
            record = from_stored_json(self.record_class, json.loads(path.read_text()))
            if compute_fingerprint(record) == path.stem:
                return record
        except OSError, ValueError, TypeError:
            logger.info("Could not read %s.", path, exc_info=True)
        raise InputError(f"The record of {self.description}, {path}, is damaged. Replace it with a copy.")


def copy_to_backup_directories() -> None:
    """Copy new records to each directory that this machine has registered and can reach."""
    for directory in _get_backup_directories():
        try:
            if directory.is_dir():  # an unmounted disk gets them once it is mounted again
                _copy_records(directory)
        except (OSError, StorageUnavailable) as error:
            logger.error("Withdrawals and decisions could not be recorded in %s: %s", directory, error)


def register_backup_directory(directory: Path) -> None:
    """Copy all records to `directory`, and have this machine copy later ones there too."""
    directory.mkdir(mode=0o700, exist_ok=True)
    _copy_records(directory)
    with write_atomically(_get_registry_path()) as temporary_path:
        temporary_path.write_text(
            json.dumps(sorted(map(str, {directory.resolve(), *_get_backup_directories()})))
        )


def _copy_records(directory: Path) -> None:
    for name, subdirectory in _COPY_SUBDIRECTORIES.items():
        for file in get_media_store().list_files(get_media_store().root / name):
            if not (target := directory / subdirectory / file.path.name).exists():
                with write_atomically(target) as temporary_path:
                    temporary_path.write_bytes(get_media_store().get_local_path(file.path).read_bytes())


def _get_backup_directories() -> list[Path]:
    path = _get_registry_path()
    return list(map(Path, json.loads(path.read_text()))) if path.exists() else []


def _get_registry_path() -> Path:
    return paths.get_state_directory() / "backup-folders.json"
