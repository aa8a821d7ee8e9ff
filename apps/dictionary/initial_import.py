"""Imports a new site's first signs."""

from pathlib import Path

from django.conf import settings

from apps.dictionary.importing.queueing import enqueue_import
from apps.dictionary.models import Clip
from apps.jobs.task_names import TaskName
from sanketvaani.engine.formats.sign_list import read_entries


def queue_first_signs(signs: Path | None) -> str:
    """Enqueue the import of `signs` or, if the dictionary is empty, of test signs or the practice figure.

    Return a status line for the console.
    """
    if signs is None and (count := Clip.objects.filter_real().count()):
        return f"The dictionary has {count:,} clips."
    sample = settings.TEST_DATA / "signs" / "core.csv"
    if signs is None and settings.IMPORT_TEST_SIGNS and sample.exists():
        signs = sample
    if signs:
        count = len(read_entries(signs))
        enqueue_import(TaskName.IMPORT_SIGNS, f"Import signs from {signs.name}", path=str(signs))
        return f"Importing {count:,} clips from {signs} in the background. Each can be used as it arrives."
    enqueue_import(TaskName.IMPORT_PRACTICE, "Draw the practice figure")
    return "There is no footage yet, so videos show a practice figure. It is not sign language."
