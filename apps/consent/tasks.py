"""Registers this app's background tasks."""

from apps.consent.actions.erase_signer import erase_signer
from apps.jobs.registry import register_task
from apps.jobs.task_names import TaskName

register_task(TaskName.ERASE_SIGNER, erase_signer)
