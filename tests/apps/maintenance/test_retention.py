"""Rows of finished work are deleted after 30 days, unless something still reads them."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone
from django_q.models import Task

from apps.api.glossing import request_glosses
from apps.api.models import Delivery, Webhook
from apps.jobs.models import Job, Part
from apps.jobs.task_names import TaskName
from apps.maintenance.retention import delete_expired_rows
from apps.pages.models import Request
from apps.signing.typed import request_video
from apps.studio.models import Export
from tests.support.staff import Staff


def get_past_time(days):
    return timezone.now() - timedelta(days=days)


def create_job(task="example", state="done", age_days=31, **fields):
    return Job.objects.create(task=task, state=state, finished_at=get_past_time(age_days), **fields)


def test_expired_jobs_are_deleted_and_those_in_use_are_kept(db):
    staff = Staff()
    request_glosses(staff.editor, "A private text.")
    typed = request_video(staff.editor, "Drink.")
    Job.objects.update(state="done", finished_at=get_past_time(31))
    request = Request.objects.create(revision=staff.create_page().draft, user=staff.editor, job=create_job())
    Part.objects.create(job=request.job, item="A private text.")
    failed = create_job(state="failed")
    create_job(state="cancelled")
    create_job(TaskName.ERASE_SIGNER)
    create_job(TaskName.FIND_LOOK_ALIKES)
    expected = {
        typed.job,
        request.job,
        create_job(age_days=29),
        create_job(state="queued", after=failed),
        Export.objects.create(job=create_job(TaskName.EXPORT_ARCHIVE), kind="corpus").job,
        create_job(TaskName.FIND_LOOK_ALIKES),
    }
    assert delete_expired_rows() == 6
    assert set(Job.objects.all()) == expected
    assert not Part.objects.exists()
    assert Request.objects.get().state == "done"


def test_old_deliveries_tasks_and_sessions_are_deleted(db):
    webhook = Webhook.objects.create(url="https://example.org/", events=[])
    pending = Delivery.objects.create(webhook=webhook)
    Delivery.objects.create(webhook=webhook, due_at=None)
    Delivery.objects.update(created_at=get_past_time(31))
    recent = Delivery.objects.create(webhook=webhook, due_at=None)
    Task.objects.create(id="old", started=get_past_time(31), stopped=get_past_time(31))
    Session.objects.create(session_key="old", expire_date=get_past_time(1))
    assert delete_expired_rows() == 3
    assert set(Delivery.objects.all()) == {pending, recent}
