"""Embed a sign as a fixed-length vector, to shortlist clips for detailed comparison."""

import numpy as np

from sanketvaani.engine.footage.track import Floats
from sanketvaani.engine.recognition.features import extract_features
from sanketvaani.engine.recognition.landmarks import Landmarks

VERSION = 1  # increment when the same clip would give other landmarks or another vector

_STAGES = np.linspace(0.1, 0.9, 4)  # fractions of the sign's length
_STAGE_STD = 0.2
DIMENSION = len(_STAGES) * 105


def embed_sign(sign: Landmarks) -> Floats:
    """Return the sign's features, averaged with Gaussian weights around each of four stages."""
    times = (np.arange(len(sign)) + 0.5) / len(sign)
    weights = np.exp(-0.5 * ((times - _STAGES[:, None]) / _STAGE_STD) ** 2)
    return (
        (weights / weights.sum(axis=1, keepdims=True) @ extract_features(sign.fill_missing_hands()))
        .ravel()
        .astype(np.float32)
    )
