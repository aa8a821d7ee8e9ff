"""Search by signing: for another signer's take of a sign, and for altered copies of indexed clips.

python -m benchmarks.recognition.search [--clips N] [--tuning]
"""

import argparse
import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from benchmarks import harness
from benchmarks.recognition.dictionary import CLIPS, open_indexed_dictionary
from benchmarks.recognition.pose_cache import get_cached_landmarks
from sanketvaani.engine.footage.source import read_images
from sanketvaani.engine.footage.track import Floats
from sanketvaani.engine.recognition.landmark_detection import find_landmarks
from sanketvaani.engine.recognition.landmarks import Landmarks, interpolate_gaps
from sanketvaani.engine.recognition.matching import (
    accumulate_dtw_costs,
    compute_pairwise_distances,
    extract_core,
)
from sanketvaani.engine.video.frames import from_rgb
from sanketvaani.engine.video.packets import encode_frames
from sanketvaani.engine.video.profile import Rendition
from sanketvaani.engine.video.splice import splice_packets

COPIES, TUNING_COPIES, FPS = 60, 20, 25


def detect_in_altered_copy(original: Path, path: Path, rng: random.Random) -> Landmarks:
    """Write a mirrored, rescaled and retimed copy of `original` to `path`, and return its landmarks."""
    scale, speed = rng.choice([0.8, 1.5]), rng.choice([0.8, 1.2])
    images = list(read_images(original, FPS, height=360))
    height, width = (2 * round(side * scale / 2) for side in images[0].shape[:2])
    shown = [images[int(position)] for position in np.arange(0, len(images), speed)]
    frames = [
        from_rgb(np.asarray(cv2.resize(cv2.flip(each, 1), (width, height)), np.uint8)) for each in shown
    ]
    rendition = Rendition("copy", width, height, 26)
    splice_packets([encode_frames(frames, rendition, FPS)], path, rendition, FPS, {})
    return find_landmarks(path, 60)


def rank_by_coordinate_dtw(sign: Landmarks, poses: dict[int, Landmarks]) -> list[int]:
    """Return the clip ids in `poses`, ranked by the baseline: DTW on the raw coordinates."""
    candidates = [_flatten_coordinates(pose) for pose in poses.values()]
    lengths = np.array([len(each) for each in candidates])
    padded = np.array([np.pad(each, ((0, int(lengths.max()) - len(each)), (0, 0))) for each in candidates])
    costs = [
        accumulate_dtw_costs(compute_pairwise_distances(_flatten_coordinates(each), padded))[
            np.arange(len(candidates)), -1, lengths - 1
        ]
        for each in (sign, sign.mirror_horizontally())
    ]
    return np.array(list(poses))[(np.min(costs, axis=0) / (len(sign) + lengths)).argsort()].tolist()


def _flatten_coordinates(sign: Landmarks) -> Floats:
    points = np.stack([interpolate_gaps(point) for point in sign.points[..., :2].swapaxes(0, 1)], axis=1)
    points[:, 8:50] = np.where(np.isnan(points[:, 8:50]), points[:, [4] * 21 + [5] * 21], points[:, 8:50])
    return np.nan_to_num(points).reshape(len(points), -1)  # a hand that was never found lies at its wrist


def report_recall(title: str, queries: Sequence[tuple[Any, Landmarks]], others_only: bool) -> None:
    """Print recall and median rank for `queries`. `others_only` excludes the query's own signer."""
    from django.db.models import Q

    from apps.recognition.models import ClipPose
    from apps.recognition.search import find_closest_clips

    rows = list(
        ClipPose.objects.filter_usable().select_related("clip__recording").defer("clip__recording__track")
    )
    ranks: dict[str, list[int]] = {"Ours": [], "Plain warping": []}
    sizes = []
    for clip, performance in queries:
        candidate_rows = [
            row for row in rows if not others_only or row.clip.recording.signer_id != clip.recording.signer_id
        ]
        correct_ids = {row.pk for row in candidate_rows if row.clip.sense_id == clip.sense_id}
        sign, only = extract_core(performance), Q(pk__in=[row.pk for row in candidate_rows])
        # A clip that is not on the shortlist has the rank that a longer list would give it.
        matches = [
            match.clip
            for count in (10, len(candidate_rows))
            for match in find_closest_clips(sign, count, only)
        ]
        baseline = rank_by_coordinate_dtw(sign, {row.pk: row.landmarks for row in candidate_rows})
        for name, order in zip(ranks, (list(dict.fromkeys(matches)), baseline), strict=True):
            ranks[name].append(
                next((index for index, pk in enumerate(order, 1) if pk in correct_ids), len(candidate_rows))
            )
        sizes.append(len(candidate_rows))
    print(f"\n{title}: {len(queries)} queries, each among {min(sizes)} to {max(sizes)} clips")
    for name, result in ranks.items():
        recalls = ", ".join(f"R@{k} {np.mean(np.array(result) <= k):.0%}" for k in (1, 5, 10))
        print(f"  {name}: {recalls}, median rank {np.median(result):g}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=CLIPS)
    parser.add_argument("--tuning", action="store_true", help="Only copies, of other clips than the test's.")
    options = parser.parse_args()
    harness.configure_django()
    from django.db.models import Count

    from apps.dictionary.models import Sense
    from apps.recognition.models import get_recognizable_clips

    with open_indexed_dictionary(options.clips) as directory:
        clips = get_recognizable_clips().select_related("recording").order_by("recording__digest")
        if not options.tuning:
            shared = Sense.objects.annotate(signers=Count("clips__recording__signer", distinct=True))
            takes = clips.filter(sense__in=shared.filter(signers__gt=1))
            result = [
                (
                    clip,
                    get_cached_landmarks(
                        partial(find_landmarks, clip.recording.path, 60), clip.recording.digest
                    ),
                )
                for clip in takes
            ]
            report_recall("Another signer's take", result, others_only=True)
        sample = sorted(clips, key=lambda clip: clip.recording.digest)[: COPIES + TUNING_COPIES]
        copies = []
        for clip in sample[COPIES:] if options.tuning else sample[:COPIES]:
            original = clip.recording
            copy: Callable[[], Landmarks] = partial(
                detect_in_altered_copy, original.path, directory / "copy.mp4", random.Random(original.digest)
            )
            copies.append((clip, get_cached_landmarks(copy, "copy", original.digest)))
        report_recall("Altered copies", copies, others_only=False)


if __name__ == "__main__":
    main()
