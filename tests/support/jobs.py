"""Run queued jobs in the test's process, through the worker's own claim code."""

from concurrent.futures import Future
from unittest.mock import patch

from django.db import connection, connections
from django.db.models import Q
from django.db.models.functions import Now

from apps.core.row_locks import LockNamespace, release_lock
from apps.jobs import claims, runner
from apps.jobs.models import Job


class _InlineExecutor:
    """Replaces a claim's thread, whose connection could not see the test's uncommitted rows."""

    def __init__(self, **options):
        pass

    def submit(self, function, *arguments):
        future = Future()
        future.set_result(function(*arguments))
        return future

    def shutdown(self):
        pass


def _reraise_exception(*arguments):
    raise


def run_jobs():
    """Run each queued job that is due, oldest first. An unexpected exception fails the test."""
    due_jobs = Job.objects.filter(Q(due_at=None) | Q(due_at__lte=Now()), state=Job.State.QUEUED)
    with (
        patch.object(claims, "ThreadPoolExecutor", _InlineExecutor),
        patch.object(connections, "close_all", lambda: None),
        patch.object(claims.Claim, "_send_heartbeats", lambda claim: None),
        patch.object(runner.logger, "exception", _reraise_exception),
    ):
        while job := due_jobs.order_by("id").first():
            runner.run_job(job.pk)
            release_lock(connection, LockNamespace.JOB, job.pk)
            assert not due_jobs.filter(pk=job.pk).exists(), f"Job {job.pk} could not be claimed."
