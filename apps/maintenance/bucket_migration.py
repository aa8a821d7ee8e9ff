"""Copies the media directory into the bucket, and leaves the directory unchanged."""

from pathlib import Path

from django.conf import settings

from apps.consent.leftover_files import apply_latest_erasure
from apps.core.file_registry import (
    list_files,
)
from apps.core.storage import get_media_store
from sanketvaani.errors import InputError
from sanketvaani.storage.shared_store import SharedStore, map_concurrently
from sanketvaani.storage.store import Store
from sanketvaani.system.thread_pool import Progress

_BATCH_SIZE = 64


def move_to_bucket(progress: Progress) -> tuple[int, int]:
    """Upload the files that the bucket lacks. Return the counts of copied and of existing files."""
    source, store = Store(Path(settings.MEDIA_ROOT)), get_media_store()
    if not isinstance(store, SharedStore):
        raise InputError("No bucket is set. Set SANKETVAANI_BUCKET and the related variables first.")
    apply_latest_erasure()  # or a second run would copy erased footage back
    remote_names, local_names = set(_list_movable_files(store)), _list_movable_files(source)
    missing = [name for name in local_names if name not in remote_names]

    def upload_file(name: Path) -> None:
        with (source.root / name).open("rb") as file:
            store.bucket.upload_object(name.as_posix(), file)

    for start in range(0, len(missing), _BATCH_SIZE):
        progress(start, len(missing), "Copying files")
        map_concurrently(upload_file, missing[start : start + _BATCH_SIZE])
    return len(missing), len(local_names) - len(missing)


def _list_movable_files(store: Store) -> list[Path]:
    """Return the relative paths of the files in `store` that belong in a bucket."""
    files = list_files(store, lambda directory: directory.is_moved_to_bucket)
    return [file.path.relative_to(store.root) for file in files]
