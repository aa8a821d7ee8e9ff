"""Temporary directories for incomplete files. Each is locked for as long as its creator runs."""

import errno
import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sanketvaani.errors import StorageUnavailable

PREFIX = ".partial-"

_LOCK_GRACE_SECONDS = 10  # a directory is created shortly before it is locked


@contextmanager
def translate_disk_full_errors() -> Iterator[None]:
    """Raise `StorageUnavailable` for a full disk, an exceeded quota or a file size limit."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise StorageUnavailable("The server's disk is full.") from error
        if error.errno == errno.EFBIG:
            raise StorageUnavailable("The file exceeds the server's file size limit.") from error
        raise


@contextmanager
def create_scratch_directory(parent: Path) -> Iterator[Path]:
    """Yield a locked temporary directory under `parent`, and delete it on exit."""
    with translate_disk_full_errors():
        parent.mkdir(parents=True, exist_ok=True)
        with (
            tempfile.TemporaryDirectory(dir=parent, prefix=PREFIX) as directory,
            _lock_directory(directory, fcntl.LOCK_SH),
        ):
            yield Path(directory)


def remove_abandoned_directories(root: Path) -> int:
    """Delete the unlocked scratch directories under `root`, and return their count."""
    count = 0
    for parent, directories, _ in os.walk(root):
        for name in [name for name in directories if name.startswith(PREFIX)]:
            directories.remove(name)
            directory = Path(parent, name)
            with suppress(BlockingIOError, FileNotFoundError):
                if directory.stat().st_mtime < time.time() - _LOCK_GRACE_SECONDS:
                    with _lock_directory(str(directory), fcntl.LOCK_EX | fcntl.LOCK_NB):
                        shutil.rmtree(directory)
                        count += 1
    return count


def walk_files(root: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """Yield the path and stat result of each file under `root`, skipping scratch directories."""
    for parent, directories, names in os.walk(root):
        directories[:] = [name for name in directories if not name.startswith(PREFIX)]
        for path in (Path(parent, name) for name in names):
            with suppress(FileNotFoundError):
                yield path, path.stat()


@contextmanager
def _lock_directory(directory: str, operation: int) -> Iterator[None]:
    """Hold an `flock` on `directory`. `operation` is the `fcntl.LOCK_*` flags."""
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, operation)
        yield
    finally:
        os.close(descriptor)
