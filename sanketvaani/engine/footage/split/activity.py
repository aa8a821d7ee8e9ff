"""Detect signing activity, and split a recording at the rests between sentences."""

from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from sanketvaani.engine.footage.boundaries import compute_hand_heights
from sanketvaani.engine.footage.split.segments import TWO_SENTENCES_WARNING, Segment
from sanketvaani.engine.footage.track import SAMPLE_RATE, Floats, Track

Flags = NDArray[np.bool_]
Span = tuple[float, float]

PADDING_SECONDS = 0.3  # seconds kept around the signing, in which the hands leave rest and return to it

_ANCHOR_WINDOW = 20 * SAMPLE_RATE  # the signer is taken to stand still for this long
_LOWERED_HEIGHT = -0.85  # shoulder widths above the shoulders
_MIN_SPEED = 0.015  # shoulder widths a sample
_MAX_HOLD_SECONDS = 1.2  # seconds for which a sign may stand still
_PAUSE_SECONDS = 0.9  # seconds of rest that end a sentence
_PAUSE_TOLERANCE = 0.3  # a rest this near to that length may be either
_MIN_SENTENCE_SECONDS = 0.4


def find_spans(flags: Flags, rate: float, min_gap: float = 0.0) -> list[Span]:
    """Return the runs of true `flags`, in seconds. Gaps shorter than `min_gap` do not end a run."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)) / rate
    if not len(edges):
        return []
    starts, ends = edges[::2], edges[1::2]
    is_separate = starts[1:] - ends[:-1] >= min_gap
    return list(
        zip(starts[np.r_[True, is_separate]].tolist(), ends[np.r_[is_separate, True]].tolist(), strict=True)
    )


def detect_signing(track: Track) -> Flags:
    """Return a mask of the samples in which a raised hand moves or holds a sign.

    A frozen frame or a jump cut does not count as signing.
    """
    count = len(track.points)
    edges = np.linspace(0, count, max(1, count // _ANCHOR_WINDOW) + 1).astype(int)
    parts = [_detect_raised_and_moving(track.select_samples(slice(*ends))) for ends in pairwise(edges)]
    raised, moving = np.concatenate(parts, axis=1)
    signing = np.zeros(count, bool)
    for start, end in find_spans(moving, SAMPLE_RATE, _MAX_HOLD_SECONDS):
        signing[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)] = True
    return signing & raised


def _detect_raised_and_moving(track: Track) -> Flags:
    """Return two sample masks: a hand is raised, and a hand is moving."""
    is_visible = (track.hands[..., 1] < 1) & track.detected[:, None]
    raised = is_visible & (compute_hand_heights(track) > _LOWERED_HEIGHT)
    steps = np.linalg.norm(np.diff(track.hands, axis=0, prepend=track.hands[:1]), axis=2)
    speeds = np.where(is_visible, steps / track.compute_anchor().width, 0).max(axis=1) * (
        track.hand_motion > 0
    )
    median_speeds = np.median(sliding_window_view(np.pad(speeds, 3), 7), axis=1)
    return np.array([raised.any(axis=1), median_speeds > _MIN_SPEED])


def find_signing_spans(signing: Flags) -> list[Span]:
    """Return the spans of signing, in seconds, that sentence-length pauses separate."""
    return [
        (start, end)
        for start, end in find_spans(signing, SAMPLE_RATE, _PAUSE_SECONDS)
        if end - start >= _MIN_SENTENCE_SECONDS
    ]


def split_at_rests(signing: Flags) -> list[Segment]:
    """Return a segment for each span of signing, with a warning where the split is ambiguous."""
    intervals, segments = find_signing_spans(signing), []
    rests = [np.inf, *(start - end for (_, end), (start, _) in pairwise(intervals)), np.inf]
    for (start, end), adjacent_rests in zip(intervals, pairwise(rests), strict=False):
        segment = Segment(
            max(0, start - PADDING_SECONDS), min(end + PADDING_SECONDS, len(signing) / SAMPLE_RATE)
        )
        if (
            len(find_spans(slice_flags(signing, start, end), SAMPLE_RATE, _PAUSE_SECONDS - _PAUSE_TOLERANCE))
            > 1
        ):
            segment = segment.add_warning(TWO_SENTENCES_WARNING)
        if min(adjacent_rests) < _PAUSE_SECONDS + _PAUSE_TOLERANCE:
            segment = segment.add_warning(
                "The rest beside it is brief, so it may be part of a longer sentence."
            )
        segments.append(segment)
    return segments


def slice_flags(signing: Flags, start: float, end: float) -> Flags:
    """Return a view of `signing` from `start` to `end` seconds."""
    return signing[max(0, round(start * SAMPLE_RATE)) : max(0, round(end * SAMPLE_RATE))]


def sample_hand_trajectory(track: Track, signing: Flags, segment: Segment, steps: int = 32) -> Floats:
    """Return [step, xy of both hands] over the segment's signing, for detecting retakes."""
    part = track.slice_by_time(segment.start, segment.end)
    active = np.flatnonzero(slice_flags(signing, segment.start, segment.end))
    first, last = (active[0], active[-1]) if len(active) else (0, len(part.points) - 1)
    return (
        part.compute_anchor()
        .normalize_points(part.hands[np.linspace(first, last, steps).astype(int)])
        .reshape(steps, 4)
    )
