"""The task that imports a completed upload."""

from pathlib import Path

from django.db import transaction

from apps.core import audit
from apps.core.storage import get_media_store
from apps.dictionary.importing.importer import Importer
from apps.dictionary.models import Recording
from apps.dictionary.recordings import MAX_BYTES, compute_digest
from apps.jobs.claims import complete_job
from apps.studio.models import Upload
from apps.studio.recordings.importing import import_recording
from apps.studio.recordings.uploads import discard_upload
from sanketvaani.engine.footage.split.segments import Segment, SplitMethod
from sanketvaani.engine.formats.entries import Entry, split_label
from sanketvaani.engine.formats.script import Prompt
from sanketvaani.errors import InputError
from sanketvaani.storage.hashing import from_stored_json
from sanketvaani.system.thread_pool import Progress


def import_upload(progress: Progress, upload: int) -> dict[str, int]:
    """Import the upload with the id `upload`, and return the id of the new clip or recording.

    On failure the upload stays, so that other options can be tried without sending it again.
    """
    staged = Upload.objects.filter(pk=upload).first()
    if not staged:
        raise InputError(f"Upload {upload} has been deleted.")
    with get_media_store().assemble_parts(staged.path) as path:
        recording = (_import_single_sign if staged.label else _import_sentences)(staged, path, progress)
    with transaction.atomic():
        audit.record_action(
            staged.user, recording, f"Imported as signed by {staged.signer}.", action="recording.import"
        )
        discard_upload(staged)
        return complete_job(
            {"clip": recording.clips.latest("id").pk} if staged.label else {"recording": recording.pk}
        )


def _import_sentences(upload: Upload, path: Path, progress: Progress) -> Recording:
    """Import the video at `path` with the split method, script and cues of `upload`."""
    script = [from_stored_json(Prompt, line) for line in upload.script]
    cues = [from_stored_json(Segment, cue) for cue in upload.cues]
    split = SplitMethod(upload.split)
    return import_recording(path, upload.name, upload.signer, split, script, progress, cues=cues)


def _import_single_sign(upload: Upload, path: Path, progress: Progress) -> Recording:
    """Import the video at `path` as one clip with the label of `upload`, and return its recording."""
    gloss, sense = split_label(upload.label)
    entry = Entry(upload.name, path, gloss, upload.signer.name, sense=sense)
    if failed := Importer("webcam", progress).import_entries([entry]).failed:
        raise InputError(failed[0]["reason"])
    return Recording.objects.get(digest=compute_digest(path, MAX_BYTES))
