"""Reads a signer's footage as runs of frames, to train and evaluate an interpolator."""

import math
import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from django.conf import settings

from apps.core.storage import get_media_store
from apps.dictionary.models import Clip, Recording, Signer
from apps.dictionary.preparation import build_recipe
from sanketvaani.engine.footage.prepare import iter_posed_frames
from sanketvaani.engine.footage.track import Track
from sanketvaani.engine.joins.learned.runs import FrameRun
from sanketvaani.engine.video.profile import Rendition
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress

_HOLD_OUT_INTERVAL = 5  # one recording in this many is held out
_MAX_RUN_SECONDS = 4  # a run is held in memory in full
_MAX_RUNS = 200  # more than training retains


@dataclass
class _ClipSpan:
    """A time range of a recording that is covered by overlapping clips."""

    clip: Clip  # supplies the framing and colour correction
    start: float
    end: float


def split_recordings(signer: Signer) -> tuple[list[int], list[int]]:
    """Return the IDs of the signer's training recordings and held-out recordings.

    The split is by recording, because frames of one recording are too similar to be in both sets. Raise
    InputError if fewer than two have clips in use.
    """
    recordings = signer.recordings.filter(pk__in=Clip.objects.filter_in_use().values("recording"))
    ids = list(recordings.order_by("digest").values_list("pk", flat=True))
    if len(ids) < 2:
        raise InputError(
            f"{signer} needs two recordings with clips in use: one for training, one to hold out."
        )
    return [pk for index, pk in enumerate(ids) if index % _HOLD_OUT_INTERVAL], ids[::_HOLD_OUT_INTERVAL]


def iter_runs(
    recording_ids: Collection[int], rendition: Rendition, progress: Progress, note: str
) -> Iterator[FrameRun]:
    """Yield runs of frames with their poses from the recordings, at the size of `rendition`.

    The order is shuffled with a fixed seed, so a caller that stops early still gets an unbiased sample.
    `note` is the progress message.
    """
    parts = [
        (span.clip, *times)
        for span in _merge_clip_spans(recording_ids)
        for times in pairwise(
            np.linspace(span.start, span.end, 1 + math.ceil((span.end - span.start) / _MAX_RUN_SECONDS))
        )
    ]
    chosen = random.Random(0).sample(parts, min(len(parts), _MAX_RUNS))
    for index, (clip, start, end) in enumerate(chosen):
        progress(index, len(chosen), note)
        if not (recording := Recording.objects.filter(pk=clip.recording_id).first()):
            raise InputError(f"{clip.recording} was deleted during the training.")
        recipe = replace(build_recipe(clip), profile=replace(settings.PROFILE, renditions=(rendition,)))
        track = Track.from_bytes(recording.track)
        if posed := list(
            iter_posed_frames(
                recipe, get_media_store().get_local_path(recording.path), track, float(start), float(end)
            )
        ):
            yield FrameRun([frame for frame, _ in posed], np.array([pose for _, pose in posed]))


def _merge_clip_spans(recording_ids: Collection[int]) -> list[_ClipSpan]:
    """Merge overlapping clips into spans, which therefore include the real movement between signs."""
    clips = Clip.objects.filter_in_use().filter(recording__in=recording_ids)
    clips = clips.select_related("recording__signer", "type", "sentence").defer("recording__track")
    spans: list[_ClipSpan] = []
    for clip in clips.order_by("recording__digest", "sentence_id", "start"):
        last = spans[-1] if spans else None
        is_same_source = last and (last.clip.recording_id, last.clip.sentence_id) == (
            clip.recording_id,
            clip.sentence_id,
        )
        if last and is_same_source and clip.start <= last.end:
            last.end = max(last.end, clip.end)
        else:
            spans.append(_ClipSpan(clip, clip.start, clip.end))
    return spans
