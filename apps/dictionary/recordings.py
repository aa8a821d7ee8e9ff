"""Imports a recording of sentences, and sets the time range of each sentence."""

import shutil
from pathlib import Path

import numpy as np
from django.db import transaction

from apps.core.file_integrity import compute_checksum
from apps.core.storage import get_media_store
from apps.dictionary.models import Clip, Recording, Sentence, Signer
from apps.dictionary.originals import record_owner
from sanketvaani.engine.footage.scene import Scene, measure_scene
from sanketvaani.engine.footage.track import SAMPLE_RATE, Track
from sanketvaani.engine.footage.tracking import track_recording
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress

MAX_SECONDS = 3 * 60 * 60
MAX_BYTES = 64 * 10**9


def get_or_create_signer(name: str) -> Signer:
    """Get or create the signer called `name`, ignoring case. Raise InputError if the name is invalid."""
    name = " ".join(name.split())
    if not name or len(name) > 200 or not name.isprintable():
        raise InputError("A signer's name is 1 to 200 characters of text.")
    signer, _ = Signer.objects.get_or_create(name__iexact=name, defaults={"name": name})
    return signer


def compute_digest(path: Path, max_bytes: int) -> str:
    """Return the file's SHA-256 hex digest. Raise InputError if it is unreadable or exceeds `max_bytes`."""
    if not path.is_file():
        raise InputError("There is no such file.")
    if path.stat().st_size > max_bytes:
        raise InputError(f"It is larger than {max_bytes // 10**9} GB.")
    try:
        return compute_checksum(path)
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from error


def store_original(recording: Recording, path: Path) -> None:
    """Copy the video at `path` into the store as the original of `recording`, unless it is there already."""
    if not (recording.pk and get_media_store().has_file(recording.path)):
        record_owner(recording)
        with get_media_store().write_file(recording.path) as copy:
            shutil.copyfile(path, copy)


def require_not_withdrawn(signer: Signer) -> None:
    """Raise InputError if `signer` has withdrawn."""
    if signer.withdrawn_at:
        raise InputError(f"{signer} has withdrawn, so no footage of theirs can be used.")


def add_recording(path: Path, name: str, signer: Signer, progress: Progress) -> Recording:
    """Store the video at `path`, track the signer's pose, and return the recording.

    A video that is stored already returns its existing recording.
    """
    require_not_withdrawn(signer)
    digest = compute_digest(path, MAX_BYTES)
    if recording := Recording.objects.filter(digest=digest).first():
        if recording.signer != signer:
            raise InputError(f"The same video is recorded as {recording.signer}'s.")
        return recording
    track = track_recording(path, MAX_SECONDS, progress)
    middle = max(0.0, float(np.median(np.flatnonzero(track.detected))) // SAMPLE_RATE - 30)
    scene = measure_scene(path, track.slice_by_time(middle, middle + 60), middle).to_json()
    recording = Recording(
        signer=signer, name=name, digest=digest, seconds=track.seconds, scene=scene, track=track.to_bytes()
    )
    signer.refresh_from_db(fields=["withdrawn_at"])  # tracking takes minutes
    require_not_withdrawn(signer)
    store_original(recording, path)
    recording.save()
    Signer.objects.filter(pk=signer.pk, look__isnull=True).update(look=scene["look"])
    return recording


@transaction.atomic
def set_sentence_range(sentence: Sentence, start: float, end: float, track: Track | None = None) -> None:
    """Save a new or moved sentence with its time range in seconds, and measure its framing.

    `track` is the recording's pose track, if it is loaded already. Marks do not move: call
    `marks.reassign_marks` once all sentences of the recording are saved.
    """
    recording = sentence.recording
    start, end = (
        round(min(max(time, 0), recording.seconds) * SAMPLE_RATE) / SAMPLE_RATE for time in (start, end)
    )
    if end - start < 0.2:
        raise InputError(
            f"A sentence must last 0.2 s or more, within the recording's {recording.seconds:g} s."
        )
    if not sentence.scene or (start, end) != (sentence.start, sentence.end):
        part = (track or Track.from_bytes(recording.track)).slice_by_time(start, end)
        sentence.scene = measure_scene(
            get_media_store().get_local_path(recording.path), part, start, Scene.from_json(recording.scene)
        ).to_json()
        if sentence.pk:
            whole_clips = sentence.clips.filter(extent=Clip.Extent.SENTENCE)
            whole_clips.exclude(status=Clip.Status.WRONG).update(status=Clip.Status.RETIRED)
            whole_clips.update(sentence=None)
    sentence.start, sentence.end = start, end
    sentence.save()
