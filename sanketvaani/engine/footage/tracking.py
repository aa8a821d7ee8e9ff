"""Track the signer's pose through a video."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from sanketvaani.engine.footage.chunks import (
    CHUNK_LENGTH,
    GREY_HEIGHT,
    Chunk,
    check_duration,
    find_bystanders,
    get_shoulder_span,
    mask_people,
    read_chunks,
)
from sanketvaani.engine.footage.pose import acquire_pose_model
from sanketvaani.engine.footage.source import read_declared_duration
from sanketvaani.engine.footage.track import HANDS, POINT_COUNT, SAMPLE_RATE, Floats, Track
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress, map_in_threads

_HAND_RADIUS = 0.3  # shoulder widths


def track_clip(path: Path, max_seconds: float) -> Track:
    """Return the pose track of a short clip. It uses one core, as clips are imported in parallel."""
    track = _concatenate_tracks(_track_chunk(chunk, 1) for chunk in read_chunks(path, max_seconds))
    track.require_signer()
    return track


def track_recording(path: Path, max_seconds: float, progress: Progress) -> Track:
    """Return the pose track of a long recording, using all cores and every second frame.

    The signer may be out of frame for any part of it.
    """
    total = round(read_declared_duration(path))
    check_duration(total, max_seconds)
    results = map_in_threads(lambda chunk: _track_chunk(chunk, 2), read_chunks(path, max_seconds))
    # Poses are spooled to disk until the frames, which take far more memory, are freed.
    with tempfile.TemporaryDirectory() as directory:
        done = 0
        for done, (chunk, future) in enumerate(results, 1):
            Path(directory, str(chunk.number)).write_bytes(future.result().to_bytes())
            progress(min(total, done * CHUNK_LENGTH // SAMPLE_RATE), total, "Following the signer")
        return _concatenate_tracks(
            Track.from_bytes(Path(directory, str(number)).read_bytes()) for number in range(done)
        )


def _track_chunk(chunk: Chunk, stride: int) -> Track:
    """Estimate the pose in every `stride`-th frame (1 or 2) of `chunk`. Undetected poses are NaN."""
    points = np.full((len(chunk.images), POINT_COUNT, 2), np.nan, np.float32)
    posed_index = pose = None
    with acquire_pose_model() as model:
        bystander_poses = find_bystanders(model, chunk)
        for index in sorted({*range(0, len(points), stride), len(points) - 1}):
            if posed_index is None or chunk.has_changed(posed_index, index):
                pose, posed_index = (
                    model.detect_pose(mask_people(chunk.images[index], bystander_poses)),
                    index,
                )
            if pose is not None:
                points[index] = pose
    if stride == 2:
        points[1:-1:2] = (points[:-2:2] + points[2::2]) / 2
    detected, hand_motion = ~np.isnan(points[:, 0, 0]), np.zeros(len(points), np.float32)
    for index in np.flatnonzero(detected):
        hand_motion[index] = _measure_hand_motion(
            cv2.absdiff(chunk.grey_images[index + 1], chunk.grey_images[index]), points[index]
        )
    return Track(points, hand_motion, chunk.images[0].shape[1] / len(chunk.images[0]), detected)


def _measure_hand_motion(change: np.ndarray, pose: Floats) -> float:
    """Return the largest value of the difference image `change` near either hand."""
    radius, levels = _HAND_RADIUS * get_shoulder_span(pose), [0]
    for hand in pose[HANDS]:
        corners = np.array([hand.min(axis=0) - radius, hand.max(axis=0) + radius]) * GREY_HEIGHT
        (left, top), (right, bottom) = corners.clip(0).astype(int)
        levels.append(change[top:bottom, left:right].max(initial=0))
    return float(max(levels))


def _concatenate_tracks(tracks: Iterable[Track]) -> Track:
    """Concatenate `tracks`, and interpolate the poses of samples with no detection."""
    parts = list(tracks)
    if sum(len(part.points) for part in parts) < 5:
        raise InputError("The video is shorter than the minimum of 0.2 seconds.")
    points = np.concatenate([part.points for part in parts])
    hand_motion = np.concatenate([part.hand_motion for part in parts])
    detected = np.concatenate([part.detected for part in parts])
    if not detected.any():
        raise InputError("No person was detected in the video.")
    for values in points.reshape(len(points), -1).T:
        values[~detected] = np.interp(np.flatnonzero(~detected), np.flatnonzero(detected), values[detected])
    return Track(points, hand_motion, parts[0].aspect, detected)
