"""Machines that share only the database and a bucket."""

import io

import av
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from apps.consent.actions.erase_signer import erase_signer
from apps.consent.actions.withdraw_signer import withdraw_signer
from apps.core.storage import get_derived_store, get_media_store
from apps.dictionary.models import Clip
from apps.dictionary.preparation import build_recipe
from apps.maintenance import scheduler
from apps.pages.playlist import get_public_playlist
from apps.signing.pinned import read_pinned_pieces
from apps.signing.typed import request_video
from apps.studio.exchange.uploads import lease_upload_directory, store_upload
from apps.studio.recordings.uploads import begin_upload, receive_part
from sanketvaani.engine.video.clip_file import get_clip_path
from sanketvaani.errors import StorageUnavailable
from sanketvaani.system.thread_pool import ignore_progress
from tests.support.jobs import run_jobs
from tests.support.s3_server import find_free_ports
from tests.support.storage_assertions import (
    backdate_files,
    create_picture,
    download_video,
    find_files_containing,
    get_video_url,
)


def test_a_page_goes_from_import_to_the_public_and_erasure_reaches_every_cache(
    team, add_signs, use_bucket, machine, client, settings, s3, tmp_path
):
    bucket = use_bucket()
    machine("importer")
    add_signs("Stayer", "READ", "CHILD")
    leaver = add_signs("Leaver", "WATER")
    machine("cpu")
    cover = create_picture(team.editor, "teal")
    page, withdrawn_page = (
        team.create_published_page("# Child reads", cover=cover.pk),
        team.create_published_page("# Water"),
    )
    typed = request_video(team.editor, "Read.")
    run_jobs()

    machine("web")
    video = download_video(page)
    with av.open(io.BytesIO(video)) as played:
        assert sum(1 for _ in played.decode(video=0)) == get_public_playlist(page).videos[0].frames
    assert client.get(get_video_url(page), headers={"Range": "bytes=10-19"}).getvalue() == video[10:20]
    assert client.get(reverse("public:picture", args=[cover.digest])).getvalue()[8:12] == b"WEBP"
    assert team.get_client(team.editor).get(reverse("signing:video", args=[typed.pk])).status_code == 200
    assert download_video(withdrawn_page)

    sample = max(
        max(read_pinned_pieces(withdrawn_page.lines.get().video.pieces["full"]), key=len)[1:], key=len
    )[-30:]
    caches = [tmp_path / name for name in ("importer", "cpu", "web")]
    assert all(find_files_containing(cache, sample) for cache in caches)
    machine("gpu")
    withdraw_signer(team.administrator, leaver)
    erase_signer(ignore_progress, leaver.pk)
    for cache in caches:
        machine(cache.name)
        scheduler.run_periodic_tasks()
        backdate_files((cache / ".state").glob("chore-notices"), 1)
        scheduler.run_periodic_tasks()
    names = [each["Key"] for each in s3.client.list_objects_v2(Bucket=bucket)["Contents"]]
    assert not any(sample in s3.client.get_object(Bucket=bucket, Key=name)["Body"].read() for name in names)
    assert (
        not find_files_containing(tmp_path, sample)
        and sum(name.startswith("originals/") for name in names) == 2
    )
    assert download_video(page) == video

    settings.BUCKET |= {"endpoint_url": f"http://127.0.0.1:{find_free_ports(1)[0]}"}
    assert download_video(page) == video
    machine("new")
    refused = client.get(get_video_url(page))
    assert (refused.status_code, refused["Retry-After"]) == (503, "10")
    assert refused.json()["detail"].startswith("The storage server cannot be reached")
    with pytest.raises(StorageUnavailable):
        create_picture(team.editor, "red")
    assert not [file for file in get_media_store().root.rglob("*") if file.is_file() and file.stat().st_size]


def test_a_media_directory_moves_into_a_bucket_with_a_partial_upload(team, add_signs, use_bucket, machine):
    signer = add_signs("Stayer", "READ")
    video = download_video(page := team.create_published_page("# Read"))
    upload = begin_upload(team.interpreter, signer, name="a.mp4", size=9, modified=0, split="none")
    receive_part(upload, 0, io.BytesIO(b"one"))
    use_bucket()
    call_command("move_to_bucket", stdout=io.StringIO())
    call_command("move_to_bucket", stdout=(again := io.StringIO()))
    assert again.getvalue().startswith("0 copied")

    machine("web")
    assert download_video(page) == video and get_derived_store().has_file(
        get_clip_path(get_derived_store(), build_recipe(Clip.objects.get()).key)
    )
    for offset, part in [(3, b"two"), (3, b"two"), (6, b"end")]:
        receive_part(upload, offset, io.BytesIO(part))
    token = store_upload(
        [SimpleUploadedFile("signs.csv", b"list"), SimpleUploadedFile("a b.mp4", b"clip")], 99
    )
    machine("cpu")
    with (
        get_media_store().assemble_parts(upload.path) as joined_path,
        lease_upload_directory(token) as directory,
    ):
        assert upload.job and joined_path.read_bytes() == b"onetwoend"
        assert {f.name: f.read_bytes() for f in directory.iterdir()} == {
            "signs.csv": b"list",
            "a b.mp4": b"clip",
        }
