"""Fit the travel time of real hands against distance, which sets the duration of a join."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.joins import continuous
from benchmarks.joins.report import Section
from sanketvaani.engine.footage.track import SAMPLE_RATE, Track
from sanketvaani.engine.joins.cuts import BASE_TRAVEL_SECONDS, SECONDS_PER_WIDTH

_STOPPED_SPEED = 0.04  # shoulder widths a sample
_MIN_DISTANCE = 0.15  # shoulder widths; less is the pose model's jitter
_MIN_STRAIGHTNESS = 0.8  # a hand that winds more than this is drawing a sign


def measure_hand_travel(directory: Path) -> Section:
    tracks = map(
        continuous.load_cached_track,
        continuous.list_recordings(directory, "training") + continuous.list_recordings(directory, "tuning"),
    )
    widths, seconds = np.array([stroke for track in tracks for stroke in _iter_strokes(track)]).T
    slope, start = np.polyfit(widths, seconds, 1)
    lines = {"Fitted": (start, slope), "In use": (BASE_TRAVEL_SECONDS, SECONDS_PER_WIDTH)}
    figures = {
        name: {"seconds to set off": a, "seconds a shoulder width": b} for name, (a, b) in lines.items()
    }
    verdict = f"Length and time correlate by {np.corrcoef(widths, seconds)[0, 1]:.2f}."
    return Section(f"Hand travel in {len(widths)} real strokes", figures, verdict)


def _iter_strokes(track: Track) -> Iterator[tuple[float, float]]:
    """Yield the distance and duration of each nearly straight, stop-to-stop movement of a visible hand."""
    for hand in track.hands.swapaxes(0, 1):
        path = (hand[:-2] + 2 * hand[1:-1] + hand[2:]) / 4 / track.compute_anchor().width
        steps = np.linalg.norm(np.diff(path, axis=0), axis=1)
        for first, last in pairwise(np.flatnonzero(steps < _STOPPED_SPEED)):
            length = float(np.linalg.norm(path[last + 1] - path[first]))
            straight = length > _MIN_STRAIGHTNESS * steps[first : last + 1].sum()
            if length > _MIN_DISTANCE and straight and hand[first : last + 3, 1].max() < 1:
                yield length, (last + 1 - first) / SAMPLE_RATE
