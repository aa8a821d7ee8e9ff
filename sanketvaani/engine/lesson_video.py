"""Export a lesson video with a signer inset.

PyAV decodes the upload under the container whitelist. MoviePy's ffmpeg, which would follow a playlist,
receives only raw frames and a generated WAV file.
"""

import wave
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np
from anyascii import anyascii
from PIL import Image, ImageDraw, ImageFont

from sanketvaani.engine.footage.source import ImageArray, open_video, read_images
from sanketvaani.errors import InputError
from sanketvaani.storage.hashing import stored_as
from sanketvaani.storage.store import write_atomically
from sanketvaani.system.thread_pool import Progress

VERSION = 1  # increment when the exported video or audio changes

MAX_SECONDS = 3600
WIDTH, HEIGHT = 1280, 720

_MARGIN = 16
_SAMPLE_RATE, _CHANNELS = 48_000, 2
_SAMPLE_BYTES = 2 * _CHANNELS
_FADE_SAMPLES = _SAMPLE_RATE // 100  # audio that is cut without a fade clicks
_MAX_DRIFT_SAMPLES = _SAMPLE_RATE // 20
_FFMPEG_OPTIONS = [
    *("-crf", "23", "-vf", "scale=out_color_matrix=bt709:flags=area,format=yuv420p"),
    *("-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"),
]


@stored_as("Timeline", "fps", "length", "holds", "starts")
@dataclass(frozen=True)
class Timeline:
    """The timing of an export. All positions and durations are in frames."""

    fps: int
    length: int  # of the lesson as it was uploaded
    holds: Mapping[int, int]  # lesson frame index -> duration of the freeze frame there
    starts: Sequence[int]  # of each sentence's signing, in the export

    @property
    def total(self) -> int:
        return self.length + sum(self.holds.values())

    def iter_intervals(self) -> Iterator[tuple[int, int, int]]:
        """Yield the start and end of each playing interval, and the duration of the hold after it."""
        start = 0
        for end in sorted({*self.holds, self.length}):
            yield start, end, self.holds.get(end, 0)
            start = end


@dataclass(frozen=True)
class Inset:
    """The signing videos to overlay, with their height in pixels and their corner."""

    videos: Sequence[Path]  # one for each of the timeline's starts
    height: int
    top: bool
    left: bool


def measure_lesson_duration(path: Path) -> float:
    """Return the video's duration in seconds. Raise `InputError` if it cannot be exported.

    The packets are read, as a browser's WebM declares no duration.
    """
    with open_video(path) as stream:
        assert isinstance(stream.container, av.container.InputContainer)
        first, seconds = stream.start_time or 0, 0.0
        for packet in stream.container.demux(stream):
            if (time := packet.dts if packet.pts is None else packet.pts) is not None and packet.time_base:
                seconds = max(seconds, float((time + (packet.duration or 0) - first) * packet.time_base))
            if seconds > MAX_SECONDS:
                raise InputError(f"The video is longer than the limit of {MAX_SECONDS // 60} minutes.")
        if any(audio.codec_context is None for audio in stream.container.streams.audio):
            raise InputError("The audio stream cannot be decoded.")
    if not deque(read_images(path, 5, height=90, start=max(0.0, seconds - 1)), 1):
        raise InputError("The video has no decodable frames.")
    return seconds


def write_lesson(
    lesson: Path, timeline: Timeline, inset: Inset, title: str, notice: str, path: Path, progress: Progress
) -> None:
    """Write `lesson` to `path` as MP4, with the signer inset, the holds of `timeline` and `notice`."""
    from moviepy.video.io.ffmpeg_writer import FFMPEG_VideoWriter  # slow to load, and only workers need it

    canvas = _create_canvas(notice)
    with write_atomically(path) as temporary_path:
        audio, untagged = temporary_path.with_name("sound.wav"), temporary_path.with_name("plain.mp4")
        progress(0, timeline.total, "Timing the sound")
        has_audio = _write_audio(lesson, timeline, audio)
        with FFMPEG_VideoWriter(
            str(untagged),
            canvas.shape[1::-1],
            timeline.fps,
            audiofile=str(audio) if has_audio else None,
            audio_codec="aac",
            preset="veryfast",
            ffmpeg_params=_FFMPEG_OPTIONS,
        ) as writer:
            images = zip(
                _iter_lesson_images(lesson, timeline), _iter_signer_images(inset, timeline), strict=False
            )
            for done, (image, signer) in enumerate(images):
                progress(done, timeline.total, "Adding the signer")
                _compose_frame(canvas[:HEIGHT], image, signer, inset)
                writer.write_frame(canvas)
        _remux_with_metadata(untagged, temporary_path, {"title": title, "comment": notice})
    progress(timeline.total, timeline.total, "")


def _create_canvas(notice: str) -> ImageArray:
    """Return the output canvas, with `notice` in a band below the video, where nothing overlaps it."""
    font, leading, lines = ImageFont.load_default(20), 26, [""]
    for word in anyascii(notice).split():  # the font would draw any other character as a box
        if lines[-1] and font.getlength(f"{lines[-1]} {word}") > WIDTH - 2 * _MARGIN:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    image = Image.new("RGB", (WIDTH, HEIGHT + leading * len(lines) + 14), "#1d2127")
    for row, line in enumerate(lines):
        ImageDraw.Draw(image).text((_MARGIN, HEIGHT + 7 + leading * row), line, "white", font)
    return np.array(image)


def _compose_frame(canvas: ImageArray, image: ImageArray, signer: ImageArray, inset: Inset) -> None:
    """Draw the lesson's `image` and the `signer` inset on `canvas`, in place."""
    # A narrow lesson moves away from the signer, so that less of it is covered.
    height, width = image.shape[:2]
    if (height, width) != (HEIGHT, WIDTH):
        canvas[:] = 0
    x, y = WIDTH - width if inset.left else 0, (HEIGHT - height) // 2
    if width < WIDTH - signer.shape[1] - 2 * _MARGIN:
        x = (WIDTH - width + (1 if inset.left else -1) * (signer.shape[1] + _MARGIN)) // 2
    canvas[y : y + height, x : x + width] = image
    height, width = signer.shape[:2]
    x, y = (
        _MARGIN if inset.left else WIDTH - width - _MARGIN,
        _MARGIN if inset.top else HEIGHT - height - _MARGIN,
    )
    canvas[y : y + height, x : x + width] = signer


def _iter_lesson_images(path: Path, timeline: Timeline) -> Iterator[ImageArray]:
    """Yield the lesson's RGB frames, repeating the last one during each hold."""
    images = map(_resize_to_fit, read_images(path, timeline.fps, height=HEIGHT))
    image = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    for start, end, hold in timeline.iter_intervals():
        for _ in range(start, end):
            image = next(images, image)  # its measured length can be a frame more than is decoded
            yield image
        yield from [image] * hold


def _resize_to_fit(image: ImageArray) -> ImageArray:
    """Return `image` scaled to fit `WIDTH` by `HEIGHT`, keeping its aspect ratio."""
    height, width = image.shape[:2]
    if (scale := min(WIDTH / width, HEIGHT / height)) == 1:
        return image
    return np.asarray(cv2.resize(image, (max(1, round(width * scale)), max(1, round(height * scale)))))


def _iter_signer_images(inset: Inset, timeline: Timeline) -> Iterator[ImageArray]:
    """Yield the inset's RGB frame for each output frame. Between sentences, the rest pose repeats."""
    frame_count = 0
    [image] = islice(read_images(inset.videos[0], timeline.fps, height=inset.height), 1)
    for video, start in zip(inset.videos, timeline.starts, strict=True):
        yield from [image] * (start - frame_count)
        frame_count = start
        for image in read_images(video, timeline.fps, height=inset.height):
            frame_count += 1
            yield image
    yield from [image] * (timeline.total - frame_count)


def _write_audio(lesson: Path, timeline: Timeline, path: Path) -> bool:
    """Write the lesson's audio to the WAV file `path`, silent during holds. Return False if it has none."""

    def count_samples(frame_count: int) -> int:
        return frame_count * _SAMPLE_RATE // timeline.fps

    raw = path.with_suffix(".raw")
    if not _decode_audio(lesson, count_samples(timeline.length), raw):
        return False
    audio = np.memmap(raw, np.int16, "r+").reshape(-1, _CHANNELS)
    ramp = np.linspace(0, 1, _FADE_SAMPLES)[:, None]
    with wave.open(str(path), "wb") as output:
        output.setparams((_CHANNELS, 2, _SAMPLE_RATE, 0, "NONE", ""))
        for start, end, hold in timeline.iter_intervals():
            part = audio[count_samples(start) : count_samples(end)]
            part[:_FADE_SAMPLES], part[-_FADE_SAMPLES:] = (
                part[:_FADE_SAMPLES] * ramp,
                part[-_FADE_SAMPLES:] * ramp[::-1],
            )
            output.writeframes(part.data)
            output.writeframes(bytes(count_samples(hold) * _SAMPLE_BYTES))
    return True


def _decode_audio(lesson: Path, length: int, path: Path) -> bool:
    """Write `length` samples of raw stereo PCM to `path`. Return False if the lesson has no audio.

    Samples are positioned by timestamp, so audio that starts late or has gaps stays in sync.
    """
    with open_video(lesson) as video, path.open("wb") as output:
        container = video.container
        assert isinstance(container, av.container.InputContainer)
        if not container.streams.audio:
            return False
        first, position = float((video.start_time or 0) * (video.time_base or 0)), 0
        resampler = av.AudioResampler("s16", "stereo", _SAMPLE_RATE)
        for frame in container.decode(container.streams.best("audio") or container.streams.audio[0]):
            assert isinstance(frame, av.AudioFrame)
            expected_position = position if frame.time is None else round((frame.time - first) * _SAMPLE_RATE)
            if abs(expected_position - position) > _MAX_DRIFT_SAMPLES:
                position = expected_position
            if position >= length:
                break
            for converted in resampler.resample(frame):
                if position >= 0:
                    output.seek(position * _SAMPLE_BYTES)
                    output.write(converted.to_ndarray().tobytes())
                position += converted.samples
        output.truncate(length * _SAMPLE_BYTES)
    return True


def _remux_with_metadata(untagged: Path, path: Path, metadata: Mapping[str, str]) -> None:
    """Remux `untagged` to `path` with `metadata`, so that user text is never an ffmpeg argument."""
    with (
        av.open(f"file:{untagged}") as source,
        av.open(f"file:{path}", "w", "mp4", container_options={"movflags": "+faststart"}) as output,
    ):
        output.metadata.update(metadata)
        streams = [output.add_stream_from_template(stream) for stream in source.streams]
        for packet in source.demux():
            if packet.dts is not None:
                packet.stream = streams[packet.stream_index]
                output.mux(packet)
