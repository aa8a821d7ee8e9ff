"""Baseline interpolators that use no pose, for comparison with the others."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from sanketvaani.engine.video import flow
from sanketvaani.engine.video.frames import Frame, PosedFrame


@dataclass(frozen=True)
class BaselineInterpolator:
    """An interpolator that calls `fill` on the frames and ignores the poses."""

    key: str
    fill: Callable[[Frame, Frame, int], list[Frame]]
    core_to_core: bool = False

    def interpolate_frames(self, first: PosedFrame, last: PosedFrame, count: int) -> list[Frame]:
        return self.fill(first.frame, last.frame, count)


def cross_fade_frames(first: Frame, last: Frame, count: int) -> list[Frame]:
    """Return `count` linear blends from `first` to `last`."""
    times = np.arange(1, count + 1) / (count + 1)
    return [np.asarray(cv2.addWeighted(first, 1 - time, last, time, 0), np.uint8) for time in times]


def hold_frames(first: Frame, last: Frame, count: int) -> list[Frame]:
    """Return `count` frames that repeat `first`, and switch to `last` halfway."""
    return [first] * (count - count // 2) + [last] * (count // 2)


HARD_CUT = BaselineInterpolator("hard-cut-1", hold_frames, core_to_core=True)
CROSS_FADE = BaselineInterpolator("cross-fade-1", cross_fade_frames, core_to_core=True)
OPTICAL_FLOW = BaselineInterpolator("optical-flow-1", flow.interpolate_with_flow, core_to_core=True)
