"""A restore keeps the decisions that took something from the public or from a user."""

import shutil

import pytest
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Group, User
from django.contrib.contenttypes.models import ContentType
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import TemporaryPassword
from apps.accounts.temporary_passwords import set_temporary_password
from apps.api.models import Token, Webhook
from apps.api.tokens import authenticate_token, issue_token, revoke_token
from apps.consent.actions.erase_signer import erase_signer
from apps.consent.actions.recall_clip import recall_clip
from apps.consent.actions.withdraw_signer import withdraw_signer
from apps.core import audit
from apps.core.models import AuditAction
from apps.dictionary.models import Clip, Signer
from apps.maintenance import dumps
from apps.maintenance.decisions.files import DECISION_FILES, DecisionRecord
from apps.maintenance.models import DecisionSnapshot
from apps.pages.actions.publish import publish_revision, unpublish_page
from apps.pages.actions.review import withdraw_approval
from apps.pages.models import AllowedHost, Page
from apps.pages.playlist import get_public_playlist
from apps.studies.actions import close_study
from apps.studies.models import Study
from apps.studio.curation import takes
from sanketvaani.storage.store import compute_fingerprint
from sanketvaani.system.thread_pool import ignore_progress
from tests.support.backup_fixtures import capture_command

pytestmark = pytest.mark.usefixtures("stopped_site")


def publish_text(team, title):
    page = team.create_page(f"# {title}")
    publish_revision(team.editor, page.draft)
    page.refresh_from_db()
    return page


def get_live_titles():
    return set(Page.objects.filter_live().values_list("live__title", flat=True))


def delete_in_admin(team, row):
    url = reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_delete", args=[row.pk])
    assert team.get_client(team.administrator).post(url, {"post": "yes"}).status_code == 302


def create_backup(directory):
    capture_command("backup", directory)
    return max(directory.glob("[0-9]*"))


@pytest.mark.parametrize("source", ["records beside the backup", "database without records"])
def test_every_decision_since_the_backup_is_reapplied(team, add_signs, machine, tmp_path, source):
    backups, administrator = tmp_path / "backups", team.administrator
    add_signs("Stayer", "READ", "WATER", "CHILD", "DAY")
    paused = Signer.objects.create(name="Paused", permission="consent", terms="On file")
    Clip.objects.update(is_public=True)
    recalled_page, withdrawn_page = (
        team.create_published_page("# Water"),
        team.create_published_page("# Read"),
    )
    unpublished, deleted = publish_text(team, "Unpublished"), publish_text(team, "Deleted")
    revoked, revoked_text = issue_token(administrator, administrator, "Revoked")
    _, kept_text = issue_token(administrator, administrator, "Kept")
    leaver = User.objects.create_user("leaver")
    webhook = Webhook.objects.create(url="https://example.org/hook", events=[])
    study = Study.objects.create(title="Study", engines=[], state=Study.State.OPEN)
    signed_in = team.get_client(team.editor)
    create_backup(backups)

    recall_clip(team.interpreter, Clip.objects.get(recording__name="WATER"))
    takes.make_private(team.interpreter, Clip.objects.filter(recording__name__in=["CHILD", "DAY"]))
    withdraw_approval(team.interpreter, withdrawn_page.lines.get())
    for page in (unpublished, deleted):
        unpublish_page(team.editor, page)
    delete_in_admin(team, deleted)
    signer_url = reverse("admin:dictionary_signer_change", args=[paused.pk])
    team.get_client(administrator).post(
        signer_url, {"name": "Renamed", "permission": "none", "terms": "On file"}
    )
    if source == "database without records":  # which no longer knows the earlier name
        Signer.objects.filter(pk=paused.pk).update(name="Paused")
    revoke_token(administrator, revoked)
    close_study(administrator, study)
    webhook.is_active = leaver.is_active = False
    webhook.save()
    leaver.save()
    team.editor.set_password("a newer password")
    team.editor.save()
    team.interpreter.groups.clear()
    printed_password = set_temporary_password(leaver)

    with connection.cursor() as cursor:
        if source == "records beside the backup":
            cursor.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
            machine("new")
        else:
            cursor.execute(f"DROP TABLE {DecisionSnapshot._meta.db_table}")
            shutil.rmtree(backups / "withdrawals/decisions")
            shutil.rmtree(tmp_path / "first/media/decisions")
    output = capture_command("restore", backups, "--replace")

    assert Clip.objects.get(status=Clip.Status.WRONG).recording.name == "WATER"
    assert Clip.objects.get(is_public=True).recording.name == "READ"
    assert get_live_titles() == {"Water", "Read"} and Page.objects.count() == 4
    for page in (recalled_page, withdrawn_page):
        assert not get_public_playlist(Page.objects.get(pk=page.pk)).videos
    assert Signer.objects.get(permission="none") == paused
    assert not authenticate_token(revoked_text) and authenticate_token(kept_text)
    assert not Webhook.objects.get().is_active and Study.objects.get().state == Study.State.CLOSED
    assert set(User.objects.filter(is_active=False)) == {leaver, audit.get_command_user()}
    assert not team.interpreter.groups.exists()
    assert AuditAction.objects.get(code="backup.restore").entry.user == audit.get_command_user()
    assert User.objects.get(pk=team.editor.pk).check_password("a newer password")
    assert TemporaryPassword.objects.get().user.check_password(printed_password)
    assert signed_in.get(reverse("admin:index")).status_code == 302
    assert output.splitlines()[3:] == [
        "Webhooks deactivated again: https://example.org/hook.",
        "Deleted pages brought back as drafts: Deleted.",
        "Pages unpublished again: Unpublished.",
        "Signs recalled again: WATER by Stayer.",
        "Clips taken out of the public dictionary again: CHILD by Stayer; DAY by Stayer.",
        "Signers whose permission is none again: Paused.",
        "Approvals withdrawn again: “Read”, approved by interpreter.",
        "Rating studies closed again: Study.",
        f"Tokens revoked again: {revoked}.",
        "Users whose roles were removed again: interpreter.",
        "Passwords changed again: editor; leaver.",
        "Users deactivated again: leaver.",
    ]


def test_a_reversed_decision_is_not_reapplied_to_the_version_that_was_allowed(team, tmp_path):
    same, corrected = publish_text(team, "Same"), publish_text(team, "Take 2 tablets")
    team.editor.groups.add(Group.objects.get(name="Interpreter"))
    earlier = create_backup(tmp_path / "backups")
    for page in (same, corrected):
        unpublish_page(team.editor, page)
    publish_revision(team.editor, same.draft)
    publish_revision(team.editor, team.edit_page(corrected, "# Take 1 tablet"))
    publish_text(team, "Newer")
    later = create_backup(tmp_path / "backups")

    assert "Pages unpublished again: Take 2 tablets." in capture_command("restore", earlier, "--replace")
    assert get_live_titles() == {"Same"}
    assert capture_command("restore", later, "--replace").splitlines()[3:] == []
    assert get_live_titles() == {"Same", "Take 1 tablet", "Newer"} and team.editor.groups.count() == 2


def test_a_decision_does_not_reach_another_row_with_the_same_id(team, tmp_path):
    def create_rows(name):
        token, text = issue_token(team.administrator, team.administrator, name)
        host = AllowedHost.objects.create(name=f"{name}.example.org")
        return publish_text(team, name), User.objects.create_user(name), token, host, text

    audit.get_command_user()  # or the first restore would give it the next user id
    empty = create_backup(tmp_path / "backups")
    *first_rows, first_text = create_rows("first")
    with_first = create_backup(tmp_path / "backups")
    capture_command("restore", empty, "--replace")
    page, user, token, host, _ = create_rows("second")
    assert [page, user, token, host] == first_rows  # rows are equal if their ids are
    with_second = create_backup(tmp_path / "backups")
    revoke_token(team.administrator, token)
    unpublish_page(team.editor, page)
    for row in (page, host):
        delete_in_admin(team, row)
    user.is_active = False
    user.save()

    assert capture_command("restore", with_first, "--replace").splitlines()[3:] == []
    assert get_live_titles() == {"first"} and authenticate_token(first_text) and AllowedHost.objects.exists()

    output = capture_command("restore", with_second, "--replace")
    assert "Deleted pages brought back as drafts: second." in output
    assert not Page.objects.get().live and not AllowedHost.objects.exists()


def test_erasure_spares_another_signers_original_that_is_newer_than_the_restored_backup(
    team, add_signs, tmp_path
):
    leaver = add_signs("Leaver", "WATER")
    create_backup(tmp_path / "backups")
    erased_path = add_signs("Leaver", "DAY").recordings.get(name="DAY").path
    retained_path = add_signs("Stayer", "READ").recordings.get().path
    shutil.rmtree(tmp_path / "first/media/owners", ignore_errors=True)
    capture_command("restore", tmp_path / "backups", "--replace")
    withdraw_signer(team.administrator, leaver)
    erase_signer(ignore_progress, leaver.pk)
    assert retained_path.exists() and not erased_path.exists()


def test_the_decisions_in_a_first_release_database_are_kept(archive_directory, use_data_directory):
    use_data_directory(archive_directory / "data")
    dumps.load_dump(next(archive_directory.glob("backups/*/database.dump")))
    dumps.clear_restore_marker()
    page_id = Page.objects.values_list("pk", flat=True).get(slug="water")
    Page.objects.filter(pk=page_id).update(live=None)
    LogEntry.objects.create(
        user=User.objects.get(username="editor"),
        content_type=ContentType.objects.get_for_model(Page),
        object_id=page_id,
        action_flag=CHANGE,
        change_message="Unpublished.",
    )
    Token.objects.update(revoked_at=timezone.now())
    Clip.objects.filter(recording__name="READ").update(status=Clip.Status.WRONG)
    output = capture_command("restore", archive_directory / "backups", "--replace")
    assert [line.partition(":")[0] for line in output.splitlines()[3:]] == [
        "Pages unpublished again",
        "Signs recalled again",
        "Tokens revoked again",
    ]
    assert not Page.objects.get(pk=page_id).live and not Token.objects.filter(revoked_at=None).exists()


def test_decisions_are_read_from_another_machines_media_directory(team, tmp_path):
    revoke_token(team.administrator, issue_token(team.administrator, team.editor, "Revoked")[0])
    records = DECISION_FILES.load_copies(tmp_path / "first/media/withdrawals")
    assert "token-revocation" in {record.kind for record in records}


def test_the_name_of_a_decision_record_is_pinned():
    record = DecisionRecord("token-revocation", [[1, "2027-01-01T00:00:00+00:00", ["a"], True, "b", None]])
    assert compute_fingerprint(record) == "c65efcfd945b7aa1e830b3f4c0059d61d3d3d188"
