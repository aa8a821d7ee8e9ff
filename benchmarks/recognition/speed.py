"""How long searching and reading take, with the real dictionary and with noisy copies of it up to the limit.

python -m benchmarks.recognition.speed
"""

import copy
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice

import numpy as np
from django.db import connection, transaction

from benchmarks import harness
from benchmarks.recognition import sentences
from benchmarks.recognition.dictionary import CLIPS, open_indexed_dictionary
from sanketvaani.engine.recognition.embedding import embed_sign
from sanketvaani.engine.recognition.landmark_detection import find_landmarks
from sanketvaani.engine.recognition.landmarks import Landmarks
from sanketvaani.engine.video.splice import splice_packets


def measure_min_seconds(function: Callable[[], object], rounds: int = 3) -> float:
    """Return the shortest duration of `rounds` calls of `function`."""

    def time_call() -> float:
        started = time.perf_counter()
        function()
        return time.perf_counter() - started

    return min(time_call() for _ in range(rounds))


def add_copies(count: int) -> None:
    """Insert `count` copies of the indexed clips, with noise added to their landmarks."""
    from apps.dictionary.models import Clip
    from apps.recognition.models import ClipPose

    rng, real = np.random.default_rng(0), list(ClipPose.objects.filter_usable().select_related("clip"))
    poses = list(map(copy.copy, islice(cycle(real), count)))
    clips = [copy.copy(pose.clip) for pose in poses]
    for clip in clips:
        clip.pk = None
    for pose, clip in zip(poses, Clip.objects.bulk_create(clips), strict=True):
        noisy = Landmarks(pose.landmarks.points + rng.normal(0, 0.03, pose.landmarks.points.shape[1:]))
        pose.clip, pose.points, pose.vector = clip, noisy.to_bytes(), embed_sign(noisy)
    ClipPose.objects.bulk_create(poses, batch_size=500)
    connection.cursor().execute("ANALYZE")


def main() -> None:
    harness.configure_django()
    from django.conf import settings

    from apps.recognition.models import ClipPose
    from apps.recognition.recognizer import MAX_CLIPS, get_recognizer
    from apps.recognition.search import find_closest_clips

    with open_indexed_dictionary(CLIPS) as directory, transaction.atomic():
        packet_runs = [
            packets
            for text in sentences.get_test_sentences()[:4]
            for packets in sentences.render_plan(sentences.plan_text(text))[0]
        ]
        splice_packets(
            packet_runs, video := directory / "video.mp4", settings.PROFILE.full, settings.PROFILE.fps, {}
        )
        signing = find_landmarks(video, 600)
        finding = measure_min_seconds(partial(find_landmarks, video, 600), 1)
        print(f"Finding poses in {signing.seconds:.0f} s of video: {finding:.1f} s")
        sign = ClipPose.objects.filter_usable().earliest("pk").landmarks
        for more in 0, MAX_CLIPS - ClipPose.objects.filter_usable().count():
            add_copies(more)
            times = {
                "search": measure_min_seconds(partial(find_closest_clips, sign)),
                "loading the reader": measure_min_seconds(get_recognizer, 1),
                "spotting": measure_min_seconds(partial(get_recognizer().recognize_signs, signing), 1),
            }
            print(
                ClipPose.objects.filter_usable().count(),
                "clips:",
                *(f"{k} {v:.2f} s;" for k, v in times.items()),
            )
        transaction.set_rollback(True)


if __name__ == "__main__":
    main()
