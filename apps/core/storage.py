"""Access to the site's store: the media directory, or the bucket if one is configured."""

from functools import lru_cache
from pathlib import Path

from django.conf import settings

from sanketvaani.storage.file_cache import FileCache
from sanketvaani.storage.shared_store import SharedStore
from sanketvaani.storage.store import Store

_EVICTION_EXEMPT_DIRECTORIES = ("derived/join-models", "derived/practice")


def get_media_store() -> Store:
    """Return the store of all the site's files."""
    return _create_stores(settings.MEDIA_ROOT, settings.BUCKET_CACHE_BYTES, **settings.BUCKET)[0]


def get_derived_store() -> Store:
    """Return the store of files that can be rebuilt.

    Each file name begins with the key of its source, so that erasure can find it.
    """
    return _create_stores(settings.MEDIA_ROOT, settings.BUCKET_CACHE_BYTES, **settings.BUCKET)[1]


def get_original_path(digest: str) -> Path:
    """Return the store path of the original whose SHA-256 hash is `digest`."""
    return get_media_store().get_path("originals", digest, "")


def get_store_name(path: Path) -> str:
    """Return `path` relative to the root of the store, with forward slashes."""
    return path.relative_to(get_media_store().root).as_posix()


@lru_cache(maxsize=8)
def _create_stores(directory: Path | str, cache_limit: int, **bucket: str) -> tuple[Store, Store]:
    """Return the media store and the derived store. The cache size limit is in bytes."""
    store = Store(Path(directory))
    if bucket:
        from sanketvaani.storage.bucket import S3Bucket  # boto3 is slow to load

        # A separate directory, so that a file which was never moved to the bucket is never evicted.
        cache = FileCache(Path(directory, "cache"), cache_limit, _EVICTION_EXEMPT_DIRECTORIES)
        store = SharedStore(cache.root, S3Bucket(bucket), cache)
    return store, store.get_substore("derived")
