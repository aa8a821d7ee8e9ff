"""Registers who may poll the progress of this app's jobs."""

from apps.jobs.progress import register_progress
from apps.jobs.task_names import TaskName

register_progress(
    TaskName.APPLY_CORRECTION,
    TaskName.ESTIMATE_REVISION,
    TaskName.RENDER_REQUEST,
    TaskName.RENDER_GPU_REQUEST,
    permission="pages.view_page",
)
