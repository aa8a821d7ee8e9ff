"""Registers this app's background tasks."""

from apps.jobs.registry import register_task
from apps.jobs.task_names import TaskName
from apps.studies.rendering import render_study

register_task(TaskName.RENDER_STUDY, render_study)
