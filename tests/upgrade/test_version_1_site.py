"""A site stored by commit c276bd0 opens whole. make_version_1_site.py describes the archive."""

import io
import json
from contextlib import closing

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django_q.conf import Conf

from apps.dictionary.models import Signer
from apps.dictionary.withdrawn_footage import WITHDRAWAL_FILES
from apps.jobs.messages import QueueConsumer
from apps.jobs.models import Job
from apps.maintenance import doctor, dumps
from apps.pages.models import Page
from apps.pages.playlist import get_public_playlist
from apps.pages.review_status import Stage, count_stages
from sanketvaani.runtime import database
from sanketvaani.system.thread_pool import ignore_progress
from tests.upgrade.make_version_1_site import PASSWORD, hash_frames

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_version_1_backup_is_restored_whole(archive_directory, use_data_directory):
    use_data_directory(archive_directory / "new-machine")
    call_command("restore", str(archive_directory / "backups"), stdout=io.StringIO())
    assert_site_is_whole(archive_directory)


def test_a_version_1_database_is_migrated_in_place(archive_directory, use_data_directory, monkeypatch):
    use_data_directory(archive_directory / "data")
    monkeypatch.setattr(Conf, "SECRET_KEY", (archive_directory / "data/.state/secret-key").read_text())
    # The dump, loaded as it is, stands for the old site's database, with its own signed queue messages.
    dumps.load_dump(next(archive_directory.glob("backups/*/database.dump")))
    dumps.clear_restore_marker()
    with database.prepare_database():
        assert not doctor.check_storage(ignore_progress, quick=True).unprepared
        assert_site_is_whole(archive_directory)


def assert_site_is_whole(archive_directory):
    expected = json.loads((archive_directory / "expected.json").read_text())
    del expected["row_counts"]["django_q.OrmQ"]  # a restore replaces the queue's messages
    for label, row_count in expected["row_counts"].items():
        assert apps.get_model(label).objects.count() >= row_count, label
    findings = doctor.check_storage(ignore_progress)
    assert findings.checked == 36 and not findings.missing and not findings.corrupt

    visitor = Client()
    assert "Drink water." in visitor.get(reverse("public:page", args=["water"])).text
    assert hash_frames(visitor.get(expected["video_url"]).getvalue()) == expected["frame_hashes"]
    assert count_stages(Page.objects.get(slug="water").live) == {Stage.APPROVED: 2}

    assert visitor.get(reverse("public:page", args=["read"])).status_code == 404
    draft_url = reverse("api:page-detail", args=["read"])
    response = visitor.get(draft_url, headers={"Authorization": f"Bearer {expected['token']}"})
    assert "The child reads." in response.text
    response = visitor.get(draft_url, headers={"Authorization": f"Bearer {expected['revoked_token']}"})
    assert response.status_code == 401
    assert User.objects.get(username="editor").check_password(PASSWORD)

    withdrawn_signer = Signer.objects.get(name="Second figure")
    assert withdrawn_signer.withdrawn_at
    assert [record.signer for record in WITHDRAWAL_FILES.load()] == [withdrawn_signer.pk]
    assert not get_public_playlist(Page.objects.get(slug="school")).videos

    job = Job.objects.get(pk=expected["queued_job"], state=Job.State.QUEUED)
    run_queued_messages(job.cluster)
    job.refresh_from_db()
    assert (job.state, job.result["made"]) == (Job.State.DONE, 2)
    assert count_stages(Page.objects.get(slug="read").draft) == {Stage.IN_REVIEW: 2}


def run_queued_messages(cluster):
    with closing(QueueConsumer(cluster)) as mailbox:
        while message := mailbox.receive_message():
            message["func"](*message["args"])
            mailbox.acknowledge_message(message | {"success": True})
