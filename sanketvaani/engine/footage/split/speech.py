"""Split a recording at the pauses of its voice-over."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sanketvaani.engine.footage.split.activity import PADDING_SECONDS, Flags, find_signing_spans, find_spans
from sanketvaani.engine.footage.split.audio import LEVELS_PER_SECOND, Levels
from sanketvaani.engine.footage.split.segments import NO_SIGNING_WARNING, Segment
from sanketvaani.engine.footage.track import SAMPLE_RATE, Floats

_PAUSE_SECONDS = 0.6  # seconds; a comma is shorter
_MIN_VOICED_SECONDS = 0.12  # seconds of loud sound in a row: more than a click or a clap has
_MAX_NOISE_SECONDS = 0.045  # seconds for which noise may stand out by chance
_AUDIBLE_DB, _LOUD_DB = 4.5, 9  # decibels over the room's noise
_DYNAMIC_RANGE_DB = 35  # decibels below the voice, at which an echo or a breath no longer counts
_NOISE_WINDOW = 30 * LEVELS_PER_SECOND  # over which the room's noise is taken to be steady


def find_speech(levels: Levels) -> list[Segment]:
    """Return a segment for each utterance in `levels`."""
    low, high = _subtract_noise_floor(levels.low), _subtract_noise_floor(levels.high)
    loud = (low > _LOUD_DB) | ((low > _AUDIBLE_DB) & (high > _LOUD_DB))
    audible = np.maximum(low, high) > _AUDIBLE_DB
    for start, end in find_spans(audible, LEVELS_PER_SECOND):
        audible[round(start * LEVELS_PER_SECOND) : round(end * LEVELS_PER_SECOND)] = (
            end - start >= _MAX_NOISE_SECONDS
        )
    spoken = np.zeros_like(audible)
    for start, end in find_spans(audible, LEVELS_PER_SECOND, _PAUSE_SECONDS / 2):
        steps = slice(round(start * LEVELS_PER_SECOND), round(end * LEVELS_PER_SECOND))
        spoken[steps] = any(
            last - first >= _MIN_VOICED_SECONDS
            for first, last in find_spans(loud[steps], LEVELS_PER_SECOND, 0.02)
        )
    return [
        Segment(start, end)
        for start, end in find_spans(spoken, LEVELS_PER_SECOND, _PAUSE_SECONDS)
        if end - start >= 0.25
    ]


def _subtract_noise_floor(band: Floats) -> Floats:
    """Return the smoothed `band` in decibels above its local noise floor."""
    smooth = np.convolve(np.pad(band, 1, mode="edge"), np.ones(3, np.float32) / 3, "valid")
    floor = np.percentile(smooth, 99) - _DYNAMIC_RANGE_DB - _AUDIBLE_DB
    parts = np.array_split(smooth, max(1, len(smooth) // _NOISE_WINDOW))
    return np.concatenate([part - max(np.percentile(part, 15), floor) for part in parts])


def extend_to_signing(segments: Sequence[Segment], signing: Flags) -> list[Segment]:
    """Extend each segment over its signing, as hands and voice seldom start or stop together."""
    widened, signed = list(segments), set()
    for start, end in find_signing_spans(signing):
        overlapping = [
            index for index, segment in enumerate(segments) if segment.start < end and start < segment.end
        ]
        # A signer who follows the voice may begin only once it has stopped.
        overlapping = (
            overlapping
            or [index for index, segment in enumerate(segments) if 0 <= start - segment.end < 2][-1:]
        )
        signed.update(overlapping)
        for index in overlapping:
            segment = widened[index]
            if len(overlapping) > 1:
                segment = segment.add_warning("The hands do not rest between it and its neighbour.")
            first = (
                max(start - PADDING_SECONDS, widened[index - 1].end if index else 0)
                if index == overlapping[0]
                else segment.start
            )
            limit = segments[index + 1].start if index + 1 < len(segments) else len(signing) / SAMPLE_RATE
            last = min(end + PADDING_SECONDS, limit) if index == overlapping[-1] else segment.end
            widened[index] = replace(segment, start=min(segment.start, first), end=max(segment.end, last))
    return [
        segment if index in signed else segment.add_warning(NO_SIGNING_WARNING)
        for index, segment in enumerate(widened)
    ]
