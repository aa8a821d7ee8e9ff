"""Simulate a full disk."""

import os
import resource
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.faults.site import Site

_FILE_SIZE_LIMIT = 1000  # bytes


@contextmanager
def create_small_disk(directory: Path, mount: bool) -> Iterator[None]:
    """Create `directory`, on a tmpfs if `mount` is true and the user may mount one.

    The directory holds the database too.
    """
    directory.mkdir()
    if mount:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=768m", "tmpfs", directory], capture_output=True)
    try:
        yield
    finally:
        if directory.is_mount():
            subprocess.run(["umount", "--lazy", directory], check=True)


@contextmanager
def simulate_full_disk(directory: Path, site: Site) -> Iterator[None]:
    """Fill the tmpfs at `directory` until exit. With no tmpfs, limit the site's file size instead."""
    if directory.is_mount():
        try:
            with (directory / "filler").open("wb", buffering=0) as filler, suppress(OSError):
                os.posix_fallocate(filler.fileno(), 0, max(1, shutil.disk_usage(directory).free - 2**25))
                filler.seek(0, os.SEEK_END)
                while True:
                    filler.write(bytes(2**16))
            yield
        finally:
            (directory / "filler").unlink()
        return
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    _limit_file_size(site, _FILE_SIZE_LIMIT, hard_limit)
    try:
        yield
    finally:
        _limit_file_size(site, soft_limit, hard_limit)


def _limit_file_size(site: Site, soft_limit: int, hard_limit: int) -> None:
    for process in site.find_processes():
        with suppress(psutil.Error):
            process.rlimit(resource.RLIMIT_FSIZE, (soft_limit, hard_limit))
