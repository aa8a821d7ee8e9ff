"""Estimate poses in images. This is the only module that runs MediaPipe."""

import atexit
import ctypes
import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import cv2
import numpy as np

from sanketvaani.engine.footage.source import ImageArray
from sanketvaani.engine.footage.track import Floats
from sanketvaani.errors import InputError
from sanketvaani.system import downloads

_TIMESTAMP_STEP = 10**7  # milliseconds; so large a step disables smoothing, which lags behind the hands

_initialization_lock = threading.Lock()


@dataclass(frozen=True)
class Person:
    """Each part is [point, xyz] on one scale, in MediaPipe's numbering, or None if it was not found."""

    body: Floats | None
    left_hand: Floats | None
    right_hand: Floats | None
    face: Floats | None


class _Model:
    """A MediaPipe landmarker, which tracks the first person that it detects across frames."""

    landmarker: str
    blank = np.zeros((64, 64, 3), np.uint8)
    _has_detected_person = False

    def __init__(self) -> None:
        with _initialization_lock:
            try:
                import mediapipe
            except ModuleNotFoundError as error:
                raise InputError(
                    f"Finding a signer in footage needs {error.name}. "
                    "Install MediaPipe with: pip install --no-deps mediapipe==0.10.33"
                ) from error
            for library in downloads.fetch_graphics_libraries():
                ctypes.CDLL(library)
            vision, models = (
                mediapipe.tasks.vision,
                mediapipe.tasks.BaseOptions(str(downloads.fetch_pose_models())),
            )
            options = getattr(vision, f"{self.landmarker}Options")(models, vision.RunningMode.VIDEO)
            self._mediapipe, self._timestamps = mediapipe, count(0, _TIMESTAMP_STEP)
        with _suppress_stderr():
            self._model = getattr(vision, self.landmarker).create_from_options(options)
        # Closing later, or before the library's thread, prints a traceback. atexit runs these in reverse.
        atexit.register(self._model.close)
        atexit.register(self._model._lib.close)
        self.reset_tracking()

    def reset_tracking(self) -> None:
        """Stop tracking the current person, by processing a blank image."""
        self._run_landmarker(self.blank)

    def _run_landmarker(self, pixels: ImageArray) -> Any:
        image = self._mediapipe.Image(self._mediapipe.ImageFormat.SRGB, np.ascontiguousarray(pixels))
        with nullcontext() if self._has_detected_person else _suppress_stderr():
            result = self._model.detect_for_video(image, next(self._timestamps))
        self._has_detected_person |= bool(result.pose_landmarks)
        return result


class PoseModel(_Model):
    landmarker = "PoseLandmarker"

    def detect_pose(self, image: ImageArray) -> Floats | None:
        """Return the pose as [point, xy] in frame heights, or None if no person is detected."""
        people = self._run_landmarker(image).pose_landmarks
        return _convert_landmarks(people[0], image)[:, :2] if people else None


class PersonModel(_Model):
    """A landmarker that also detects fingers and face, at twice the cost of `PoseModel`."""

    landmarker = "HolisticLandmarker"
    blank = np.zeros((360, 640, 3), np.uint8)  # it fails if a frame's size ever differs from the last one's

    def detect_person(self, image: ImageArray) -> Person:
        """Return the body, hand and face landmarks in `image`."""
        canvas = self.blank.copy()
        scale = min(np.divide(canvas.shape[:2], image.shape[:2]))
        fitted = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
        canvas[: len(fitted), : fitted.shape[1]] = fitted
        result = self._run_landmarker(canvas)
        parts = (
            result.pose_landmarks,
            result.left_hand_landmarks,
            result.right_hand_landmarks,
            result.face_landmarks,
        )
        return Person(*(_convert_landmarks(part, canvas) if part else None for part in parts))


def _convert_landmarks(landmarks: list[Any], image: ImageArray) -> Floats:
    """Return MediaPipe's normalized `landmarks` as [point, xyz] in frame heights."""
    aspect = image.shape[1] / image.shape[0]
    return np.array([(point.x * aspect, point.y, point.z * aspect) for point in landmarks], np.float32)


@contextmanager
def _suppress_stderr() -> Iterator[None]:
    """Redirect stderr to /dev/null. MediaPipe's native code logs until its first detection, with no
    switch.
    """
    with _initialization_lock, Path(os.devnull).open("w") as devnull:
        stderr = os.dup(2)
        os.dup2(devnull.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)


_idle_models: dict[type, SimpleQueue[Any]] = {PoseModel: SimpleQueue(), PersonModel: SimpleQueue()}


@contextmanager
def acquire_model[Model: _Model](model_class: type[Model]) -> Iterator[Model]:
    """Yield a pooled model for this thread's exclusive use, with its tracking reset."""
    try:
        model = _idle_models[model_class].get_nowait()
    except Empty:
        model = model_class()
    try:
        yield model
    finally:
        model.reset_tracking()
        _idle_models[model_class].put(model)


def acquire_pose_model() -> AbstractContextManager[PoseModel]:
    """Return a context manager that yields a pooled `PoseModel`."""
    return acquire_model(PoseModel)
