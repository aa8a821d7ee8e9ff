"""Pose tracks: the signer's body landmarks at each sample of a recording."""

import io
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sanketvaani.errors import InputError
from sanketvaani.storage.hashing import stored_as

Floats = NDArray[np.floating]

SAMPLE_RATE = 25  # samples a second, whatever the recording's or the site's frame rate

# Rows of `Track.points`, in BlazePose's numbering. Left and right are the signer's.
POINT_COUNT = 33
NOSE = 0
EYES = [2, 5]
SHOULDERS = [11, 12]
ELBOWS = [13, 14]
HANDS = [[15, 17, 19], [16, 18, 20]]  # wrist and two knuckles

NECK_LENGTH = 0.69  # from shoulders to eyes, in shoulder widths


def get_forearms(poses: Floats) -> Floats:
    """Return [..., arm, end, xy]: each elbow and the centre of its hand."""
    return np.stack([poses[..., ELBOWS, :], poses[..., HANDS, :].mean(axis=-2)], axis=-2)


def compute_shoulder_width(pose: Floats) -> float:
    return float(np.linalg.norm(np.subtract(*pose[SHOULDERS])))


@stored_as("Anchor", "x", "y", "width")
@dataclass(frozen=True)
class Anchor:
    """The midpoint of the shoulders and their width, in frame heights."""

    x: float
    y: float
    width: float

    @classmethod
    def from_pose(cls, pose: Floats) -> Self:
        shoulders, eyes = pose[SHOULDERS].mean(axis=0), pose[EYES].mean(axis=0)
        # Shoulder points slide with the shirt, and a jumping head is noticed most, so the eyes count too.
        across = np.linalg.norm(pose[SHOULDERS[0]] - pose[SHOULDERS[1]])
        width = float(2 * across + np.linalg.norm(shoulders - eyes) / NECK_LENGTH) / 3
        x, y = (shoulders + eyes + (0, NECK_LENGTH * width)) / 2
        return cls(float(x), float(y), width)

    def normalize_points(self, points: Floats) -> Floats:
        """Return `points` in shoulder widths from the anchor, with y downwards."""
        return (points - (self.x, self.y)) / self.width


@dataclass(frozen=True)
class Track:
    """The signer's poses, at `SAMPLE_RATE` samples a second."""

    points: Floats  # [sample, point, xy] in frame heights
    hand_motion: Floats  # [sample] how much the pixels around the hands change, in grey levels
    aspect: float  # the frame's width over its height
    detected: NDArray[np.bool_]  # [sample] false where the pose is interpolated

    @property
    def seconds(self) -> float:
        return len(self.points) / SAMPLE_RATE

    @property
    def hands(self) -> Floats:
        """The centre of each hand, as [sample, hand, xy]."""
        return self.points[:, HANDS].mean(axis=2)

    def require_signer(self) -> None:
        """Raise `InputError` unless a person is detected in at least half of the samples."""
        if self.detected.mean() < 0.5:
            raise InputError("No person was detected in most of the video's frames.")

    def select_samples(self, samples: NDArray[np.intp] | slice) -> Self:
        """Return a track of only these `samples`."""
        return replace(
            self,
            points=self.points[samples],
            hand_motion=self.hand_motion[samples],
            detected=self.detected[samples],
        )

    def slice_by_time(self, start: float, end: float) -> Self:
        """Return the track from `start` to `end` seconds, with at least the two samples that a speed
        needs.
        """
        first = max(0, min(round(start * SAMPLE_RATE), len(self.points) - 2))
        return self.select_samples(slice(first, max(round(end * SAMPLE_RATE), first + 2)))

    def get_sample_indices(self, seconds: Floats) -> NDArray[np.intp]:
        """Return the nearest valid sample index for each time in `seconds`."""
        return np.clip(np.round(seconds * SAMPLE_RATE).astype(np.intp), 0, len(self.points) - 1)

    def compute_anchor(self, samples: NDArray[np.intp] | slice = slice(None)) -> Anchor:
        """Return the anchor of the median pose of `samples`."""
        return Anchor.from_pose(np.median(self.points[samples], axis=0))

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez_compressed(
            buffer, points=self.points, stir=self.hand_motion, aspect=self.aspect, seen=self.detected
        )
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Self:
        with np.load(io.BytesIO(data)) as arrays:
            return cls(arrays["points"], arrays["stir"], float(arrays["aspect"]), arrays["seen"])
