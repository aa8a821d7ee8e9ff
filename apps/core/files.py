"""The stored files that belong to no single app."""

from apps.core import record_files
from apps.core.file_registry import AppFiles, StoreDirectory


class CoreFiles(AppFiles):
    directories = (
        # An app declares the subdirectories that are slower to rebuild than to move.
        StoreDirectory("derived", is_swept=True, is_moved_to_bucket=False),
        StoreDirectory(record_files.DIRECTORY),
        StoreDirectory(record_files.DECISIONS_DIRECTORY),
    )


FILES = CoreFiles()
