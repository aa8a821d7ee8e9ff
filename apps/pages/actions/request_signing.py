"""Request, cancel and retry the rendering of a page's signed version."""

from collections.abc import Collection
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now

from apps.core import audit
from apps.core.permissions import require_permission
from apps.jobs import queue
from apps.jobs.cluster_heartbeats import get_live_clusters
from apps.jobs.models import ACTIVE_STATES, Job
from apps.jobs.task_names import TaskName
from apps.pages.models import Page, Request, Revision
from apps.pages.review_status import Stage, count_stages, get_lines_without_gpu_version
from sanketvaani.errors import InputError

_ESTIMATE_TTL = timedelta(minutes=1)  # short, because new signs change an estimate
# A request for at most this many sentences goes to the interactive cluster, which runs no bulk jobs.
_MAX_INTERACTIVE_SENTENCES = 3


def request_signing(user: User, page: Page, redo: Collection[int] = ()) -> Request:
    """Queue rendering of the draft's sentences that have no video, or whose video id is in `redo`."""
    _require_sign_or_review_permission(user)
    assert page.draft
    return queue_request(user, page.draft, redo)


@transaction.atomic
def queue_request(
    user: User, revision: Revision, redo: Collection[int] = (), reuse_running: bool = True
) -> Request:
    """Queue a request to render `revision`, or return an identical active one. Check no permission.

    A running request has planned its sentences already, so pass `reuse_running=False` after changing a line.
    """
    Page.objects.select_for_update().get(pk=revision.page_id)
    states = ACTIVE_STATES if reuse_running else [Job.State.QUEUED]
    if existing := revision.requests.filter(job__state__in=states, gpu=False, redo=sorted(redo)).first():
        return existing
    request = Request.objects.create(revision=revision, user=user, redo=sorted(redo))
    is_small = 0 < count_stages(revision)[Stage.UNSIGNED] + len(redo) <= _MAX_INTERACTIVE_SENTENCES
    _enqueue_request_job(request, TaskName.RENDER_REQUEST, "interactive" if is_small else "cpu")
    audit.record_action(
        user,
        revision.page,
        f"Requested the signed version of revision {revision.pk}.",
        action="request.create",
    )
    return request


@transaction.atomic
def request_gpu_version(user: User, page: Page) -> Request:
    """Queue GPU joins for the draft's sentences that have video, or return the active request.

    Raise InputError if no video lacks them, or no GPU worker is running.
    """
    _require_sign_or_review_permission(user)
    draft = Page.objects.select_for_update().get(pk=page.pk).draft
    assert draft
    if existing := draft.requests.filter(job__state__in=ACTIVE_STATES, gpu=True).first():
        return existing
    if not get_lines_without_gpu_version(draft).exists():
        raise InputError("The GPU version is made from a sentence's video, and no video here lacks one.")
    _require_gpu_worker()
    request = Request.objects.create(revision=draft, user=user, gpu=True)
    _enqueue_request_job(request, TaskName.RENDER_GPU_REQUEST, "gpu")
    audit.record_action(
        user, page, f"Requested the GPU version of revision {draft.pk}.", action="request.create_gpu"
    )
    return request


@transaction.atomic
def allow_spelling(user: User, page: Page) -> Request:
    """Exempt `page` from MAX_SPELLED_PERCENT, and request its signed version."""
    require_permission(user, "pages.review_page")
    if Page.objects.filter(pk=page.pk, spelling_allowed=False).update(spelling_allowed=True):
        audit.record_action(
            user, page, "Allowed more fingerspelling than the site's limit.", action="page.allow_spelling"
        )
    return request_signing(user, page)


@transaction.atomic
def cancel_request(user: User, request: Request) -> bool:
    """Cancel the request's job, keeping finished sentences. Return False if it had already ended."""
    require_permission(user, "pages.sign_page")
    if is_cancelled := bool(request.job and queue.cancel_job(request.job)):
        audit.record_action(
            user, request.revision.page, f"Cancelled request {request.pk}.", action="request.cancel"
        )
    return is_cancelled


@transaction.atomic
def retry_request(user: User, request: Request) -> bool:
    """Queue the request's job again. Return False unless it had failed or been cancelled."""
    require_permission(user, "pages.sign_page")
    if request.gpu:
        _require_gpu_worker()
    if is_requeued := bool(request.job and queue.retry_job(request.job)):
        audit.record_action(
            user, request.revision.page, f"Retried request {request.pk}.", action="request.retry"
        )
    return is_requeued


def request_estimate(user: User, revision: Revision) -> Job:
    """Return the job that fills in `revision.estimate`, reusing an active or recently finished one."""
    require_permission(user, "pages.view_page")
    job, _ = queue.enqueue_unique(
        TaskName.ESTIMATE_REVISION,
        title=f"Estimate “{revision}”",
        cluster="interactive",
        user=user,
        also_reuse=Q(finished_at__gt=Now() - _ESTIMATE_TTL),
        pk=revision.pk,
    )
    return job


def _require_sign_or_review_permission(user: User) -> None:
    if not user.has_perm("pages.review_page"):
        require_permission(user, "pages.sign_page")


def _require_gpu_worker() -> None:
    if "gpu" not in get_live_clusters():
        raise InputError(
            "No GPU worker is running, so the GPU version cannot be made. The existing video stays."
        )


def _enqueue_request_job(request: Request, task: str, cluster: str) -> None:
    request.job = queue.enqueue_job(
        task, title=str(request), cluster=cluster, user=request.user, pk=request.pk
    )
    request.save(update_fields=["job"])
