"""Registers this app's background tasks."""

from apps.jobs.registry import register_task
from apps.jobs.task_names import TaskName
from apps.recognition.background import run_recognition

register_task(TaskName.RUN_RECOGNITION, run_recognition)
