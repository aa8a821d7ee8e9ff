"""Register this app's background tasks."""

from apps.jobs.registry import register_task
from apps.jobs.task_names import TaskName
from apps.pages.actions.correct import apply_correction
from apps.pages.estimate import estimate_revision
from apps.pages.gpu_rendering import render_gpu_request
from apps.pages.rendering import render_batch_subtask, render_request
from apps.pages.wanted_list import embed_spelled_words

register_task(TaskName.APPLY_CORRECTION, apply_correction)
register_task(TaskName.ESTIMATE_REVISION, estimate_revision)
register_task(TaskName.RENDER_REQUEST, render_request)
register_task(TaskName.RENDER_BATCH, render_batch_subtask)
register_task(TaskName.RENDER_GPU_REQUEST, render_gpu_request)
register_task(TaskName.FIND_NEAR_WORDS, embed_spelled_words)
