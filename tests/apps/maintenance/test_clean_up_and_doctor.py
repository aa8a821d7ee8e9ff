"""Clean-up and the `doctor` command."""

import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from apps.consent.actions.erase_signer import erase_signer
from apps.consent.actions.withdraw_signer import withdraw_signer
from apps.core.models import AuditAction
from apps.core.storage import get_derived_store, get_media_store
from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Clip, Recording
from apps.dictionary.preparation import build_recipe
from apps.jobs.models import Job
from apps.jobs.task_names import TaskName
from apps.maintenance import scheduler
from apps.maintenance.clean_up import clean_up_storage
from apps.pages.models import Picture
from apps.signing import sentence_videos
from apps.signing.pinned import get_pinned_path
from apps.studio.models import Upload
from apps.studio.recordings.uploads import begin_upload, receive_part
from sanketvaani.engine.video.clip_file import get_clip_path
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import ignore_progress
from tests.support.storage_assertions import backdate_files, create_picture, download_video


def list_stored_paths():
    return {file.path for file in get_media_store().list_files(get_media_store().root)}


def test_erasing_in_the_middle_of_another_signers_render_does_not_fail_it(team, add_signs, monkeypatch):
    add_signs("Stayer", "READ", "CHILD")
    withdraw_signer(team.administrator, leaver := add_signs("Leaver", "WATER"))
    make_pieces = sentence_videos.render_pieces
    monkeypatch.setattr(
        sentence_videos,
        "render_pieces",
        lambda *work: (make_pieces(*work), erase_signer(ignore_progress, leaver.pk)),
    )
    assert download_video(team.create_published_page("# Child reads")) and not leaver.recordings.exists()


def test_clean_up_deletes_abandoned_files_and_none_in_use(
    team, add_signs, django_capture_on_commit_callbacks
):
    signer = add_signs("Stayer", "READ", "CHILD")
    page = team.create_published_page("# Child reads", cover=create_picture(team.editor, "teal").pk)
    download_video(page)
    uploads = [
        begin_upload(team.interpreter, signer, name=name, size=size, modified=0, split="none")
        for name, size in [("left", 9), ("importing", 3), ("slow", 9)]
    ]
    for upload in uploads:
        receive_part(upload, 0, io.BytesIO(b"one"))
    Upload.objects.update(created_at=timezone.now() - timedelta(days=8))
    unsaved = create_picture(team.editor, "red")
    (partial := get_derived_store().root / "clips/.partial-dead").mkdir()
    (unknown := get_media_store().root / "originals/unknown").write_bytes(b"the only copy")
    backdate_files([*list_stored_paths() - {uploads[2].path}, partial], 8)
    create_picture(team.editor, "blue")
    before = list_stored_paths()
    with django_capture_on_commit_callbacks(execute=True):
        assert (
            clean_up_storage(ignore_progress).items()
            >= {"partial files": 1, "uploads": 1, "pictures": 1}.items()
        )
    assert before - list_stored_paths() == {uploads[0].path, unsaved.path} and unknown.exists()
    assert Picture.objects.count() == 2

    clip = Clip.objects.get(recording__name="READ")
    old = get_clip_path(get_derived_store(), build_recipe(clip).key)
    job = Job.objects.create(state=Job.State.RUNNING, started_at=timezone.now())
    Clip.objects.filter(pk=clip.pk).update(core_start=clip.core_start + 0.04)
    assert (
        clean_up_storage(ignore_progress)["stale files"]
        == clean_up_storage(ignore_progress)["stale files"]
        == 0
    )
    Job.objects.filter(pk=job.pk).update(started_at=timezone.now())  # as if a later job ran instead
    assert clean_up_storage(ignore_progress)["stale files"] and not old.exists() and download_video(page)

    scheduler.request_clean_up()
    scheduler.request_clean_up()
    assert Job.objects.filter(task=TaskName.CLEAN_UP).count() == 1


def test_doctor_names_each_fault_and_rebuilds_what_it_can(team, add_signs):
    add_signs("Stayer", "READ", "CHILD")
    video = download_video(page := team.create_published_page("# Child reads"))
    clips = [
        get_clip_path(get_derived_store(), key)
        for key in Dictionary().load_recipe_keys(Clip.objects.values_list("pk", flat=True)).values()
    ]
    (spliced,) = get_derived_store().root.glob("pages/*/*/*.mp4")
    clips[0].unlink()
    for path in (clips[1], spliced):
        path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="still need to be rebuilt"):
        call_command("doctor", "--check", stdout=io.StringIO())
    repair_entries = AuditAction.objects.filter(code="storage.repair")
    assert not clips[0].exists() and not repair_entries.exists()
    call_command("doctor", stdout=(out := io.StringIO()))
    assert "Corrupt derived files: 2." in out.getvalue() and "Clips rebuilt: 2." in out.getvalue()
    assert "Clips rebuilt: 2." in repair_entries.get().entry.change_message
    assert all(path.exists() for path in clips) and spliced.read_bytes() == video

    Recording.objects.get(name="READ").path.unlink()
    piece = get_pinned_path(page.lines.get().video.pieces["full"][0])
    piece.write_bytes(piece.read_bytes()[:-4] + b"oops")
    (orphan := get_media_store().root / "pictures/orphan").parent.mkdir()
    orphan.write_bytes(b"old")
    backdate_files([orphan], 2)
    with pytest.raises(InputError, match="cannot be rebuilt"):
        call_command("doctor", stdout=(out := io.StringIO()))
    for line in (
        "is missing: the original of READ.",
        "is corrupt: a piece of “Child reads",
        "orphan is orphaned",
    ):
        assert line in out.getvalue()
    before = list_stored_paths()
    with pytest.raises(InputError):
        call_command("doctor", "--remove-orphans", stdout=io.StringIO())
    assert before - list_stored_paths() == {orphan}
