"""Finds the dictionary's signs that are most similar to a sign in a video."""

from dataclasses import dataclass
from pathlib import Path

from django.db import connection, transaction
from django.db.models import Q
from pgvector import HalfVector
from pgvector.django import L2Distance

from apps.recognition.models import ClipPose
from sanketvaani.engine.recognition.embedding import embed_sign
from sanketvaani.engine.recognition.landmark_detection import find_landmarks
from sanketvaani.engine.recognition.landmarks import Landmarks
from sanketvaani.engine.recognition.matching import compute_dtw_distances, extract_core
from sanketvaani.system.thread_pool import Progress, ignore_progress

MAX_SECONDS = 15
_CANDIDATE_COUNT = 50  # candidates for the sign, and again for its mirror image


@dataclass(frozen=True)
class Match:
    clip: int
    distance: float


def detect_sign(path: Path, progress: Progress = ignore_progress) -> Landmarks:
    """Return the landmarks of the one sign in the video at `path`, without rest at either end.

    This loads the pose model.
    """
    return extract_core(find_landmarks(path, MAX_SECONDS, progress))


def detect_sign_between(path: Path, start: float, end: float) -> Landmarks:
    """Return the landmarks between `start` and `end` seconds of a recording. This loads the pose model."""
    return find_landmarks(path, MAX_SECONDS, start=start, end=end)


def find_closest_clips(sign: Landmarks, count: int = 10, condition: Q | None = None) -> list[Match]:
    """Return up to `count` clips that are most similar to `sign` or its mirror image, nearest first.

    `condition` filters `ClipPose`.
    """
    poses = ClipPose.objects.filter_usable().filter(condition or Q())
    candidates: dict[int, bytes | memoryview] = {}
    with transaction.atomic(), connection.cursor() as cursor:
        # Without an iterative scan, a filtered search returns too few rows.
        cursor.execute("SET LOCAL hnsw.iterative_scan = relaxed_order; SET LOCAL hnsw.ef_search = 100")
        for each in sign, sign.mirror_horizontally():
            nearest = poses.order_by(L2Distance("vector", HalfVector(embed_sign(each))))
            candidates.update(nearest.values_list("pk", "points")[: max(count, _CANDIDATE_COUNT)])
    if not candidates:
        return []
    distances = compute_dtw_distances(sign, [Landmarks.from_bytes(points) for points in candidates.values()])
    return sorted(map(Match, candidates, distances.tolist(), strict=True), key=lambda match: match.distance)[
        :count
    ]
