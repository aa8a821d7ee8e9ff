"""Reads and saves a sentence's annotation. Each mark is stored as a clip, so no second copy can diverge."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.lookups import GreaterThanOrEqual, LessThan

from apps.dictionary.labels import get_or_create_sense, resolve_sign_type
from apps.dictionary.models import Clip, Recording, Sentence, SignType
from apps.dictionary.models.clips import MAX_SECONDS
from apps.dictionary.preparation import measure_clip
from sanketvaani.engine.footage.track import SAMPLE_RATE
from sanketvaani.engine.formats.entries import normalize_gloss
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.errors import EditConflictError, InputError

MAX_MARKS = 5000
_MAX_MARGIN_SECONDS = 0.8  # seconds at most; after a longer pause, two signs are not adjacent


def get_marks(sentence: Sentence) -> list[Mark]:
    """Return the marks of `sentence` in time order."""
    clips = (
        _get_mark_clips(sentence)
        .select_related("sense__gloss", "type")
        .order_by("core_start", "extent", "id")
    )
    return [build_mark(clip) for clip in clips]


def build_mark(clip: Clip) -> Mark:
    """Return the mark that `clip` stores."""
    gloss, sense = (clip.sense.gloss.name, clip.sense.label) if clip.sense else ("", "")
    combined = clip.extent == Clip.Extent.COMBINED
    return Mark(clip.core_start, clip.core_end, gloss, sense, clip.type.name, combined, clip.face, clip.pk)


@transaction.atomic
def save_marks(
    sentence: Sentence, marks: Sequence[Mark], version: int | None = None, *, approve: bool = False
) -> list[Mark]:
    """Replace the sentence's marks with `marks`, and return them in the same order with their ids.

    `version` is the sentence's version when it was read; another value is an edit conflict. Times are rounded
    to the nearest frame. A new or changed mark is a draft, unless `approve` puts all labelled marks in use. A
    removed mark is deleted, or retired if a video has used it. A recalled mark keeps its times and is never
    removed: they define the barred frames.
    """
    sentence.refresh_from_db(from_queryset=Sentence.objects.select_for_update())
    if version is not None and version != sentence.version:
        raise EditConflictError("Somebody else has changed this sentence's annotation since you opened it.")
    marks = _validate_marks(sentence, marks)
    stored = {clip.pk: clip for clip in _get_mark_clips(sentence).select_related("sense__gloss", "type")}
    types = list(SignType.objects.all())
    clips = [_apply_mark(sentence, mark, stored.pop(mark.id or 0, None), types, approve) for mark in marks]
    recalled = [stored.pop(pk) for pk, clip in list(stored.items()) if clip.status == Clip.Status.WRONG]
    discard_clips(Clip.objects.filter(pk__in=stored))
    if clips or recalled:
        _arrange_clips(sentence, [*clips, *recalled])
    sentence.version += 1
    sentence.save(update_fields=["version"])
    return [build_mark(clip) for clip in clips]


@transaction.atomic
def reassign_marks(recording: Recording) -> None:
    """Assign each mark to the sentence that contains its midpoint, after sentences were moved or split."""
    signs = recording.clips.exclude(extent=Clip.Extent.SENTENCE).filter(sentence__isnull=False)
    middle = (F("core_start") + F("core_end")) / 2
    for sentence in recording.sentences.all():
        signs.filter(GreaterThanOrEqual(middle, sentence.start), LessThan(middle, sentence.end)).update(
            sentence=sentence
        )
    for sentence in recording.sentences.all():
        if clips := list(_get_mark_clips(sentence).select_related("sense__gloss")):
            _arrange_clips(sentence, clips)
    recording.sentences.update(version=F("version") + 1)


def discard_clips(clips: QuerySet[Clip]) -> None:
    """Detach `clips` from their sentence, and delete those that are neither used nor recalled.

    A clip that a video uses is retired instead, so that a recall or a withdrawal still reaches it.
    """
    clips.filter(uses=None, typed_texts=None).exclude(status=Clip.Status.WRONG).delete()
    clips.exclude(status=Clip.Status.WRONG).update(status=Clip.Status.RETIRED)
    clips.update(sentence=None, previous=None)


def _get_mark_clips(sentence: Sentence) -> QuerySet[Clip]:
    """Return the clips that store the marks of `sentence`."""
    return sentence.clips.exclude(extent=Clip.Extent.SENTENCE)


def _validate_marks(sentence: Sentence, marks: Sequence[Mark]) -> list[Mark]:
    """Return `marks` with times rounded to frames and glosses normalised. Raise InputError if one is
    invalid.
    """
    if len(marks) > MAX_MARKS:
        raise InputError(f"A sentence can have at most {MAX_MARKS:,} marks.")
    checked, frame_count = [], round(sentence.recording.seconds * SAMPLE_RATE)
    for mark in marks:
        name = f"The mark {mark.gloss} at {mark.start:.2f} s".replace("  ", " ")
        if not (math.isfinite(mark.start) and 0 <= mark.start < mark.end <= mark.start + MAX_SECONDS - 2):
            raise InputError(f"{name} must end after it starts, and within {MAX_SECONDS - 2} seconds.")
        start = round(mark.start * SAMPLE_RATE)
        end = max(round(mark.end * SAMPLE_RATE), start + 1)
        if end > frame_count:
            raise InputError(f"{name} lies past the recording's end at {frame_count / SAMPLE_RATE:g} s.")
        if mark.face not in ("", *Clip.Face.values):
            raise InputError(f"{name} has the facial grammar “{mark.face}”, not question or negation.")
        checked.append(
            replace(mark, start=start / SAMPLE_RATE, end=end / SAMPLE_RATE, gloss=normalize_gloss(mark.gloss))
        )
    return checked


def _apply_mark(
    sentence: Sentence, mark: Mark, clip: Clip | None, types: list[SignType], approve: bool
) -> Clip:
    """Apply `mark` to `clip`, or to a new clip if that is None, and return it unsaved."""
    before = build_mark(clip) if clip else None
    clip = clip or Clip(status=Clip.Status.DRAFT)
    clip.recording, clip.sentence = sentence.recording, sentence
    clip.type = resolve_sign_type(mark.gloss, mark.sense, mark.type, types)
    if not before or (before.gloss, before.sense, before.type) != (mark.gloss, mark.sense, clip.type.name):
        clip.sense = get_or_create_sense(mark.gloss, mark.sense, clip.type) if mark.gloss else None
        clip.preferred = False
    if clip.status != Clip.Status.WRONG:
        clip.core_start, clip.core_end = mark.start, mark.end
    clip.face = mark.face
    clip.extent = Clip.Extent.COMBINED if mark.combined else Clip.Extent.SIGN
    if clip.status in (Clip.Status.DRAFT, Clip.Status.IN_USE) and (approve or build_mark(clip) != before):
        clip.status = Clip.Status.IN_USE if approve and clip.sense else Clip.Status.DRAFT
    return clip


def _arrange_clips(sentence: Sentence, clips: Sequence[Clip]) -> None:
    """Set the margins, position and context of `clips`, and save them. A margin ends at a neighbour's
    core.
    """
    signs = sorted((clip for clip in clips if clip.extent == Clip.Extent.SIGN), key=lambda c: c.core_start)
    recalled = sentence.recording.clips.filter(status=Clip.Status.WRONG).exclude(extent=Clip.Extent.SENTENCE)
    recalled_cores = list(recalled.values_list("core_start", "core_end"))
    for clip in clips:
        earlier = [sign for sign in signs if sign.core_start < clip.core_start]
        later = [sign for sign in signs if sign.core_end > clip.core_end]
        floor = max(
            sentence.start, clip.core_start - _MAX_MARGIN_SECONDS, *(sign.core_end for sign in earlier)
        )
        ceiling = min(sentence.end, clip.core_end + _MAX_MARGIN_SECONDS, *(sign.core_start for sign in later))
        floor = max([floor, *(end for _, end in recalled_cores if end <= clip.core_start)])
        ceiling = min([ceiling, *(start for start, _ in recalled_cores if start >= clip.core_end)])
        clip.start, clip.end = round(min(floor, clip.core_start), 2), round(max(ceiling, clip.core_end), 2)
        positions = {(0, 0): "alone", (0, 1): "first", (1, 1): "middle", (1, 0): "last"}
        clip.position = positions[bool(earlier), bool(later)]
        clip.context = " ".join([*map(_get_label, earlier[-2:]), "_", *map(_get_label, later[:2])])
        clip.recording, clip.sentence = sentence.recording, sentence
    measure_clip(*clips)
    Clip.objects.bulk_create(clip for clip in clips if not clip.pk)
    previous_ids = {
        second.pk: first.pk for first, second in pairwise(signs) if first.end == second.core_start
    }
    stored = {row["id"]: row for row in sentence.clips.values()}
    for clip in clips:
        clip.previous_id = previous_ids.get(clip.pk)
        # An autosave changes one mark of hundreds.
        if any(getattr(clip, name) != value for name, value in stored[clip.pk].items()):
            clip.save()


def _get_label(clip: Clip) -> str:
    """Return the clip's gloss, or “?” if it is unlabelled."""
    return clip.sense.gloss.name if clip.sense else "?"
