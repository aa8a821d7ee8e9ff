"""Render a sentence's part of its original as a small video with frequent key frames, for fast seeking."""

from collections.abc import Iterator
from itertools import chain, count, islice
from pathlib import Path

from django.contrib.auth.models import User

from apps.core.storage import get_derived_store, get_media_store
from apps.dictionary.models import Sentence
from apps.jobs.models import Job
from apps.jobs.queue import enqueue_unique
from apps.jobs.task_names import TaskName
from sanketvaani.engine.footage.scene import Scene
from sanketvaani.engine.footage.source import read_images
from sanketvaani.engine.footage.track import SAMPLE_RATE
from sanketvaani.engine.video.frames import from_rgb
from sanketvaani.engine.video.packets import PacketRun, encode_frames
from sanketvaani.engine.video.profile import Rendition
from sanketvaani.engine.video.splice import splice_packets
from sanketvaani.errors import InputError
from sanketvaani.storage.store import compute_fingerprint
from sanketvaani.system.thread_pool import Progress, ignore_progress

MAX_INLINE_SECONDS = 20  # a longer video is rendered by a worker, not during the request

_HEIGHT, _CRF = 540, 23
_KEY_FRAME_INTERVAL = 10  # frames


def get_frame_range(sentence: Sentence) -> range:
    """Return the frame numbers of `sentence`, counted from the start of the original."""
    return range(
        round(sentence.start * SAMPLE_RATE),
        round(min(sentence.end, sentence.recording.seconds) * SAMPLE_RATE),
    )


def get_video_path(sentence: Sentence) -> Path:
    """Return the storage path of the editor's video of `sentence`, which may not exist yet."""
    key = compute_fingerprint(
        sentence.recording.digest,
        get_frame_range(sentence),
        _get_crop_edges(sentence),
        _HEIGHT,
        _CRF,
        _KEY_FRAME_INTERVAL,
    )
    return get_derived_store().get_path("sentences", key, ".mp4")


def can_serve_video_inline(sentence: Sentence) -> bool:
    """Return whether the video of `sentence` is stored, or short enough to render during a request."""
    return len(get_frame_range(sentence)) <= MAX_INLINE_SECONDS * SAMPLE_RATE or get_derived_store().has_file(
        get_video_path(sentence)
    )


def request_video_job(user: User, sentence: Sentence) -> Job | None:
    """Return the job that renders the video of `sentence`, queueing it if needed. None if no job is
    needed.
    """
    if can_serve_video_inline(sentence):
        return None
    title = f"Make a video of sentence {sentence.pk} to annotate"
    job, _ = enqueue_unique(TaskName.RENDER_ANNOTATION_VIDEO, title=title, user=user, sentence=sentence.pk)
    return job


def get_or_render_video(sentence: Sentence, progress: Progress = ignore_progress) -> Path:
    """Return the local path of the editor's video of `sentence`, rendering it if it is not stored.

    Its frame n shows the original at `sentence.start + n / RATE`.
    """
    if get_derived_store().fetch_file(path := get_video_path(sentence)):
        return path
    frames = get_frame_range(sentence)
    original = get_media_store().get_local_path(sentence.recording.path)
    images = read_images(
        original, SAMPLE_RATE, height=_HEIGHT, start=frames.start / SAMPLE_RATE, end=frames.stop / SAMPLE_RATE
    )
    if (first_image := next(images, None)) is None:
        raise InputError(f"The sentence starts at {sentence.start:.2f} s, past the end of its recording.")
    height, width = first_image.shape[:2]
    left, right = (round(min(max(side * height, 0), width)) for side in _get_crop_edges(sentence))
    rendition = Rendition("sentence", (right - left) // 4 * 4, height // 4 * 4, _CRF)
    cropped = (
        from_rgb(picture[: rendition.height, left : left + rendition.width].copy())
        for picture in chain([first_image], images)
    )

    def encode_pieces() -> Iterator[PacketRun]:
        for frame_index in count(0, _KEY_FRAME_INTERVAL):
            if not (piece := encode_frames(islice(cropped, _KEY_FRAME_INTERVAL), rendition, SAMPLE_RATE)):
                return
            if frame_index % (5 * SAMPLE_RATE) == 0:
                progress(frame_index // SAMPLE_RATE, len(frames) // SAMPLE_RATE, "Seconds of video made")
            yield piece

    with get_derived_store().write_file(path) as scratch:
        splice_packets(encode_pieces(), scratch, rendition, SAMPLE_RATE, {})
    return path


def _get_crop_edges(sentence: Sentence) -> tuple[float, float]:
    """Return the left and right edges of the crop, in frame heights.

    The sentence's scene is used because the recording's is measured from one minute only.
    """
    if not sentence.scene:
        return 0, float("inf")
    return Scene.from_json(sentence.scene).framing.get_horizontal_bounds(
        3, 2
    )  # a little wider than its clips
