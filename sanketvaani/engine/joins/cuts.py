"""Choose the frames at which a join leaves one clip and enters the next, and the gap between them."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from sanketvaani.engine.footage.track import Floats, compute_shoulder_width, get_forearms
from sanketvaani.engine.video.clip_file import Margin


class Link(StrEnum):
    """The type of transition from one clip to the next."""

    FLOW = "flow"
    SPELL = "spell"  # between letters or digits: the hands stay up
    APART = "apart"  # the hands must dip, or a doubled letter would read as one
    PAUSE = "pause"  # the hands dip and linger: after a spelled word, a number or a clause
    REAL = "real"  # neighbours in one recording: the first's margin runs into the second's core
    REST = "rest"  # through both rest poses


@dataclass(frozen=True)
class Cut:
    """The frame counts of a join's three phases."""

    leave: int  # frames shown of the first clip's margin
    between: int  # frames generated
    enter: int  # frames shown of the second clip's margin


# Lengths are in shoulder widths. `python -m benchmarks.joins` fits these two on real signing.
BASE_TRAVEL_SECONDS, SECONDS_PER_WIDTH = 0.16, 0.25
_DIP_DISTANCE = 0.25
_MAX_VISIBLE_Y = 1.04  # frame heights; the pose model only guesses there, and a viewer sees no difference
_MIN_GAP_SECONDS, _MAX_GAP_SECONDS = 0.08, 0.28  # seconds generated
_MIN_SPELLED_GAP_SECONDS = 0.16  # a letter's margins fall too fast to be of much use
_REST_SECONDS, _DIP_SECONDS, _PAUSE_SECONDS = 0.12, 0.32, 0.24

# The cost weight of each visible artifact.
_POINT_WEIGHTS = np.array([1.0, 1.0])  # elbow, hand
_GAP_COST = 0.7  # for each width that generated frames must cover
_SPEED_COST = 4.0  # for each square of a width a frame, at 25 frames a second
_TURN_COST = 2.0  # the same, for the change of velocity at either end of the gap
_DROP_COST = 3.0  # for each square of a width that a hand falls below both signs
_SEAM_COST = 19.0  # for the largest change from frame to frame, as a fraction of a hard cut's
_ALIGNED_FRACTION = 0.4  # the fraction of two recordings' difference that torso alignment removes
_GENERATED_FRAME_COST = 0.5  # for each frame
_TIMING_COST = 0.06  # for each square of a frame too many or too few


def estimate_travel_seconds(widths: float) -> float:
    """Return the time that a hand takes to move `widths` shoulder widths, stop to stop, in real signing."""
    return BASE_TRAVEL_SECONDS + SECONDS_PER_WIDTH * widths


def choose_cut(first: Margin, second: Margin, link: Link, fps: int) -> Cut:
    """Return the cut of least cost between the margins `first` and `second` for this `link`."""
    if link is Link.REAL:
        return Cut(first.length, 0, 0)
    outgoing, incoming = _normalize_forearms(first, second)
    if link is Link.REST:
        seconds = np.clip(
            SECONDS_PER_WIDTH * _compute_hand_travel(outgoing[-1], incoming[-1]),
            _REST_SECONDS,
            _MAX_GAP_SECONDS,
        )
        return Cut(first.length, round(seconds * fps), second.length)
    # The axes are frames generated, then the frame left, then the frame entered.
    min_seconds = _MIN_SPELLED_GAP_SECONDS if link is Link.SPELL else _MIN_GAP_SECONDS
    generated = np.arange(max(1, round(min_seconds * fps)), round(_MAX_GAP_SECONDS * fps) + 1)[:, None, None]
    shown = np.add.outer(np.arange(len(outgoing)), np.arange(len(incoming)))
    gap = incoming[None] - outgoing[:, None]
    velocity = gap / (generated + 1)[..., None, None, None]
    turns = _sum_weighted_squares(
        velocity - _compute_outward_velocities(outgoing)[:, None]
    ) + _sum_weighted_squares(velocity + _compute_outward_velocities(incoming)[None])
    cost = (
        _GAP_COST * (np.linalg.norm(gap, axis=-1) @ _POINT_WEIGHTS).sum(axis=-1)
        + (_SPEED_COST * _sum_weighted_squares(velocity) + _TURN_COST * turns) * (fps / 25) ** 2
        + _SEAM_COST * _estimate_seam_steps(first, second, generated)
        + _GENERATED_FRAME_COST * generated * 25 / fps
    )
    target_seconds = estimate_travel_seconds(_compute_hand_travel(outgoing[0], incoming[0])) - 1 / fps
    if link in (Link.APART, Link.PAUSE):
        cost[:, : _find_dip_index(outgoing)] = cost[:, :, : _find_dip_index(incoming)] = np.inf
        target_seconds = (
            _DIP_SECONDS if link is Link.APART else max(target_seconds, _DIP_SECONDS) + _PAUSE_SECONDS
        )
    else:
        cost += _DROP_COST * _compute_hand_drop(outgoing, incoming)
    cost += _TIMING_COST * (((shown + generated) / fps - target_seconds) * 25) ** 2
    count, leave, enter = (int(index) for index in np.unravel_index(cost.argmin(), cost.shape))
    return Cut(leave, int(generated[count, 0, 0]), enter)


def get_core_to_core_cut(first: Margin, second: Margin, fps: int) -> Cut:
    """Return a cut that generates the whole transition, and shows no frame of either margin."""
    outgoing, incoming = _normalize_forearms(first, second)
    return Cut(0, round(estimate_travel_seconds(_compute_hand_travel(outgoing[0], incoming[0])) * fps) - 1, 0)


def _normalize_forearms(first: Margin, second: Margin) -> list[Floats]:
    """Return each margin's [frame, arm, elbow or hand, xy] in shoulder widths."""
    unit = (compute_shoulder_width(first.poses[-1]) + compute_shoulder_width(second.poses[-1])) / 2
    return [
        get_forearms(margin.poses).clip(max=(np.inf, _MAX_VISIBLE_Y)) / unit for margin in (first, second)
    ]


def _compute_hand_travel(first: Floats, second: Floats) -> float:
    """Return the larger of the two hands' distances between the forearms `first` and `second`."""
    return float(np.linalg.norm(first[:, 1] - second[:, 1], axis=-1).max())


def _sum_weighted_squares(vectors: Floats) -> Floats:
    """Return the weighted sum of squares over the last three axes: arm, point and xy."""
    return ((vectors**2).sum(axis=-1) @ _POINT_WEIGHTS).sum(axis=-1)


def _compute_outward_velocities(arms: Floats) -> Floats:
    """Return per-frame velocities in the direction away from the core."""
    return np.gradient(arms, axis=0) if len(arms) > 1 else np.zeros_like(arms)


def _estimate_seam_steps(first: Margin, second: Margin, generated: np.ndarray) -> Floats:
    """Return each candidate cut's largest frame-to-frame change, relative to that of a hard cut."""
    outgoing, incoming = (
        margin.thumbnails[:, ::2, ::2].reshape(len(margin.poses), -1).astype(np.int16)
        for margin in (first, second)
    )
    differences = np.abs(outgoing[:, None] - incoming[None]).mean(axis=-1)
    leaving, entering = (
        np.maximum.accumulate(np.abs(np.diff(images, axis=0, prepend=images[:1])).mean(axis=-1))
        for images in (outgoing, incoming)
    )
    shown = np.arange(len(incoming))
    across = differences * (1 - _ALIGNED_FRACTION * shown / (shown + generated)) / (generated + 1)
    return np.maximum(across, np.maximum(leaving[:, None], entering[None])) / (differences[0, 0] + 1)


def _compute_hand_drop(outgoing: Floats, incoming: Floats) -> Floats:
    """Return, for each pair of margin frames, the squared distance that the hands fall below both signs."""
    leaving, entering = (np.maximum.accumulate(arms[:, :, 1, 1]) for arms in (outgoing, incoming))
    below = np.maximum(leaving[:, None], entering[None]) - np.maximum(leaving[0], entering[0])
    return (below**2).sum(axis=-1)


def _find_dip_index(arms: Floats) -> int:
    """Return the index of the first frame in which a hand has clearly left the sign, or else the last."""
    moved = np.linalg.norm(arms[:, :, 1] - arms[0, :, 1], axis=-1).max(axis=1) >= _DIP_DISTANCE
    return int(moved.argmax()) if moved.any() else len(arms) - 1
