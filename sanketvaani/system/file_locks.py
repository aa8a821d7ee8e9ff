"""Inter-process file locks. The kernel releases them when the holder exits, even after a crash."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def lock_exclusively(path: Path) -> Iterator[None]:
    """Block until an exclusive lock on `path` is acquired, and hold it until exit."""
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def try_lock_exclusively(file: IO[str]) -> bool:
    """Acquire an exclusive lock on `file` without blocking. Return whether that succeeded."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
