"""Export jobs of an earlier release become `Export` rows."""

from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from apps.core.storage import get_derived_store
from apps.jobs.models import Job
from apps.jobs.queue import enqueue_job
from apps.jobs.task_names import TaskName
from apps.studio.exchange.archive_exports import get_valid_export_keys
from apps.studio.exchange.archives import compute_consent_hash
from apps.studio.models import Export
from tests.support.jobs import run_jobs
from tests.support.recording_factories import create_annotated_sentence, create_recording

pytestmark = pytest.mark.usefixtures("db", "delete_archives")
migration = import_module("apps.studio.migrations.0004_exports_from_jobs")


@pytest.fixture
def delete_archives():
    """Delete the test's archives afterwards, as all tests share one media directory."""
    yield
    get_derived_store().delete_directory(get_derived_store().root / "exports")


def test_a_finished_export_keeps_its_download_url(admin_client):
    key, recording_ids = "5" * 40, [create_recording().pk]
    result = {
        "key": key,
        "recordings": recording_ids,
        "clearance": compute_consent_hash(recording_ids),
        "lines": [],
    }
    Job.objects.create(task=TaskName.PROPOSE_MARKS)
    job = Job.objects.create(
        task=TaskName.EXPORT_ARCHIVE, state=Job.State.DONE, arguments={"kind": "signs"}, result=result
    )
    with get_derived_store().write_file(
        get_derived_store().get_path("exports", key, ".signs.zip")
    ) as scratch:
        scratch.write_bytes(b"archive")

    migration.create_exports_from_jobs(apps, None)
    assert Export.objects.get().recording_ids == recording_ids
    assert list(get_valid_export_keys()) == [key]
    assert admin_client.get(f"/admin/studio/exchange/jobs/{job.pk}/download").getvalue() == b"archive"

    Job.objects.update(result={"lines": []})
    migration.copy_exports_to_jobs(apps, None)
    assert Job.objects.get(pk=job.pk).result == result


def test_a_queued_export_runs_with_its_options(admin_client):
    create_annotated_sentence(create_recording(), 0, 4, "Go.")
    job = enqueue_job(TaskName.EXPORT_ARCHIVE, title="Export", kind="corpus", with_dropped_takes=True)
    migration.create_exports_from_jobs(apps, None)
    run_jobs()
    export = Export.objects.get()
    assert (export.kind, export.with_sound, export.with_dropped_takes) == ("corpus", False, True)
    assert admin_client.get(reverse("exchange:download", args=[job.pk])).getvalue().startswith(b"PK")
