"""Split long signing into sentences at its rests."""

from collections.abc import Iterator

import numpy as np

from sanketvaani.engine.footage.track import Floats
from sanketvaani.engine.recognition.features import extract_feature_groups
from sanketvaani.engine.recognition.landmarks import LANDMARK_RATE, Landmarks
from sanketvaani.engine.recognition.translation.corpus import MAX_SECONDS

_REST_HEIGHT_RATIO = 0.1  # of the most that the hands are raised
_MIN_REST_SAMPLES = round(0.56 * LANDMARK_RATE)  # a pause or a change of signer is briefer
_MIN_SENTENCE_SAMPLES = round(0.3 * LANDMARK_RATE)
_PADDING_SAMPLES = round(0.3 * LANDMARK_RATE)  # of the rest on either side
_MAX_SENTENCE_SAMPLES = round(MAX_SECONDS * LANDMARK_RATE)


def split_at_rests(signing: Landmarks) -> list[Landmarks]:
    """Return the sentences of `signing`. The list is empty if the hands never rise."""
    heights = np.linalg.norm(extract_feature_groups(signing)["body"], axis=1)
    raised = np.flatnonzero(heights > _REST_HEIGHT_RATIO * heights.max())
    runs = np.split(raised, np.flatnonzero(np.diff(raised) > _MIN_REST_SAMPLES) + 1)
    return [
        signing.select_samples(each)
        for run in runs
        if len(run) >= _MIN_SENTENCE_SAMPLES
        for each in _split_long_range(
            heights,
            max(0, int(run[0]) - _PADDING_SAMPLES),
            min(len(heights), int(run[-1]) + 1 + _PADDING_SAMPLES),
        )
    ]


def _split_long_range(heights: Floats, start: int, end: int) -> Iterator[slice]:
    """Yield slices of at most the maximum sentence length, cut where the hands are lowest."""
    while end - start > _MAX_SENTENCE_SAMPLES:
        earliest = start + _MAX_SENTENCE_SAMPLES // 4
        cut = earliest + int(heights[earliest : start + _MAX_SENTENCE_SAMPLES * 3 // 4].argmin())
        yield slice(start, cut)
        start = cut
    yield slice(start, end)
