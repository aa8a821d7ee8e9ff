"""A size-limited local cache of a bucket's files, with least-recently-used eviction."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from sanketvaani.storage.scratch import walk_files

EVICTION_GRACE_SECONDS = 60  # after an access; a file that is already open survives eviction


@dataclass
class FileCache:
    root: Path
    limit: int  # bytes
    pinned_directories: tuple[str, ...] = ()  # never evicted: small files opened long after the fetch
    _added_bytes: int = 0

    def touch_file(self, path: Path) -> bool:
        """Record an access to `path`, and return whether it is cached.

        The modification time is preserved, as browsers validate their copies by it.
        """
        try:
            os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))
        except FileNotFoundError:
            return False
        return True

    def is_pinned(self, path: Path) -> bool:
        """Return whether `path` is exempt from eviction."""
        return any(path.is_relative_to(self.root / directory) for directory in self.pinned_directories)

    def record_added_bytes(self, size: int) -> None:
        """Count `size` new bytes, and evict once a tenth of the limit has been added."""
        self._added_bytes += size
        if self._added_bytes > self.limit / 10:
            self.evict_files()

    def evict_files(self) -> None:
        """Delete the least recently used files until the cache fits within `limit`."""
        self._added_bytes = 0
        files = sorted((stat.st_atime, stat.st_size, path) for path, stat in walk_files(self.root))
        excess = sum(size for _, size, _ in files) - self.limit
        for _, size, path in files:
            if excess <= 0:
                return
            if size and not self.is_pinned(path) and _remove_if_idle(path):
                excess -= size


def _remove_if_idle(path: Path) -> bool:
    """Delete `path` unless it was accessed within the grace period. Return whether it is gone."""
    try:
        if path.stat().st_atime > time.time() - EVICTION_GRACE_SECONDS:
            return False
        path.unlink()
    except FileNotFoundError:
        pass
    return True
