"""Patches that the site under test applies to its CPU workers."""

import sys
from importlib import import_module

from django.apps import AppConfig


class FaultsConfig(AppConfig):
    name = "benchmarks.faults"

    def ready(self) -> None:
        if sys.argv[-2:] != ["work", "cpu"]:
            return
        from apps.core.storage import get_media_store
        from apps.dictionary import language
        from apps.dictionary.importing import importer
        from benchmarks.faults.footage import get_known_track

        # The pose model does not detect the drawn figure.
        importer.Importer._track_pose = get_known_track  # type: ignore[method-assign,assignment]
        # Load before the fork, or a new worker would be killed before it has finished loading.
        language.get_glosser()
        get_media_store()
        for module in ("apps.pages.rendering", "apps.dictionary.tasks", "apps.studio.recordings.tasks"):
            import_module(module)
