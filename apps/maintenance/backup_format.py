"""A backup on disk: a database dump, the files that it references, and the checksum of each."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from apps.core.file_integrity import compute_checksum
from sanketvaani.errors import InputError
from sanketvaani.storage.hashing import from_stored_json, stored_as, to_stored_json

DUMP_NAME, MANIFEST_NAME = "database.dump", "manifest.json"
TIME_FORMAT = "%Y-%m-%d-%H%M%S-%f"


@stored_as("Manifest", "made_at", "migrations", "checksums", "faults")
@dataclass(frozen=True)
class Manifest:
    made_at: str
    migrations: list[list[str]]
    checksums: dict[str, str]  # by path within the backup
    faults: list[str]  # files that the site itself had lost or damaged

    def get_time(self) -> datetime:
        """Return the time of the backup's database dump."""
        return datetime.strptime(self.made_at, TIME_FORMAT).replace(tzinfo=UTC)


@dataclass(frozen=True)
class Backup:
    directory: Path
    manifest: Manifest

    @classmethod
    def find_latest(cls, path: Path) -> Self:
        """Return the backup at `path`, or the newest one in it. Raise InputError if there is none."""
        manifest_paths = (
            [path / MANIFEST_NAME]
            if (path / MANIFEST_NAME).exists()
            else sorted(path.glob(f"[0-9]*/{MANIFEST_NAME}"))
        )
        if not manifest_paths:
            raise InputError(f"There is no backup at {path}.")
        try:
            return cls(
                manifest_paths[-1].parent.resolve(),
                from_stored_json(Manifest, json.loads(manifest_paths[-1].read_text())),
            )
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"{manifest_paths[-1]} cannot be read as a backup's manifest.") from error

    def save_manifest(self) -> None:
        """Write the manifest into the backup's directory."""
        (self.directory / MANIFEST_NAME).write_text(json.dumps(to_stored_json(self.manifest), indent=1))

    def is_intact(self, name: str) -> bool:
        """Return whether the backup's file `name` exists and matches its checksum."""
        try:
            return compute_checksum(self.directory / name) == self.manifest.checksums.get(name)
        except OSError:
            return False
