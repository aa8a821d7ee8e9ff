"""Import an ELAN or VIA file: plan the changes for the preview, then store them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction

from apps.core.audit import record_action
from apps.dictionary.marks import build_mark, discard_clips, save_marks
from apps.dictionary.models import Clip, Recording, Sentence, SignType
from apps.dictionary.recordings import require_not_withdrawn, set_sentence_range
from apps.studio.exchange.planning import plan_import
from apps.studio.exchange.plans import MarkStep, Plan
from apps.studio.exchange.recording_matching import match_recordings
from apps.studio.exchange.sentence_assignment import (
    create_sentences_for_unassigned_marks,
    find_sentence_index,
)
from apps.studio.exchange.snapshots import FileVersion, save_imported_version
from sanketvaani.engine.footage.track import Track
from sanketvaani.engine.formats.annotation_files import read_annotation_file
from sanketvaani.engine.formats.tier_marks import build_annotation
from sanketvaani.engine.formats.tier_roles import Use, guess_mapping, guess_uses
from sanketvaani.engine.formats.tiers import AnnotationFile
from sanketvaani.errors import InputError
from sanketvaani.storage.store import compute_fingerprint
from sanketvaani.system.thread_pool import Progress, ignore_progress


@dataclass
class Preview:
    """The import plan for each recording, and notes about the whole file."""

    plans: list[Plan]
    notes: list[str]

    @property
    def unplaced(self) -> list[str]:
        return [fault for plan in self.plans for fault in plan.unplaced]

    @property
    def conflicts(self) -> list[str]:
        return [conflict for plan in self.plans for conflict in plan.conflicts]

    @property
    def key(self) -> str:
        return compute_fingerprint([plan.get_hash_input() for plan in self.plans])


def import_annotations(user: User | None, recording: Recording, path: Path) -> Preview:
    """Import `path` onto `recording` with the guessed tier mapping.

    If any annotation cannot be placed, raises InputError and stores nothing.
    """
    file = read_annotation_file(path)
    require_unambiguous_tiers(file, {})
    tiers = file.merge_tiers()
    if any(tier.spans for tier in tiers) and set(guess_uses(tiers).values()) == {Use.NONE}:
        raise InputError(
            f"No tier of {path.name} looks like glosses or sentences. Map them on the import screen."
        )
    return import_file(user, path, recording)


def require_unambiguous_tiers(file: AnnotationFile, tier_mapping: Mapping[str, str]) -> None:
    """Raise InputError if several tiers fit one use equally well and `tier_mapping` does not decide it."""
    for use, names in guess_mapping(file.merge_tiers()).ambiguous.items():
        if use not in tier_mapping.values() and not tier_mapping.keys() >= set(names):
            quoted_names = ", ".join(f"“{name[:60]}”" for name in names[:10])
            raise InputError(
                f"Any of the tiers {quoted_names} could be the {use} tier. "
                "Map the tiers on the import screen, "
                f"or with import_annotations --tier NAME {use}."
            )


def resolve_tier_uses(file: AnnotationFile, tier_mapping: Mapping[str, str]) -> dict[str, Use]:
    """Return the use of each tier of `file`: the one in `tier_mapping`, or else the guessed one."""
    uses = guess_uses(file.merge_tiers())
    for name, use in tier_mapping.items():
        if name not in uses:
            raise InputError(f"The file has no tier named {name}. It has: {', '.join(uses)}.")
        if use not in list(Use):
            raise InputError(f"A tier's use is one of {', '.join(Use)}, not “{use}”.")
        uses[name] = Use(use)
    return uses


def build_preview(
    file: AnnotationFile,
    recording: Recording | None,
    video: str,
    tier_mapping: Mapping[str, str],
    prefer_file: bool = False,
) -> Preview:
    """Plan the import of `file` without storing anything. `recording` and `video` may be left to matching."""
    uses, pairs = resolve_tier_uses(file, tier_mapping), match_recordings(file, recording, video)
    require_unambiguous_tiers(file, tier_mapping)
    tags = list(SignType.objects.values_list("tag", flat=True))
    result = Preview([], list(file.notes))
    if unused := [tier.name for tier in file.merge_tiers() if tier.spans and uses[tier.name] == Use.NONE]:
        result.notes.append(f"Tiers left out: {', '.join(unused)}.")
    if not file.one_scene and (skipped_count := len(file.videos) - len(pairs)):
        result.notes.append(f"Videos left out, as no recording is attached to them: {skipped_count}.")
    for source, target in pairs:
        require_not_withdrawn(target.signer)
        plan = plan_import(
            target, source, build_annotation(source, uses, tags), set(uses.values()), prefer_file
        )
        create_sentences_for_unassigned_marks(plan)
        result.plans.append(plan)
    return result


def import_file(
    user: User | None,
    path: Path,
    recording: Recording | None = None,
    video: str = "",
    chosen: Mapping[str, str] | None = None,
    *,
    partly: bool = False,
    prefer_file: bool = False,
    previewed: str = "",
    progress: Progress = ignore_progress,
) -> Preview:
    """Import the annotation file `path` in one transaction, and return the plans that were applied.

    `chosen` maps tier names to uses. `partly` skips annotations that cannot be placed, instead of raising
    InputError. If `previewed` is set, it must equal the `Preview.key` of the current plans.
    """
    file = read_annotation_file(path)
    recording_ids = [target.pk for _, target in match_recordings(file, recording, video)]
    progress(0, 0, "Storing sentences and marks")
    with transaction.atomic():
        list(Recording.objects.filter(pk__in=recording_ids).select_for_update(no_key=True).values_list("pk"))
        list(
            Sentence.objects.filter(recording__in=recording_ids)
            .select_for_update(of=["self"])
            .values_list("pk")
        )
        result = build_preview(file, recording, video, chosen or {}, prefer_file)
        if previewed and previewed != result.key:
            raise InputError("The annotation has changed since your preview, so nothing was stored.")
        if (unplaced := result.unplaced) and not partly:
            raise InputError(
                f"{len(unplaced)} of the annotations in {path.name} cannot be placed, so nothing was stored. "
                f"{unplaced[0]}"
            )
        for plan in result.plans:
            _apply_plan(plan)
            save_imported_version(plan.recording, plan.video, plan.history, _resolve_added_rows(plan))
            unplaced_note = f"; {len(plan.unplaced)} not placed" if plan.unplaced else ""
            record_action(
                user,
                plan.recording,
                f"Imported {path.name} ({plan.describe_changes()}{unplaced_note}).",
                action="recording.import_annotations",
            )
    return result


def _apply_plan(plan: Plan) -> None:
    """Write the sentence and mark changes of `plan` to the database."""
    track, sentences = Track.from_bytes(plan.recording.track), []
    for step in plan.sentences:
        sentence = step.stored or Sentence()
        if step.before and step.before.text != step.after.text:
            discard_clips(sentence.clips.filter(extent=Clip.Extent.SENTENCE))
        if step.outcome == "removed":
            sentence.dropped = True
            sentence.save(update_fields=["dropped"])
        elif step.outcome in ("added", "changed"):
            sentence.recording = plan.recording
            sentence.text, sentence.domain = step.after.text, step.after.domain
            set_sentence_range(sentence, step.after.start, step.after.end, track)
        sentences.append(sentence)
    index_by_id = {sentence.pk: index for index, sentence in enumerate(sentences)}
    old_sentence_ids = dict(plan.recording.clips.filter(sentence__isnull=False).values_list("pk", "sentence"))
    dirty_indexes = {index for index, step in enumerate(plan.sentences) if step.outcome == "changed"}
    marks_by_sentence: dict[int, list[MarkStep]] = defaultdict(list)
    for mark in plan.marks:
        old_index = index_by_id[old_sentence_ids[mark.after.id]] if mark.after.id else None
        if old_index is not None and mark.outcome == "removed":
            dirty_indexes.add(old_index)
            continue
        is_unmodified = mark.outcome in ("unchanged", "kept", "left")
        keeps_sentence = (
            old_index is not None
            and is_unmodified
            and plan.sentences[old_index].outcome not in ("changed", "removed")
        )
        new_index = (
            old_index
            if old_index is not None and keeps_sentence
            else find_sentence_index(mark.after, plan.sentences)
        )
        marks_by_sentence[new_index].append(mark)
        if old_index is not None and old_index != new_index:
            Clip.objects.filter(pk=mark.after.id or 0).update(sentence=sentences[new_index])
            dirty_indexes |= {old_index, new_index}
        elif not is_unmodified:
            dirty_indexes.add(new_index)
    for index in dirty_indexes:
        steps = marks_by_sentence[index]
        saved = save_marks(sentences[index], [step.after for step in steps])
        # Not `approve`, which would also approve drafts that the file says nothing about.
        approved_ids = [
            mark.id for mark, step in zip(saved, steps, strict=True) if step.should_approve and mark.id
        ]
        Clip.objects.filter(pk__in=approved_ids, status=Clip.Status.DRAFT).update(status=Clip.Status.IN_USE)


def _resolve_added_rows(plan: Plan) -> FileVersion:
    """Return `plan.next_base` with the ids that `_apply_plan` gave to the added sentences and marks."""
    sentence_ids = {(s.start, s.end): s.pk for s in plan.recording.sentences.order_by("pk")}
    clips = plan.recording.clips.filter(sentence__isnull=False).exclude(extent=Clip.Extent.SENTENCE)
    clip_ids = {
        (mark.start, mark.end, mark.gloss, mark.combined): mark.id
        for mark in map(build_mark, clips.select_related("sense__gloss", "type").order_by("pk"))
    }
    return FileVersion(
        [replace(e, row_id=e.row_id or sentence_ids.get((e.start, e.end))) for e in plan.next_base.sentences],
        [
            replace(e, row_id=e.row_id or clip_ids.get((e.start, e.end, e.value.gloss, e.value.combined)))
            for e in plan.next_base.marks
        ],
    )
