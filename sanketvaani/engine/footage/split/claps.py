"""Detect claps by their envelope, as their loudness varies and speech can be louder."""

from dataclasses import dataclass

import numpy as np

from sanketvaani.engine.footage.split.audio import LEVELS_PER_SECOND, Levels

# Decibels
_MIN_RISE_DB = 11  # over the moment before
_MIN_DECAY_DB = 7  # within a tenth of a second, even in a room that echoes
_MAX_LOW_BAND_EXCESS_DB = 9  # by which the low band may outweigh the high
_STRENGTH_RANGE_DB = 24  # below the recording's loud claps

_MIN_INTERVAL_SECONDS = 0.3  # seconds; nearer peaks are one clap and its echo
_PAD = 30


@dataclass(frozen=True)
class Clap:
    time: float
    strength: float  # 1 for one as loud as the recording's loud claps, and towards 0 for the faintest


def find_claps(levels: Levels) -> list[Clap]:
    """Return the claps in `levels`, in time order."""
    high, low = (np.pad(band, _PAD, constant_values=np.median(band)) for band in (levels.high, levels.low))
    rising = np.flatnonzero(high[4:-_PAD] - high[: -_PAD - 4] > _MIN_RISE_DB) + 4
    peaks: list[int] = []
    for index in rising[rising >= _PAD].tolist():
        if _is_clap(high, low, index):
            if not peaks or index - peaks[-1] > _MIN_INTERVAL_SECONDS * LEVELS_PER_SECOND:
                peaks.append(index)
            elif high[index] > high[peaks[-1]]:
                peaks[-1] = index
    if not peaks:
        return []
    strengths = np.minimum(1, 1 + (high[peaks] - np.percentile(high[peaks], 85)) / _STRENGTH_RANGE_DB)
    result = zip(peaks, strengths.tolist(), strict=True)
    return [Clap((index - _PAD) / LEVELS_PER_SECOND, strength) for index, strength in result if strength > 0]


def _is_clap(high: np.ndarray, low: np.ndarray, index: int) -> bool:
    """Return whether step `index` of the band levels is a broadband peak with a fast attack and decay."""
    peak = high[index]
    return bool(
        peak == high[index - 10 : index + 15].max()
        and peak - np.median(high[index - 9 : index - 2]) > _MIN_RISE_DB
        and peak - high[index + 3 : index + 6].mean() > 2  # a hiss holds its level
        and peak - np.median(high[index + 7 : index + 14]) > _MIN_DECAY_DB
        and low[index] - peak < _MAX_LOW_BAND_EXCESS_DB
        # The burst of a spoken T or K has the same shape, but a louder vowel stands beside it.
        and np.sort(low[index - 20 : index + 20])[-5] < peak - 1
    )
