"""Align the head and torso of two clips gradually, over a whole margin."""

import cv2
import numpy as np

from sanketvaani.engine.footage.track import SHOULDERS, Floats, compute_shoulder_width
from sanketvaani.engine.video.frames import Frame, PosedFrame, get_planes

_FLOW_HEIGHT = 90
_EDGE_THRESHOLD = 12  # grey levels
_MAX_DISPLACEMENT = 0.25  # shoulder widths; more is a mistake
_IDENTITY = np.eye(2, 3)


def estimate_torso_transform(first: PosedFrame, second: PosedFrame) -> Floats:
    """Return the affine matrix, in frame heights, from the head and shoulders of `second` to `first`.

    Return the identity if the estimate is unreliable.
    """
    lumas = [get_planes(posed_frame.frame)[0] for posed_frame in (first, second)]
    size = _FLOW_HEIGHT * lumas[0].shape[1] // len(lumas[0]), _FLOW_HEIGHT
    target, source_image = (cv2.resize(luma, size, interpolation=cv2.INTER_AREA) for luma in lumas)
    flow_estimator = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    flow_estimator.setFinestScale(0)
    flow = flow_estimator.calc(source_image, target, None)  # type: ignore[call-overload]
    unit, (x, y) = compute_shoulder_width(second.pose), second.pose[SHOULDERS].mean(axis=0)
    rows, columns = np.nonzero(
        cv2.morphologyEx(source_image, cv2.MORPH_GRADIENT, np.ones((3, 3))) > _EDGE_THRESHOLD
    )
    in_torso = (np.abs(columns / _FLOW_HEIGHT - x) < 0.6 * unit) & (rows / _FLOW_HEIGHT < y + 0.5 * unit)
    points = np.column_stack([columns, rows])[in_torso].astype(np.float32) + 0.5
    if len(points) < _FLOW_HEIGHT:
        return _IDENTITY
    # A hand in front of the torso moves independently; the least-median fit rejects it as an outlier.
    moved = points + flow[rows[in_torso], columns[in_torso]]
    matrix, _ = cv2.estimateAffine2D(
        points / _FLOW_HEIGHT, moved / _FLOW_HEIGHT, method=cv2.LMEDS, maxIters=60
    )
    if (
        matrix is None
        or np.abs(cv2.transform(points[None] / _FLOW_HEIGHT, matrix - _IDENTITY)).max()
        > _MAX_DISPLACEMENT * unit
    ):
        return _IDENTITY
    return matrix


def warp_frame(posed_frame: PosedFrame, matrix: Floats, fraction: float) -> PosedFrame:
    """Return `posed_frame` with `fraction` (0 to 1) of the affine transform `matrix` applied."""
    matrix = _IDENTITY + fraction * (matrix - _IDENTITY)
    frame: Frame = np.empty_like(posed_frame.frame)
    for source, target in zip(get_planes(posed_frame.frame), get_planes(frame), strict=True):
        in_pixels = matrix * (1, 1, len(source))
        cv2.warpAffine(source, in_pixels, source.shape[::-1], target, borderMode=cv2.BORDER_REPLICATE)
    return PosedFrame(frame, posed_frame.pose @ matrix[:, :2].T + matrix[:, 2])
