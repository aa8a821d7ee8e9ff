"""Generate synthetic signs as landmarks. Each seed gives its own handshapes and path."""

import numpy as np

from sanketvaani.engine.recognition import landmarks as rows
from sanketvaani.engine.recognition.landmarks import Landmarks, resample_linear

SHOULDERS = [(0.5, 0, 0), (-0.5, 0, 0)]


def _build_landmarks(wrists, shapes):
    points = np.full((len(wrists), rows.LANDMARK_COUNT, 3), np.nan, np.float32)
    points[:, rows.SHOULDERS] = SHOULDERS
    points[:, rows.ELBOWS] = (wrists + SHOULDERS) / 2 + (0, 0.3, 0)
    points[:, rows.WRISTS] = points[:, rows.PALMS] = wrists
    points[:, rows.HANDS] = (wrists[:, :, None] + shapes).reshape(len(wrists), -1, 3)
    return Landmarks(points)


def generate_sign(seed, length=12):
    rng = np.random.default_rng(seed)
    ends = rng.uniform((-0.7, -0.8, 0), (0.7, 0.5, 0), (2, 2, 3))
    return _build_landmarks(resample_linear(ends, np.linspace(0, 1, length)), rng.normal(0, 0.1, (2, 21, 3)))


def generate_rest(length=5):
    return _build_landmarks(
        np.tile([(0.5, 1.4, 0), (-0.5, 1.4, 0)], (length, 1, 1)), np.full((2, 21, 3), np.nan)
    )


def change_speed(signing, speed):
    return Landmarks(resample_linear(signing.points, np.arange(0, len(signing) - 0.99, speed)))


def generate_sentence(*signs):
    """Concatenate `signs` between two rests, with two interpolated samples between neighbours."""
    parts = [generate_rest().points]
    for each in (*signs, generate_rest()):
        parts += [
            resample_linear(np.array([parts[-1][-1], each.points[0]]), np.array([0.33, 0.67])),
            each.points,
        ]
    points = np.concatenate(parts)
    return Landmarks(points + np.random.default_rng(0).normal(0, 0.003, points.shape).astype(np.float32))
