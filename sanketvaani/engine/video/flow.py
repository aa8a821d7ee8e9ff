"""Interpolate between two similar frames by warping both along their optical flow and blending."""

import cv2
import numpy as np

from sanketvaani.engine.video.frames import Frame, get_planes

_FLOW_HEIGHT = 90  # approximate height at which flow is estimated
_CHANGE_THRESHOLD = 6  # grey levels
_BOX_PADDING = 2  # downscaled pixels around the changed region


def interpolate_with_flow(first: Frame, last: Frame, count: int) -> list[Frame]:
    """Return `count` evenly spaced frames between `first` and `last`, excluding both."""
    downscale = 2 * max(1, len(get_planes(first)[1]) // _FLOW_HEIGHT)
    downscaled = [
        cv2.resize(
            get_planes(frame)[0], None, fx=1 / downscale, fy=1 / downscale, interpolation=cv2.INTER_AREA
        )
        for frame in (first, last)
    ]
    left, top, right, bottom = _find_changed_box(*downscaled)
    start, end = (np.ascontiguousarray(image[top:bottom, left:right]) for image in downscaled)
    flow_estimator = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    flow_estimator.setFinestScale(0)
    forward, backward = flow_estimator.calc(start, end, None), flow_estimator.calc(end, start, None)  # type: ignore[call-overload]
    grid = np.dstack(np.meshgrid(np.arange(left, right), np.arange(top, bottom))).astype(np.float32)

    frames = []
    for step in range(1, count + 1):
        t = step / (count + 1)
        frame = np.asarray(cv2.addWeighted(first, 1 - t, last, t, 0), np.uint8)
        # The flow from the new frame to each end, supposing that it varies little nearby.
        to_first = t * t * backward - t * (1 - t) * forward
        to_last = (1 - t) ** 2 * forward - t * (1 - t) * backward
        for scale, indices in ((downscale, (0,)), (downscale // 2, (1, 2))):
            maps = [_upscale_map(grid + flow, scale) for flow in (to_first, to_last)]
            for index in indices:
                warped = [
                    cv2.remap(
                        get_planes(source)[index],
                        sample_map,
                        None,
                        cv2.INTER_LINEAR,
                        borderMode=cv2.BORDER_REPLICATE,
                    )
                    for source, sample_map in zip((first, last), maps, strict=True)
                ]
                box = get_planes(frame)[index][top * scale : bottom * scale, left * scale : right * scale]
                box[:] = cv2.addWeighted(warped[0], 1 - t, warped[1], t, 0)
        frames.append(frame)
    return frames


def _find_changed_box(first: np.ndarray, last: np.ndarray) -> tuple[int, int, int, int]:
    """Return (left, top, right, bottom) of the region that changed. A static backdrop needs no flow."""
    x, y, width, height = cv2.boundingRect((cv2.absdiff(first, last) > _CHANGE_THRESHOLD).astype(np.uint8))
    rows, columns = first.shape
    if min(width, height) < 32:  # DIS needs this size for its pyramid
        return 0, 0, columns, rows
    return (
        max(0, x - _BOX_PADDING),
        max(0, y - _BOX_PADDING),
        min(columns, x + width + _BOX_PADDING),
        min(rows, y + height + _BOX_PADDING),
    )


def _upscale_map(positions: np.ndarray, scale: int) -> np.ndarray:
    """Return the coordinate map `positions` for an image that is `scale` times larger."""
    return cv2.resize(
        positions * scale + (scale - 1) / 2, None, fx=scale, fy=scale, interpolation=cv2.INTER_LINEAR
    )
