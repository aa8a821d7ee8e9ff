"""A worker's exclusive claim on a job, so that it never runs twice at once or takes effect twice."""

import logging
import os
import secrets
import socket
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from datetime import timedelta
from threading import Event
from typing import Any, NoReturn, Self

from django.db import Error, connections, transaction
from django.db.models import F, Q
from django.db.models.functions import Now

from apps.core.row_locks import DATABASE_CONNECTION_ERRORS, LockNamespace, try_acquire_lock
from apps.jobs import queue
from apps.jobs.models import Job

logger = logging.getLogger(__name__)


HEARTBEAT_SECONDS = 0.3
EXIT_DATABASE_LOST = os.EX_TEMPFAIL  # a worker's exit status

# Containers share host names and pids. Workers are forked, so they inherit their cluster's token.
_CLUSTER_TOKEN = secrets.token_hex(4)

current_claim: ContextVar[Claim | None] = ContextVar("claim", default=None)


class JobCancelled(BaseException):
    """Raised by a task's `progress` callback once its job is cancelled.

    It is not an Exception, so that a task which catches errors of single items still stops.
    """


def get_worker_name(pid: int | None) -> str:
    """Return the name, unique across machines, of this cluster's process `pid`."""
    return f"{socket.gethostname()}/{_CLUSTER_TOKEN}:{pid}"


def complete_job[Result](result: Result) -> Result:
    """Mark the running job done in the caller's transaction, and return `result`.

    The transaction's other writes then happen exactly once. If the job was cancelled, raise JobCancelled,
    which rolls them back. Outside a job, as in a command, only return `result`.
    """
    assert transaction.get_connection().in_atomic_block, "complete_job requires an open transaction."
    if (claim := current_claim.get()) and not claim.write_outcome(Job.State.DONE, result):
        raise JobCancelled
    return result


class Claim:
    """Holds one job's advisory lock, and records its heartbeat, progress and outcome.

    It writes from its own thread, whose connection no task can close or keep in a transaction.
    """

    def __init__(self, job_id: int) -> None:
        self.job_id = job_id
        self._worker_name = get_worker_name(os.getpid())
        self._running_job = Job.objects.filter(pk=job_id, state=Job.State.RUNNING, worker=self._worker_name)
        self._executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix="heartbeat")
        self._ended = Event()
        self._is_cancelled = False
        self._progress: dict[str, Any] = {}

    def __enter__(self) -> Self:
        self._context_token = current_claim.set(self)
        return self

    def __exit__(self, *exception: object) -> None:
        current_claim.reset(self._context_token)
        self._ended.set()
        self._executor.submit(connections.close_all)
        self._executor.shutdown()

    def try_acquire(self) -> bool:
        """Lock the job, mark it running and start its heartbeat. Return False if it cannot run now."""
        is_acquired = self._executor.submit(self._lock_and_start_job).result()
        if is_acquired:
            self._executor.submit(self._send_heartbeats)
        return is_acquired

    def report_progress(self, done: int, total: int, note: str = "") -> None:
        """Store the progress for the next heartbeat to write. Raise JobCancelled if the job was
        cancelled.

        It runs no query, and is thread-safe.
        """
        if self._is_cancelled:
            raise JobCancelled
        self._progress = {
            "done": max(int(done), 0),
            "total": max(int(total), 0),
            "note": _sanitize_text(note),
        }

    def write_outcome(self, state: Job.State, result: Any = None, error: str = "") -> bool:
        """Write the job's final state on the caller's connection.

        Return False if the job is no longer running on this worker.
        """
        outcome = {"state": state, "result": result, "error": _sanitize_text(error), **self._progress}
        return bool(self._running_job.update(finished_at=Now(), **outcome))

    def finish_job(self, state: Job.State, *, result: Any = None, error: str = "") -> None:
        """Stop the heartbeat, and write the job's final state on the claim's own connection."""
        self._run_final_write(self.write_outcome, state, result, error)

    def postpone_job(self, delay: timedelta, note: str) -> None:
        """Queue the job again after `delay`, without counting this attempt."""
        self._run_final_write(self._requeue_job, delay, note)

    def _run_final_write(self, *call: Any) -> None:
        """Stop the heartbeat, and run `call` (a function and its arguments) on the claim's thread."""
        self._ended.set()
        try:
            self._executor.submit(*call).result()
        except DATABASE_CONNECTION_ERRORS as error:
            self._stop_worker(error)

    def _requeue_job(self, delay: timedelta, note: str) -> None:
        with transaction.atomic():
            counts = {"attempts": F("attempts") - 1, "waits": F("waits") + 1}
            fields = {"state": Job.State.QUEUED, "due_at": Now() + delay, "note": _sanitize_text(note)}
            if self._running_job.update(**fields, **counts):
                queue.post_job_message(Job.objects.get(pk=self.job_id), delay)

    def _lock_and_start_job(self) -> bool:
        """Return True if the job was queued, due and unlocked, and is now running on this worker."""
        queued = Job.objects.filter(
            Q(due_at=None) | Q(due_at__lte=Now()), pk=self.job_id, state=Job.State.QUEUED
        )
        if not try_acquire_lock(connections["default"], LockNamespace.JOB, self.job_id):
            for job in queued:  # an earlier run of it is still ending
                queue.post_job_message(job, timedelta(seconds=HEARTBEAT_SECONDS))
            return False
        return bool(
            queued.update(
                state=Job.State.RUNNING,
                attempts=F("attempts") + 1,
                worker=self._worker_name,
                note="",
                due_at=None,
                started_at=Now(),
                heartbeat_at=Now(),
            )
        )

    def _send_heartbeats(self) -> None:
        """Write the heartbeat and progress until the claim ends, and detect cancellation."""
        try:
            while not self._ended.wait(HEARTBEAT_SECONDS):
                if not self._running_job.update(heartbeat_at=Now(), **self._progress):
                    self._is_cancelled = True
        except Error as error:
            self._stop_worker(error)

    def _stop_worker(self, error: Exception) -> NoReturn:
        """Log `error` and exit the process at once, with EXIT_DATABASE_LOST."""
        # The lock ended with the connection, so another worker is about to be given this job.
        logger.error("Job %s lost the database, so its worker stops: %s", self.job_id, error)
        os._exit(EXIT_DATABASE_LOST)


def _sanitize_text(text: str) -> str:
    """Remove NUL and replace surrogates, as in a file name that is not UTF-8. PostgreSQL refuses both."""
    return text.replace("\0", "").encode(errors="replace").decode()
