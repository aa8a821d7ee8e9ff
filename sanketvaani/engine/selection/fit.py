"""Measure how well a use of a word fits a sense, with the thresholds for review."""

from collections.abc import Sequence

import numpy as np

# Both are cosines, set on the training sentences of CoarseWSD-20 with bert-base-uncased.
TIE_MARGIN = 0.098
POOR_FIT = 0.45
# Needed to rule out a meaning that has no example. A homonym's other meaning often passes POOR_FIT.
GOOD_FIT = 0.53


def compute_sense_fit(use: np.ndarray, examples: np.ndarray) -> float:
    """Return the cosine of `use` with the mean of `examples`, which resists an outlier better than the
    nearest example.
    """
    centre = examples.mean(axis=0)
    return float(use @ centre / np.linalg.norm(centre))


def find_top_indexes(fits: Sequence[float]) -> list[int]:
    """Return the index of the best of `fits`, then those of any others within TIE_MARGIN of it."""
    ranked = sorted(range(len(fits)), key=lambda index: -fits[index])
    return [index for index in ranked if fits[ranked[0]] - fits[index] < TIE_MARGIN]
