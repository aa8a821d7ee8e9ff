"""A store backed by a bucket that all machines share, with a local cache on each."""

import json
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, Protocol

from sanketvaani.errors import StorageUnavailable
from sanketvaani.storage.file_cache import FileCache
from sanketvaani.storage.scratch import create_scratch_directory, walk_files
from sanketvaani.storage.store import Store, StoredFile, write_atomically

MAX_CONCURRENT_REQUESTS = 16
INVALIDATIONS_PREFIX = "notices"  # each object lists paths that every cache must drop
INVALIDATION_TTL_SECONDS = 7 * 24 * 60 * 60


class MultipartAccessDenied(StorageUnavailable):
    """The bucket's key may not list or abort multipart uploads."""


class Bucket(Protocol):
    """Object storage with atomic uploads. Any method may raise `StorageUnavailable`."""

    def has_object(self, name: str) -> bool: ...

    def download_object(self, name: str, target: BinaryIO) -> None:
        """Write the object `name` to `target`. Raise `FileNotFoundError` if it does not exist."""

    def upload_object(self, name: str, source: BinaryIO) -> None: ...

    def delete_objects(self, names: Sequence[str]) -> None: ...

    def list_objects(self, prefix: str) -> Iterator[tuple[str, int, float]]:
        """Yield the name, size and modification time of each object under `prefix`."""

    def abort_multipart_uploads(self, before: float) -> None:
        """Abort uploads begun before the timestamp `before`. May raise `MultipartAccessDenied`."""


def map_concurrently[Item, Result](function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Return `function(item)` for each item, in order, computed in a thread pool."""
    with ThreadPoolExecutor(MAX_CONCURRENT_REQUESTS) as pool:
        return list(pool.map(function, items))


@dataclass(frozen=True)
class SharedStore(Store):
    """A `Store` whose paths name entries of `cache`, and whose authoritative copies are in `bucket`."""

    bucket: Bucket
    cache: FileCache

    def check_writable(self) -> None:
        super().check_writable()
        # Empty, because overwritten bytes are garbage that has SeaweedFS rewrite a whole volume.
        self.bucket.upload_object("check", BytesIO())

    def has_file(self, path: Path) -> bool:
        return self.bucket.has_object(self._get_object_name(path))

    def is_cached(self, path: Path) -> bool:
        return self.cache.touch_file(path)

    def fetch_file(self, path: Path) -> bool:
        return self.is_cached(path) or self._download_to_cache(path)

    def get_local_path(self, path: Path, refresh: bool = False) -> Path:
        if refresh or not self.is_cached(path):
            self._download_to_cache(path)
        return path

    def prefetch_files(self, paths: Iterable[Path]) -> None:
        self.prefetch_and_get_missing(paths)

    def prefetch_and_get_missing(self, paths: Iterable[Path]) -> set[Path]:
        missing = [path for path in dict.fromkeys(paths) if not self.is_cached(path)]
        return {
            path
            for path, exists in zip(missing, map_concurrently(self._download_to_cache, missing), strict=True)
            if not exists
        }

    @contextmanager
    def lease_files(self, paths: Iterable[Path]) -> Iterator[list[Path]]:
        def link_file(path: Path) -> Path:
            if self.fetch_file(path):
                with suppress(FileExistsError):
                    (directory / path.name).hardlink_to(path)
            return directory / path.name

        with create_scratch_directory(self.cache.root) as directory:
            yield map_concurrently(link_file, paths)

    @contextmanager
    def fetch_uncached(self, path: Path) -> Iterator[Path]:
        with create_scratch_directory(self.cache.root) as directory:
            try:
                self._concatenate_objects([path], directory / path.name)
            except FileNotFoundError:
                (directory / path.name).unlink()
            yield directory / path.name

    @contextmanager
    def write_file(self, path: Path) -> Iterator[Path]:
        with write_atomically(path) as temporary_path:
            yield temporary_path
            self._upload_file(temporary_path, path)
        self.cache.touch_file(path)

    def publish_files(self, paths: Iterable[Path]) -> None:
        def upload_if_missing(path: Path) -> None:
            # A cached copy does not imply a stored object: its writer may have crashed, or it was deleted.
            if not self.has_file(path):
                self._upload_file(path, path)

        map_concurrently(upload_if_missing, dict.fromkeys(paths))

    def list_files(self, directory: Path) -> Iterator[StoredFile]:
        return self._list_by_prefix(f"{self._get_object_name(directory)}/")

    def delete_files(self, paths: Iterable[Path]) -> None:
        if paths := list(paths):
            # Invalidate before deleting too: after a crash in between, the names could not be listed again.
            self.invalidate_caches(paths)
            self.bucket.delete_objects([self._get_object_name(path) for path in paths])
            self.invalidate_caches(paths)

    def delete_directory(self, directory: Path) -> None:
        self.delete_files(file.path for file in self.list_files(directory))
        super().delete_directory(directory)

    def invalidate_caches(self, paths: Iterable[Path]) -> None:
        names, invalidation = (
            [self._get_object_name(path) for path in paths],
            f"{INVALIDATIONS_PREFIX}/{secrets.token_hex(16)}",
        )
        self.bucket.upload_object(invalidation, BytesIO(json.dumps(names).encode()))
        self._apply_invalidation(self.cache.root / invalidation, names)

    def process_invalidations(self) -> None:
        directory = self.cache.root / INVALIDATIONS_PREFIX
        stamp = directory / "followed"
        if stamp.exists() and stamp.stat().st_mtime < time.time() - INVALIDATION_TTL_SECONDS:
            self._apply_invalidation(
                stamp, [path.name for path in self.cache.root.glob("[!.]*")]
            )  # some have expired
        invalidations = {file.path for file in self.list_files(directory)}
        applied = {path for path, _ in walk_files(directory)}
        for invalidation in invalidations - applied:
            with suppress(FileNotFoundError):
                self.bucket.download_object(self._get_object_name(invalidation), content := BytesIO())
                self._apply_invalidation(invalidation, json.loads(content.getvalue()))
        super().delete_files(applied - invalidations - {stamp})
        self._apply_invalidation(stamp, [])

    def trim_cache(self) -> None:
        self.cache.evict_files()

    def delete_expired(self) -> None:
        now, invalidations = time.time(), self.list_files(self.cache.root / INVALIDATIONS_PREFIX)
        self.bucket.delete_objects(
            [
                self._get_object_name(old.path)
                for old in invalidations
                if old.modified < now - INVALIDATION_TTL_SECONDS
            ]
        )
        self.bucket.abort_multipart_uploads(now - 2 * 24 * 60 * 60)

    def append_part(self, path: Path, part: bytes) -> None:
        offset = sum(each.size for each in self.list_parts(path))
        self.bucket.upload_object(f"{self._get_object_name(path)}+{offset:015}", BytesIO(part))

    def list_parts(self, path: Path) -> list[StoredFile]:
        named = self._list_by_prefix(self._get_object_name(path))
        return sorted(file for file in named if file.path.name.partition("+")[0] == path.name)

    @contextmanager
    def assemble_parts(self, path: Path) -> Iterator[Path]:
        with create_scratch_directory(self.cache.root) as directory:
            if parts := self.list_parts(path):
                self._concatenate_objects([part.path for part in parts], directory / path.name)
            yield directory / path.name

    def _get_object_name(self, path: Path) -> str:
        return path.relative_to(self.cache.root).as_posix()

    def _list_by_prefix(self, prefix: str) -> Iterator[StoredFile]:
        return (
            StoredFile(self.cache.root / name, size, modified)
            for name, size, modified in self.bucket.list_objects(prefix)
        )

    def _concatenate_objects(self, paths: Iterable[Path], target: Path) -> None:
        """Download the objects of `paths`, in order, into the one file `target`."""
        with target.open("wb") as file:
            for path in paths:
                self.bucket.download_object(self._get_object_name(path), file)

    def _download_to_cache(self, path: Path) -> bool:
        """Download the object of `path` into the cache. Return False if it does not exist."""
        try:
            with write_atomically(path) as temporary_path:
                self._concatenate_objects([path], temporary_path)
                self.cache.record_added_bytes(temporary_path.stat().st_size)
        except FileNotFoundError:
            return False
        return self.cache.touch_file(path)

    def _upload_file(self, source: Path, path: Path) -> None:
        """Upload the local file `source` as the object of `path`."""
        try:
            with source.open("rb") as file:
                self.cache.record_added_bytes(source.stat().st_size)
                self.bucket.upload_object(self._get_object_name(path), file)
        except FileNotFoundError as error:
            raise StorageUnavailable("A file was evicted from the cache before its upload.") from error

    def _apply_invalidation(self, invalidation: Path, names: Iterable[str]) -> None:
        """Drop `names` from the cache, and create the marker file `invalidation`.

        In a named directory, only unpinned files that the bucket does not have are dropped.
        """
        for path in (self.cache.root / name.lstrip("/") for name in names if ".." not in Path(name).parts):
            if path.is_dir():
                cached_paths = {file for file, _ in walk_files(path) if not self.cache.is_pinned(file)}
                super().delete_files(cached_paths - {file.path for file in self.list_files(path)})
            else:
                super().delete_files([path])
        with write_atomically(invalidation) as marker:
            marker.touch()
