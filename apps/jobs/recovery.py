"""Requeues the jobs of workers that were stopped or died."""

from datetime import timedelta

from django.db import connections, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from django_q.models import OrmQ

from apps.core.row_locks import LockNamespace, try_acquire_transaction_lock
from apps.jobs import claims, queue
from apps.jobs.models import ACTIVE_STATES, Job, Part

MAX_ATTEMPTS = 3
# Long enough for a worker that has lost its connection to notice, and stop.
HEARTBEAT_TIMEOUT = timedelta(seconds=10 * claims.HEARTBEAT_SECONDS)


def requeue_abandoned_jobs(cluster: str) -> None:
    """Requeue the jobs of workers that died with their cluster, on any machine, and repost lost messages."""
    jobs = Job.objects.filter(cluster=cluster).order_by("id")
    stale_jobs = jobs.filter(state=Job.State.RUNNING, heartbeat_at__lt=Now() - HEARTBEAT_TIMEOUT)
    for job in stale_jobs:
        with transaction.atomic():
            if try_acquire_transaction_lock(connections["default"], LockNamespace.JOB, job.pk):
                _requeue_or_fail_jobs(stale_jobs.filter(pk=job.pk), "")
    # Queued jobs have no messages after a restore, for example.
    if not OrmQ.objects.filter(key=cluster).exists():
        for job in jobs.filter(Q(due_at=None) | Q(due_at__lte=Now()), state=Job.State.QUEUED):
            queue.post_job_message(job)


@transaction.atomic
def requeue_after_death(pid: int | None, cause: str) -> None:
    """Requeue the job of the crashed worker `pid`, or fail it with `cause` if it has no attempts left."""
    _requeue_or_fail_jobs(_get_running_jobs(pid), cause)


@transaction.atomic
def requeue_interrupted(pid: int | None) -> None:
    """Requeue the job of worker `pid`, which was stopped or lost the database. The attempt is not counted."""
    for job in _get_running_jobs(pid).select_for_update():
        _get_running_jobs(pid).filter(pk=job.pk).update(state=Job.State.QUEUED, attempts=F("attempts") - 1)
        queue.post_job_message(job)


def _get_running_jobs(pid: int | None) -> QuerySet[Job]:
    """Return the jobs that are running on this cluster's worker `pid`."""
    return Job.objects.filter(state=Job.State.RUNNING, worker=claims.get_worker_name(pid))


def _requeue_or_fail_jobs(jobs: QuerySet[Job], cause: str) -> None:
    """Requeue each of `jobs`, or fail it with `cause` if it has used MAX_ATTEMPTS."""
    for job in jobs.select_for_update():
        row = Job.objects.filter(pk=job.pk)
        if job.attempts < MAX_ATTEMPTS:
            row.update(state=Job.State.QUEUED)
            queue.post_job_message(job)
        else:
            error = f"The worker died each of the {job.attempts} times that it tried this job."
            error += f" The last time: {cause}." if cause else ""
            row.update(state=Job.State.FAILED, error=error, finished_at=Now())
    Part.objects.exclude(job__state__in=ACTIVE_STATES).delete()
