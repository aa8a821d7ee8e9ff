"""Erases footage from the files that a change of storage left in this machine's media directory.

`move_to_bucket` leaves every file behind, and a site that no longer uses its bucket leaves its cache.
"""

import secrets
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from apps.core.file_registry import find_stale_files, get_declarations
from apps.core.storage import get_media_store
from sanketvaani.storage.scratch import remove_abandoned_directories
from sanketvaani.storage.store import Store, write_atomically
from sanketvaani.system import paths

_ERASURE_ID = "last-erasure"  # a file in the store, and each machine's copy of the last that it applied


def announce_erasure() -> None:
    """Have every machine erase its leftover files: this one now, and the others in their periodic task."""
    with get_media_store().write_file(get_media_store().root / _ERASURE_ID) as temporary_path:
        temporary_path.write_text(secrets.token_hex(16))
    apply_latest_erasure()


def apply_latest_erasure() -> None:
    """Erase this machine's leftover files, unless it has done so since the latest erasure."""
    applied_id_path = paths.get_state_directory() / _ERASURE_ID
    latest_id = ""
    with (
        suppress(FileNotFoundError),
        get_media_store().fetch_uncached(get_media_store().root / _ERASURE_ID) as copy,
    ):
        latest_id = copy.read_text()
    if latest_id and not (applied_id_path.exists() and applied_id_path.read_text() == latest_id):
        _erase_leftover_files()
        with write_atomically(applied_id_path) as temporary_path:
            temporary_path.write_text(latest_id)


def _erase_leftover_files() -> None:
    local_store = Store(Path(settings.MEDIA_ROOT))
    remove_abandoned_directories(local_store.root)
    if not settings.BUCKET:
        local_store.delete_directory(local_store.root / "cache")
        return
    for app in get_declarations():
        app.delete_leftover_files(local_store)
    local_store.delete_files(file.path for file in find_stale_files(local_store))
