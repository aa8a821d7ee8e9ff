"""Measure hand motion in a run of frames, from newly detected poses."""

from collections.abc import Sequence

import av
import numpy as np

from sanketvaani.engine.footage.pose import acquire_pose_model
from sanketvaani.engine.footage.track import SAMPLE_RATE, Floats, compute_shoulder_width, get_forearms
from sanketvaani.engine.video.frames import Frame


def detect_hand_trajectories(frames: Sequence[Frame]) -> Floats:
    """Return [frame, hand, xy] in shoulder widths, clamped to the frame's bottom edge."""
    with acquire_pose_model() as model:
        images = (
            av.VideoFrame.from_ndarray(f, "yuv420p").to_ndarray(width=480, height=360, format="rgb24")
            for f in frames
        )
        poses = np.array([model.detect_pose(np.asarray(image, np.uint8)) for image in images])
    return get_forearms(poses)[:, :, 1].clip(max=(np.inf, 1)) / compute_shoulder_width(poses[0])


def compute_jerk(paths: Floats) -> float:
    """Return the RMS jerk of the jerkier hand, in shoulder widths per second cubed."""
    return float(np.sqrt((np.diff(paths, 3, axis=0) ** 2).sum(axis=-1).mean(axis=0)).max() * SAMPLE_RATE**3)


def compute_hand_drop(paths: Floats) -> float:
    """Return how far a hand falls below the lower end of its trajectory."""
    heights = paths[..., 1]
    return float((heights.max(axis=0) - heights[[0, -1]].max(axis=0)).max())
