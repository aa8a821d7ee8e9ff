"""Receive a large file in parts, so that a broken connection loses only one part."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from apps.core.permissions import require_permission
from apps.core.storage import get_media_store
from apps.dictionary.models import Signer
from apps.dictionary.recordings import MAX_BYTES, require_not_withdrawn
from apps.jobs.queue import cancel_job, enqueue_job
from apps.jobs.task_names import TaskName
from apps.studio.models import Upload
from sanketvaani.engine.footage.split.segments import Segment
from sanketvaani.engine.formats.script import Prompt
from sanketvaani.errors import InputError
from sanketvaani.storage.hashing import to_stored_json

PART_BYTES = 8 * 2**20


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


@transaction.atomic
def begin_upload(
    user: User,
    signer: Signer,
    *,
    name: str,
    size: int,
    modified: int,
    split: str,
    script: Sequence[Prompt] = (),
    cues: Sequence[Segment] = (),
    label: str = "",
) -> Upload:
    """Create an upload of `size` bytes, or resume the user's one with the same `name`, `size` and
    `modified`.

    A resumed upload keeps its received bytes, and takes the other arguments as its new options.
    """
    require_permission(user, "dictionary.add_recording")
    require_not_withdrawn(signer)
    if not 0 < size <= MAX_BYTES:
        raise InputError(
            f"The file has {size:,} bytes, but must have from 1 byte to {MAX_BYTES // 10**9} GB."
        )
    identity = {"user": user, "name": name, "size": size, "modified": modified}
    # A first upload has no row to lock, so concurrent requests for it serialise on the user's row.
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    upload = Upload.objects.select_for_update().filter(**identity).first() or Upload(**identity)
    if upload.job and upload.job.is_active:
        raise InputError(f"{name} has been uploaded, and is being imported.")
    # The import copies the file before it deletes the upload, so the size is needed twice.
    required_bytes = 0 if settings.BUCKET else 2 * size - (upload.received if upload.pk else 0)
    if shutil.disk_usage(settings.MEDIA_ROOT).free < required_bytes:
        raise InputError(
            f"The server has too little free disk space: the upload needs {required_bytes:,} bytes."
        )
    upload.signer, upload.split, upload.label, upload.job = signer, split, label, None
    upload.script, upload.cues = (
        [to_stored_json(prompt) for prompt in script],
        [to_stored_json(cue) for cue in cues],
    )
    is_new = not upload.pk
    upload.save()
    if is_new:
        _delete_parts(upload.path)  # after a restore, an earlier upload may have had this id
    _enqueue_import_if_complete(upload)
    return upload


def receive_part(upload: Upload, offset: int, body: Readable) -> None:
    """Append `body` to `upload` at byte `offset`, and queue the import once the upload is complete.

    A part at any other offset than `upload.received` is ignored, and the client resumes from there.
    """
    part = body.read(PART_BYTES + 1)
    if len(part) > PART_BYTES:
        raise InputError(f"The part is larger than the limit of {PART_BYTES:,} bytes.")
    if (total := offset + len(part)) > upload.size:
        raise InputError(f"Received {total:,} bytes, but the upload declared {upload.size:,}.")
    with transaction.atomic():
        upload.refresh_from_db(from_queryset=Upload.objects.select_for_update())
        require_not_withdrawn(upload.signer)
        if offset == upload.received:
            get_media_store().append_part(upload.path, part)
        _enqueue_import_if_complete(upload)


def _enqueue_import_if_complete(upload: Upload) -> None:
    if upload.received == upload.size and not upload.job:
        task = TaskName.IMPORT_RECORDING
        upload.job = enqueue_job(task, title=f"Import {upload.name}", user=upload.user, upload=upload.pk)
        upload.save(update_fields=["job"])


def abandon_upload(upload: Upload) -> None:
    """Cancel the import job of `upload`, if it has one, and delete the upload."""
    if upload.job:
        cancel_job(upload.job)
    discard_upload(upload)


def discard_upload(upload: Upload) -> None:
    """Delete `upload`. Its file is deleted on commit, so that a rolled-back import can run again."""
    path = upload.path
    upload.delete()
    transaction.on_commit(lambda: _delete_parts(path), robust=True)


def _delete_parts(path: Path) -> None:
    get_media_store().delete_files(part.path for part in get_media_store().list_parts(path))
