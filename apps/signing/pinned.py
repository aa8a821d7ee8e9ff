"""Stores the pieces of sentence videos by content hash.

An approval binds these hashes, so a pinned piece is never encoded again.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import transaction

from apps.core.storage import get_media_store
from apps.signing.models import SentenceVideo
from sanketvaani.engine.video.packets import PacketFile, PacketRun
from sanketvaani.runtime.database_locks import Lock, lock_until_commit
from sanketvaani.storage.store import Store


@contextmanager
def lock_pinning_shared() -> Iterator[None]:
    """Open a transaction that holds the pinning lock in shared mode.

    Pin and publish pieces and save their video inside it, so that clean-up cannot delete them as unused in
    between.
    """
    with transaction.atomic():
        lock_until_commit(Lock.PINNING, shared=True)
        yield


@contextmanager
def lock_pinning_exclusive() -> Iterator[None]:
    """Open a transaction that holds the pinning lock exclusively, so that no piece is being pinned."""
    with transaction.atomic():
        lock_until_commit(Lock.PINNING)
        yield


def hash_piece(piece: PacketRun) -> str:
    """Return the first 40 hex digits of the SHA-256 of the piece's packets."""
    digest = hashlib.sha256()
    for packet in piece:
        digest.update(packet)
    return digest.hexdigest()[:40]


def pin_piece(piece: PacketRun) -> str:
    """Write `piece` to the local media directory unless it is there, and return its hash."""
    if not get_media_store().is_cached(path := get_pinned_path(piece_hash := hash_piece(piece))):
        PacketFile.write_file(path, {"piece": piece}, {})
    return piece_hash


def publish_pieces(hashes: Iterable[str]) -> None:
    """Upload the pinned pieces with these hashes to shared storage, if the site has any."""
    get_media_store().publish_files(map(get_pinned_path, hashes))


def read_pinned_pieces(hashes: Iterable[str]) -> Iterator[PacketRun]:
    """Prefetch the pinned pieces with these hashes, and return an iterator that reads them in order."""
    store, paths = get_media_store(), list(map(get_pinned_path, hashes))
    store.prefetch_files(paths)
    return (PacketFile(store.get_local_path(path)).read_packets("piece") for path in paths)


@lock_pinning_exclusive()
def delete_unused_pieces() -> None:
    """Delete the pinned pieces to which no `SentenceVideo` refers."""
    get_media_store().delete_files(find_unused_pieces(get_media_store()))


def find_unused_pieces(store: Store) -> list[Path]:
    """Return the paths in `store` of pinned pieces to which no `SentenceVideo` refers."""
    videos = SentenceVideo.objects.values_list("pieces", flat=True).iterator()
    used = {name for pieces in videos for names in pieces.values() for name in names}
    return [file.path for file in store.list_files(store.root / "pinned") if file.path.stem not in used]


def get_pinned_path(piece_hash: str) -> Path:
    return get_media_store().get_path("pinned", piece_hash)
