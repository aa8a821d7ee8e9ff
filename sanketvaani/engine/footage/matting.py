"""Replace the backdrop behind the signer by difference matting.

Neural person masks lose fingers, so each frame is compared with a clean plate of the backdrop instead. The
pose only separates the signer from captions and illustrations.
"""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from sanketvaani.engine.footage.track import ELBOWS, EYES, HANDS, NOSE, SHOULDERS, Floats

Image = Any  # 8-bit; OpenCV's type stubs cannot express that

# Differences from the empty backdrop, in grey levels. Colour counts for more, as it is less noisy.
_CHANNEL_WEIGHTS = np.array([[0.6, 1.2, 1.2]])
_FOREGROUND_THRESHOLD, _OPAQUE_THRESHOLD = 6, 14
_STATIC_THRESHOLD = 6
_LOW_CONTRAST_THRESHOLD = 24
_MIN_HOLE_SIZE = 0.06  # shoulder widths; a smaller hole in the signer is a highlight, not a gap
_HAND_RADIUS = 0.5


class Matte:
    """A difference matte for one interval of a recording. Images are YUV, and poses are in pixels."""

    def __init__(self, samples: Sequence[tuple[Image, Floats]], colour: Floats, unit: float) -> None:
        """Take (image, pose) `samples`, the old backdrop's `colour`, and the shoulder width `unit`."""
        self._unit, self._previous = unit, samples[0][0]
        self._kernel = np.ones((2 * max(1, round(unit / 110)) + 1,) * 2, np.uint8)
        self._plate = self._estimate_clean_plate(samples, colour)
        self._new_backdrop: Image = None
        # With a high-contrast backdrop, a pixel near its colour is fringe, so the opaque distance grows.
        distance = _compute_colour_distance(self._previous, self._plate)[
            self._draw_opaque_mask(samples[0][1]) > 0
        ]
        self._opaque_distance = (
            max(_OPAQUE_THRESHOLD, int(np.percentile(distance, 10) * 0.7))
            if len(distance)
            else _OPAQUE_THRESHOLD
        )

    def replace_backdrop(self, image: Image, pose: Floats, backdrop: Floats) -> Image:
        """Return `image` with its backdrop replaced by the YUV colour `backdrop`."""
        distance, signer, solid = self._segment_image(image, pose)
        # At the outline, alpha is a pixel's distance from the plate relative to its opaque neighbours'.
        outline = cv2.bitwise_not(cv2.erode(signer, self._kernel))
        full = cv2.bitwise_and(cv2.dilate(distance, self._kernel, iterations=2), outline).clip(
            self._opaque_distance, None
        )
        alpha = cv2.max(cv2.bitwise_and(cv2.divide(distance, full, scale=270), signer), solid)

        # Replace the old backdrop's share of each pixel, so that moving hands keep their motion blur.
        if self._new_backdrop is None:
            self._new_backdrop = np.full_like(image, backdrop)
        transparency = cv2.cvtColor(cv2.bitwise_not(alpha), cv2.COLOR_GRAY2RGB)
        change = cv2.subtract(self._new_backdrop, self._plate, dtype=cv2.CV_16S)
        change = cv2.multiply(change, transparency, scale=1 / 255, dtype=cv2.CV_16S)
        return cv2.copyTo(cv2.add(image, change, dtype=cv2.CV_8U), signer, self._new_backdrop.copy())

    def measure_low_contrast_fraction(self, image: Image, pose: Floats) -> float:
        """Return the fraction of the foreground that is near the backdrop's colour, such as shadows."""
        distance, signer, _ = self._segment_image(image, pose)
        faint = cv2.erode(
            cv2.bitwise_and(signer, _mask_range(distance, 0, _LOW_CONTRAST_THRESHOLD)),
            self._kernel,
            iterations=2,
        )
        return cv2.countNonZero(faint) / max(1, cv2.countNonZero(signer))

    def _segment_image(self, image: Image, pose: Floats) -> tuple[Image, Image, Image]:
        """Update the clean plate. Return the distance from it, the signer's mask and the opaque mask."""
        # Static pixels away from the signer join the clean plate, such as a new caption or illustration.
        static = cv2.erode(
            _mask_range(_compute_colour_distance(image, self._previous), 0, _STATIC_THRESHOLD), self._kernel
        )
        cv2.copyTo(image, cv2.subtract(static, self._draw_search_mask(pose)), self._plate)
        self._previous = image
        distance, solid = _compute_colour_distance(image, self._plate), self._draw_opaque_mask(pose)
        return (
            distance,
            self._select_signer_components(
                cv2.bitwise_or(_mask_range(distance, _FOREGROUND_THRESHOLD, 255), solid), pose
            ),
            solid,
        )

    def _select_signer_components(self, differs: Image, pose: Floats) -> Image:
        """Return the components of the mask that touch the chest, a hand or an elbow, with small holes
        filled.
        """
        contours, tree = cv2.findContours(differs, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        large = [
            i
            for i, contour in enumerate(contours)
            if cv2.contourArea(contour) > (_MIN_HOLE_SIZE * self._unit) ** 2
        ]
        # An arm can enter from below the frame, apart from the body.
        points = [pose[SHOULDERS].mean(axis=0), *pose[ELBOWS], *pose[HANDS].reshape(-1, 2)]
        selected = {
            i
            for i in large
            if tree[0, i, 3] < 0
            and max(cv2.pointPolygonTest(contours[i], point.tolist(), True) for point in points)
            > -0.08 * self._unit
        }
        shapes = [contours[i] for i in large if i in selected or tree[0, i, 3] in selected]
        return cv2.drawContours(np.zeros_like(differs), shapes, -1, (255,), cv2.FILLED)

    def _draw_opaque_mask(self, pose: Floats) -> Image:
        """Return the region that is foreground whatever its colour, such as teeth or a print on the shirt."""
        eyes, chest, unit = pose[EYES].mean(axis=0), pose[SHOULDERS].mean(axis=0), self._unit
        across = np.linalg.norm(np.subtract(*pose[SHOULDERS])) / unit  # less when they turn
        belly = chest + np.array([0, 0.3 * unit]), chest + np.array([0, 0.7 * unit]), 0.28 * min(1, across)
        return self._draw_limbs([(eyes, chest, 0.06), (eyes, pose[NOSE], 0.07), belly])

    def _draw_search_mask(self, pose: Floats) -> Image:
        """Return the region that the signer may occupy."""
        eyes, chest, unit = pose[EYES].mean(axis=0), pose[SHOULDERS].mean(axis=0), self._unit
        limbs = [(eyes + (eyes - chest) * 0.35, chest, 0.6), (chest, chest + np.array([0, 5 * unit]), 0.8)]
        for shoulder, elbow, hand in zip(pose[SHOULDERS], pose[ELBOWS], pose[HANDS], strict=True):
            limbs += [
                (shoulder, elbow, 0.38),
                (elbow, hand[0], 0.32),
                (hand[0], hand[1:].mean(axis=0), _HAND_RADIUS),
            ]
        return self._draw_limbs(limbs)

    def _draw_limbs(self, limbs: Sequence[tuple[Floats, Floats, float]]) -> Image:
        """Return a mask of thick lines. Each limb is two points and a radius in shoulder widths."""
        mask = np.zeros(self._previous.shape[:2], np.uint8)
        for first, second, radius in limbs:
            ends = np.round([first, second]).astype(int).tolist()
            cv2.line(mask, ends[0], ends[1], (255,), max(1, round(2 * radius * self._unit)))
        return mask

    def _estimate_clean_plate(self, samples: Sequence[tuple[Image, Floats]], colour: Floats) -> Image:
        """Estimate the backdrop without the signer from `samples`."""
        plate = np.full_like(self._previous, colour.round())
        flat, observed = plate.copy(), np.zeros(plate.shape[:2], np.uint8)
        for image, pose in reversed(samples):
            transparency = cv2.bitwise_not(self._draw_search_mask(pose))
            cv2.copyTo(image, transparency, plate)
            observed |= transparency
        # Behind the signer, interpolate from visible backdrop that has no caption or illustration.
        uncovered = cv2.bitwise_and(
            cv2.erode(_mask_range(_compute_colour_distance(plate, flat), 0, _OPAQUE_THRESHOLD), self._kernel),
            observed,
        )
        size = (2 * round(self._unit) + 1,) * 2
        weight = cv2.blur(uncovered.astype(np.float32) / 255, size)[..., None]
        total = cv2.blur(cv2.copyTo(plate, uncovered).astype(np.float32), size)
        estimate = (total + 1e-3 * colour.astype(np.float32)) / (weight + 1e-3)
        return cv2.copyTo(plate, observed, estimate.round().astype(np.uint8))


def _compute_colour_distance(first: Image, second: Image) -> Image:
    return cv2.transform(cv2.absdiff(first, second), _CHANNEL_WEIGHTS)


def _mask_range(image: Image, low: Any, high: Any) -> Image:
    """Return a mask of the pixels from `low` to `high` inclusive."""
    return cv2.inRange(image, low, high)
