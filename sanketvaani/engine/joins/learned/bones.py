"""Convert poses to skeletons, and interpolate them between two anchor frames."""

import numpy as np

from sanketvaani.engine.footage.track import ELBOWS, HANDS, SHOULDERS, Floats

# Rows of a skeleton, which is [bone, end, xy] in heights of the frame.
HEAD, SPINE = 0, 2  # with the collar between them
BODY, FOREARMS, PALMS = slice(0, 5), slice(5, 7), slice(7, 9)  # the upper arms move with the body

_CHEEKS = [[1, 2, 3, 7, 9], [4, 5, 6, 8, 10]]  # eye, ear and mouth, in BlazePose's numbering
_HAND_LENGTH_RATIO = 2.3  # a hand's length, as a multiple of the way from its wrist to its knuckles
_TORSO_LENGTH = 0.5  # heights
_MAX_VISIBLE_Y = 0.97  # a hand below this is cut off by the frame's edge


def build_skeleton(pose: Floats) -> Floats:
    """Return the bones of `pose` as [bone, end, xy]."""
    shoulders, elbows, hands = pose[SHOULDERS], pose[ELBOWS], pose[HANDS]
    chest, wrists = shoulders.mean(axis=0), hands[:, 0]
    tips = wrists + _HAND_LENGTH_RATIO * (hands[:, 1:].mean(axis=1) - wrists)
    limbs = (shoulders, elbows), (elbows, hands.mean(axis=1)), (wrists, tips)
    trunk = pose[_CHEEKS].mean(axis=1), shoulders, np.array([chest, chest + np.array([0, _TORSO_LENGTH])])
    return np.concatenate([trunk, *(np.stack(ends, axis=1) for ends in limbs)]).astype(np.float32)


def interpolate_skeleton(first: Floats, last: Floats, time: float) -> Floats:
    """Return the skeleton at `time` (0 to 1) from `first` to `last`, with smoothstep easing."""
    return first + (last - first) * time * time * (3 - 2 * time)


def choose_layer_anchors(first: Floats, last: Floats, near: int) -> list[int]:
    """Return the source anchor (0 or 1) of each layer: body, occluded body, and each forearm.

    A forearm comes from the anchor `near`, unless only the other shows its hand.
    """
    is_visible = np.array([first, last])[:, FOREARMS, 1, 1] < _MAX_VISIBLE_Y
    return [near, 1 - near, *(1 - near if arm[1 - near] > arm[near] else near for arm in is_visible.T)]
