"""The registry of each app's stored files and of its use of signers' footage.

An app declares both in its `files` module, as an `AppFiles` instance named `FILES`. Backup, restore,
clean-up, `doctor`, `move_to_bucket`, withdrawal and erasure all read these declarations.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from django.apps import apps
from django.utils.module_loading import module_has_submodule
from safetensors import SafetensorError

from apps.core.file_integrity import verify_not_truncated
from apps.core.storage import get_media_store
from sanketvaani.storage.store import Store, StoredFile

_KEY_LENGTH = 40


def get_name_key(path: Path) -> str:
    """Return the key with which the file name of `path` begins."""
    return path.name.partition(".")[0].partition("+")[0][:_KEY_LENGTH]


@dataclass(frozen=True)
class StoreDirectory:
    """How the files in one directory of the store are handled."""

    name: str  # relative to the store's root, and at most two levels deep
    # `doctor` reports a file here as orphaned unless it is required or matches `derived_pattern`.
    holds_required_files: bool = False
    derived_pattern: str = ""
    # Clean-up and erasure delete a file here or in a subdirectory once its key is no longer live.
    is_swept: bool = False
    # Takes the path relative to this directory. Returns None for a file that is never stale.
    get_key: Callable[[Path], str | None] = get_name_key
    is_moved_to_bucket: bool = True
    is_stored_in_parts: bool = False
    verify: Callable[[Path, Path], bool] | None = verify_not_truncated  # None for users' unchecked files


class AppFiles:
    """One app's declaration. A subclass overrides what applies to it. Each `signer` is a `Signer` row."""

    directories: Sequence[StoreDirectory] = ()

    def get_required_files(self) -> Mapping[Path, str]:
        """Return a description of each file that a row references and that cannot be rebuilt."""
        return {}

    def get_optional_files(self) -> Iterable[Path]:
        """Return the files that are backed up if they exist, but that the site can do without."""
        return ()

    def get_live_keys(self, paths: Sequence[Path]) -> Iterable[str]:
        """Return the keys of the swept files in use. Keys that occur in none of `paths` may be left out."""
        return ()

    def stop_using_footage(self, signer: Any) -> None:
        """Stop all work that uses the footage of `signer`, in the transaction of their withdrawal."""

    def find_footage_files(self, signer: Any) -> Iterable[Path]:
        """Return the files that erasure of `signer` must delete before it deletes any row."""
        return ()

    def delete_footage_rows(self, signer: Any) -> Mapping[str, int]:
        """Delete or unlink the rows made from the footage of `signer`, and return counts to report.

        It runs in the erasure's transaction, after the same method of every higher app.
        """
        return {}

    def delete_leftover_files(self, store: Store) -> None:
        """Delete what may show an erased signer from `store`, the media directory that a bucket replaced.

        A file that a row still references must stay: the move may be unfinished, and this its only copy.
        """


@cache
def get_declarations() -> tuple[AppFiles, ...]:
    """Return each app's declaration in the order of INSTALLED_APPS, so the lowest layer first."""
    return tuple(
        import_module(f"{config.name}.files").FILES
        for config in apps.get_app_configs()
        if config.name.startswith("apps.") and module_has_submodule(config.module, "files")
    )


@cache
def get_directories() -> Mapping[str, StoreDirectory]:
    """Return every declared directory by name."""
    return {directory.name: directory for app in get_declarations() for directory in app.directories}


def get_directory(path: Path, store: Store | None = None) -> StoreDirectory:
    """Return the innermost declared directory that contains `path`. Raise KeyError if there is none."""
    parts, directories = path.relative_to((store or get_media_store()).root).parts, get_directories()
    return directories.get("/".join(parts[:-1][:2])) or directories[parts[0]]


def get_required_files() -> dict[Path, str]:
    """Return a description of each file that a row references and that cannot be rebuilt."""
    return {path: text for app in get_declarations() for path, text in app.get_required_files().items()}


def get_optional_files() -> list[Path]:
    """Return the files that are backed up if they exist, but that the site can do without."""
    return [path for app in get_declarations() for path in app.get_optional_files()]


def list_files(store: Store, predicate: Callable[[StoreDirectory], bool]) -> list[StoredFile]:
    """Return the files of `store` in every declared directory that satisfies `predicate`."""
    directories = filter(predicate, get_directories().values())
    return [file for directory in directories for file in store.list_files(store.root / directory.name)]


def find_stale_files(store: Store | None = None) -> list[StoredFile]:
    """Return the swept files whose source has been deleted, changed or withdrawn."""
    store = store or get_media_store()
    # Files are listed before the database is read, so that the rows of every listed file are visible.
    files = list_files(store, lambda directory: directory.is_swept)
    if not files:
        return []
    paths = [file.path for file in files]
    live_keys = {key[:_KEY_LENGTH] for app in get_declarations() for key in app.get_live_keys(paths)}
    return [file for file in files if (key := _get_key(file.path, store)) and key not in live_keys]


def verify_file_integrity(path: Path, copy: Path) -> bool:
    """Return whether the local file `copy` is a valid copy of the stored file at `path`."""
    verify = get_directory(path).verify
    try:
        return verify is None or verify(path, copy)
    except SafetensorError:
        return False


def _get_key(path: Path, store: Store) -> str | None:
    directory = get_directory(path, store)
    return directory.get_key(path.relative_to(store.root / directory.name))
