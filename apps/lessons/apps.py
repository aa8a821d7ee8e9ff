"""Configuration of the lessons app."""

from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete


class LessonsConfig(AppConfig):
    name = "apps.lessons"

    def ready(self) -> None:
        # A signal, because deleting a page cascades to its lesson.
        post_delete.connect(_remove_files, self.get_model("Lesson"))


def _remove_files(**signal: Any) -> None:
    from apps.lessons.uploading import remove_files  # imports OpenCV, which most commands do not need

    remove_files(**signal)
