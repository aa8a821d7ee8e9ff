"""Write zip archives with video: the whole corpus, or the sign list with its clips."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.db.models import Exists, Q, QuerySet

from apps.dictionary.models import Clip, Recording, Signer
from apps.dictionary.previews import build_clip_video
from apps.studio.exchange.exporting import build_entry, build_vocabularies, create_export, get_labelled_clips
from apps.studio.exchange.recording_matching import get_available_recordings
from apps.studio.exchange.splits import assign_split
from apps.studio.exchange.video_packing import VideoPacker
from sanketvaani.engine.formats.elan_writer import write_elan
from sanketvaani.engine.formats.sign_list import write_entries
from sanketvaani.engine.formats.tables import write_table
from sanketvaani.errors import InputError
from sanketvaani.storage.store import compute_fingerprint, write_atomically
from sanketvaani.system.thread_pool import Progress

PERMISSION = "dictionary.change_signer"  # held by administrators, who are responsible for consent
SPLITS = ("train", "dev", "test")

_COLUMNS = ["kind", "video", "start", "end", "text", "glosses", "domain", "signer"]


@dataclass(frozen=True)
class ArchiveSummary:
    recording_ids: list[int]
    consent_hash: str
    report_lines: list[str]


def get_exportable_recordings() -> QuerySet[Recording]:
    """Return the recordings of real signers who have a permission on record and have not withdrawn."""
    recordings = get_available_recordings().filter(signer__is_practice=False)
    return recordings.exclude(signer__permission=Signer.Permission.NONE).order_by("id")


def describe_excluded_signers() -> str:
    """Return a line that counts the excluded signers. It has no names, as a withdrawal is private."""
    signers = Signer.objects.filter(is_practice=False)
    withdrawn_count = signers.exclude(withdrawn_at=None).count()
    no_permission_count = signers.filter(withdrawn_at=None, permission=Signer.Permission.NONE).count()
    return (
        f"Signers left out: {no_permission_count} with no permission on record, {withdrawn_count} withdrawn."
    )


def compute_consent_hash(recording_ids: Collection[int]) -> str:
    """Hash what allows `recording_ids` to be exported: their signers' terms, and their recalls."""
    recordings = get_exportable_recordings().filter(pk__in=recording_ids)
    terms = [(r.pk, r.signer_id, r.signer.permission, r.signer.public_credit) for r in recordings]
    recalled = Clip.objects.filter(recording__in=recording_ids, status=Clip.Status.WRONG).order_by("pk")
    return compute_fingerprint([*terms, *recalled.values_list("pk", flat=True)])


def write_archive(
    kind: str, path: Path, progress: Progress, *, with_sound: bool = False, with_dropped_takes: bool = False
) -> ArchiveSummary:
    """Write a zip of `kind` ("corpus" or "signs") to `path` atomically.

    Raises InputError if there is nothing to export, or if consent changes while it is written.
    """
    write, recordings = WRITERS[kind], get_exportable_recordings()
    if kind == "signs":
        recordings = recordings.filter(pk__in=get_labelled_clips().values("recording"))
    else:
        recordings = recordings.filter(
            Q(pk__in=get_labelled_clips().values("recording")) | Q(sentences__dropped=False)
        ).distinct()
    selected = list(recordings)
    if not selected:
        raise InputError(f"There is nothing to export. {describe_excluded_signers()}")
    ids = [recording.pk for recording in selected]
    consent_hash = compute_consent_hash(ids)
    try:
        with write_atomically(path) as temporary_path:
            with ZipFile(temporary_path, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
                packer = VideoPacker(archive, temporary_path.parent, with_sound, with_dropped_takes)
                manifest = write(packer, selected, progress)
                manifest |= {"with_sound": with_sound, "with_dropped_takes": with_dropped_takes}
                manifest["left_out"] = describe_excluded_signers()
                manifest["signers"] = [
                    _describe_signer(signer) for signer in dict.fromkeys(r.signer for r in selected)
                ]
                archive.writestr("manifest.json", json.dumps(manifest, ensure_ascii=False, indent=1))
            if consent_hash != compute_consent_hash(ids) or get_exportable_recordings().filter(
                pk__in=ids
            ).count() != len(ids):
                raise InputError(
                    "A permission changed or a sign was recalled during the export. Export again."
                )
    except OSError as error:
        raise InputError(f"Cannot export: {error.strerror} ({error.filename or path}).") from error
    counts = ", ".join(f"{count} {name}" for name, count in manifest["counts"].items())
    return ArchiveSummary(ids, consent_hash, [f"Exported: {counts}.", manifest["left_out"]])


def _describe_signer(signer: Signer) -> dict[str, Any]:
    """Return the manifest entry of `signer`. Licence terms are included; consent terms are not."""
    licence = signer.terms if signer.permission == Signer.Permission.LICENCE else ""
    return {"id": signer.pk, "credit": signer.credit, "permission": signer.permission, "licence": licence}


def _write_corpus(packer: VideoPacker, recordings: list[Recording], progress: Progress) -> dict[str, Any]:
    """Add videos, ELAN files and a CSV for each split to the archive, and return their manifest entries."""
    rows: dict[str, list[list[Any]]] = {split: [] for split in SPLITS}
    archive, elan_vocabularies, manifest_entries = packer.archive, build_vocabularies(), []
    for index, recording in enumerate(recordings):
        progress(index, len(recordings), "Packing recordings")
        (video, digest), elan = packer.pack_recording(recording, "videos", progress), None
        annotation = create_export(recording, reviewed_only=True)
        if annotation.sentences:
            elan = f"annotations/{recording.digest[:16]}.eaf"
            archive.writestr(elan, write_elan(replace(annotation, video=f"../{video}"), elan_vocabularies))
        recalled = Clip.objects.filter(status=Clip.Status.WRONG).filter_cores_in_outer_range()
        for sentence in recording.sentences.filter(~Exists(recalled), dropped=False, doubt=""):
            marks = [m for m in annotation.marks if sentence.start <= (m.start + m.end) / 2 < sentence.end]
            glosses = " ".join(mark.gloss or "?" for mark in marks if not mark.combined)
            row = ["sentence", video, sentence.start, sentence.end, sentence.text, glosses, sentence.domain]
            rows[assign_split(sentence.text, recording.digest)].append([*row, recording.signer_id])
        for clip in get_labelled_clips().filter(recording=recording, sentence=None):
            row = ["sign", video, clip.core_start, clip.core_end, "", str(clip.sense), ""]
            rows[assign_split("", recording.digest)].append([*row, recording.signer_id])
        metadata = {
            "sha256": digest,
            "original_sha256": recording.digest,
            "seconds": recording.seconds,
            "signer": recording.signer_id,
        }
        manifest_entries.append({"video": video, "annotations": elan} | metadata)
    for split, split_rows in rows.items():
        archive.writestr(f"{split}.csv", write_table([_COLUMNS, *split_rows]))
    return {
        "counts": {split: len(split_rows) for split, split_rows in rows.items()},
        "recordings": manifest_entries,
    }


def _write_signs(packer: VideoPacker, recordings: list[Recording], progress: Progress) -> dict[str, Any]:
    """Add the labelled clips and `signs.csv` to the archive, and return their manifest entries."""
    clips, entries, signers = list(get_labelled_clips().filter(recording__in=recordings)), [], {}
    archive, packed_names = packer.archive, dict[int, str]()
    for index, clip in enumerate(clips):
        progress(index, len(clips), "Packing clips")
        if clip.sentence_id:
            name = f"clips/{clip.pk}.mp4"
            archive.write(build_clip_video(clip), name, ZIP_STORED)
        elif not (name := packed_names.get(clip.recording_id, "")):
            name, _ = packer.pack_recording(clip.recording, "clips", progress)
            packed_names[clip.recording_id] = name
        signers[name] = clip.recording.signer_id
        entries.append(build_entry(clip, name))
    archive.writestr("signs.csv", write_entries(entries))
    return {"counts": {"clips": len(entries)}, "signer_of": signers}


WRITERS: dict[str, Callable[[VideoPacker, list[Recording], Progress], dict[str, Any]]] = {
    "corpus": _write_corpus,
    "signs": _write_signs,
}
