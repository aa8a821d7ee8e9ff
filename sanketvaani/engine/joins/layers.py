"""The default interpolator: optical flow for the body, and sprites for arms that move far.

Flow alone cannot track a hand that moves by more than its own width, and dissolves it.
"""

import cv2
import numpy as np

from sanketvaani.engine.footage.track import compute_shoulder_width, get_forearms
from sanketvaani.engine.joins.arms import ArmSprite, Image, draw_arm, segment_arms
from sanketvaani.engine.video.flow import interpolate_with_flow
from sanketvaani.engine.video.frames import Frame, PosedFrame, get_planes

_SEGMENTATION_HEIGHT = 180  # about as tall as the frames in which arms are found
_MIN_SPRITE_TRAVEL = 0.22  # shoulder widths
_MAX_FLOW_ONLY_FRAMES = 3  # in so few, a dissolving arm resembles blur, and beats a sprite
_MAX_VISIBLE_Y = 0.96  # frame heights
_SHUTTER = 0.8  # of a frame's time
_BLEND_RATE = 1.6  # speed of the blend between sprites, relative to the travel


class LayeredInterpolator:
    key = "layers"
    core_to_core = False

    def interpolate_frames(self, first: PosedFrame, last: PosedFrame, count: int) -> list[Frame]:
        bones = np.array([get_forearms(first.pose), get_forearms(last.pose)])  # [anchor, arm, end, xy]
        is_visible = bones[:, :, 1, 1] < _MAX_VISIBLE_Y
        far = np.linalg.norm(bones[1] - bones[0], axis=-1).max(
            axis=1
        ) > _MIN_SPRITE_TRAVEL * compute_shoulder_width(first.pose)
        if not len(moving := np.flatnonzero(far & is_visible.any(axis=0))) or count <= _MAX_FLOW_ONLY_FRAMES:
            return interpolate_with_flow(first.frame, last.frame, count)
        posed_frames = first, last
        small = [_downscale_frame(posed_frame.frame) for posed_frame in posed_frames]
        masks = [
            segment_arms(each, posed_frame.pose * len(each))
            for each, posed_frame in zip(small, posed_frames, strict=True)
        ]
        holes = [
            cv2.dilate(np.max([side[arm] for arm in moving], axis=0), np.ones((5, 5))) > 50 for side in masks
        ]
        bodies = [
            _fill_hole(
                posed_frames[side].frame,
                holes[side],
                _inpaint_background(small[side], small[1 - side], holes[side], holes[1 - side]),
            )
            for side in (0, 1)
        ]
        frames = interpolate_with_flow(bodies[0], bodies[1], count)
        bones *= len(get_planes(first.frame)[1])
        for arm in moving:
            sprites = [
                ArmSprite.from_frame(posed_frames[side].frame, masks[side][arm], bones[side, arm])
                for side in (0, 1)
            ]
            step = (bones[1, arm] - bones[0, arm]) / (count + 1)
            for done, frame in enumerate(frames, 1):
                last_weight = _compute_blend_weight(done / (count + 1), is_visible[:, arm])
                if mix := [
                    (a, w) for a, w in zip(sprites, (1 - last_weight, last_weight), strict=True) if a and w
                ]:
                    draw_arm(frame, mix, bones[0, arm] + done * step, _SHUTTER * step[1])
        return frames


def _compute_blend_weight(time: float, is_visible: np.ndarray) -> float:
    """Return the weight of the last frame's sprite at `time` (0 to 1), favouring an end with a visible
    hand.
    """
    middle = 0.5 if is_visible.all() else 0.9 if is_visible[0] else 0.1
    return float(np.clip(0.5 + (time - middle) * _BLEND_RATE * (1 if is_visible.all() else 2), 0, 1))


def _downscale_frame(frame: Frame) -> Image:
    """Return `frame` as an interleaved YUV image at the segmentation size."""
    rows, columns = get_planes(frame)[1].shape
    shrink = max(1, rows // _SEGMENTATION_HEIGHT)
    size = columns // shrink, rows // shrink
    return cv2.merge([cv2.resize(plane, size, interpolation=cv2.INTER_AREA) for plane in get_planes(frame)])


def _inpaint_background(own: Image, other: Image, hole: Image, other_hole: Image) -> Image:
    """Return `own` with `hole` filled from `other` where that shows the body, and else from nearby pixels."""
    known = cv2.copyTo(other, hole.view(np.uint8), own.copy())
    hidden = (hole & other_hole).view(np.uint8)
    weighted = cv2.cvtColor(known, cv2.COLOR_RGB2RGBA)
    weighted[hidden > 0] = 0
    coarse = cv2.resize(weighted, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA).astype(np.float32)
    around = cv2.blur(coarse, (3, 3)) + 0.02 * cv2.blur(coarse, (15, 15))
    estimate = cv2.convertScaleAbs(around[..., :3] * 255 / (around[..., 3:] + 1e-3))
    return cv2.copyTo(cv2.resize(estimate, own.shape[1::-1]), hidden, known)


def _fill_hole(frame: Frame, hole: Image, background: Image) -> Frame:
    """Return a copy of `frame` with `background` blended into the low-resolution mask `hole`."""
    fraction = cv2.blur(hole.view(np.uint8) * np.uint8(255), (3, 3))
    left, top, width, height = cv2.boundingRect(fraction)
    frame = frame.copy()
    if width:
        box = np.s_[top : top + height, left : left + width]
        for plane, fill in zip(get_planes(frame), cv2.split(background[box]), strict=True):
            scale = len(plane) // len(hole)
            part = plane[top * scale : (top + height) * scale, left * scale : (left + width) * scale]
            weight = cv2.resize(fraction[box], part.shape[::-1])
            new = cv2.resize(cv2.multiply(fill, fraction[box], scale=1 / 255), part.shape[::-1])
            part[:] = cv2.add(cv2.multiply(part, ~weight, scale=1 / 255), new)
    return frame
