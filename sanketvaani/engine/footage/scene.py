"""Measure the framing, colours and backdrop of an interval of an original."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import cv2
import numpy as np

from sanketvaani.engine.footage.boundaries import compute_hand_heights
from sanketvaani.engine.footage.colour import ColourProfile, measure_colour_profile
from sanketvaani.engine.footage.framing import Framing, find_framing
from sanketvaani.engine.footage.matting import Matte
from sanketvaani.engine.footage.source import ImageArray, read_images
from sanketvaani.engine.footage.track import SAMPLE_RATE, Track
from sanketvaani.engine.video.frames import RGB_TO_YUV
from sanketvaani.storage.hashing import from_stored_json, stored_as, to_stored_json

_MAX_LOW_CONTRAST_FRACTION = 0.04  # fraction of the signer's area


@stored_as("Scene", "framing", "look", "note")
@dataclass(frozen=True)
class Scene:
    """The signer's framing and colours, and whether the backdrop can be replaced."""

    framing: Framing
    look: ColourProfile
    note: str  # why the backdrop is kept; blank if the site's takes its place

    def to_json(self) -> dict[str, Any]:
        return to_stored_json(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return from_stored_json(cls, data)


def measure_scene(
    path: Path, track: Track, offset: float = 0.0, recording_scene: Scene | None = None
) -> Scene:
    """Measure the scene on up to three frames, preferring one whose backdrop can be replaced.

    `track` starts `offset` seconds into the file. `recording_scene` is the scene of the whole file.
    """
    framing = find_framing(track, recording_scene.framing.anchor if recording_scene else None)
    detected = np.flatnonzero(track.detected) if track.detected.any() else np.arange(len(track.detected))
    # Where the hands are lowest they hide the least. The very first frame is often still fading in.
    detected = detected[min(3, len(detected) // 2) :]
    lowest = compute_hand_heights(track).max(axis=1)
    samples = [int(part[lowest[part].argmin()]) for part in np.array_split(detected, 3) if len(part)]
    scenes = []
    for sample in sorted(samples, key=lambda sample: lowest[sample]):
        time = (round(offset * SAMPLE_RATE) + sample) / SAMPLE_RATE
        (image,) = read_images(path, SAMPLE_RATE, height=360, start=time, end=time + 1 / SAMPLE_RATE)
        scenes.append(_measure_image_scene(image, track.select_samples(slice(sample, sample + 1)), framing))
        if not scenes[-1].note:
            return scenes[-1]
    return scenes[0]


def _measure_image_scene(image: ImageArray, sample_track: Track, framing: Framing) -> Scene:
    """Measure the scene on one `image`, whose pose is the only sample of `sample_track`."""
    pose = sample_track.points[0]
    colours, is_uniform = measure_colour_profile(
        image, pose, replace(sample_track.compute_anchor(), width=framing.anchor.width)
    )
    if not is_uniform:
        return Scene(
            framing, colours, "The backdrop is kept, as it is not plain enough to tell fingers from."
        )
    yuv, pixels = cv2.transform(image, RGB_TO_YUV), pose * len(image)
    matte = Matte([(yuv, pixels)], RGB_TO_YUV @ (*colours.backdrop, 1), framing.anchor.width * len(image))
    if matte.measure_low_contrast_fraction(yuv, pixels) > _MAX_LOW_CONTRAST_FRACTION:
        return Scene(
            framing, colours, "The backdrop is kept, as shadows or clothes are too close to its colour."
        )
    return Scene(framing, colours, "")
