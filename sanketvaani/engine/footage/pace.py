"""Select the frames of a clip to show. Dictionary signs are recorded more slowly than people sign."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sanketvaani.engine.footage.boundaries import LETTER_MOTION_THRESHOLD, find_holds
from sanketvaani.engine.footage.track import Track
from sanketvaani.storage.hashing import stored_as


@stored_as("Pace", "stir", "hold", "stride", "skip", "ease")
@dataclass(frozen=True)
class Pace:
    """The parameters by which holds are shortened and margins are retimed."""

    motion_threshold: float  # grey levels, below which the hands count as still
    hold: float  # seconds shown of each still hold
    stride: float  # shoulder widths a frame, up to which a margin is sped up
    skip: int  # frames of a margin that may be left out in a row
    ease: float = 0  # seconds of a margin, next to the core, that are never sped up and may be slowed


# The least flicker of a finger may be the sign.
SIGN_PACE = Pace(motion_threshold=16, hold=0.48, stride=0.32, skip=1, ease=0.28)
NATURAL_PACE = Pace(
    motion_threshold=0, hold=0, stride=0, skip=0
)  # for signs cut from sentences, whose pace is natural

_LETTER_JOIN_SECONDS = 0.26  # seconds, on average


def get_letter_pace(per_second: float) -> Pace:
    """Return the pace that fingerspells about `per_second` letters a second."""
    return Pace(
        motion_threshold=LETTER_MOTION_THRESHOLD,
        hold=max(0.12, round(1 / per_second - _LETTER_JOIN_SECONDS, 2)),
        stride=0.58,
        skip=5,
    )


def select_core_frames(track: Track, samples: NDArray[np.intp], pace: Pace, fps: int) -> NDArray[np.bool_]:
    """Return a mask of the core frames to keep: all that move, and `pace.hold` seconds of each hold."""
    runs = find_holds(track, samples, pace.motion_threshold)
    keep, max_frame_count = np.ones(len(samples), bool), round(pace.hold * fps)
    for first, after in runs:
        if after - first > max_frame_count:
            # Thinned evenly, as a hold drifts a little and cutting out its middle would jump.
            keep[first:after] = False
            keep[np.linspace(first, after - 1, max_frame_count).round().astype(int)] = True
    return keep


def select_margin_frames(track: Track, samples: NDArray[np.intp], pace: Pace, fps: int) -> NDArray[np.bool_]:
    """Return a mask of the margin frames to keep, outwards from the core. Slow motion is sped up."""
    hands = track.hands[samples] / track.compute_anchor().width
    keep = np.ones(len(samples), bool)
    last_kept = round(pace.ease * fps)
    for index in range(last_kept + 1, len(samples) - 1):
        stride = np.linalg.norm(hands[index + 1] - hands[last_kept], axis=-1).max()
        keep[index] = index - last_kept > pace.skip or stride > pace.stride
        last_kept = index if keep[index] else last_kept
    return keep
