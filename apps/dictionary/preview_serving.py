"""Serves a clip's preview. A missing clip file is prepared by a worker, never by the web server."""

from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

from django.db.models import Q
from django.db.models.functions import Now
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from apps.dictionary.models import Clip
from apps.dictionary.preparation import build_recipe, is_prepared
from apps.jobs import queue
from apps.jobs.cluster_heartbeats import get_live_clusters
from apps.jobs.models import Job
from apps.jobs.task_names import TaskName
from sanketvaani.runtime.file_responses import send_file

# A cluster, and the timeout in seconds. Visitors must not be able to delay a reviewer's worker.
STAFF_WAIT_POLICY, VISITOR_WAIT_POLICY = ("interactive", 30.0), ("cpu", 3.0)

_RETRY_DELAY = timedelta(minutes=1)


def send_preview(
    request: HttpRequest,
    clip: Clip,
    build_preview: Callable[[Clip], Path],
    content_type: str,
    wait_policy: tuple[str, float],
) -> HttpResponseBase:
    """Respond with the file that `build_preview` returns, or with 503 while the clip is being prepared.

    `wait_policy` is the cluster that prepares the clip, and the timeout in seconds.
    """
    if not is_prepared(build_recipe(clip)):
        cluster, timeout = wait_policy
        job = queue.wait_for_job(
            _enqueue_preparation(clip, cluster), timeout if cluster in get_live_clusters() else 0
        )
        if job.state == Job.State.FAILED:
            raise Http404(job.error)
        if job.state != Job.State.DONE:
            headers = {"Retry-After": "5", "Cache-Control": "no-store"}
            return HttpResponse("This clip is being prepared.", "text/plain", 503, headers=headers)
    return send_file(request, build_preview(clip), content_type)


def _enqueue_preparation(clip: Clip, cluster: str) -> Job:
    """Return the job that prepares `clip`: an active or recently failed one, or else a new one."""
    job, _ = queue.enqueue_unique(
        TaskName.PREPARE_CLIP,
        title=f"Prepare clip {clip.pk}",
        cluster=cluster,
        also_reuse=Q(state=Job.State.FAILED, finished_at__gt=Now() - _RETRY_DELAY),
        is_per_cluster=True,
        pk=clip.pk,
    )
    return job
