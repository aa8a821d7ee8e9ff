"""Slow a margin near its core. A dictionary signer's arms drop faster than hands move between signs."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sanketvaani.engine.video.flow import interpolate_with_flow
from sanketvaani.engine.video.frames import PosedFrame, create_thumbnail

_MAX_STEP_RATIO = 0.105  # largest change per frame, relative to the frame's contrast


def ease_margin(margin: Sequence[PosedFrame], reach: int) -> list[PosedFrame]:
    """Return `margin` with a frame interpolated into each large step among its first `reach` frames.

    `margin` is ordered outwards from the core's edge frame.
    """
    if not reach:
        return list(margin)
    grey_images = [
        create_thumbnail(posed_frame.frame).astype(np.int16) for posed_frame in margin[: reach + 1]
    ]
    limit = _MAX_STEP_RATIO * np.abs(grey_images[0] - np.median(grey_images[0])).mean()
    result = [margin[0]]
    for index, (near, far) in enumerate(pairwise(margin)):
        if len(result) <= reach and np.abs(grey_images[index + 1] - grey_images[index]).mean() > limit:
            result.append(
                PosedFrame(interpolate_with_flow(near.frame, far.frame, 1)[0], (near.pose + far.pose) / 2)
            )
        result.append(far)
    return result
