"""Glosses a text for an API client. A worker does it, as a web process never loads the parser."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet

from apps.jobs.models import Job
from apps.jobs.queue import enqueue_job
from apps.jobs.task_names import TaskName
from apps.signing.json_output import gloss_text_to_json
from sanketvaani.engine.language.segmentation.validation import check_text
from sanketvaani.system.thread_pool import Progress

MAX_CHARACTERS = 10_000  # so that one caller cannot hold up the interactive worker for long


def request_glosses(user: User, text: str) -> Job:
    """Enqueue a job that glosses `text`. Raise InputError if the text is too long or not English."""
    check_text(text, MAX_CHARACTERS)
    return enqueue_job(TaskName.GLOSS_TEXT, title="Gloss a text", cluster="interactive", user=user, text=text)


def get_gloss_jobs(user: User) -> QuerySet[Job]:
    """Return the glossing jobs that `user` requested."""
    return Job.objects.filter(task=TaskName.GLOSS_TEXT, user=user)


def run_gloss_task(progress: Progress, text: str) -> dict[str, Any]:
    """Return the glosses of `text` as the JSON that the `gloss` command prints."""
    return gloss_text_to_json(text)
