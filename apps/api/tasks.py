"""Registers this app's background tasks."""

from apps.api.glossing import run_gloss_task
from apps.api.webhooks.sending import attempt_delivery
from apps.jobs.registry import register_task
from apps.jobs.task_names import TaskName

register_task(TaskName.GLOSS_TEXT, run_gloss_task)
register_task(TaskName.SEND_WEBHOOK, attempt_delivery)
