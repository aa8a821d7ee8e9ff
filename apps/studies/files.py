"""The stored videos of rating studies."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from apps.core.file_registry import AppFiles, StoreDirectory
from apps.studies.models import Video


class StudyFiles(AppFiles):
    directories = (StoreDirectory("studies", holds_required_files=True, is_swept=True),)

    def get_required_files(self) -> dict[Path, str]:
        videos = Video.objects.filter_intact().filter(item__made=True).select_related("item__study")
        return {video.path: f"a video of the study “{video.item.study}”" for video in videos}

    def get_live_keys(self, paths: Sequence[Path]) -> Iterable[str]:
        return Video.objects.filter_intact().values_list("key", flat=True)


FILES = StudyFiles()
