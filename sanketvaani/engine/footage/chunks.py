"""Read a video in chunks of a few seconds, in constant memory, and detect bystanders in each."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import cv2
import numpy as np

from sanketvaani.engine.footage.pose import PoseModel
from sanketvaani.engine.footage.source import ImageArray, read_images
from sanketvaani.engine.footage.track import NOSE, SAMPLE_RATE, SHOULDERS, Floats
from sanketvaani.errors import InputError

CHUNK_LENGTH = 100  # frames
GREY_HEIGHT = 180
_HEIGHT = 360
_CHANGE_THRESHOLD = 14  # grey levels; below this the last pose is reused, which skips most rests and holds
_MAX_PEOPLE = 3


@dataclass(frozen=True)
class Chunk:
    """Up to `CHUNK_LENGTH` consecutive RGB frames. `number` is the chunk's index in the video."""

    number: int
    images: list[ImageArray]
    grey_images: list[ImageArray]  # starts with the previous chunk's last frame
    column_motion: Floats  # decaying count of changed pixels in each column of the grey frames

    def has_changed(self, first: int, second: int) -> bool:
        """Return whether the frames at indices `first` and `second` differ by more than noise."""
        return bool(
            cv2.absdiff(self.grey_images[first + 1], self.grey_images[second + 1]).max() > _CHANGE_THRESHOLD
        )


def check_duration(seconds: float, max_seconds: float) -> None:
    """Raise `InputError` if `seconds` exceeds `max_seconds`."""
    if seconds > max_seconds:
        raise InputError(f"It is longer than {max_seconds:g} seconds.")


def read_chunks(
    path: Path, max_seconds: float, start: float = 0.0, end: float | None = None
) -> Iterator[Chunk]:
    """Yield the video from `start` to `end` seconds as chunks, at the pose track's sample rate."""
    source = read_images(path, SAMPLE_RATE, height=_HEIGHT, start=start, end=end)
    grey_images: list[ImageArray] = []
    movement: Floats = np.zeros(1)
    for number in count():
        if not (images := list(islice(source, CHUNK_LENGTH))):
            return
        check_duration((number * CHUNK_LENGTH + len(images)) / SAMPLE_RATE, max_seconds)
        if len({image.shape[1] * GREY_HEIGHT // len(image) for image in images + grey_images[-1:]}) > 1:
            raise InputError("The video's aspect ratio changes between frames.")
        grey_images = (grey_images[-1:] or [_to_grey(images[0])]) + [_to_grey(image) for image in images]
        changes = np.abs(np.diff(np.array(grey_images[::5], np.int16), axis=0))
        movement = 0.8 * movement + (changes > _CHANGE_THRESHOLD).sum(axis=(0, 1))
        yield Chunk(number, images, grey_images, movement)


def find_bystanders(model: PoseModel, chunk: Chunk) -> list[Floats]:
    """Return the poses of everyone but the person who moves most, including people in photographs."""
    people: list[Floats] = []
    while len(people) < _MAX_PEOPLE:
        pose = model.detect_pose(mask_people(chunk.images[len(chunk.images) // 2], people))
        model.reset_tracking()
        if pose is None or any(
            abs(pose[NOSE, 0] - other[NOSE, 0]) < get_shoulder_span(other) for other in people
        ):
            break
        people.append(pose)
    people.sort(key=lambda pose: -chunk.column_motion[_get_column_slice(pose, GREY_HEIGHT, 0.8)].sum())
    return people[1:]


def mask_people(image: ImageArray, people: list[Floats]) -> ImageArray:
    """Return `image` with the columns around each pose in `people` filled with grey."""
    image = image.copy() if people else image
    for pose in people:
        image[:, _get_column_slice(pose, len(image), 0.65)] = 128
    return image


def get_shoulder_span(pose: Floats) -> float:
    """Return the horizontal distance between the shoulders."""
    return float(np.ptp(pose[SHOULDERS, 0]))


def _to_grey(image: ImageArray) -> ImageArray:
    size = image.shape[1] * GREY_HEIGHT // len(image), GREY_HEIGHT
    grey = cv2.resize(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.blur(grey, (3, 3)), np.uint8)


def _get_column_slice(pose: Floats, height: int, radius: float) -> slice:
    """Return the pixel columns within `radius` shoulder widths of the nose."""
    return slice(
        *(
            max(0, round((pose[NOSE, 0] + side * radius * get_shoulder_span(pose)) * height))
            for side in (-1, 1)
        )
    )
