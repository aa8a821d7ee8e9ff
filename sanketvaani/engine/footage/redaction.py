"""Copy a video without its audio, or with time ranges black and silent. Timestamps are preserved."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer

from sanketvaani.engine.footage.source import MAX_PIXELS, open_video, read_images
from sanketvaani.engine.footage.track import SAMPLE_RATE
from sanketvaani.engine.video.frames import from_rgb
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress

type TimeRange = tuple[float, float]  # start and end, in seconds of the original

_MAX_FPS = 60
_SAMPLE_RATE = 48_000
_X264_OPTIONS = {
    "preset": "veryfast",
    "crf": "18",
    "x264-params": "colorprim=bt709:transfer=bt709:colormatrix=bt709",
}
_TOLERANCE = 1e-6  # seconds


def subtract_ranges(outer: TimeRange, removed: Iterable[TimeRange]) -> list[TimeRange]:
    """Return the parts of the range `outer` that no range of `removed` covers, in order."""
    parts, (position, limit) = [], outer
    for start, end in [*sorted(removed), (limit, limit)]:
        if min(start, limit) > position + _TOLERANCE:
            parts.append((position, min(start, limit)))
        position = max(position, end)
    return parts


def needs_redaction(path: Path, hidden: Sequence[TimeRange], with_sound: bool) -> bool:
    """Return whether `path` has ranges to hide or audio to remove."""
    with open_video(path) as stream:
        return bool(hidden) or (not with_sound and bool(stream.container.streams.audio))


def write_redacted(
    source: Path, target: Path, hidden: Sequence[TimeRange], with_sound: bool, progress: Progress
) -> None:
    """Write `source` to `target` as MP4, black and silent in the ranges `hidden`."""
    with open_video(source) as stream, av.open(f"file:{target}", "w", "mp4") as output:
        container = stream.container
        assert isinstance(container, av.container.InputContainer)
        if (
            not hidden
            and not with_sound
            and "mp4" in container.format.name
            and stream.name in ("h264", "hevc")
        ):
            copy = output.add_stream_from_template(stream)
            for packet in container.demux(stream):
                if packet.size:
                    packet.stream = copy
                    output.mux(packet)
            return
        fps = min(max(round(float(stream.guessed_rate or SAMPLE_RATE)), SAMPLE_RATE), _MAX_FPS)
        tracks = [_encode_video(source, output, fps, hidden, progress)]
        if with_sound and container.streams.audio:
            origin = float((stream.start_time or 0) * (stream.time_base or 0))
            tracks.append(_encode_audio(container, output, origin, hidden))
        for packet in heapq.merge(*tracks, key=lambda packet: (packet.dts or 0) * (packet.time_base or 0)):
            output.mux(packet)


def _encode_video(
    source: Path, output: OutputContainer, fps: int, hidden: Sequence[TimeRange], progress: Progress
) -> Iterator[av.Packet]:
    """Encode upright, square-pixel frames. A frame is black if any of its duration is in `hidden`."""
    images = read_images(source, fps, height=MAX_PIXELS)
    if (first := next(images, None)) is None:
        raise InputError("The video has no frames.")
    height, width = (size // 2 * 2 for size in first.shape[:2])
    stream = output.add_stream("libx264", fps, _X264_OPTIONS, width=width, height=height, pix_fmt="yuv420p")
    black = from_rgb(np.zeros((height, width, 3), np.uint8))
    for index, image in enumerate(chain([first], images)):
        if index and index % (10 * fps) == 0:
            progress(index // fps, 0, "Seconds of video encoded")
        earliest, latest = index / fps + _TOLERANCE, (index + 1) / fps - _TOLERANCE
        is_hidden = any(start < latest and earliest < end for start, end in hidden)
        pixels = black if is_hidden else from_rgb(np.ascontiguousarray(image[:height, :width]))
        frame = av.VideoFrame.from_ndarray(pixels, "yuv420p")
        frame.pts, frame.time_base = index, Fraction(1, fps)
        yield from stream.encode(frame)
    yield from stream.encode()


def _encode_audio(
    container: av.container.InputContainer,
    output: OutputContainer,
    origin: float,
    hidden: Sequence[TimeRange],
) -> Iterator[av.Packet]:
    """Encode the first audio stream as AAC. `origin` is the timestamp, in seconds, of the first frame."""
    stream = output.add_stream("aac", _SAMPLE_RATE, layout="stereo")
    resampler = av.AudioResampler("fltp", "stereo", _SAMPLE_RATE)
    position = 0
    for decoded in container.decode(audio=0):
        for frame in resampler.resample(decoded):
            first = position if frame.time is None else round((frame.time - origin) * _SAMPLE_RATE)
            # Samples from before the first frame, or that overlap those already written, are skipped.
            samples = frame.to_ndarray()[:, max(0, position - first) :].copy()
            if not samples.size:
                continue
            first = max(first, position)
            times = (first + np.arange(samples.shape[1])) / _SAMPLE_RATE
            for start, end in hidden:
                if start <= times[-1] and times[0] < end:
                    samples[:, (start <= times) & (times < end)] = 0
            redacted = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
            redacted.sample_rate, redacted.time_base = _SAMPLE_RATE, Fraction(1, _SAMPLE_RATE)
            redacted.pts, position = first, first + redacted.samples
            yield from stream.encode(redacted)
    yield from stream.encode()
