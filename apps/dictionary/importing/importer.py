"""Imports single-sign clips. Each is saved in its own transaction, so an interrupted import can resume."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import asdict, dataclass, field
from typing import Any

from apps.dictionary.examples import embed_examples
from apps.dictionary.importing.report import ImportReport
from apps.dictionary.importing.saving import ImportRow, save_clip, validate_entry
from apps.dictionary.models import Clip, Recording, SenseExample, Signer, SignType
from apps.dictionary.models.clips import MAX_SECONDS
from apps.dictionary.preparation import build_recipe, is_prepared, measure_clip, prepare_from_recording
from apps.dictionary.recordings import compute_digest, require_not_withdrawn, store_original
from apps.dictionary.withdrawn_footage import get_withdrawn_digests
from sanketvaani.engine.footage.boundaries import find_boundaries, find_letter_boundaries
from sanketvaani.engine.footage.colour import ColourProfile, compute_median_colour_profile
from sanketvaani.engine.footage.decoder_probe import DecoderProbe
from sanketvaani.engine.footage.scene import measure_scene
from sanketvaani.engine.footage.track import Track
from sanketvaani.engine.footage.tracking import track_clip
from sanketvaani.engine.formats.entries import Entry
from sanketvaani.engine.selection.lexicon import Role
from sanketvaani.errors import InputError
from sanketvaani.storage.hashing import to_stored_json
from sanketvaani.system.thread_pool import Progress, map_in_threads

logger = logging.getLogger(__name__)

MAX_BYTES = 2 * 10**9
_COLOUR_SAMPLE_SIZE = 7  # clips from which a new signer's typical colours are taken


@dataclass
class Importer:
    """Imports entries from one origin, and accumulates the results in `report`."""

    origin: str
    progress: Progress
    new_signers: Mapping[str, Any] = field(default_factory=dict)  # fields for each signer that it creates
    track: Callable[[Entry], Track] | None = None  # for drawn clips, whose pose is known
    report: ImportReport = field(default_factory=ImportReport)
    _decoder_probe: DecoderProbe = field(default_factory=lambda: DecoderProbe(MAX_SECONDS))

    def import_entries(self, entries: Sequence[Entry]) -> ImportReport:
        """Import the `entries` that are new or changed, and return the report."""
        rows = self._validate_entries(entries)
        row_hashes = {row.row_hash for row in rows}
        existing_hashes = set(
            Clip.objects.filter(imported_as__in=row_hashes).values_list("imported_as", flat=True)
        )
        known_recordings = Recording.objects.filter(digest__in=[row.digest for row in rows])
        existing_hashes.update(*known_recordings.values_list("deleted_rows", flat=True))
        new_rows = list({row.row_hash: row for row in rows if row.row_hash not in existing_hashes}.values())
        self.report.unchanged += len(rows) - len(new_rows)

        new_rows = self._reject_withdrawn_rows(new_rows)
        stored = Recording.objects.filter(digest__in=[row.digest for row in new_rows]).select_related(
            "signer"
        )
        recordings = {recording.digest: recording for recording in stored}
        with self._decoder_probe:
            signers = self._resolve_signers(new_rows, recordings)
            outcomes = map_in_threads(
                lambda row: self._prepare_clip(row, recordings.get(row.digest), signers), new_rows
            )
            for done_count, (row, outcome) in enumerate(outcomes, 1):
                self._save_outcome(row, outcome, row_hashes)
                self.progress(done_count, len(new_rows), "Importing signs")
        embed_examples(SenseExample.objects.all())
        return self.report

    def _validate_entries(self, entries: Sequence[Entry]) -> list[ImportRow]:
        """Validate and hash each entry. Report the invalid ones, and return rows for the others."""
        types, rows = list(SignType.objects.all()), []
        for done, entry in enumerate(entries, 1):
            try:
                rows.append(
                    ImportRow(entry, validate_entry(entry, types), compute_digest(entry.path, MAX_BYTES))
                )
            except InputError as error:
                self.report.add_failure(entry.name, str(error))
            self.progress(done, len(entries), "Reading files")
        return rows

    def _reject_withdrawn_rows(self, rows: list[ImportRow]) -> list[ImportRow]:
        """Report and drop a withdrawn signer's footage, unless someone must record a new consent for it."""
        withdrawn = get_withdrawn_digests()
        grants_permission = "permission" in self.new_signers
        accepted = []
        for row in rows:
            if row.digest in withdrawn and (grants_permission or not row.entry.signer):
                self.report.add_failure(row.entry.name, "Its signer has withdrawn, so it cannot be used.")
            else:
                accepted.append(row)
        return accepted

    def _resolve_signers(self, rows: list[ImportRow], recordings: dict[str, Recording]) -> dict[str, Signer]:
        """Return all named signers by lower-case name, each with a colour profile. New ones are not saved
        yet.

        Recordings that are measured for a colour profile are added to `recordings`.
        """
        signers = {signer.name.lower(): signer for signer in Signer.objects.exclude(name="")}
        rows_by_signer = defaultdict(list)
        for row in rows:
            existing = signers.get(row.entry.signer.lower())
            if row.entry.signer and not (existing and existing.look):
                rows_by_signer[row.entry.signer.lower()].append(row)
        sample = [
            row
            for group in rows_by_signer.values()
            for row in group[:: -(-len(group) // _COLOUR_SAMPLE_SIZE)]
        ]
        unmeasured = [row for row in sample if row.digest not in recordings]
        for done, (row, outcome) in enumerate(map_in_threads(self._measure_recording, unmeasured), 1):
            if not outcome.exception():  # an invalid file is reported when it is imported
                recordings[row.digest] = outcome.result()
            self.progress(done, len(unmeasured), "Measuring each signer's colours")
        for name, group in rows_by_signer.items():
            measured = [recordings[row.digest] for row in group if row.digest in recordings]
            if looks := [ColourProfile.from_json(recording.scene["look"]) for recording in measured]:
                look = to_stored_json(compute_median_colour_profile(looks))
                signers.setdefault(name, self._build_signer(group[0].entry.signer, look)).look = look
                Signer.objects.filter(name__iexact=name, look__isnull=True).update(look=look)
        return signers

    def _build_signer(self, name: str, look: dict[str, Any]) -> Signer:
        return Signer(name=name, look=look, **self.new_signers)

    def _track_pose(self, entry: Entry) -> Track:
        """Track the signer's pose in the entry's video, after checking that it does not crash the decoder."""
        self._decoder_probe.check_file(entry.path)
        return track_clip(entry.path, MAX_SECONDS)

    def _measure_recording(self, row: ImportRow) -> Recording:
        """Return an unsaved recording with the pose track and scene of the row's video."""
        track = (self.track or self._track_pose)(row.entry)
        scene = measure_scene(row.entry.path, track).to_json()
        return Recording(
            name=row.entry.name, digest=row.digest, seconds=track.seconds, scene=scene, track=track.to_bytes()
        )

    def _prepare_clip(self, row: ImportRow, recording: Recording | None, signers: dict[str, Signer]) -> Clip:
        """Store the original, prepare the clip's video, and return the unsaved clip.

        It runs in a thread, so it must not use the database.
        """
        recording = recording or self._measure_recording(row)
        if row.entry.signer or not recording.pk:
            named_signer = signers.get(row.entry.signer.lower())
            recording.signer = named_signer or self._build_signer(row.entry.signer, recording.scene["look"])
        require_not_withdrawn(recording.signer)
        store_original(recording, row.entry.path)
        track = Track.from_bytes(recording.track)
        is_letter = row.type.role == Role.LETTER
        boundaries = find_letter_boundaries(track, row.entry.gloss) if is_letter else find_boundaries(track)
        clip = Clip(recording=recording, type=row.type, origin=self.origin, **asdict(boundaries))
        measure_clip(clip)
        if not is_prepared(recipe := build_recipe(clip)):
            prepare_from_recording(recipe, recording)
        return clip

    def _save_outcome(self, row: ImportRow, outcome: Future[Clip], row_hashes: set[str]) -> None:
        """Save the clip that `outcome` holds, or report its failure."""
        try:
            clip = save_clip(row, outcome.result(), row_hashes)
        except InputError as error:
            self.report.add_failure(row.entry.name, str(error))
        except OSError as error:
            raise InputError(f"Cannot store {row.entry.name}: {error.strerror}.") from error
        except ArithmeticError, LookupError, ValueError:
            logger.info("Could not import %s.", row.entry.name, exc_info=True)
            self.report.add_failure(row.entry.name, "The signer's pose in it could not be tracked.")
        else:
            self.report.imported += 1
            self.report.unnamed_count += not clip.recording.signer.name
