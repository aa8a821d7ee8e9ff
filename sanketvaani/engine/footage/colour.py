"""Match colours across one signer's recordings."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any, Self

import numpy as np

from sanketvaani.engine.footage.source import ImageArray
from sanketvaani.engine.footage.track import NOSE, Anchor, Floats
from sanketvaani.storage.hashing import from_stored_json, stored_as

Colour = tuple[float, float, float]

_MAX_COLOUR_DISTANCE = 60  # colours further apart are another shirt or wall, not another day's light
_RIDGE_PENALTY = 150.0  # regularizes the correction towards a constant offset
_UNIFORM_BACKDROP_TOLERANCE = 5.0


@stored_as("Look", "backdrop", "clothes", "skin", "hair")
@dataclass(frozen=True)
class ColourProfile:
    """The RGB colours that characterize a recording's lighting and camera."""

    backdrop: Colour
    clothes: Colour
    skin: Colour
    hair: Colour

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return from_stored_json(cls, data)


def measure_colour_profile(image: ImageArray, pose: Floats, anchor: Anchor) -> tuple[ColourProfile, bool]:
    """Return the colour profile of an image of the signer at rest, and whether its backdrop is uniform."""

    def get_patch(left: float, top: float, right: float, bottom: float) -> np.ndarray:
        corners = (np.array([[left, top], [right, bottom]]) * anchor.width + (anchor.x, anchor.y)) * len(
            image
        )
        (x0, y0), (x1, y1) = corners.astype(int).clip(0, np.array(image.shape[1::-1]) - 1)
        return image[y0 : y1 + 1, x0 : x1 + 1].reshape(-1, 3).astype(float)

    x, y = anchor.normalize_points(pose[NOSE])
    backdrop = np.concatenate([get_patch(-0.9, -1.0, -0.5, -0.4), get_patch(0.5, -1.0, 0.9, -0.4)])
    head = get_patch(x - 0.15, y - 0.5, x + 0.15, y - 0.2)
    colours = ColourProfile(
        backdrop=_compute_median_colour(backdrop),
        clothes=_compute_median_colour(get_patch(-0.3, 0.15, 0.3, 0.6)),
        skin=_compute_median_colour(get_patch(x - 0.14, y - 0.24, x + 0.14, y + 0.04)),
        hair=_compute_median_colour(head[head.sum(axis=1) <= np.percentile(head.sum(axis=1), 30)]),
    )
    return colours, bool(
        np.percentile(np.abs(backdrop - colours.backdrop).max(axis=1), 75) < _UNIFORM_BACKDROP_TOLERANCE
    )


def compute_median_colour_profile(profiles: Sequence[ColourProfile]) -> ColourProfile:
    return ColourProfile(
        *(
            _compute_median_colour(colours)
            for colours in np.array([astuple(profile) for profile in profiles]).swapaxes(0, 1)
        )
    )


def compute_colour_correction(source: ColourProfile, target: ColourProfile) -> Floats:
    """Return the 3x4 affine RGB matrix that maps the profile `source` to `target`."""
    source_colours, target_colours = np.array(astuple(source)), np.array(astuple(target))
    weights = np.array([6.0, 2, 1, 0.5]) * (
        np.linalg.norm(source_colours - target_colours, axis=1) < _MAX_COLOUR_DISTANCE
    )
    inputs = np.column_stack([source_colours, np.full(4, 255.0)]) * weights[:, None]
    change = np.linalg.solve(
        inputs.T @ inputs + _RIDGE_PENALTY * np.eye(4),
        inputs.T @ ((target_colours - source_colours) * weights[:, None]),
    )
    return np.eye(3, 4) + change.T * (1, 1, 1, 255)


def _compute_median_colour(colours: np.ndarray) -> Colour:
    red, green, blue = np.median(colours, axis=0).round(1).tolist()
    return red, green, blue
