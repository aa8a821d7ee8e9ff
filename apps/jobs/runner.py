"""Runs one job on a worker, and records its outcome."""

import logging
from datetime import timedelta

from apps.core.row_locks import DATABASE_CONNECTION_ERRORS
from apps.jobs import queue
from apps.jobs.claims import Claim, JobCancelled
from apps.jobs.models import Job
from apps.jobs.registry import get_task
from sanketvaani.errors import InputError, StorageUnavailable
from sanketvaani.system.thread_pool import Progress

logger = logging.getLogger(__name__)

UNEXPECTED_ERROR_MESSAGE = "Something went wrong on our side. The server's log has the details."
RETRY_DELAYS_SECONDS = (2, 4, 8, 16, 30, *[60] * 14)  # a quarter of an hour in all
_DEPENDENCY_POLL_INTERVAL = timedelta(seconds=1)


def run_job(job_id: int) -> None:
    """Claim job `job_id`, call its task, and record the result or error.

    The job is postponed while the job in its `after` field is active, or storage or the database is
    unavailable.
    """
    with Claim(job_id) as claim:
        job = Job.objects.filter(pk=job_id).first()
        if job and job.state == Job.State.QUEUED and job.after and job.after.is_active:
            queue.post_job_message(job, _DEPENDENCY_POLL_INTERVAL)
            return
        if not job or not claim.try_acquire():
            return
        try:
            progress: Progress = claim.report_progress  # raises `Cancelled` once the job has been cancelled
            result = get_task(job.task)(progress, **job.arguments)
            claim.finish_job(Job.State.DONE, result=result)
        except JobCancelled:
            logger.info("Job %s was cancelled.", job_id)
        except InputError as error:
            claim.finish_job(Job.State.FAILED, error=str(error))
        except StorageUnavailable as error:
            _postpone_or_fail_job(claim, job, str(error))
        except DATABASE_CONNECTION_ERRORS as error:
            logger.warning("Job %s could not use the database: %s", job_id, error)
            _postpone_or_fail_job(
                claim, job, "The database could not be used. The server's log has the details."
            )
        except Exception:
            logger.exception("Job %s failed.", job_id)
            claim.finish_job(Job.State.FAILED, error=UNEXPECTED_ERROR_MESSAGE)


def _postpone_or_fail_job(claim: Claim, job: Job, reason: str) -> None:
    """Postpone `job` by its next retry delay, or fail it with `reason` if none is left."""
    if job.waits < len(RETRY_DELAYS_SECONDS):
        claim.postpone_job(
            timedelta(seconds=RETRY_DELAYS_SECONDS[job.waits]), f"Waiting to try again. {reason}"
        )
    else:
        claim.finish_job(Job.State.FAILED, error=reason)
