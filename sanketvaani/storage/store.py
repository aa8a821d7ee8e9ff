"""File storage in a local directory. `shared_store` implements the same interface on a bucket.

A path only names the location of a file's local copy. Fetch it through the store before opening it.
"""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from sanketvaani.storage.hashing import serialize_for_hash
from sanketvaani.storage.scratch import create_scratch_directory, translate_disk_full_errors, walk_files


def compute_fingerprint(*inputs: object) -> str:
    """Hash the stored form of `inputs`: plain values, and instances of classes declared with `stored_as`."""
    return hashlib.sha256(serialize_for_hash(inputs).encode()).hexdigest()[:40]


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` on success. The file is not uploaded."""
    with create_scratch_directory(path.parent) as directory:
        temporary_path = directory / path.name
        yield temporary_path
        temporary_path.replace(path)


class StoredFile(NamedTuple):
    """A stored file's path, size in bytes and modification timestamp."""

    path: Path
    size: int
    modified: float


@dataclass(frozen=True)
class Store:
    """Files under the directory `root`. Cache operations do nothing here; `SharedStore` overrides them."""

    root: Path

    def get_path(self, kind: str, key: str, suffix: str = ".safetensors") -> Path:
        """Return the path of the file with this `kind` and `key`, sharded by the key's prefix."""
        return self.root / f"{kind}/{key[:2]}/{key}{suffix}"

    def get_substore(self, directory: str) -> Self:
        """Return a store that is rooted at the subdirectory `directory`."""
        return replace(self, root=self.root / directory)

    def check_writable(self) -> None:
        """Raise `StorageUnavailable` unless a file can be written now."""
        with create_scratch_directory(self.root) as directory:
            (directory / "check").write_bytes(b"check")

    def has_file(self, path: Path) -> bool:
        """Return whether `path` is stored, and so available to every machine."""
        return path.exists()

    def is_cached(self, path: Path) -> bool:
        """Return whether `path` can be opened now. Use it for local files made with `write_atomically`."""
        return path.exists()

    def fetch_file(self, path: Path) -> bool:
        """Make `path` available locally. Return False if it does not exist."""
        return path.exists()

    def get_local_path(self, path: Path, refresh: bool = False) -> Path:
        """Fetch `path` and return it, to be opened immediately. For longer use, call `lease_files`.

        `refresh` bypasses the cache, for a path whose content can change.
        """
        return path

    def prefetch_files(self, paths: Iterable[Path]) -> None:
        """Fetch `paths` concurrently, so that they do not cost a round trip each."""

    def prefetch_and_get_missing(self, paths: Iterable[Path]) -> set[Path]:
        """Fetch `paths` concurrently, and return those that do not exist."""
        return {path for path in paths if not path.exists()}

    @contextmanager
    def lease_files(self, paths: Iterable[Path]) -> Iterator[list[Path]]:
        """Yield local copies of `paths` that are safe from eviction until exit.

        The copies keep their file names, and files of one directory stay in one directory.
        """
        yield list(paths)

    @contextmanager
    def fetch_uncached(self, path: Path) -> Iterator[Path]:
        """Yield the stored content of `path` without caching it, for scans that read each file once."""
        yield path

    @contextmanager
    def write_file(self, path: Path) -> Iterator[Path]:
        """Yield a temporary path that is durably stored as `path`, for every machine, on success."""
        with write_atomically(path) as temporary_path:
            yield temporary_path
            with temporary_path.open("rb") as file:
                os.fsync(file.fileno())

    def publish_files(self, paths: Iterable[Path]) -> None:
        """Upload files made with `write_atomically`, concurrently. A path's content must be immutable."""

    def list_files(self, directory: Path) -> Iterator[StoredFile]:
        """Yield the stored files under `directory`, recursively."""
        return (StoredFile(path, stat.st_size, stat.st_mtime) for path, stat in walk_files(directory))

    def delete_files(self, paths: Iterable[Path]) -> None:
        """Delete `paths`, ignoring those that do not exist."""
        for path in paths:
            path.unlink(missing_ok=True)

    def delete_directory(self, directory: Path) -> None:
        """Delete `directory` recursively, if it exists."""
        with suppress(FileNotFoundError):
            shutil.rmtree(directory)

    # Cache maintenance, which a local directory does not need.

    def invalidate_caches(self, paths: Iterable[Path]) -> None:
        """Make every machine drop its copies of these files, and its local-only files in these
        directories.
        """

    def process_invalidations(self) -> None:
        """Drop from the local cache the files that other machines have invalidated."""

    def trim_cache(self) -> None:
        """Evict files until the local cache is within its size limit."""

    def delete_expired(self) -> None:
        """Delete expired invalidations and abandoned multipart uploads."""

    # Files that are uploaded in parts. Callers must serialize the writes to one path.

    def append_part(self, path: Path, part: bytes) -> None:
        """Append the bytes `part` to the file `path`."""
        with translate_disk_full_errors():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with path.open("ab") as file:
                file.write(part)

    def list_parts(self, path: Path) -> list[StoredFile]:
        """Return the stored parts of `path`, in order."""
        with suppress(FileNotFoundError):
            stat = path.stat()
            return [StoredFile(path, stat.st_size, stat.st_mtime)]
        return []

    @contextmanager
    def assemble_parts(self, path: Path) -> Iterator[Path]:
        """Yield a local file that holds the concatenated parts of `path`."""
        yield path
