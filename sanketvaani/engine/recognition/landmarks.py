"""Body, hand and face landmarks, normalized to be independent of camera and position."""

import io
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sanketvaani.engine.footage.track import Floats

LANDMARK_RATE = 12.5  # samples a second

# Rows of `Landmarks.points`. The signer's left comes before their right.
BODY = slice(0, 8)
SHOULDERS, ELBOWS, WRISTS, PALMS = [0, 1], [2, 3], [4, 5], [6, 7]
HANDS = slice(8, 50)  # for each, the wrist and then four points a finger from the thumb on
FACE = slice(50, 66)
NOSE, CHIN, UPPER_LIP, LOWER_LIP = range(50, 54)
EYE_CORNERS, UPPER_LIDS, LOWER_LIDS, INNER_BROWS, BROWS, MOUTH_CORNERS = (
    [row, row + 1] for row in range(54, 66, 2)
)
LANDMARK_COUNT = 66

_MIRROR_INDICES = [
    *(row ^ 1 for row in range(8)),
    *range(29, 50),
    *range(8, 29),
    *range(50, 54),
    *(row ^ 1 for row in range(54, 66)),
]


@dataclass(frozen=True)
class Landmarks:
    """A signer's landmarks, at `LANDMARK_RATE` samples a second."""

    # [sample, point, xyz] in shoulder widths from between the shoulders, y downwards. Only the hands have
    # a depth, from their wrists. NaN where a part was not found.
    points: Floats

    def __len__(self) -> int:
        return len(self.points)

    @property
    def seconds(self) -> float:
        return len(self) / LANDMARK_RATE

    @property
    def shows_signer(self) -> bool:
        """Whether a person is detected in at least half of the samples."""
        return 2 * np.isfinite(self.points[:, 0, 0]).sum().item() >= len(self) > 0

    def select_samples(self, samples: NDArray[np.intp] | slice) -> Self:
        """Return the landmarks of only these `samples`."""
        return replace(self, points=self.points[samples])

    def mirror_horizontally(self) -> Self:
        """Return the mirror image, as from a left-handed signer or a mirroring webcam."""
        return replace(self, points=self.points[:, _MIRROR_INDICES] * np.array([-1, 1, 1], np.float32))

    def fill_missing_hands(self) -> Self:
        """Return a copy with undetected hands interpolated. Use it only within a single sign."""
        points = self.points.copy()
        for hand in np.split(points[:, HANDS], 2, axis=1):
            hand[:] = interpolate_gaps(hand)
        return replace(self, points=points)

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.save(buffer, self.points.astype(np.float16))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Self:
        return cls(np.load(io.BytesIO(data)).astype(np.float32))


def interpolate_gaps(values: Floats, longest: float = np.inf) -> Floats:
    """Return `values` ([sample, ...]) with NaN samples interpolated, in gaps of up to `longest` samples."""
    known = np.flatnonzero(~np.isnan(values).any(axis=tuple(range(1, values.ndim))))
    if len(known) in (0, len(values)):
        return values
    indices = np.arange(len(values))
    filled = resample_linear(values[known], np.interp(indices, known, np.arange(len(known))))
    gaps = np.diff(known, prepend=-1, append=len(values)) - 1
    filled[(gaps[np.searchsorted(known, indices)] > longest) & ~np.isin(indices, known)] = np.nan
    return filled


def resample_linear(values: Floats, positions: Floats) -> Floats:
    """Return `values` ([sample, ...]) linearly interpolated at the fractional indices `positions`."""
    before = np.clip(positions.astype(np.intp), 0, len(values) - 1)
    after = np.minimum(before + 1, len(values) - 1)
    fraction = (positions - before).astype(np.float32).reshape(-1, *[1] * (values.ndim - 1))
    return values[before] * (1 - fraction) + values[after] * fraction
