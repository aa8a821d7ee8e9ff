"""Registers this app's background tasks."""

from apps.jobs.registry import register_task
from apps.jobs.runner import run_job
from apps.jobs.task_names import TaskName

register_task(TaskName.RUN_JOB, run_job)
