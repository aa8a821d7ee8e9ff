"""A drawn placeholder for a signer. Its gestures are synthetic, and are not sign language."""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sanketvaani.engine.footage.track import (
    ELBOWS,
    EYES,
    HANDS,
    NOSE,
    POINT_COUNT,
    SAMPLE_RATE,
    SHOULDERS,
    Track,
)
from sanketvaani.engine.video.cards import draw_practice_watermark
from sanketvaani.engine.video.frames import Frame, from_rgb
from sanketvaani.engine.video.packets import encode_frames
from sanketvaani.engine.video.profile import Rendition
from sanketvaani.engine.video.splice import splice_packets

VERSION = 1  # increment when the drawing changes

REST, TRAVEL, STROKE = 3, 6, 16  # frames
HAND_COLOUR = (242, 160, 36)

_RENDITION = Rendition("practice", 640, 480, 20)
_UNIT, _CENTRE = 0.4, (2 / 3, 0.58)  # the shoulders' width and middle, in frame heights
_SHOULDERS = np.array([[0.5, 0.0], [-0.5, 0.0]])
_RESTING = np.array([[0.45, 1.3], [-0.45, 1.3]])


def generate_practice_track(gloss: str) -> Track:
    """Return the figure's exact pose track, seeded by `gloss`. No pose model is needed."""
    rng = random.Random(gloss)
    start, end = (np.array([[rng.uniform(0.3, 0.7), rng.uniform(-0.45, 0.1)] for _ in "lr"]) for _ in "se")
    start, end = start * [[1, 1], [-1, 1]], end * [[1, 1], [-1, 1]]
    if len(gloss) == 1:
        end = start
    phases = [(_RESTING, _RESTING, REST), (_RESTING, start, TRAVEL), (start, end, STROKE)]
    phases += [(end, _RESTING, TRAVEL), (_RESTING, _RESTING, REST)]
    hands = np.array(
        [a + (b - a) * (1 - np.cos(np.pi * step / n)) / 2 for a, b, n in phases for step in range(1, n + 1)]
    )
    points = np.zeros((len(hands), POINT_COUNT, 2))
    points[:, NOSE], points[:, EYES], points[:, SHOULDERS] = (
        (0, -0.58),
        [[0.1, -0.69], [-0.1, -0.69]],
        _SHOULDERS,
    )
    points[:, ELBOWS] = _SHOULDERS * 1.4 + (0, 0.65) + (hands - _RESTING) * 0.12
    points[:, HANDS] = hands[:, :, None]
    moving = np.abs(np.diff(hands, axis=0, prepend=hands[:1])).max(axis=(1, 2)) > 0
    placed = (points * _UNIT + _CENTRE).astype(np.float32)
    return Track(placed, 100 * moving.astype(np.float32), 4 / 3, np.ones_like(moving))


def write_practice_clip(gloss: str, path: Path) -> None:
    """Write an MP4 of the practice figure's gesture for `gloss` to `path`."""
    splice_packets(
        [encode_frames(_draw_frames(gloss), _RENDITION, SAMPLE_RATE)], path, _RENDITION, SAMPLE_RATE, {}
    )


def _draw_frames(gloss: str) -> Iterator[Frame]:
    unit = _UNIT * _RENDITION.height
    body = Image.new("RGB", (_RENDITION.width, _RENDITION.height), "#eef1f4")
    draw, (x, y) = ImageDraw.Draw(body), np.array(_CENTRE) * _RENDITION.height
    draw.rounded_rectangle(
        (x - 0.52 * unit, y - 0.12 * unit, x + 0.52 * unit, y + 2 * unit), 0.2 * unit, "#2f6f73"
    )
    draw.circle((x, y - 0.6 * unit), 0.36 * unit, "#c9d2da")
    draw.arc((x - 0.16 * unit, y - 0.66 * unit, x + 0.16 * unit, y - 0.38 * unit), 25, 155, "#27313a", 5)
    for side in (-1, 1):
        draw.circle((x + side * 0.12 * unit, y - 0.69 * unit), 0.04 * unit, "#27313a")
    font = ImageFont.load_default(unit * min(0.4, 1.3 / len(gloss)))
    draw.text((x, y + 0.62 * unit), gloss, "white", font, "mm")
    for points in generate_practice_track(gloss).points * _RENDITION.height:
        image = body.copy()
        draw = ImageDraw.Draw(image)
        for shoulder, elbow, (hand, *_) in zip(SHOULDERS, ELBOWS, HANDS, strict=True):
            arm = [tuple(point) for point in points[[shoulder, elbow, hand]].tolist()]
            draw.line(arm, "#23565a", round(0.18 * unit), "curve")
            draw.circle(arm[0], 0.09 * unit, "#23565a")
            draw.circle(arm[2], 0.14 * unit, HAND_COLOUR)
        frame = from_rgb(np.asarray(image))
        draw_practice_watermark(frame)
        yield frame
