"""The stored files of lessons: originals, and exports in a subdirectory for each lesson."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from apps.core.file_registry import AppFiles, StoreDirectory, get_name_key
from apps.lessons.exporting import plan_export
from apps.lessons.models import Lesson
from sanketvaani.errors import InputError


def _get_lesson_file_key(path: Path) -> str | None:
    """Return the key of an export, or None for an original."""
    return get_name_key(path) if len(path.parts) > 1 else None


class LessonFiles(AppFiles):
    directories = (
        StoreDirectory(
            "lessons",
            holds_required_files=True,
            derived_pattern="lessons/*/*.mp4",
            is_swept=True,
            get_key=_get_lesson_file_key,
        ),
    )

    def get_required_files(self) -> dict[Path, str]:
        lessons = Lesson.objects.select_related("page__draft")
        return {lesson.original: f"the lesson “{lesson}”" for lesson in lessons}

    def get_live_keys(self, paths: Sequence[Path]) -> Iterator[str]:
        for lesson in Lesson.objects.select_related("page__draft").iterator():
            with suppress(InputError):
                yield plan_export(lesson).path.stem


FILES = LessonFiles()
