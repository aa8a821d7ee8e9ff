"""Forearms and hands as sprites, which can move far without distorting the torso."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import cv2
import numpy as np

from sanketvaani.engine.footage.track import EYES, HANDS, Floats, compute_shoulder_width, get_forearms
from sanketvaani.engine.video.frames import Frame, get_planes

Image = Any  # 8-bit; OpenCV's type stubs cannot express that

# Radii in shoulder widths.
_FOREARM_RADIUS, _HAND_RADIUS, _HAND_ON_FACE_RADIUS, _HEAD_RADIUS = 0.2, 0.3, 0.12, 0.36
_BINS, _RANGES = [4, 64, 64], [0, 256] * 3
_MIN_ARM_FRACTION, _FULL_ARM_FRACTION = 0.3, 0.55  # the fraction of a colour's pixels that lie near the arms


def segment_arms(image: Image, pose: Floats) -> list[Image]:
    """Return an opacity mask for each arm. `image` is downscaled YUV, and `pose` is in its pixels.

    An arm's colours are those that occur mostly near its bones, so no skin tone is assumed.
    """
    unit, blank = compute_shoulder_width(pose), np.zeros(image.shape[:2], np.uint8)
    eyes = pose[EYES].mean(axis=0)
    head = _draw_line(blank.copy(), eyes, eyes, _HEAD_RADIUS * unit)
    reaches, distances = [], []
    for (elbow, hand), (wrist, *_) in zip(get_forearms(pose), pose[HANDS], strict=True):
        tip = hand + 1.2 * (hand - wrist)
        reach = _draw_line(
            _draw_line(blank.copy(), elbow, hand, _FOREARM_RADIUS * unit), hand, tip, _HAND_RADIUS * unit
        )
        # Colour cannot tell a hand from the face behind it.
        reaches.append(_draw_line(cv2.subtract(reach, head), wrist, tip, _HAND_ON_FACE_RADIUS * unit))
        bone = _draw_line(_draw_line(blank.copy(), elbow, hand, 0), hand, tip, 0)
        distances.append(cv2.distanceTransform(~bone, cv2.DIST_L1, 3, dstType=cv2.CV_8U))
    near, anywhere = (
        # Blurred, so that a rare shade of the shirt counts as shirt.
        np.array([cv2.blur(bins, (3, 3)) for bins in cv2.calcHist([image], [0, 1, 2], mask, _BINS, _RANGES)])
        for mask in (reaches[0] | reaches[1], None)
    )
    fraction = (
        (near / (anywhere + 0.2) - _MIN_ARM_FRACTION) / (_FULL_ARM_FRACTION - _MIN_ARM_FRACTION)
    ).clip(0, 1)
    arm = cv2.calcBackProject([image], [0, 1, 2], cv2.Mat(fraction, wrap_channels=False), _RANGES, 255)
    arm = cv2.medianBlur(arm, 3)
    nearer = cv2.compare(distances[0], distances[1], cv2.CMP_LE)
    return [arm & reaches[0] & (nearer | ~reaches[1]), arm & reaches[1] & ~(nearer & reaches[0])]


@dataclass(frozen=True)
class ArmSprite:
    """An image of one arm. Lengths are in chroma-plane pixels, as a moving arm shows no finer detail."""

    pixels: Image  # Y, U and V, each multiplied by the opacity, and then the opacity
    bone: Floats  # its elbow and hand, in those pixels

    @classmethod
    def from_frame(cls, frame: Frame, mask: Image, bone: Floats) -> Self | None:
        """Extract the arm under `mask`. Return None if the mask is empty."""
        y, u, v = get_planes(frame)
        scale, mask = len(u) // len(mask), cv2.GaussianBlur(mask, (3, 3), 0)
        left, top, width, height = cv2.boundingRect(mask)
        if not width:
            return None
        opacity = cv2.resize(mask[top : top + height, left : left + width], None, fx=scale, fy=scale)
        left, top, size = left * scale, top * scale, opacity.shape[::-1]
        luma = cv2.resize(_crop_plane(y, 2 * left, 2 * top, 2 * size[0], 2 * size[1]), size)
        colours = [luma, _crop_plane(u, left, top, *size), _crop_plane(v, left, top, *size)]
        premultiplied = [cv2.multiply(plane, opacity, scale=1 / 255) for plane in colours]
        return cls(cv2.merge([*premultiplied, opacity]), bone - (left, top))

    def compute_transform(self, bone: Floats) -> Floats:
        """Return the 2x3 matrix that maps the sprite onto `bone`, preserving its thickness."""
        return np.asarray(
            cv2.getAffineTransform(_get_control_points(self.bone), _get_control_points(bone)), float
        )

    def transform_corners(self, bone: Floats) -> Floats:
        """Return the sprite's four corners after it is mapped onto `bone`."""
        height, width = self.pixels.shape[:2]
        return (
            np.array([[0, 0, 1], [width, 0, 1], [0, height, 1], [width, height, 1]])
            @ self.compute_transform(bone).T
        )


def draw_arm(frame: Frame, sprites: Sequence[tuple[ArmSprite, float]], bone: Floats, motion: Floats) -> None:
    """Draw a weighted blend of `sprites` along `bone`, in place, blurred by the vector `motion`."""
    y, u, v = get_planes(frame)
    reach = int(np.abs(motion).max() / 2)
    corners = np.concatenate([arm.transform_corners(bone) for arm, _ in sprites])
    left, top = (corners.min(axis=0) - reach).clip(0, u.shape[::-1]).astype(int).tolist()
    right, bottom = (corners.max(axis=0) + reach).clip(0, u.shape[::-1]).astype(int).tolist()
    if not (right > left and bottom > top):
        return
    size = right - left, bottom - top
    layer: Image = np.zeros((*size[::-1], 4), np.uint8)
    for arm, weight in sprites:
        placed = cv2.warpAffine(arm.pixels, arm.compute_transform(bone - (left, top)), size)
        layer = cv2.addWeighted(layer, 1, placed, weight, 0)
    if reach:
        blur_kernel = np.zeros((2 * reach + 1,) * 2, np.float32)
        for point in np.linspace(reach - motion / 2, reach + motion / 2, min(2 * reach + 1, 9)):
            blur_kernel[tuple(point[::-1].round().astype(int).clip(0, 2 * reach))] += 1
        layer = cv2.filter2D(layer, -1, blur_kernel / blur_kernel.sum())
    *colours, opacity = cv2.split(layer)
    for plane, colour in zip((y, u, v), colours, strict=True):
        scale = len(plane) // len(u)
        box = _crop_plane(plane, left * scale, top * scale, size[0] * scale, size[1] * scale)
        transparency, colour = (
            cv2.resize(image, box.shape[::-1]) for image in (cv2.bitwise_not(opacity), colour)
        )
        box[:] = cv2.add(cv2.multiply(box, transparency, scale=1 / 255), colour)


def _get_control_points(bone: Floats) -> Floats:
    """Return three points that define an affine frame along `bone`, with a fixed width."""
    along = bone[1] - bone[0] + 1e-3
    across = np.array([-along[1], along[0]]) * 50 / np.linalg.norm(along)
    return np.array([bone[1] - along, bone[1], bone[1] + across], np.float32)


def _crop_plane(plane: Image, left: int, top: int, width: int, height: int) -> Image:
    return plane[top : top + height, left : left + width]


def _draw_line(mask: Image, first: Floats, second: Floats, radius: float) -> Image:
    start, end = np.round([first, second]).astype(int).tolist()
    return cv2.line(mask, start, end, (255,), max(1, round(2 * radius)))
