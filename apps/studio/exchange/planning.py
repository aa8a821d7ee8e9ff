"""Plan the changes that an annotation would make to a recording, without writing anything."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any

from apps.dictionary.labels import check_length, resolve_sign_type
from apps.dictionary.marks import build_mark
from apps.dictionary.models import Clip, Recording, Sense, Sentence, SignType
from apps.dictionary.models.clips import MAX_SECONDS
from apps.studio.exchange.pairing import compute_overlap, score_marks, score_sentences
from apps.studio.exchange.plan_notes import report_decisions, report_effects
from apps.studio.exchange.plans import MarkStep, Plan, SentenceStep
from apps.studio.exchange.snapshots import FileVersion, load_history
from apps.studio.exchange.three_way_merge import Decision, FileOrigin, ThreeWayMerge, VersionEntry
from sanketvaani.engine.footage.track import SAMPLE_RATE
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.engine.formats.tier_roles import Use
from sanketvaani.engine.formats.tiers import Annotation, Utterance, Video, clean_value
from sanketvaani.engine.selection.lexicon import Role
from sanketvaani.errors import InputError

MIN_SENTENCE_SECONDS = 0.2
_MAX_MARK_SECONDS = MAX_SECONDS - 2
_END_TOLERANCE = 2  # frames: players disagree by this much about where a video ends


def plan_import(
    recording: Recording, video: Video, annotation: Annotation, uses: Collection[Use], prefer_file: bool
) -> Plan:
    """Plan the import of `annotation`, which was read from `video` with the tier uses `uses`.

    A field that the file has no tier for stays as stored. `prefer_file` resolves conflicts for the file.
    """
    unplaced, types = list(annotation.faults), list(SignType.objects.all())
    version = FileVersion(
        _check_sentences(recording, annotation, unplaced),
        _check_marks(recording, annotation, types, unplaced),
    )
    history = load_history(recording, video, version)
    plan = Plan(recording, video, history, unplaced, list(annotation.notes))
    read_keys = {entry.key for entry in version.sentences} | {entry.key for entry in version.marks}
    options: dict[str, Any] = {
        "origin": history.origin,
        "is_older_than_base": history.is_older_than_base,
        # An annotation with no times has no key to match, and must not be read as deleted.
        "can_remove": history.can_remove and not annotation.faults,
        "unread_keys": video.collect_keys() - read_keys,
        "prefer_file": prefer_file,
    }
    sentences = recording.sentences.in_bulk()
    _plan_marks(plan, version.marks, sentences.values(), types, uses, options)
    _plan_sentences(plan, version.sentences, sentences, uses, options)
    report_effects(plan)
    return plan


def _check_sentences(
    recording: Recording, annotation: Annotation, unplaced: list[str]
) -> list[VersionEntry[Utterance]]:
    """Return the sentences that can be placed, and append to `unplaced` why each other one cannot."""
    entries = []
    for key, sentence in zip(annotation.sentence_keys, annotation.sentences, strict=True):
        try:
            check_length("domain", sentence.domain, 50)
            sentence = _snap_to_frames(sentence, recording)
            if sentence.end - sentence.start < MIN_SENTENCE_SECONDS - 1e-6:
                raise InputError(f"It lasts less than {MIN_SENTENCE_SECONDS} s.")
            entries.append(VersionEntry(key, sentence))
        except InputError as error:
            unplaced.append(f"The sentence “{sentence.text[:60]}” at {sentence.start:.2f} s: {error}")
    return entries


def _check_marks(
    recording: Recording, annotation: Annotation, types: list[SignType], unplaced: list[str]
) -> list[VersionEntry[Mark]]:
    """Return the marks that can be placed, and append to `unplaced` why each other one cannot."""
    entries = []
    for key, mark in zip(annotation.mark_keys, annotation.marks, strict=True):
        try:
            mark = _snap_to_frames(mark, recording)
            if mark.end > mark.start + _MAX_MARK_SECONDS:
                raise InputError(f"It lasts more than {_MAX_MARK_SECONDS} s.")
            if mark.face not in ("", *Clip.Face.values):
                raise InputError(f"Its facial grammar “{mark.face}” is not question or negation.")
            resolve_sign_type(mark.gloss, mark.sense, mark.type, types)
            entries.append(VersionEntry(key, mark))
        except InputError as error:
            unplaced.append(f"The mark {mark.gloss[:60] or 'with no label'} at {mark.start:.2f} s: {error}")
    return entries


def _plan_sentences(
    plan: Plan,
    entries: list[VersionEntry[Utterance]],
    sentences: dict[int, Sentence],
    uses: Collection[Use],
    options: dict[str, Any],
) -> None:
    """Merge the file's sentence `entries` with the stored `sentences`, and add the steps to `plan`."""

    def complete_sentence(sentence: Utterance, base: Utterance | None) -> Utterance:
        return replace(sentence, domain=base.domain) if base and Use.DOMAIN not in uses else sentence

    decisions = ThreeWayMerge(
        {pk: _to_utterance(sentence) for pk, sentence in sentences.items()},
        score_sentences,
        complete_sentence,
        lambda stored, merged: replace(complete_sentence(merged, stored), text=merged.text or stored.text),
        base=plan.history.base.sentences,
        ancestors=[{e.row_id: e.value for e in version.sentences} for version in plan.history.ancestors],
        **options,
    ).merge(entries)
    base_entries = {entry.row_id: entry for entry in plan.history.base.sentences}
    marks = [step.after for step in plan.marks if step.outcome != "removed"]
    surviving = [decision.merged for decision in decisions if decision.merged and decision.outcome != "left"]
    for decision in decisions:
        if decision.outcome == "removed" and (removed := decision.stored):
            inside = [mark for mark in marks if compute_overlap(mark, removed) > 0]
            if any(
                all(compute_overlap(mark, s) < compute_overlap(mark, removed) for s in surviving)
                for mark in inside
            ):
                plan.notes.append(
                    f"The file lacks “{removed.text[:60]}”, which stays because it holds marks."
                )
                _cancel_decision(decision, base_entries.get(decision.row_id))
    unmoved = [sentences[d.row_id] for d in decisions if d.row_id and d.outcome in ("left", "kept")]
    for decision in decisions:
        merged, stored = decision.merged, decision.stored
        is_placed = merged and not (stored and (stored.start, stored.end) == (merged.start, merged.end))
        # A stored sentence may extend over a dropped take, as after two sentences were merged in the file.
        obstacles = (other for other in unmoved if not (stored and other.dropped))
        if merged and is_placed and any(_covers_half(merged, other) for other in obstacles):
            plan.unplaced.append(
                f"The sentence “{merged.text[:60]}” at {merged.start:.2f} s: "
                "It lies over a stored sentence with "
                "other boundaries. Split or merge the stored ones first."
            )
            _cancel_decision(decision, base_entries.get(decision.row_id))
        if after := decision.merged or decision.stored:
            row = sentences.get(decision.row_id or 0)
            plan.sentences.append(SentenceStep(decision.stored, after, decision.outcome, row))
    plan.sentences.sort(key=lambda step: step.after.start)
    plan.next_base.sentences = [decision.next_base for decision in decisions if decision.next_base]
    report_decisions(plan, decisions)


def _cancel_decision(decision: Decision[Utterance], base: VersionEntry[Utterance] | None) -> None:
    """Reset `decision` so that the stored sentence and its base version stay unchanged."""
    decision.outcome, decision.merged = "left", decision.stored
    decision.next_base = base if decision.stored else None


def _covers_half(first: Utterance, second: Sentence) -> bool:
    """Return whether the two overlap by more than half of the shorter one."""
    return compute_overlap(first, second) > min(first.end - first.start, second.end - second.start) / 2


def _to_utterance(sentence: Sentence) -> Utterance:
    return Utterance(sentence.start, sentence.end, clean_value(sentence.text), clean_value(sentence.domain))


def _plan_marks(
    plan: Plan,
    entries: list[VersionEntry[Mark]],
    sentences: Collection[Sentence],
    types: list[SignType],
    uses: Collection[Use],
    options: dict[str, Any],
) -> None:
    """Merge the file's mark `entries` with the stored marks, and add the steps to `plan`."""
    rows = plan.recording.clips.filter(sentence__isnull=False).exclude(extent=Clip.Extent.SENTENCE)
    clips = rows.select_related("sense__gloss", "type").order_by("id").in_bulk()
    recalled_ids = {pk for pk, clip in clips.items() if clip.status == Clip.Status.WRONG}
    marked_ids = {clip.sentence_id for clip in clips.values()}
    marked_sentences = [sentence for sentence in sentences if sentence.pk in marked_ids]
    decisions = ThreeWayMerge(
        {pk: build_mark(clip) for pk, clip in clips.items()},
        score_marks,
        partial(_complete_mark, uses, types),
        partial(_overlay_mark, uses, types),
        base=plan.history.base.marks,
        ancestors=[{e.row_id: e.value for e in version.marks} for version in plan.history.ancestors],
        locked_ids=recalled_ids,
        is_safe_addition=lambda mark: (
            not any(compute_overlap(mark, sentence) > 0 for sentence in marked_sentences)
        ),
        **options,
    ).merge(entries)
    if plan.history.origin == FileOrigin.UNTRACKED_EXPORT and Use.GLOSS in uses and not plan.unplaced:
        exported_ids = {sentence.pk for sentence in sentences if not sentence.dropped}
        for decision in decisions:
            # Either the file deleted this mark, or it was added here after the export.
            if decision.outcome == "left" and clips[decision.row_id or 0].sentence_id in exported_ids:
                decision.is_conflict = not options["prefer_file"] or decision.row_id in recalled_ids
                decision.outcome = "kept" if decision.is_conflict else "removed"
    for decision in decisions:
        if after := decision.merged or decision.stored:
            status = clips[decision.row_id].status if decision.row_id else Clip.Status.DRAFT
            plan.marks.append(_build_mark_step(decision, after, status, plan.history.origin))
    plan.marks.sort(key=lambda step: (step.after.start, step.after.end))
    plan.next_base.marks = [decision.next_base for decision in decisions if decision.next_base]
    report_decisions(plan, decisions, recalled_ids)


def _build_mark_step(decision: Decision[Mark], after: Mark, status: str, origin: FileOrigin) -> MarkStep:
    """Return the step for `decision`.

    A draft is approved only if the file gives it a new label, or is the first import of an external file.
    """
    before, outcome = decision.stored, decision.outcome
    if outcome not in ("added", "changed", "unchanged"):
        return MarkStep(before, after, outcome)
    if status != Clip.Status.DRAFT:
        return MarkStep(before, after, outcome, bool(after.gloss))
    if origin == FileOrigin.EXTERNAL:
        approves = bool(decision.in_file and decision.in_file.gloss)
    else:
        is_relabelled = not before or (before.gloss, before.sense) != (after.gloss, after.sense)
        approves = is_relabelled and bool(after.gloss)
    return MarkStep(before, after, "changed" if before and approves else outcome, approves)


def _complete_mark(uses: Collection[Use], types: list[SignType], mark: Mark, base: Mark | None) -> Mark:
    """Return `mark` as it would be stored, with the values of `base` in the fields that have no tier."""
    if base and Use.FACE not in uses:
        mark = replace(mark, face=base.face)
    if base and mark.gloss == base.gloss:
        sense = mark.sense or ("" if Use.SENSE in uses else base.sense)
        mark = replace(mark, sense=sense, type=mark.type or ("" if Use.TYPE in uses else base.type))
    return normalize_mark(mark, types)


def _overlay_mark(uses: Collection[Use], types: list[SignType], stored: Mark, mark: Mark) -> Mark:
    """Return `stored` updated by `mark`. An unlabelled `mark` changes only the times of a labelled one."""
    if not mark.gloss and stored.gloss:
        return replace(stored, start=mark.start, end=mark.end)
    return replace(_complete_mark(uses, types, mark, stored), id=stored.id)


def normalize_mark(mark: Mark, types: list[SignType]) -> Mark:
    """Return `mark` with the type and sense that storing it would give."""
    kind = resolve_sign_type(mark.gloss, mark.sense, mark.type, types)
    sense = Sense.LETTER if kind.role == Role.LETTER else "" if mark.sense == Sense.LETTER else mark.sense
    return replace(mark, type=kind.name, sense=sense if mark.gloss else "")


def _snap_to_frames[Stretch: (Mark, Utterance)](span: Stretch, recording: Recording) -> Stretch:
    """Return `span` with its times rounded to frames. Raise InputError if it is empty or outside
    `recording`.
    """
    last_frame = round(recording.seconds * SAMPLE_RATE)
    if span.end <= span.start:
        raise InputError("It does not end after it starts.")
    if span.start * SAMPLE_RATE < -0.5:
        raise InputError("It lies before the recording's start.")
    if span.end * SAMPLE_RATE > last_frame + _END_TOLERANCE or span.start * SAMPLE_RATE >= last_frame - 0.5:
        raise InputError(
            f"It ends at {span.end:.2f} s, past the recording's end at {last_frame / SAMPLE_RATE:g} s."
        )
    start = round(span.start * SAMPLE_RATE)
    end = min(max(round(span.end * SAMPLE_RATE), start + 1), last_frame)
    return replace(span, start=start / SAMPLE_RATE, end=end / SAMPLE_RATE)
