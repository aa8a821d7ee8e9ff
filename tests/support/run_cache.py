"""Directories that are built once in a test run, and shared by all of its processes."""

import os
import shutil
from pathlib import Path

from sanketvaani.system.file_locks import lock_exclusively


def build_directory_once(name, build):
    """Return the run's directory `name`. The first caller fills it with `build(directory)`; others wait."""
    directory = Path(os.environ["SANKETVAANI_TEST_RUN_CACHE"], name)
    with lock_exclusively(directory.with_suffix(".lock")):
        if not (marker := directory.with_suffix(".built")).exists():
            shutil.rmtree(directory, ignore_errors=True)
            directory.mkdir()
            build(directory)
            marker.touch()
    return directory
