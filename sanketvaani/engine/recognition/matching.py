"""Compare performances of signs by dynamic time warping (DTW)."""

import math
from collections.abc import Sequence

import numpy as np

from sanketvaani.engine.footage import track
from sanketvaani.engine.footage.boundaries import find_boundaries
from sanketvaani.engine.footage.track import Floats, Track
from sanketvaani.engine.recognition import landmarks as rows
from sanketvaani.engine.recognition.features import extract_features
from sanketvaani.engine.recognition.landmarks import (
    LANDMARK_RATE,
    Landmarks,
    interpolate_gaps,
    resample_linear,
)

_RESAMPLED_LENGTH = 20
_CORE_CANDIDATES = ((0, 1), (0.25, 1), (0, 0.8), (0.2, 0.85))  # fractions, as the detected core is uncertain


def extract_core(performance: Landmarks) -> Landmarks:
    """Return `performance` without its lead-in and lead-out, detected as for an imported clip."""
    positions = np.arange(0, len(performance) - 0.5, LANDMARK_RATE / track.SAMPLE_RATE)
    body = resample_linear(interpolate_gaps(performance.points[:, rows.BODY, :2]), positions)
    points = np.zeros((len(body), track.POINT_COUNT, 2), np.float32)
    points[:, track.SHOULDERS] = body[:, rows.SHOULDERS]
    points[:, track.EYES, 1] = -track.NECK_LENGTH
    points[:, track.HANDS] = body[:, np.transpose([rows.WRISTS, rows.PALMS, rows.PALMS])]
    # In a frame tall enough to show the hands wherever they are.
    boundaries = find_boundaries(Track(points / 4, np.zeros(len(body)), 1, np.ones(len(body), bool)))
    first = min(round(boundaries.core_start * LANDMARK_RATE), len(performance) - 1)
    return performance.select_samples(
        slice(first, max(first + 1, round(boundaries.core_end * LANDMARK_RATE)))
    )


def compute_dtw_distances(sign: Landmarks, others: Sequence[Landmarks]) -> Floats:
    """Return the mean DTW distance from `sign` to each of `others`, minimized over trims and mirroring."""
    other_features = np.array([_resample_features(other) for other in others])
    cores = [
        sign.select_samples(slice(int(start * len(sign)), math.ceil(end * len(sign))))
        for start, end in _CORE_CANDIDATES
    ]
    costs = [
        compute_pairwise_distances(_resample_features(each), other_features)
        for core in cores
        for each in (core, core.mirror_horizontally())
    ]
    return accumulate_dtw_costs(np.array(costs))[..., -1, -1].min(axis=0) / (2 * _RESAMPLED_LENGTH)


def compute_pairwise_distances(first: Floats, second: Floats) -> Floats:
    """Return Euclidean distances as [..., sample of `first`, sample of `second`]."""
    squares = (first**2).sum(axis=-1)[..., None] + (second**2).sum(axis=-1)[..., None, :]
    return np.sqrt((squares - 2 * first @ second.swapaxes(-1, -2)).clip(min=0))


def accumulate_dtw_costs(costs: Floats) -> Floats:
    """Return [..., i, j], the least path cost from (0, 0) to each pair. A diagonal step counts twice."""
    costs = np.moveaxis(costs, (-2, -1), (0, 1))
    total = np.full((len(costs) + 1, costs.shape[1] + 1, *costs.shape[2:]), np.inf, np.float32)
    total[0, 0] = 0
    for i, j in np.ndindex(costs.shape[:2]):
        cost = costs[i, j]
        total[i + 1, j + 1] = cost + np.minimum(
            total[i, j] + cost, np.minimum(total[i, j + 1], total[i + 1, j])
        )
    return np.moveaxis(total[1:, 1:], (0, 1), (-2, -1))


def _resample_features(sign: Landmarks) -> Floats:
    """Return the sign's features, resampled to a fixed length."""
    return resample_linear(
        extract_features(sign.fill_missing_hands()), np.linspace(0, len(sign) - 1, _RESAMPLED_LENGTH)
    )
