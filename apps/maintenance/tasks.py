"""Registers this app's background tasks."""

from apps.jobs.registry import register_task
from apps.jobs.task_names import TaskName
from apps.maintenance.clean_up import clean_up_storage

register_task(TaskName.CLEAN_UP, clean_up_storage)
