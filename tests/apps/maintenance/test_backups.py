"""Backing up and restoring a site."""

import shutil

import pytest
from django.contrib.auth.models import User
from django.db import connection, connections
from django_q.models import OrmQ

from apps.consent.actions.erase_signer import erase_signer
from apps.consent.actions.withdraw_signer import withdraw_signer
from apps.core.storage import get_media_store
from apps.dictionary.models import Recording, Signer
from apps.jobs.queue import enqueue_job
from apps.jobs.task_names import TaskName
from apps.maintenance import backup_creation, restoration
from apps.maintenance.backup_format import Backup
from apps.pages.models import Page, Picture
from apps.pages.playlist import get_public_playlist
from apps.signing.models import Approval
from sanketvaani.errors import InputError
from sanketvaani.runtime import database
from sanketvaani.system.thread_pool import ignore_progress
from tests.support.backup_fixtures import capture_command
from tests.support.storage_assertions import create_picture, download_video, find_files_containing

pytestmark = pytest.mark.usefixtures("stopped_site")


def test_a_backup_restores_on_any_machine_and_later_withdrawals_are_reapplied(
    team, add_signs, machine, use_bucket, settings, tmp_path, monkeypatch
):
    backups = tmp_path / "backups"
    stayer, erased = add_signs("Stayer", "READ", "CHILD"), add_signs("Erased", "WATER")
    page = team.create_published_page("# Read", cover=create_picture(team.editor, "teal").pk)
    withdrawn_page = team.create_published_page("# Water")
    video, footage = download_video(page), erased.recordings.get().path.read_bytes()
    queued_job = enqueue_job(TaskName.CLEAN_UP, title="Waiting", cluster="gpu")
    OrmQ.objects.update(payload="signed with another key")
    capture_command("backup", backups)

    # CHILD turns out to be someone else's, who withdraws.
    Recording.objects.filter(name="CHILD").update(signer=(leaver := Signer.objects.create(name="Leaver")))
    for signer in (leaver, erased):
        withdraw_signer(team.administrator, signer)
    erase_signer(ignore_progress, erased.pk)
    User.objects.create_user("newer")
    with pytest.raises(InputError, match="add --replace"):
        capture_command("restore", backups)

    def check_restored_site():
        recordings = Recording.objects.values_list("name", "signer__withdrawn_at")
        assert {name: bool(withdrawn) for name, withdrawn in recordings} == {"READ": False, "CHILD": True}
        assert (
            Signer.objects.get(pk=erased.pk).withdrawn_at
            and Recording.objects.get(name="READ").signer == stayer
        )
        assert (
            not get_public_playlist(Page.objects.get(pk=withdrawn_page.pk)).videos
            and Approval.objects.count() == 1
        )
        assert download_video(page) == video and not find_files_containing(settings.MEDIA_ROOT, footage)
        assert OrmQ.objects.get(key="gpu").task["args"] == (queued_job.pk,)
        assert "Missing: 0. Corrupt: 0." in capture_command("doctor", "--check")
        return not User.objects.filter(username="newer").exists()

    # Onto the same site, which has the only record, and with a crash half way.
    (backups / "withdrawals").rename(tmp_path / "aside")
    with pytest.raises(InputError, match="record of withdrawals is not at"):
        capture_command("restore", backups, "--replace")
    (backups / "withdrawals").mkdir()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(restoration, "apply_withdrawal", lambda *_: 1 / 0)
        capture_command("restore", backups, "--replace")
    with monkeypatch.context() as patch, pytest.raises(InputError, match="restore has not finished"):
        patch.setattr(database.environment, "is_database_embedded", lambda: False)
        database.prepare_database().__enter__()
    assert "Erased again: Erased." in capture_command("restore", backups) and check_restored_site()

    # Onto a new machine, with an empty database and a bucket. Only the backups' disk is left.
    shutil.rmtree(backups / "withdrawals")
    (tmp_path / "aside").rename(backups / "withdrawals")
    with connection.cursor() as cursor:
        cursor.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    machine("new")
    use_bucket()
    assert "Erased again: Erased." in capture_command("restore", backups) and check_restored_site()

    capture_command("backup", backups)
    get_media_store().delete_files([Recording.objects.get(name="READ").path])
    with pytest.raises(InputError, match="The site has lost files"):
        capture_command("backup", tmp_path / "faulty")
    assert "Files taken from the backup: 1." in capture_command("doctor", "--from", backups)


def test_a_backup_is_consistent_and_a_refused_restore_changes_nothing(team, machine, tmp_path, monkeypatch):
    kept, deleted = create_picture(team.editor, "teal"), create_picture(team.editor, "red")
    copy = backup_creation._copy_file

    def copy_during_deletion(path, directory):
        if path == deleted.path:
            Picture.objects.filter(pk=deleted.pk).delete()
            connections.close_all()
            path.unlink()
        return copy(path, directory)

    monkeypatch.setattr(backup_creation, "_copy_file", copy_during_deletion)
    capture_command("backup", tmp_path / "backups")
    backup = Backup.find_latest(tmp_path / "backups")
    name = f"pictures/{kept.digest[:2]}/{kept.digest}.webp"
    assert set(backup.manifest.checksums) == {"database.dump", name}
    assert backup.directory.stat().st_mode & 0o077 == 0

    (backup.directory / name).write_bytes(b"rot")
    with pytest.raises(InputError, match=f"damaged.*{name}"):
        capture_command("restore", backup.directory, "--replace")
    (other := connection.copy()).ensure_connection()
    with pytest.raises(InputError, match="Stop the web server"):
        capture_command("restore", backup.directory, "--replace")
    other.close()
    with pytest.raises(InputError, match="no backup at"):
        capture_command("restore", tmp_path / "nowhere")
    assert kept.path.read_bytes() != b"rot"
