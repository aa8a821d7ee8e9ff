"""Registers this app's background tasks."""

from apps.jobs.registry import register_task
from apps.jobs.task_names import TaskName
from apps.lessons.exporting import export_lesson

register_task(TaskName.EXPORT_LESSON, export_lesson)
