"""Deletes expired rows and unused files. It never deletes originals or pinned pieces."""

import json
import time
from datetime import timedelta
from pathlib import Path

from django.db import transaction
from django.db.models import Min
from django.utils import timezone

from apps.core.file_registry import (
    find_stale_files,
)
from apps.core.storage import get_media_store, get_store_name
from apps.jobs.models import ACTIVE_STATES, Job
from apps.jobs.task_names import TaskName
from apps.maintenance.retention import delete_expired_rows
from apps.pages.models import Picture, Revision
from apps.studio.models import Upload
from apps.studio.recordings.uploads import discard_upload
from sanketvaani.errors import InputError
from sanketvaani.storage.scratch import remove_abandoned_directories
from sanketvaani.storage.shared_store import MultipartAccessDenied
from sanketvaani.system.thread_pool import Progress

UNFINISHED_RETENTION = timedelta(days=7)  # an upload, or a picture in a draft that is not saved yet
STALE_RETENTION = timedelta(
    days=2
)  # a file may be made before its row, or wait for someone to confirm an import


def clean_up_storage(progress: Progress) -> dict[str, int]:
    """Run each clean-up step, and return the number of deleted items by step name."""
    steps = {
        "expired rows": delete_expired_rows,
        "partial files": lambda: remove_abandoned_directories(get_media_store().root),
        "uploads": _delete_abandoned_uploads,
        "pictures": _delete_unused_pictures,
        "stale files": _delete_stale_files,
    }
    removed = {}
    for index, (name, step) in enumerate(steps.items()):
        progress(index, len(steps), f"Removing {name}")
        removed[name] = step()
    try:
        get_media_store().delete_expired()
    except MultipartAccessDenied as error:
        # A storage error would make the job wait and try again, but a missing permission is permanent.
        raise InputError(
            "Clean-up ran, but could not remove unfinished multipart uploads. Allow the bucket's "
            "key s3:ListBucketMultipartUploads and s3:AbortMultipartUpload."
        ) from error
    return removed


@transaction.atomic
def _delete_abandoned_uploads() -> int:
    """Delete the uploads that have been inactive for `UNFINISHED_RETENTION`, and return their count."""
    cutoff = timezone.now() - UNFINISHED_RETENTION
    old = Upload.objects.filter(created_at__lt=cutoff).exclude(job__state__in=ACTIVE_STATES)
    abandoned = [
        upload
        for upload in old.exclude(job__finished_at__gt=cutoff).select_for_update(of=["self"])
        if all(part.modified < cutoff.timestamp() for part in get_media_store().list_parts(upload.path))
    ]
    for upload in abandoned:
        discard_upload(upload)
    return len(abandoned)


def _delete_unused_pictures() -> int:
    """Delete the old pictures that no revision uses, and return their count."""
    cutoff, store = (timezone.now() - UNFINISHED_RETENTION).timestamp(), get_media_store()
    recent = [file.path.stem for file in store.list_files(store.root / "pictures") if file.modified > cutoff]
    covers = Revision.objects.exclude(cover=None).values("cover")
    unsaved = Picture.objects.filter(revisions=None).exclude(pk__in=covers).exclude(digest__in=recent)
    with transaction.atomic():
        # The lock waits for a save that uses a picture, and the second query then sees that save.
        locked = list(unsaved.select_for_update(of=["self"]).values_list("pk", flat=True))
        paths = [picture.path for picture in unsaved.filter(pk__in=locked)]
        unsaved.filter(pk__in=locked).delete()
    store.delete_files(paths)
    return len(paths)


def _delete_stale_files() -> int:
    """Delete the stale files older than `STALE_RETENTION` that no running job can need. Return their
    count.
    """
    store, cutoff = get_media_store(), time.time() - STALE_RETENTION.total_seconds()
    stale = {file.path for file in find_stale_files() if file.modified < cutoff}
    listed_at, list_path = time.time(), store.root / "stale.json"
    running = Job.objects.filter(state=Job.State.RUNNING).exclude(task=TaskName.CLEAN_UP)
    # A job may hold a plan from before an edit. So delete only what was stale before the oldest one started.
    first_started_at = running.aggregate(first=Min("started_at"))["first"]
    removable = (
        stale & _read_stale_list(store.get_local_path(list_path, refresh=True), first_started_at.timestamp())
        if first_started_at
        else stale
    )
    store.delete_files(removable)
    with store.write_file(list_path) as temporary_path:
        temporary_path.write_text(json.dumps([listed_at, sorted(map(get_store_name, stale - removable))]))
    return len(removable)


def _read_stale_list(list_path: Path, timestamp: float) -> set[Path]:
    """Return the paths in the previous list of stale files, if it was made before `timestamp`."""
    listed_at, names = json.loads(list_path.read_text()) if list_path.exists() else (0, [])
    return {get_media_store().root / name for name in names} if listed_at < timestamp else set()
