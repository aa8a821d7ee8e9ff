"""The local and the bucket-backed store."""

import errno
import threading
from pathlib import Path

import pytest
import requests

from apps.core.storage import get_media_store
from sanketvaani.errors import InputError, StorageUnavailable
from sanketvaani.runtime import environment
from sanketvaani.storage.scratch import remove_abandoned_directories
from tests.support.storage_assertions import backdate_files


def store_file(name, content):
    with get_media_store().write_file(get_media_store().root / name) as temporary_path:
        temporary_path.write_bytes(content)
    return get_media_store().root / name


@pytest.fixture(params=["directory", "bucket"])
def store(request, use_bucket):
    if request.param == "bucket":
        use_bucket()
    return get_media_store()


def test_writes_are_atomic_and_a_full_disk_can_be_retried(store):
    path = store.get_path("originals", "abc", "")
    with pytest.raises(StorageUnavailable, match="disk is full"), store.write_file(path) as temporary_path:
        temporary_path.write_bytes(b"half")
        assert not store.fetch_file(path) and not list(store.list_files(store.root / "originals"))
        Path("/dev/full").write_bytes(b"the rest")
    assert not store.has_file(path) and not list(path.parent.iterdir())
    with pytest.raises(OSError, match="another fault"), store.write_file(path):
        raise OSError(errno.EINVAL, "another fault")

    store_file("originals/ab/abc", b"whole")
    assert [file[:2] for file in store.list_files(store.root / "originals")] == [(path, 5)]
    store.delete_files([path])
    assert not store.has_file(path) and not store.fetch_file(path)


def test_parts_are_assembled_in_order_and_separately_for_each_upload(store):
    one, twelve = store.root / "uploads/1", store.root / "uploads/12"
    for path, part in [(one, b"a" * 9), (twelve, b"other"), (one, b"b" * 95), (one, b"c")]:
        store.append_part(path, part)
    with store.assemble_parts(one) as assembled:
        assert assembled.read_bytes() == b"a" * 9 + b"b" * 95 + b"c"


def test_only_an_unlocked_scratch_directory_is_removed(store):
    (abandoned := store.root / "pinned/.partial-dead").mkdir(parents=True)
    with store.write_file(store.root / "pinned/live") as temporary_path:
        temporary_path.write_bytes(b"slow")
        backdate_files([abandoned, temporary_path.parent], 1)
        assert remove_abandoned_directories(store.root) == 1
    assert not abandoned.exists() and store.has_file(store.root / "pinned/live")


def test_the_cache_keeps_to_its_limit_and_breaks_no_reader(use_bucket, settings):
    use_bucket()
    settings.BUCKET_CACHE_BYTES = 2500
    store, paths = get_media_store(), [store_file(f"pinned/{n}", bytes([n]) * 1000) for n in range(6)]
    with store.lease_files([paths[0]]) as (leased,), store.get_local_path(paths[1]).open("rb") as opened:
        backdate_files(paths, 1)
        store.fetch_file(paths[2])
        backdate_files([paths[3]], 0.5)
        store.trim_cache()
        assert [path for path in paths if path.exists()] == paths[2:4]
        assert (leased.read_bytes(), opened.read()) == (b"\0" * 1000, b"\1" * 1000)
    assert store.get_local_path(paths[5]).read_bytes() == b"\5" * 1000


def test_downloads_are_concurrent_and_the_bucket_is_private(use_bucket, machine, s3, monkeypatch):
    bucket = use_bucket()
    for number in range(8):
        store_file(f"pinned/{number}", b"piece")
    machine("web")
    store, barrier = get_media_store(), threading.Barrier(8, timeout=30)
    get = store.bucket.download_object
    monkeypatch.setattr(store.bucket, get.__name__, lambda *arguments: (barrier.wait(), get(*arguments)))
    assert not store.prefetch_and_get_missing(store.root / f"pinned/{number}" for number in range(8))
    assert requests.get(f"{s3.url}/{bucket}/pinned/0", proxies={"http": ""}).status_code == 403


def test_a_deletion_reaches_a_machine_that_was_off_until_its_invalidation_expired(use_bucket, machine, s3):
    bucket = use_bucket()
    deleted, kept = store_file("pinned/gone", b"1"), store_file("pinned/kept", b"2")
    get_media_store().process_invalidations()
    s3.client.delete_object(Bucket=bucket, Key="pinned/gone")
    backdate_files([get_media_store().root / "notices/followed"], 8)
    get_media_store().process_invalidations()
    assert not deleted.exists() and kept.exists()


def test_invalid_settings_give_a_one_line_error(use_bucket, settings, monkeypatch):
    use_bucket()
    settings.BUCKET |= {"secret_key": "mistyped"}
    with pytest.raises(StorageUnavailable, match=r"refused \(SignatureDoesNotMatch\)"):
        get_media_store().check_writable()
    monkeypatch.setenv("SANKETVAANI_BUCKET", "half-set")
    with pytest.raises(InputError, match="A bucket needs"):
        environment.read_bucket_options()
