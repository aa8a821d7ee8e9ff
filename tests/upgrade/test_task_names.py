"""Task names and keyword arguments that commit c276bd0 stores in job rows and queue messages."""

import inspect

import pytest

from apps.jobs.registry import get_task
from apps.jobs.task_names import TaskName

JOB_ARGUMENTS = {
    "apps.api.glossing.gloss": "text",
    "apps.dictionary.tasks.import_signs": "path",
    "apps.dictionary.tasks.import_starter": "",
    "apps.dictionary.tasks.import_practice": "",
    "apps.dictionary.tasks.prepare_clip": "pk",
    "apps.dictionary.tasks.read_examples": "",
    "apps.lessons.exporting.export_lesson": "pk",
    "apps.pages.actions.correct.apply_correction": "reviewer pk video base items",
    "apps.pages.estimate.estimate_revision": "pk",
    "apps.pages.rendering.render_request": "pk",
    "apps.pages.gpu_rendering.render_gpu_request": "pk",
    "apps.pages.wanted.find_near_words": "",
    "apps.reading.background.catch_up": "",
    "apps.signing.join_training.run_training": "pk",
    "apps.signing.typed.make_video": "pk",
    "apps.studies.making.make_videos": "pk",
    "apps.studio.annotating.tasks.make_video": "sentence",
    "apps.studio.annotating.tasks.propose": "sentence",
    "apps.studio.annotating.tasks.prepare_clips": "sentence",
    "apps.studio.exchange.tasks.store_annotations": "by upload recording",
    "apps.studio.exchange.tasks.import_signs": "upload signer",
    "apps.studio.exchange.tasks.export_archive": "kind",
    "apps.studio.recording.tasks.import_upload": "upload",
    "apps.studio.searching.by_mark.search": "sentence start end",
    "apps.studio.searching.by_signing.search": "upload",
    "apps.studio.searching.look_alikes.compare": "",
    "apps.studio.erasure.erase_signer": "pk",
    "apps.upkeep.cleaning.clean_up": "",
}
POSITIONAL_TASKS = [
    "apps.api.webhooks.sending.attempt",
    "apps.jobs.running.run_job",
    "apps.pages.rendering.sign_elsewhere",
]


def test_version_1_jobs_find_their_function_and_its_parameters():
    assert {*JOB_ARGUMENTS, *POSITIONAL_TASKS} <= set(TaskName)
    for name, keywords in JOB_ARGUMENTS.items():
        inspect.signature(get_task(name)).bind("progress", **dict.fromkeys(keywords.split()))
    for name in POSITIONAL_TASKS:
        inspect.signature(get_task(name)).bind("argument")


def test_every_task_name_is_registered_and_no_other_path_is_imported():
    assert len(set(map(get_task, TaskName))) == len(TaskName)
    with pytest.raises(LookupError, match="No task is registered"):
        get_task("os.system")
