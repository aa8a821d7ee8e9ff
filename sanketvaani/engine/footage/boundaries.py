"""Detect a sign's core between the rest poses of its clip."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sanketvaani.engine.footage.track import SAMPLE_RATE, Floats, Track
from sanketvaani.storage.hashing import stored_as

# Heights are in shoulder widths above the shoulders, and lengths in samples.
_WAIST_HEIGHT = -0.7
_HIP_HEIGHT = -1.05
_RAISE_THRESHOLD = 0.22  # above its lowest, a hand has left rest
_ARRIVAL_SPEED_RATIO = 0.3  # fraction of peak upward speed below which a hand has reached the sign's location
_SWEEP_SPEED = 0.07  # a hand that never slows below this is drawing the sign as it rises or falls
_MAX_TRAVEL_SAMPLES = 9  # a hand that takes longer to arrive is signing on the way
_MIN_CORE_SAMPLES = 14
_MAX_MARGIN_SAMPLES = 16
_SETTLING_SAMPLES = 5  # samples that a hand takes to stop once it has arrived
LETTER_MOTION_THRESHOLD = 60  # grey levels
_MIN_HOLD_SAMPLES = 9
_MOVING_LETTERS = {"H", "J", "Y"}
STOPPED_SPEED = 0.025  # shoulder widths a sample


@stored_as("Boundaries", "start", "core_start", "core_end", "end")
@dataclass(frozen=True)
class Boundaries:
    """Seconds of the original. The margins run from `start` to the core and from the core to `end`."""

    start: float
    core_start: float
    core_end: float
    end: float


def compute_hand_speeds(track: Track) -> Floats:
    """Return the speed of the faster visible hand at each sample, in shoulder widths per sample."""
    speeds = np.linalg.norm(np.gradient(track.hands, axis=0), axis=2) / track.compute_anchor().width
    return np.where(track.hands[..., 1] < 1, speeds, 0).max(axis=1)


def compute_hand_heights(track: Track) -> Floats:
    """Return smoothed heights above the shoulders, as [sample, hand] in shoulder widths."""
    heights = np.pad(
        -track.compute_anchor().normalize_points(track.hands)[..., 1], ((1, 1), (0, 0)), mode="edge"
    )
    return (heights[:-2] + 2 * heights[1:-1] + heights[2:]) / 4


def detect_rest_samples(track: Track) -> NDArray[np.bool_]:
    """Return a mask of the samples in which both hands are down."""
    higher, anchor = compute_hand_heights(track).max(axis=1), track.compute_anchor()
    # A hand below the frame's edge is at rest, wherever the model guesses it to be.
    is_out_of_frame = higher < (anchor.y - 1) / anchor.width
    # Hands at the waist may be signing there, unless the clip both starts and ends that way.
    level = _WAIST_HEIGHT if max(higher[0], higher[-1]) < _WAIST_HEIGHT else _HIP_HEIGHT
    resting = is_out_of_frame | (higher < min(level, float(higher.min()) + _RAISE_THRESHOLD))
    return np.zeros_like(resting) if resting.all() else resting


def find_boundaries(track: Track) -> Boundaries:
    """Detect the core and margins of a clip. A longer core is preferred to a truncated sign."""
    heights, resting = compute_hand_heights(track).max(axis=1), detect_rest_samples(track)
    speeds = compute_hand_speeds(track)
    start, left_rest, core_start = _find_lead_in(heights, speeds, resting)
    lead_out = _find_lead_in(heights[::-1], speeds[::-1], resting[::-1])
    end, reached_rest, core_end = (len(heights) - sample for sample in lead_out)
    if core_end - core_start < _MIN_CORE_SAMPLES:
        middle = (core_start + core_end) // 2
        core_start = min(core_start, max(left_rest, middle - _MIN_CORE_SAMPLES // 2))
        core_end = max(core_end, min(reached_rest, middle + _MIN_CORE_SAMPLES // 2))
    return Boundaries(
        start / SAMPLE_RATE, core_start / SAMPLE_RATE, core_end / SAMPLE_RATE, end / SAMPLE_RATE
    )


def find_letter_boundaries(track: Track, letter: str) -> Boundaries:
    """Detect a fingerspelled letter's boundaries. A static letter's core is its held handshape."""
    boundaries = find_boundaries(track)
    core = np.arange(round(boundaries.core_start * SAMPLE_RATE), round(boundaries.core_end * SAMPLE_RATE))
    holds = find_holds(track, core, LETTER_MOTION_THRESHOLD).tolist()
    first, after = max(holds, key=lambda hold: hold[1] - hold[0], default=(0, 0))
    if letter in _MOVING_LETTERS or after - first < _MIN_HOLD_SAMPLES:
        return boundaries
    # The shape is still being made as the hands come to rest.
    first += (after - first) // 3
    return replace(
        boundaries, core_start=int(core[first]) / SAMPLE_RATE, core_end=int(core[after - 1] + 1) / SAMPLE_RATE
    )


def find_holds(track: Track, samples: NDArray[np.intp], motion_threshold: float) -> NDArray[np.intp]:
    """Return [hold, start or end] as indices into `samples`, for each run of static hands."""
    is_static = (track.hand_motion[samples] < motion_threshold) & (
        compute_hand_speeds(track)[samples] < STOPPED_SPEED
    )
    return np.flatnonzero(np.diff(is_static, prepend=False, append=False)).reshape(-1, 2)


def _find_lead_in(heights: Floats, speeds: Floats, resting: NDArray[np.bool_]) -> tuple[int, int, int]:
    """Return the sample indices at which the hands start moving, leave rest, and reach the sign."""
    if not resting[0]:
        return 0, 0, 0
    # Hands may move and return to rest before the sign begins.
    signing = ~resting & (heights >= min(heights[~resting].max(), heights.min() + 2 * _RAISE_THRESHOLD))
    left_rest = int(np.flatnonzero(resting[: np.argmax(signing)])[-1]) + 1
    rise = np.diff(heights, append=heights[-1])
    arrived = left_rest
    while arrived < min(left_rest + _MAX_TRAVEL_SAMPLES, len(heights) - 1):
        if rise[arrived] < _ARRIVAL_SPEED_RATIO * rise[left_rest - 1 : arrived + 1].max():
            break
        arrived += 1
    settling = speeds[arrived : arrived + _SETTLING_SAMPLES]
    if settling.min() > _SWEEP_SPEED:
        arrived = (left_rest + arrived) // 2
    elif (stopped := settling < STOPPED_SPEED).sum() > 1:
        arrived += max(0, int(stopped.argmax()) - 1)  # a speed spans the samples on both sides
    start = left_rest - 1
    while start > 0 and rise[start - 1] > 0.02:
        start -= 1
    return max(0, start - 1, arrived - _MAX_MARGIN_SAMPLES), left_rest, arrived
