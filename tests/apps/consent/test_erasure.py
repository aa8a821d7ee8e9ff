"""Erasure reaches every stored copy. Each test searches the directories for the footage's bytes."""

import io
import shutil

import pytest
from django.core.management import call_command
from django.urls import reverse

from apps.consent.actions.erase_signer import erase_signer
from apps.consent.actions.withdraw_signer import withdraw_signer
from apps.core.storage import get_derived_store, get_media_store, get_original_path
from apps.dictionary.importing import importer
from apps.dictionary.models import Recording, Signer
from apps.maintenance import scheduler
from apps.signing.models import SentenceVideo
from apps.signing.pinned import get_pinned_path
from sanketvaani.system.thread_pool import ignore_progress
from tests.support.sites import wait_until
from tests.support.storage_assertions import backdate_files, download_video, find_files_containing


def read_sample(path):
    """Return bytes of the file's last packets, which every copy and every spliced video has too."""
    content = get_media_store().get_local_path(path).read_bytes()
    return content[len(content) * 3 // 4 :][:48]


def withdraw_and_erase(team, signer):
    withdraw_signer(team.administrator, signer)
    return erase_signer(ignore_progress, signer.pk)


def test_deleting_a_recording_deletes_its_original(team, add_signs, django_capture_on_commit_callbacks):
    recording = add_signs("Leaver", "WATER").recordings.get()
    url = reverse("admin:dictionary_recording_delete", args=[recording.pk])
    with django_capture_on_commit_callbacks(execute=True):
        assert team.get_client(team.administrator).post(url, {"post": "yes"}).status_code == 302
    assert not recording.path.exists()


def test_an_orphaned_original_is_reported_and_erased(team, add_signs, tmp_path):
    kept, leaver = add_signs("Stayer", "READ").recordings.get(), add_signs("Leaver", "WATER")
    sample = read_sample(leaver.recordings.get().path)
    leaver.recordings.all().delete()  # on_commit does not run here, so the file stays as it used to
    withdraw_signer(team.administrator, leaver)
    client, url = team.get_client(team.administrator), reverse("withdrawal", args=[leaver.pk])
    text = client.get(url).text
    assert "Storage has 1 original with no recording" in text and "We hold no recording" not in text

    assert erase_signer(ignore_progress, leaver.pk)["originals with no recording"] == 1
    assert not find_files_containing(tmp_path, sample) and kept.path.exists()
    assert "We hold no recording of theirs" in client.get(url).text


@pytest.mark.parametrize("name", ["Stayer", "Leaver"])
def test_erasure_during_an_import_takes_only_the_erased_signers_original(team, add_signs, monkeypatch, name):
    leaver, save_clip, digests = add_signs("Leaver", "WATER"), importer.save_clip, []

    def erase_before_saving(row, *arguments):
        digests.append(row.digest)
        withdraw_and_erase(team, leaver)
        return save_clip(row, *arguments)

    monkeypatch.setattr(importer, "save_clip", erase_before_saving)
    add_signs(name, "READ")
    assert get_original_path(digests[0]).exists() == Recording.objects.exists() == (name == "Stayer")


def test_joins_into_a_reassigned_recording_are_erased(team, add_signs):
    add_signs("Stayer", "CHILD", "READ")
    team.create_published_page("# Child reads")
    assert list(get_derived_store().list_files(get_derived_store().root / "joins"))
    Recording.objects.filter(name="READ").update(signer=(leaver := Signer.objects.create(name="Leaver")))
    withdraw_and_erase(team, leaver)
    assert not list(get_derived_store().list_files(get_derived_store().root / "joins"))


def test_a_reassigned_rest_pose_is_pulled_and_erased(team, add_signs):
    rest_recording = add_signs("Stayer", "CHILD").rest_clip.recording
    add_signs("Stayer", "READ")
    page = team.create_published_page("# Read")
    rest_pose = get_pinned_path(page.lines.get().video.pieces["full"][-1])
    leaver = Signer.objects.create(name="Leaver", permission="consent", terms="On file", is_practice=True)
    url = reverse("admin:dictionary_recording_change", args=[rest_recording.pk])
    assert (
        team.get_client(team.administrator).post(url, {"name": "CHILD", "signer": leaver.pk}).status_code
        == 302
    )
    assert download_video(page) and withdraw_signer(team.administrator, leaver) == [page]
    erase_signer(ignore_progress, leaver.pk)
    assert not rest_pose.exists()


def test_erasure_reaches_what_a_move_left_behind_and_seaweedfs_volumes(
    team, add_signs, use_bucket, machine, s3, settings, tmp_path
):
    kept = add_signs("Stayer", "READ", "CHILD", "DAY", "HAND", "EAT").recordings.get(name="READ")
    leaver = add_signs("Leaver", "SCHOOL")
    video = download_video(page := team.create_published_page("# Read"))
    download_video(team.create_published_page("# School"))
    pieces = map(get_pinned_path, SentenceVideo.objects.get(wording="School").pieces["full"])
    largest = max(pieces, key=lambda path: path.stat().st_size)
    samples = [read_sample(leaver.recordings.get().path), read_sample(largest)]
    kept_path = kept.path
    bucket = use_bucket()
    call_command("move_to_bucket", stdout=io.StringIO())
    shutil.copytree(tmp_path / "first", tmp_path / "worker")

    def find_in_volumes():
        volumes = [path.read_bytes() for path in s3.directory.glob(f"{bucket}_*")]
        return [sample for sample in samples if any(sample in volume for volume in volumes)]

    assert len(find_files_containing(tmp_path / "first", samples[1])) >= 3 and find_in_volumes()

    machine("worker")
    withdraw_and_erase(team, leaver)
    assert not [file for sample in samples for file in find_files_containing(tmp_path / "worker", sample)]
    machine("first")
    scheduler.run_periodic_tasks()
    backdate_files((tmp_path / "first/.state").glob("chore-erasure"), 1)
    scheduler.run_periodic_tasks()
    assert not [file for sample in samples for file in find_files_containing(tmp_path / "first", sample)]
    assert kept_path.exists() and download_video(page) == video
    wait_until(lambda: s3.vacuum() or not find_in_volumes())


def test_erasure_reaches_the_cache_of_a_bucket_that_the_site_has_left(team, add_signs, tmp_path):
    leaver = add_signs("Leaver", "WATER")
    sample = read_sample(leaver.recordings.get().path)
    shutil.copytree(get_media_store().root / "originals", get_media_store().root / "cache/originals")
    withdraw_and_erase(team, leaver)
    assert not find_files_containing(tmp_path, sample)
