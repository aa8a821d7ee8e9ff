"""Search the dictionary with a video of one sign. The video is deleted once it has been processed."""

from pathlib import Path

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from apps.core.audit import record_action
from apps.core.permissions import require_permission
from apps.jobs.models import Job
from apps.jobs.queue import enqueue_job
from apps.jobs.task_names import TaskName
from apps.recognition.search import MAX_SECONDS, detect_sign
from apps.studio.exchange.uploads import discard_upload, lease_upload_directory, store_upload
from apps.studio.search.closest import find_closest_signs, require_index
from sanketvaani.engine.footage.chunks import check_duration
from sanketvaani.engine.footage.decoder_probe import DecoderProbe
from sanketvaani.engine.footage.source import read_declared_duration, read_images
from sanketvaani.system.thread_pool import Progress

MAX_BYTES = 100 * 10**6
_STORED_NAME = "sign"  # the original file name could identify the person filmed


def request_search(user: User, video: UploadedFile) -> Job:
    """Store `video`, and queue a search with it."""
    require_permission(user, "dictionary.view_clip")
    require_index()
    video.name = _STORED_NAME
    upload = store_upload([video], MAX_BYTES)
    with transaction.atomic():
        job = enqueue_job(
            TaskName.SEARCH_BY_SIGNING,
            title="Search by signing",
            cluster="interactive",
            user=user,
            upload=upload,
        )
        record_action(user, job, "Uploaded a video to search with.", action="search.upload_video")
    return job


def search_by_video(progress: Progress, upload: str) -> list[int]:
    """Return the ids of the clips closest to the video under the token `upload`, and delete that upload."""
    try:
        with lease_upload_directory(upload) as directory:
            progress(0, 0, "Opening the video")
            _validate_video(directory / _STORED_NAME)
            sign = detect_sign(directory / _STORED_NAME, progress)
    finally:
        discard_upload(upload)
    return find_closest_signs(sign)


def _validate_video(video: Path) -> None:
    """Raise InputError if `video` cannot be decoded or lasts longer than `MAX_SECONDS`."""
    with DecoderProbe(MAX_SECONDS) as probe:
        probe.check_file(video)
    if not read_declared_duration(video):  # count frames now, which is cheaper than running the pose model
        check_duration(sum(1 for _ in read_images(video, 1, height=90, end=MAX_SECONDS + 1)), MAX_SECONDS)
