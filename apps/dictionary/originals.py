"""Tracks and deletes the originals that no row references.

An original is stored before its row, and outlives the row when an older backup is restored. Its owner file
names the signer meanwhile, so that erasing another signer does not delete it.
"""

import json
import time
from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from django.db import transaction

from apps.core.storage import get_media_store, get_original_path
from apps.dictionary.models import Recording, Signer
from sanketvaani.storage.store import Store, StoredFile

OWNERS_DIRECTORY = "owners"
_IMPORT_TIMEOUT_SECONDS = 24 * 60 * 60


def record_owner(recording: Recording) -> None:
    """Write the owner file of `recording`. Neither it nor its signer need be saved."""
    with get_media_store().write_file(_get_owner_path(recording.digest)) as temporary_path:
        temporary_path.write_text(
            json.dumps({"signer": recording.signer.pk, "name": recording.signer.name_hash})
        )


def get_original_paths(digests: Collection[str]) -> list[Path]:
    """Return the paths of the originals with these digests, and of their owner files."""
    return [*map(get_original_path, digests), *map(_get_owner_path, digests)]


def delete_originals(digests: Collection[str]) -> None:
    """Delete these originals and their owner files from storage and from every cache."""
    get_media_store().delete_files(get_original_paths(digests))


def delete_original_if_orphaned(digest: str) -> None:
    """Delete the original with this `digest`, unless a recording references it."""
    if (
        get_media_store().has_file(get_original_path(digest))
        and not Recording.objects.filter(digest=digest).exists()
    ):
        delete_originals([digest])


def delete_original_on_commit(instance: Recording, **signal: Any) -> None:
    """Delete the original of a recording that is being deleted."""
    # The owner file goes at once, so that an erasure finds the original if the deletion below fails.
    if get_media_store().has_file(owner_path := _get_owner_path(instance.digest)):
        get_media_store().delete_files([owner_path])
    transaction.on_commit(partial(delete_original_if_orphaned, instance.digest), robust=True)


def find_erasable_orphans(store: Store, signers: Iterable[Signer]) -> list[Path]:
    """Return the originals in `store` that have no row, unless they belong to none of `signers`."""
    signers = list(signers)
    files = list(
        store.list_files(store.root / "originals")
    )  # listed first: rows and owner files are no older
    referenced = set(Recording.objects.values_list("digest", flat=True))
    orphans = [file for file in files if file.path.name not in referenced]
    return [file.path for file in orphans if not _has_other_owner(file, signers)]


def _has_other_owner(original: StoredFile, signers: list[Signer]) -> bool:
    """Return whether the owner file of `original` shows that it belongs to none of `signers`."""
    try:
        with get_media_store().fetch_uncached(_get_owner_path(original.path.name)) as copy:
            owner = json.loads(copy.read_text())
    except FileNotFoundError:
        return False
    if any(owner["signer"] == each.pk or owner["name"] == each.name_hash != "" for each in signers):
        return False
    # An unnamed signer could be anyone, so such a file is spared only while its import may be running.
    return bool(owner["name"]) or original.modified > time.time() - _IMPORT_TIMEOUT_SECONDS


def _get_owner_path(digest: str) -> Path:
    return get_media_store().get_path(OWNERS_DIRECTORY, digest, ".json")
