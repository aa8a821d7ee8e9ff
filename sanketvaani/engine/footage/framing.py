"""Crop and scale footage so that every signer has the same size and position."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from sanketvaani.engine.footage.boundaries import detect_rest_samples, find_boundaries
from sanketvaani.engine.footage.source import ImageArray
from sanketvaani.engine.footage.track import SAMPLE_RATE, Anchor, Floats, Track
from sanketvaani.storage.hashing import stored_as

# In shoulder widths from between the shoulders.
_EXTENT_ABOVE, _EXTENT_BELOW = 1.42, 1.03
_FINGER_EXTENT = 0.2  # how far a hand reaches past its tracked points
_MAX_STRETCH = 0.2  # footage that ends this much too high is stretched at the bottom to fill the frame
_POSITION_TOLERANCE, _WIDTH_TOLERANCE_AT_REST, _WIDTH_TOLERANCE_RAISED = 0.4, 0.12, 0.35
_MIN_ASPECT_RATIO = 4 / 3  # narrowest frame that must still contain both hands


@stored_as("Framing", "anchor", "top", "bottom")
@dataclass(frozen=True)
class Framing:
    """A crop, in source frame heights. It is fixed, as a crop that tracked the hands would jitter."""

    anchor: Anchor
    top: float
    bottom: float

    def get_source_height(self, height: int) -> int:
        """Return the height at which to decode the source so that the crop is `height` pixels tall."""
        return round(height / (self.bottom - self.top))

    def get_horizontal_bounds(self, width: int, height: int) -> tuple[float, float]:
        """Return the crop's left and right edges for an output of `width` by `height`."""
        half = (self.bottom - self.top) * width / height / 2
        return self.anchor.x - half, self.anchor.x + half


def find_framing(track: Track, default_anchor: Anchor | None = None) -> Framing:
    """Choose a crop that contains the signer's hands throughout the core.

    `default_anchor` is the whole recording's anchor. It is used unless the signer has moved.
    """
    resting = np.flatnonzero(detect_rest_samples(track))
    anchor = track.compute_anchor(resting if len(resting) >= 3 else slice(None))
    if (
        default_anchor
        and math.dist((default_anchor.x, default_anchor.y), (anchor.x, anchor.y))
        < _POSITION_TOLERANCE * default_anchor.width
    ):
        tolerance = (
            _WIDTH_TOLERANCE_AT_REST if len(resting) >= 3 else _WIDTH_TOLERANCE_RAISED
        )  # raised arms hide and narrow the shoulders
        anchor = default_anchor if abs(anchor.width / default_anchor.width - 1) < tolerance else anchor
    unit = anchor.width
    top, bottom = anchor.y - _EXTENT_ABOVE * unit, anchor.y + _EXTENT_BELOW * unit
    if bottom > 1 + _MAX_STRETCH * unit:
        top, bottom = top - (bottom - 1), 1.0
    # The usual view widens only for a sign whose hands would leave it.
    boundaries = find_boundaries(track)
    first, last = track.get_sample_indices(
        np.array([boundaries.core_start, boundaries.core_end - 1 / SAMPLE_RATE])
    )
    hands = track.hands[first : last + 1, :, 1]
    top = min(top, max(0.0, float(hands.min()) - 2 * _FINGER_EXTENT * unit))
    # With no rest pose to compare with, the lower hand may be signing too.
    signing = hands.min(axis=1) if len(resting) else hands.max(axis=1)
    bottom = max(bottom, min(1.0, float(np.percentile(signing, 80)) + _FINGER_EXTENT * unit))
    hand_xs = track.hands[first : last + 1, :, 0][hands < 1]
    fingertips = (hand_xs + np.sign(hand_xs - anchor.x) * 1.5 * _FINGER_EXTENT * unit).clip(0, track.aspect)
    reach = np.abs(fingertips - anchor.x).max(initial=0)
    top = min(top, bottom - 2 * float(reach) / _MIN_ASPECT_RATIO)
    return Framing(anchor, top, bottom)


def reframe_plane(
    plane: np.ndarray, framing: Framing, width: int, height: int, backdrop: float
) -> ImageArray:
    """Crop and scale one colour plane. Pixels outside the source get the level `backdrop`."""
    # Scaling and then picking whole pixels is ten times quicker than a warp.
    scale = height / (framing.bottom - framing.top) / len(plane)
    left, right = (edge * len(plane) for edge in framing.get_horizontal_bounds(width, height))
    first = max(0, int(left) - 2)
    scaled = cv2.resize(
        plane[:, first : int(right) + 3], None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC
    )
    rows = np.minimum(_compute_source_rows(framing, height) * len(plane) * scale, len(scaled) - 1)
    shift = round((left - first) * scale)
    visible = scaled[rows[rows >= 0].astype(int), max(0, shift) : shift + width]
    result = np.full((height, width), backdrop, np.uint8)
    result[height - len(visible) :, max(0, -shift) :][:, : visible.shape[1]] = visible
    return result


def reframe_points(points: Floats, framing: Framing, width: int, height: int) -> Floats:
    """Map source `points` to their positions after `reframe_plane`, in output frame heights."""
    span, rows = framing.bottom - framing.top, _compute_source_rows(framing, height)
    x, y = points[..., 0] - framing.get_horizontal_bounds(width, height)[0], points[..., 1]
    beyond = y - y.clip(rows[0], rows[-1])
    y = np.interp(y, rows, (np.arange(height) + 0.5) / height) + beyond / span
    return np.stack([x / span, y], axis=-1).astype(np.float32)


def _compute_source_rows(framing: Framing, height: int) -> np.ndarray:
    """Return each output row's y coordinate in the source, in frame heights."""
    y = framing.top + (np.arange(height) + 0.5) / height * (framing.bottom - framing.top)
    if (overflow := framing.bottom - 1) > 0:
        return y - overflow * np.clip((y - 1 + 2 * overflow) / (3 * overflow), 0, 1) ** 1.5
    return y
