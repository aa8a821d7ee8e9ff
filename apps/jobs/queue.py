"""Enqueues, cancels and retries jobs."""

import json
import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now

from apps.jobs.messages import post_message
from apps.jobs.models import ACTIVE_STATES, RETRYABLE_STATES, Job
from apps.jobs.task_names import TaskName
from sanketvaani.runtime.database_locks import Lock, lock_until_commit


@transaction.atomic
def enqueue_job(
    task: str, *, title: str, cluster: str = "cpu", user: User | None = None, **arguments: Any
) -> Job:
    """Create a job for a worker of `cluster`, which calls the task as `function(progress, **arguments)`."""
    if cluster not in settings.CLUSTERS:
        raise ValueError(f"There is no cluster named {cluster!r}.")
    job = Job.objects.create(task=task, title=title, cluster=cluster, user=user, arguments=arguments)
    post_job_message(job)
    return job


@transaction.atomic
def enqueue_unique(
    task: str,
    *,
    title: str,
    cluster: str = "cpu",
    user: User | None = None,
    also_reuse: Q | None = None,
    is_per_cluster: bool = False,
    reuse_running: bool = True,
    **arguments: Any,
) -> tuple[Job, bool]:
    """Return the newest active job with this `task` and `arguments`, or enqueue one; and whether it is new.

    Ended jobs that match `also_reuse` count too. If `is_per_cluster`, jobs of other clusters do not count.
    Running jobs count only if `reuse_running`: pass False if a task reads its input when it starts.
    A concurrent call for the same job blocks until the caller's transaction ends, and then finds its job.
    """
    lock_until_commit(Lock.ENQUEUING, scope=json.dumps([task, arguments], sort_keys=True))
    states = ACTIVE_STATES if reuse_running else [Job.State.QUEUED]
    jobs = Job.objects.filter(Q(state__in=states) | (also_reuse or Q()), task=task, arguments=arguments)
    if existing := (jobs.filter(cluster=cluster) if is_per_cluster else jobs).first():
        return existing, False
    return enqueue_job(task, title=title, cluster=cluster, user=user, **arguments), True


def wait_for_job(job: Job, timeout_seconds: float) -> Job:
    """Block until `job` has ended or `timeout_seconds` have passed, and return it refreshed."""
    deadline = time.monotonic() + timeout_seconds
    while job.is_active and time.monotonic() < deadline:
        time.sleep(0.04)
        job.refresh_from_db()
    return job


def cancel_job(job: Job) -> bool:
    """Cancel `job`; return False if it had already ended. A running task stops at its next progress
    report.
    """
    changed = Job.objects.filter(pk=job.pk, state__in=ACTIVE_STATES).update(
        state=Job.State.CANCELLED, finished_at=Now()
    )
    job.refresh_from_db()
    return bool(changed)


@transaction.atomic
def retry_job(job: Job) -> bool:
    """Reset `job` and queue it again. Return False unless it had failed or been cancelled."""
    changed = Job.objects.filter(pk=job.pk, state__in=RETRYABLE_STATES).update(
        state=Job.State.QUEUED,
        attempts=0,
        waits=0,
        due_at=None,
        done=0,
        total=0,
        note="",
        error="",
        started_at=None,
        finished_at=None,
    )
    if changed:
        post_job_message(job)
    job.refresh_from_db()
    return bool(changed)


@transaction.atomic
def post_job_message(job: Job, delay: timedelta = timedelta()) -> None:
    """Post a message that has the job's cluster run it after `delay`. A duplicate message is harmless."""
    post_message(TaskName.RUN_JOB, job.pk, job.cluster, Now() + delay)
