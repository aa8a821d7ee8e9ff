"""Propose the boundaries of a sentence's signs, for an interpreter to correct.

Pauses and changes of direction divide the hands' trajectory into movements. One that ends at a new location
is probably a transition between signs; one that is soon reversed is part of a sign.
"""

from itertools import pairwise

import numpy as np

from sanketvaani.engine.footage.boundaries import detect_rest_samples, find_boundaries
from sanketvaani.engine.footage.track import SAMPLE_RATE, Floats, Track

Core = tuple[int, int]  # its first sample, and the one after its last

# Lengths are in samples, and distances in shoulder widths.
_MIN_REST_LENGTH = 4
_MIN_SIGN_LENGTH, _TYPICAL_SIGN_LENGTH, _MAX_SIGN_LENGTH = 4, 22, 5 * SAMPLE_RATE  # of a sign
_TYPICAL_LENGTH_RANGE = (12, 40)  # the usual length of a sign, from a quick signer to a slow one
_TRANSITION_LENGTH = 5  # from one sign to the next
_LOG_LENGTH_STD = 0.55  # of the logarithm of a sign's length
_EVEN_ODDS_DISTANCE = 0.6  # a movement that goes this far is as likely to lie between two signs as inside one
_AVERAGING_WINDOW = 8  # before and after a movement, in which the hands' place is averaged
_TRANSITION_SPEED_RATIO = (
    0.5  # fraction of its top speed above which a movement between signs belongs to neither
)
_COUNT_BIASES = (0.0, 0.4, -0.4, 0.8, -0.8)  # towards more or fewer signs, to meet an expected number


def propose_cores(track: Track, expected: int = 0) -> list[Core]:
    """Return the probable core of each sign in `track`, as sample ranges.

    `expected` is the gloss count of the sentence's text. It is a hint, which the signer need not follow.
    """
    hands = _smooth_hand_positions(track)
    intervals = [(interval, _find_movements(hands, interval)) for interval in _find_signing_intervals(track)]
    signing = sum(end - start for (start, end), _ in intervals)
    typical_length = (
        float(np.clip(signing / expected - _TRANSITION_LENGTH, *_TYPICAL_LENGTH_RANGE))
        if expected
        else _TYPICAL_SIGN_LENGTH
    )
    candidates = (
        [
            core
            for interval, movements in intervals
            for core in _select_cores(interval, movements, typical_length, bias)
        ]
        for bias in (_COUNT_BIASES if expected else _COUNT_BIASES[:1])
    )
    return min(candidates, key=lambda cores: abs(len(cores) - expected))


def compute_speed_curve(track: Track) -> Floats:
    """Return the summed speed of both hands at each sample, smoothed as for the proposals."""
    return _compute_speeds(_smooth_hand_positions(track))


def _smooth_hand_positions(track: Track) -> Floats:
    """Return [sample, hand, xy] in shoulder widths. Estimates below the frame are clamped to its edge."""
    hands = track.compute_anchor().normalize_points(np.minimum(track.hands, (np.inf, 1)))
    padded = np.pad(hands, ((1, 1), (0, 0), (0, 0)), mode="edge")
    return (padded[:-2] + 2 * padded[1:-1] + padded[2:]) / 4


def _compute_speeds(hands: Floats) -> Floats:
    return np.linalg.norm(np.gradient(hands, axis=0), axis=2).sum(axis=1)


def _find_signing_intervals(track: Track) -> list[Core]:
    """Return the sample ranges between rests, without the rise and fall of the hands."""
    active = np.flatnonzero(~detect_rest_samples(track) & track.detected)
    intervals = []
    for run in np.split(active, np.flatnonzero(np.diff(active) > _MIN_REST_LENGTH) + 1):
        if len(run) > _MIN_SIGN_LENGTH:
            first = max(0, int(run[0]) - _MIN_REST_LENGTH)
            boundaries = find_boundaries(track.select_samples(slice(first, run[-1] + 1 + _MIN_REST_LENGTH)))
            start, end = (
                first + round(time * SAMPLE_RATE) for time in (boundaries.core_start, boundaries.core_end)
            )
            intervals.append((start, end))
    return [(start, end) for start, end in intervals if end - start >= _MIN_SIGN_LENGTH]


def _find_movements(hands: Floats, interval: Core) -> list[tuple[int, int, float]]:
    """Return each movement's fast part as (start, end, log odds that it is a transition)."""
    offset, hands = interval[0], hands[slice(*interval)]
    speeds = _compute_speeds(hands)
    speed_minima = np.flatnonzero((speeds[1:-1] <= speeds[:-2]) & (speeds[1:-1] < speeds[2:])) + 1
    movements = []
    for first, last in pairwise([0, *speed_minima.tolist(), len(speeds) - 1]):
        before, after = (
            hands[max(0, first - _AVERAGING_WINDOW) : first + 1],
            hands[last : last + _AVERAGING_WINDOW + 1],
        )
        moved, stayed = (
            float(np.linalg.norm(shift, axis=1).sum())
            for shift in (hands[last] - hands[first], after.mean(axis=0) - before.mean(axis=0))
        )
        during = speeds[first : last + 1]
        fast_samples = offset + first + np.flatnonzero(during >= _TRANSITION_SPEED_RATIO * during.max())
        odds = float(np.log((min(moved, stayed) + 0.01) / _EVEN_ODDS_DISTANCE))
        movements.append((int(fast_samples[0]), int(fast_samples[-1]) + 1, odds))
    return movements


def _select_cores(
    interval: Core, movements: list[tuple[int, int, float]], typical_length: float, bias: float
) -> list[Core]:
    """Return the cores between the most probable transitions, given a log-normal prior on sign length."""
    start, end = interval
    # For each movement: its end, the best score up to it, the movement chosen before it, and its start.
    states: list[tuple[int, float, int, int]] = [(start, 0.0, 0, start)]
    for leaves, arrives, odds in [*movements, (end, end, 0.0)]:
        options = []
        for index in reversed(range(len(states))):
            began, score, *_ = states[index]
            if leaves - began >= _MIN_SIGN_LENGTH:
                options.append(
                    (score - np.log((leaves - began) / typical_length) ** 2 / (2 * _LOG_LENGTH_STD**2), index)
                )
            if leaves - began > _MAX_SIGN_LENGTH:
                break
        if options:
            score, index = max(options)
            states.append((arrives, score + odds + bias, index, leaves))
    cores, index = [], len(states) - 1
    while index:
        _, _, index, leaves = states[index]
        cores.append((states[index][0], leaves))
    return cores[::-1]
