"""Runs of real frames, whose inner frames are withheld to train and evaluate an interpolator."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sanketvaani.engine.footage.track import HANDS, Floats, compute_shoulder_width
from sanketvaani.engine.joins.interpolator import Interpolator
from sanketvaani.engine.video.frames import Frame, PosedFrame

_MIN_SPEED = 0.04  # shoulder widths a frame, by the quicker hand
_HAND_RADIUS = 0.35  # shoulder widths


@dataclass(frozen=True)
class FrameRun:
    """Consecutive frames of footage, with their poses."""

    frames: Sequence[Frame]
    poses: Floats  # [frame, point, xy] as in a `Track`, in heights of the frame

    def slice_frames(self, start: int, stop: int) -> FrameRun:
        return FrameRun(self.frames[start:stop], self.poses[start:stop])

    def reconstruct_inner_frames(self, engine: Interpolator) -> list[Frame]:
        """Return the inner frames as `engine` generates them from the first and the last."""
        first, last = (PosedFrame(self.frames[end], self.poses[end]) for end in (0, -1))
        return engine.interpolate_frames(first, last, len(self.frames) - 2)

    def iter_hand_boxes(self, index: int) -> Iterator[tuple[slice, slice]]:
        """Yield the row and column slices of a square around each visible hand in frame `index`."""
        height, width = len(self.frames[index]) * 2 // 3, self.frames[index].shape[1]
        radius = min(
            round(_HAND_RADIUS * _compute_median_shoulder_width(self.poses) * height), height // 2, width // 2
        )
        for x, y in self.poses[index, HANDS].mean(axis=1) * height:
            if 0 <= x < width and 0 <= y < height:
                x, y = int(np.clip(x, radius, width - radius)), int(np.clip(y, radius, height - radius))
                yield slice(y - radius, y + radius), slice(x - radius, x + radius)


def _compute_median_shoulder_width(poses: Floats) -> float:
    return float(np.median([compute_shoulder_width(pose) for pose in poses]))


def is_moving(poses: Floats) -> bool:
    """Return whether a hand moves clearly, within the frame, from the first pose to the last."""
    first, last = poses[[0, -1]][:, HANDS].mean(axis=2).clip(max=(np.inf, 1))
    travel = np.linalg.norm(last - first, axis=-1).max()
    return bool(travel > _MIN_SPEED * (len(poses) - 1) * _compute_median_shoulder_width(poses))


def iter_moving_windows(run: FrameRun, length: int) -> Iterator[FrameRun]:
    """Yield non-overlapping windows of `length` frames in which a hand moves."""
    start = 0
    while start + length <= len(run.frames):
        if is_moving(run.poses[start : start + length]):
            yield run.slice_frames(start, start + length)
            start += length
        else:
            start += 1
