"""Saves one imported clip, or updates the clip that an earlier import created."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db import transaction

from apps.dictionary.labels import check_length, get_or_create_sense, resolve_sign_type
from apps.dictionary.models import Clip, Recording, Sense, Signer, SignType
from apps.dictionary.originals import delete_original_if_orphaned
from apps.dictionary.recordings import require_not_withdrawn
from sanketvaani.engine.formats.entries import Entry
from sanketvaani.errors import InputError
from sanketvaani.runtime.database_locks import Lock, lock_until_commit
from sanketvaani.storage.store import compute_fingerprint


@dataclass(frozen=True)
class ImportRow:
    """A validated entry of a sign list, with its sign type and the hash of its video."""

    entry: Entry
    type: SignType
    digest: str

    @cached_property
    def row_hash(self) -> str:
        """The hash of the row. An unchanged row is skipped, so it never overwrites an interpreter's edits."""
        entry = self.entry
        return compute_fingerprint(
            self.digest,
            entry.gloss,
            self.type.pk,
            entry.signer.lower(),
            entry.sense,
            entry.words,
            entry.example,
        )


def validate_entry(entry: Entry, types: Sequence[SignType]) -> SignType:
    """Validate the text fields of `entry`, and return its sign type. Raise InputError if one is invalid."""
    if entry.fault or not entry.gloss:
        raise InputError(entry.fault or "It has no gloss.")
    check_length("signer", entry.signer, 200)
    check_length("example", entry.example, 1000)
    for word in entry.words:
        check_length("word", word, 100)
    return resolve_sign_type(entry.gloss, entry.sense, entry.type, types)


@transaction.atomic
def save_clip(row: ImportRow, new_clip: Clip, row_hashes: Collection[str]) -> Clip:
    """Save `new_clip` for `row`, or relabel the clip of an earlier import, and return the saved clip.

    `row_hashes` holds the hashes of all rows in this import.
    """
    lock_until_commit(Lock.IMPORTING)
    recording = _save_recording(new_clip.recording)
    sense = _save_sense(row)
    imported_clips = recording.clips.exclude(imported_as="")
    clip = (
        imported_clips.filter(sense=sense).first()
        # Its row has been corrected, and the old label must not stay behind as a wrong sign.
        or imported_clips.filter(origin=new_clip.origin).exclude(imported_as__in=row_hashes).first()
        or new_clip
    )
    clip.recording, clip.sense, clip.type, clip.imported_as = recording, sense, row.type, row.row_hash
    clip.save()
    if clip.rests_before:
        Signer.objects.filter(pk=recording.signer_id, rest_clip=None).update(rest_clip=clip)
    return clip


def _save_recording(new_recording: Recording) -> Recording:
    """Return the stored recording with the same video, or save this one and its signer.

    Raise InputError if the video belongs to another named signer, or its signer has withdrawn.
    """
    recording = Recording.objects.filter(digest=new_recording.digest).first()
    signer = new_recording.signer
    if recording:
        require_not_withdrawn(recording.signer)
    if recording and (not signer.name or recording.signer.name.lower() == signer.name.lower()):
        return recording
    if recording and recording.signer.name:
        raise InputError(
            f"The same video is recorded as {recording.signer}'s. Change its signer in the admin."
        )
    if signer.name:
        signer = Signer.objects.filter(name__iexact=signer.name).first() or signer
    if signer.withdrawn_at:  # since the import began, so their erasure may have run already
        delete_original_if_orphaned(new_recording.digest)
    require_not_withdrawn(signer)
    if not signer.pk:
        signer.save()
    if recording:
        return reassign_recording(recording, signer)
    new_recording.signer = signer
    new_recording.save()
    return new_recording


def reassign_recording(recording: Recording, signer: Signer) -> Recording:
    """Assign `recording` to `signer`, and delete its former signer if unnamed and left without recordings."""
    former_signer_id, recording.signer = recording.signer_id, signer
    recording.save(update_fields=["signer"])
    Signer.objects.filter(pk=former_signer_id, name="", recordings=None).delete()
    return recording


def _save_sense(row: ImportRow) -> Sense:
    """Get or create the row's sense, and add its English words and example."""
    entry = row.entry
    sense = get_or_create_sense(entry.gloss, entry.sense, row.type)
    for word in set(entry.words) - {entry.gloss}:
        sense.words.get_or_create(text=word)
    if entry.example and not sense.examples.filter(text=entry.example).exists():
        sense.examples.create(text=entry.example)
    return sense
