"""Runs imports as background jobs."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet

from apps.jobs.models import ACTIVE_STATES, Job
from apps.jobs.queue import enqueue_unique
from apps.jobs.task_names import TaskName

_IMPORT_TASKS = (TaskName.IMPORT_SIGNS, TaskName.IMPORT_STARTER, TaskName.IMPORT_PRACTICE)


def enqueue_import(task: TaskName, title: str, user: User | None = None, **arguments: Any) -> Job:
    """Enqueue the import, or return the active job with the same `task` and `arguments`."""
    return enqueue_unique(task, title=title, user=user, **arguments)[0]


def get_active_imports() -> QuerySet[Job]:
    """Return the import jobs that are queued or running."""
    return Job.objects.filter(task__in=_IMPORT_TASKS, state__in=ACTIVE_STATES)
