"""The studio's stored files, which are uploads, annotation videos and exports, and their use of footage."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from apps.core.file_registry import AppFiles, StoreDirectory, get_name_key
from apps.dictionary.models import Sentence, Signer
from apps.jobs.models import ACTIVE_STATES, Job
from apps.studio.annotation.video import get_video_path
from apps.studio.exchange import tasks as exchange
from apps.studio.exchange.archive_exports import get_valid_export_keys
from apps.studio.models import Upload
from apps.studio.recordings.uploads import abandon_upload


def _get_upload_token(path: Path) -> str:
    """Return the token of an exchange upload, which is the name of its directory."""
    return path.parts[1] if len(path.parts) > 1 else get_name_key(path)


class StudioFiles(AppFiles):
    directories = (
        StoreDirectory("uploads", is_swept=True, is_stored_in_parts=True),
        StoreDirectory("derived/exports"),
        StoreDirectory("derived/exchange-uploads", get_key=_get_upload_token, verify=None),
    )

    def get_optional_files(self) -> list[Path]:
        return [upload.path for upload in Upload.objects.all()]

    def get_live_keys(self, paths: Sequence[Path]) -> Iterator[str]:
        sentences = Sentence.objects.select_related("recording")
        for sentence in sentences.defer("recording__track", "recording__script").iterator():
            yield get_video_path(sentence).stem
        yield from map(str, Upload.objects.values_list("pk", flat=True))
        jobs = Job.objects.filter(task__in=exchange.TASK_NAMES, state__in=ACTIVE_STATES)
        yield from (arguments.get("upload", "") for arguments in jobs.values_list("arguments", flat=True))
        yield from get_valid_export_keys()

    def stop_using_footage(self, signer: Signer) -> None:
        for upload in Upload.objects.filter(signer=signer):
            abandon_upload(upload)


FILES = StudioFiles()
