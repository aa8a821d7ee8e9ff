"""Builds the responses of endpoints whose result comes from a job."""

from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from apps.jobs.models import Job
from apps.jobs.queue import wait_for_job
from sanketvaani.errors import InputError

WAIT_SECONDS = 2.0


def wait_for_quick_result(job: Job) -> Job:
    """Block until `job` ends, for at most WAIT_SECONDS, so that a short text needs no polling."""
    return wait_for_job(job, WAIT_SECONDS)


def build_job_response(request: Request, job: Job, path: str, result: Any) -> Response:
    """Return `result` if `job` is done, or 202 with `path` as the URL to poll while it is active.

    Raise InputError if it failed or was cancelled.
    """
    if job.is_active:
        url = request.build_absolute_uri(path)
        return Response({"url": url, "state": job.state}, 202, headers={"Location": url, "Retry-After": "1"})
    if job.state != Job.State.DONE:
        raise InputError(job.error or "The job was cancelled.")
    return Response(result)
