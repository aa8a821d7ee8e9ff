"""The dictionary's background tasks."""

from pathlib import Path
from typing import Any

from apps.core.storage import get_derived_store
from apps.dictionary import examples
from apps.dictionary.importing import sources
from apps.dictionary.models import Clip, SenseExample
from apps.dictionary.preparation import build_recipe, prepare_missing_clips
from apps.jobs.registry import register_task
from apps.jobs.task_names import TaskName
from sanketvaani.engine.video.clip_file import get_clip_path
from sanketvaani.system.thread_pool import Progress


def import_signs(progress: Progress, path: str) -> dict[str, Any]:
    """Import the directory, clip or sign list at `path`, and return the report as JSON."""
    return sources.import_path(Path(path), "", progress).to_json()


def import_starter(progress: Progress) -> dict[str, Any]:
    """Download and import the starter dictionary, and return the report as JSON."""
    return sources.import_starter(None, progress).to_json()


def import_practice(progress: Progress) -> dict[str, Any]:
    """Import the practice figure, and return the report as JSON."""
    return sources.import_practice(progress).to_json()


def prepare_clip(progress: Progress, pk: int) -> None:
    """Prepare and publish the video of the clip `pk`, unless its signer has withdrawn."""
    for recipe in map(build_recipe, Clip.objects.filter(pk=pk, recording__signer__withdrawn_at=None)):
        prepare_missing_clips([recipe], progress)
        # This machine may have had the only copy, if a process was killed before publishing it.
        get_derived_store().publish_files([get_clip_path(get_derived_store(), recipe.key)])


def embed_examples(progress: Progress) -> None:
    """Embed every sense example that the site's embedding model has not embedded yet."""
    examples.embed_examples(SenseExample.objects.all())


register_task(TaskName.IMPORT_SIGNS, import_signs)
register_task(TaskName.IMPORT_STARTER, import_starter)
register_task(TaskName.IMPORT_PRACTICE, import_practice)
register_task(TaskName.PREPARE_CLIP, prepare_clip)
register_task(TaskName.EMBED_EXAMPLES, embed_examples)
