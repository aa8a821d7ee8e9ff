"""Detect body, hand and face landmarks in video."""

import threading
from pathlib import Path

import numpy as np

from sanketvaani.engine.footage import track
from sanketvaani.engine.footage.chunks import (
    CHUNK_LENGTH,
    Chunk,
    check_duration,
    find_bystanders,
    mask_people,
    read_chunks,
)
from sanketvaani.engine.footage.pose import Person, PersonModel, acquire_model, acquire_pose_model
from sanketvaani.engine.footage.source import read_declared_duration
from sanketvaani.engine.footage.track import Anchor, Floats
from sanketvaani.engine.recognition.landmarks import (
    BODY,
    FACE,
    HANDS,
    LANDMARK_COUNT,
    LANDMARK_RATE,
    Landmarks,
)
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress, ignore_progress, map_in_threads

_STRIDE = round(track.SAMPLE_RATE / LANDMARK_RATE)
# The face mesh's points, in the order of `FACE`.
_FACE_MESH_INDICES = [1, 152, 13, 14, 263, 33, 386, 159, 374, 145, 336, 107, 334, 105, 291, 61]

detection_enabled = threading.Event()  # while clear, all detection threads pause before their next frame
detection_enabled.set()


def find_landmarks(
    path: Path,
    max_seconds: float,
    progress: Progress = ignore_progress,
    start: float = 0,
    end: float | None = None,
) -> Landmarks:
    """Detect the signer's landmarks from `start` to `end` seconds, using all cores.

    Raise `InputError` if the video is too long, is too short or shows no person.
    """
    total = round((end or read_declared_duration(path)) - start)
    check_duration(total, max_seconds)
    points_by_chunk = {}
    for chunk, future in map_in_threads(_detect_signer_landmarks, read_chunks(path, max_seconds, start, end)):
        points_by_chunk[chunk.number] = future.result()
        progress(
            min(total, len(points_by_chunk) * CHUNK_LENGTH // track.SAMPLE_RATE), total, "Watching the signer"
        )
    landmarks = _concatenate_chunks([points_by_chunk[number] for number in sorted(points_by_chunk)])
    if len(landmarks) < 2:
        raise InputError("The video is too short to contain a sign.")
    if np.isnan(landmarks.points).all():
        raise InputError("No person was detected in the video.")
    return landmarks


def find_prepared_clip_landmarks(path: Path) -> Landmarks:
    """Detect landmarks in a prepared clip, which has no bystanders.

    It uses one core, as clips are processed in parallel.
    """
    return _concatenate_chunks([_detect_chunk_landmarks(chunk, []) for chunk in read_chunks(path, np.inf)])


def _concatenate_chunks(chunks: list[Floats]) -> Landmarks:
    return Landmarks(np.concatenate([np.empty((0, LANDMARK_COUNT, 3), np.float32), *chunks]))


def _detect_signer_landmarks(chunk: Chunk) -> Floats:
    """Return the landmarks of the person who moves most in `chunk`."""
    with acquire_pose_model() as model:
        bystander_poses = find_bystanders(model, chunk)
    return _detect_chunk_landmarks(chunk, bystander_poses)


def _detect_chunk_landmarks(chunk: Chunk, bystander_poses: list[Floats]) -> Floats:
    """Return [sample, point, xyz] for `chunk`, with the bystanders masked out."""
    samples, posed_index = [], 0
    with acquire_model(PersonModel) as model:
        model.detect_person(
            mask_people(chunk.images[0], bystander_poses)
        )  # the first detection is less accurate than later ones
        for index in range(0, len(chunk.images), _STRIDE):
            detection_enabled.wait()
            if not index or chunk.has_changed(posed_index, index):
                points, posed_index = (
                    _normalize_person(model.detect_person(mask_people(chunk.images[index], bystander_poses))),
                    index,
                )
            samples.append(points)
    return np.array(samples)


def _normalize_person(person: Person) -> Floats:
    """Return [point, xyz] in the layout and units of `Landmarks.points`."""
    points = np.full((LANDMARK_COUNT, 3), np.nan, np.float32)
    if person.body is None:
        return points
    body, hands = person.body, points[HANDS].reshape(2, -1, 3)
    wrists, knuckles = body[track.HANDS][:, 0], body[track.HANDS][:, 1:].mean(axis=1)
    points[BODY] = np.concatenate([body[track.SHOULDERS], body[track.ELBOWS], wrists, knuckles]) * (1, 1, 0)
    for side, hand in enumerate((person.left_hand, person.right_hand)):
        if hand is not None:
            hands[side] = hand
    if person.face is not None:
        points[FACE] = person.face[_FACE_MESH_INDICES] * (1, 1, 0)
    anchor = Anchor.from_pose(body[:, :2])
    return ((points - (anchor.x, anchor.y, 0)) / anchor.width).astype(np.float32)
