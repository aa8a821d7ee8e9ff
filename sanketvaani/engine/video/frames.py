"""Frames in the encoder's format: planar 4:2:0 YUV with BT.709 colours, in one array."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

Frame = NDArray[np.uint8]  # height * 3 / 2 rows: Y, then U, then V

RGB_TO_YUV = np.array(
    [
        [0.18259, 0.61423, 0.06201, 16],
        [-0.10064, -0.33857, 0.43922, 128],
        [0.43922, -0.39894, -0.04027, 128],
    ]
)


@dataclass(frozen=True)
class PosedFrame:
    """A frame and the signer's pose in it."""

    frame: Frame
    pose: NDArray[np.floating]  # [point, xy] as in a `Track`, in heights of this frame


def allocate_frame(width: int, height: int) -> Frame:
    """Return an uninitialized frame."""
    return np.empty((height * 3 // 2, width), np.uint8)


def get_planes(frame: Frame) -> tuple[Frame, Frame, Frame]:
    """Return views of the Y, U and V planes."""
    height, width = len(frame) * 2 // 3, frame.shape[1]
    u, v = frame[height:].reshape(2, height // 2, width // 2)
    return frame[:height], u, v


def resize_frame(frame: Frame, width: int, height: int) -> Frame:
    """Return `frame` at the given size. It is not copied if it has that size already."""
    if frame.shape == (height * 3 // 2, width):
        return frame
    result = allocate_frame(width, height)
    interpolations = (
        (cv2.INTER_CUBIC, cv2.INTER_LINEAR, cv2.INTER_LINEAR)
        if width > frame.shape[1]
        else (cv2.INTER_AREA,) * 3
    )
    for source, target, interpolation in zip(
        get_planes(frame), get_planes(result), interpolations, strict=True
    ):
        cv2.resize(source, target.shape[::-1], target, interpolation=interpolation)
    return result


def create_thumbnail(frame: Frame) -> NDArray[np.uint8]:
    """Return an 80x60 greyscale copy, for measuring the difference between frames."""
    return np.asarray(cv2.resize(get_planes(frame)[0], (80, 60), interpolation=cv2.INTER_AREA), np.uint8)


def from_rgb(image: NDArray[np.uint8]) -> Frame:
    """Convert an RGB image to a YUV frame."""
    frame = allocate_frame(image.shape[1], image.shape[0])
    for source, target in zip(cv2.split(cv2.transform(image, RGB_TO_YUV)), get_planes(frame), strict=True):
        cv2.resize(source, target.shape[::-1], target, interpolation=cv2.INTER_AREA)
    return frame
