"""Registers this app's background tasks."""

from apps.jobs.registry import register_task
from apps.jobs.task_names import TaskName
from apps.signing.training.joins import run_training
from apps.signing.typed import render_typed_text

register_task(TaskName.TRAIN_JOINS, run_training)
register_task(TaskName.RENDER_TYPED_TEXT, render_typed_text)
