"""An erasure request is stored on the signer. A version 1 database has it only as a job row."""

from importlib import import_module

from django.apps import apps
from django.db import connection
from django.utils import timezone

from apps.consent.actions.erase_signer import request_erasure
from apps.consent.withdrawal_records import record_withdrawals
from apps.dictionary.models import Signer
from apps.dictionary.withdrawn_footage import WITHDRAWAL_FILES
from apps.jobs.models import Job


def create_withdrawn_signers():
    return [Signer.objects.create(name=name, withdrawn_at=timezone.now()) for name in ("Erased", "Withdrawn")]


def create_erasure_job(signer):
    return Job.objects.create(task="apps.studio.erasure.erase_signer", arguments={"pk": signer.pk})


def record_erasure_flags():
    record_withdrawals()
    return {record.signer: record.erase for record in WITHDRAWAL_FILES.load()}


def test_a_request_outlives_its_job(team):
    erased, withdrawn = create_withdrawn_signers()
    request_erasure(team.administrator, erased).delete()
    assert record_erasure_flags() == {erased.pk: True, withdrawn.pk: False}


def test_the_migration_copies_the_time_of_the_first_request(db):
    erased, withdrawn = create_withdrawn_signers()
    first_job, _ = create_erasure_job(erased), create_erasure_job(erased)
    Job.objects.create(task="apps.dictionary.tasks.prepare_clip", arguments={"pk": withdrawn.pk})
    import_module("apps.dictionary.migrations.0012_erasure_requested_at").copy_erasure_requests(apps, None)
    first_job.refresh_from_db()
    times = dict(Signer.objects.values_list("name", "erasure_requested_at"))
    assert times == {"Erased": first_job.created_at, "Withdrawn": None}


def test_a_request_is_recorded_from_a_database_without_the_column(team):
    erased, withdrawn = create_withdrawn_signers()
    create_erasure_job(erased)
    connection.check_constraints()  # ALTER TABLE refuses a table with deferred checks
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE dictionary_signer DROP COLUMN erasure_requested_at")
    assert record_erasure_flags() == {erased.pk: True, withdrawn.pk: False}
