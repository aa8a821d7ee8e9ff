"""Decode untrusted video files to upright, square-pixel images at a constant frame rate."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.stream import VideoStream
from numpy.typing import NDArray

from sanketvaani.errors import InputError

ImageArray = NDArray[np.uint8]

MAX_PIXELS = 4096 * 2304
MAX_ASPECT_RATIO = 8  # the longer side over the shorter
MAX_FPS = 300  # frames a second
MIN_AUDIO_SAMPLE_RATE = 4000  # resampling from a lower rate would multiply the data

# Playlist and script formats are excluded, so that a file can never cause another to be opened.
_CONTAINERS = "mov,matroska,avi,mpeg,mpegts,asf,ogg"
# Opening a file decodes its first frames. 8K is allowed here, so that the error can state the size.
_OPEN_OPTIONS = {"max_pixels": str(4 * MAX_PIXELS)}
# Later frames can be larger than the first. Decoders count their padding too.
_DECODER_OPTIONS = {"max_pixels": str(MAX_PIXELS * 5 // 4)}
_MISSING_END_SECONDS = 0.5

warnings.filterwarnings("ignore", ".*enable_drefs")  # only MP4 takes that option


def read_images(
    path: Path, fps: int, *, height: int, start: float = 0.0, end: float | None = None
) -> Iterator[ImageArray]:
    """Yield RGB images, at most `height` pixels tall, at `fps` from `start` to `end` seconds."""
    frame_index = round(start * fps)
    with open_video(path) as stream:
        for frame, shown_until in _decode_frames(stream, start):
            image = None
            while (frame_index + 0.5) / fps <= shown_until:
                if end is not None and frame_index >= round(end * fps):
                    return
                if image is None:
                    image = _convert_to_upright_rgb(frame, float(stream.sample_aspect_ratio or 1), height)
                yield image
                frame_index += 1


def read_declared_duration(path: Path) -> float:
    """Return the container's duration in seconds, or 0 if it has none, as in browser recordings."""
    with open_video(path) as stream:
        assert isinstance(stream.container, av.container.InputContainer)
        return (stream.container.duration or 0) / av.time_base


@contextmanager
def open_video(path: Path) -> Iterator[VideoStream]:
    """Yield the file's video stream. Raise `InputError` if it is invalid or exceeds a limit."""
    try:
        with av.open(
            f"file:{path}",
            options=dict(_OPEN_OPTIONS),
            container_options={"format_whitelist": _CONTAINERS, "enable_drefs": "0"},
        ) as container:
            stream = container.streams.best("video")
            if not isinstance(stream, VideoStream) or stream.codec_context is None:
                raise InputError("The file has no decodable video stream.")
            width, height = stream.cctx.width, stream.cctx.height
            if width * height > MAX_PIXELS:
                raise InputError(f"The frame size is {width}x{height}; the limit is 4096x2304.")
            if any(
                audio.codec_context and 0 < audio.cctx.rate < MIN_AUDIO_SAMPLE_RATE
                for audio in container.streams.audio
            ):
                raise InputError(
                    f"The audio sample rate is below {MIN_AUDIO_SAMPLE_RATE:,} samples a second."
                )
            stream.codec_context.options = dict(_DECODER_OPTIONS)
            yield stream
    except av.FFmpegError as error:
        raise InputError("It is not a video, or it is damaged or cut short.") from error


def _decode_frames(stream: VideoStream, start: float) -> Iterator[tuple[av.VideoFrame, float]]:
    """Yield each frame from about `start` seconds, with the time at which the next one replaces it."""
    container, time_base = stream.container, stream.time_base or Fraction(1)
    assert isinstance(container, av.container.InputContainer)
    first = stream.start_time or 0
    frame_duration = 1 / float(stream.guessed_rate or 25)
    # Some containers seek to just past the time asked for.
    if start > 2:
        container.seek(first + int((start - 2) / time_base), stream=stream)
    previous, time, first_time = None, -frame_duration, 0.0
    for count, frame in enumerate(container.decode(stream)):
        time = time + frame_duration if frame.pts is None else float((frame.pts - first) * time_base)
        first_time = time if previous is None else first_time
        if count > MAX_FPS * (max(0.0, time - first_time) + 2):
            raise InputError(f"The frame rate exceeds the limit of {MAX_FPS} frames a second.")
        if previous is not None:
            yield previous, time
        previous = frame
    if (
        previous is None
        or time + frame_duration < float((stream.duration or 0) * time_base) - _MISSING_END_SECONDS
    ):
        raise InputError("The video is cut short: its frames end before its declared duration.")
    yield previous, time + frame_duration


def _convert_to_upright_rgb(frame: av.VideoFrame, pixel_aspect: float, height: int) -> ImageArray:
    """Return `frame` as RGB with square pixels, its rotation applied, and at most `height` rows."""
    quarter_turns = round(frame.rotation / 90) % 4
    width = frame.width * pixel_aspect
    if not 1 / MAX_ASPECT_RATIO <= width / frame.height <= MAX_ASPECT_RATIO:
        raise InputError(f"One side of the frame is more than {MAX_ASPECT_RATIO} times the other.")
    scale = min(1.0, height / (width if quarter_turns % 2 else frame.height))
    rgb = frame.reformat(round(width * scale), round(frame.height * scale), "rgb24", interpolation="AREA")
    return np.ascontiguousarray(np.rot90(rgb.to_ndarray(), quarter_turns), dtype=np.uint8)
