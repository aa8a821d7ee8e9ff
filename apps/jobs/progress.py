"""The endpoint that screens poll for a job's progress, and the registry of who may read each task's jobs.

An app calls `register_progress` in its `job_progress` module, which web processes import on first use.
That module must not import torch or spaCy.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.module_loading import autodiscover_modules
from django.views.decorators.cache import never_cache

from apps.core.permissions import require_permission
from apps.jobs.models import Job


@dataclass(frozen=True)
class _ProgressRule:
    permission: str | None
    check_access: Callable[[Any, Job], object] | None
    get_extra_json: Callable[[Job], Mapping[str, object]] | None
    is_staff_only: bool


_RULES: dict[str, _ProgressRule] = {}


def register_progress(
    *tasks: str,
    permission: str | None,
    check_access: Callable[[Any, Job], object] | None = None,
    get_extra_json: Callable[[Job], Mapping[str, object]] | None = None,
    is_staff_only: bool = True,
) -> None:
    """Let signed-in users read the progress of jobs of `tasks`. Other tasks' jobs answer 404.

    The user must be staff if `is_staff_only`, and have `permission` unless it is None. Then
    `check_access(user, job)` may raise Http404 or PermissionDenied; its return value is ignored.
    `get_extra_json(job)` returns keys to add to the response.
    """
    rule = _ProgressRule(permission, check_access, get_extra_json, is_staff_only)
    for task in tasks:
        if _RULES.setdefault(task, rule) != rule:
            raise ValueError(f"Another progress rule is already registered for the task {task!r}.")


def require_job_owner(user: Any, job: Job) -> None:
    """Raise Http404 unless `user` enqueued `job`. Pass it as `check_access`."""
    if job.user_id != user.pk:
        raise Http404


@never_cache
@login_required
def get_progress(request: HttpRequest, pk: int) -> HttpResponse:
    """Return the progress of job `pk` as JSON, if its task's rule lets the user read it."""
    job = get_object_or_404(Job, pk=pk)
    if job.task not in _RULES:
        autodiscover_modules("job_progress")
    if not (rule := _RULES.get(job.task)):
        raise Http404
    if rule.is_staff_only and not request.user.is_staff:
        return redirect_to_login(request.get_full_path(), "admin:login")
    if rule.permission:
        require_permission(request.user, rule.permission)
    if rule.check_access:
        rule.check_access(request.user, job)
    return JsonResponse(
        {**job.to_progress_json(), **(rule.get_extra_json(job) if rule.get_extra_json else {})}
    )
