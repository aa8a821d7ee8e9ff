"""Long recordings assembled from short takes, with claps, room noise and a synthetic voice."""

import io
import subprocess
import wave
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

import av
import numpy as np

from sanketvaani.engine.footage.track import SAMPLE_RATE, Floats, Track

AUDIO_SAMPLE_RATE = 22_050  # espeak-ng's


def join_tracks(takes: Sequence[Track], gaps: Sequence[float]) -> tuple[Track, list[tuple[float, float]]]:
    """Concatenate `takes`, and return the track and each take's span.

    `gaps` are the seconds before, between and after the takes, in which the signer is motionless.
    """
    parts, spans, time = [], [], 0.0
    for take, gap in zip([*takes, takes[-1].select_samples(slice(-1, None))], gaps, strict=True):
        hold_indices = np.zeros(round(gap * SAMPLE_RATE), np.intp)
        parts += [
            (take.points[hold_indices], np.zeros(len(hold_indices), np.float32)),
            (take.points, take.hand_motion),
        ]
        time += len(hold_indices) / SAMPLE_RATE + take.seconds
        spans.append((time - take.seconds, time))
    points, hand_motion = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    return Track(points, hand_motion, takes[0].aspect, np.ones(len(hand_motion), bool)), spans[:-1]


def synthesize_room_noise(seconds: float, level: float, rng: np.random.Generator) -> Floats:
    """Return hiss, a fan's rumble and mains hum, scaled by `level`."""
    count = round(seconds * AUDIO_SAMPLE_RATE)
    hiss = rng.standard_normal(count, np.float32)
    rumble = np.convolve(hiss[::-1], np.ones(30, np.float32) / 4, "same")
    hum = np.resize(np.sin(np.arange(441, dtype=np.float32) * 2 * np.pi / 441), count)
    return level * (0.5 * hiss + rumble + hum)


def synthesize_clap(rng: np.random.Generator, loudness: float) -> Floats:
    """Return a noise burst that resonates like cupped hands, with a room's echo."""
    times = np.arange(AUDIO_SAMPLE_RATE // 2) / AUDIO_SAMPLE_RATE
    shape = np.exp(-times / rng.uniform(0.004, 0.02)) + 0.15 * np.exp(-times / rng.uniform(0.03, 0.1))
    ring = np.exp(-times[:40] / 0.0003) * np.cos(2 * np.pi * rng.uniform(900, 2600) * times[:40])
    audio = np.convolve(rng.standard_normal(len(times)) * shape, ring)
    return loudness * audio / np.abs(audio).max()


def synthesize_speech(text: str, voice: str = "en-us", words_a_minute: int = 150) -> Floats:
    """Return espeak-ng's samples for `text`, trimmed of silence."""
    command = ["espeak-ng", "--stdout", "--stdin", "-v", voice, "-s", str(words_a_minute)]
    spoken = subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout
    with wave.open(io.BytesIO(spoken)) as file:
        audio = np.frombuffer(file.readframes(len(spoken)), np.int16) / 2**15
    audible = np.flatnonzero(np.abs(audio) > 0.01)
    return audio[audible[0] : audible[-1]]


def mix_audio(audio: Floats, time: float, added: Floats) -> None:
    """Add the samples `added` to `audio` at `time` seconds, in place."""
    part = audio[round(time * AUDIO_SAMPLE_RATE) :][: len(added)]
    part += added[: len(part)]


def write_recording(
    path: Path, audio: Floats, images: Iterable[np.ndarray] = (), sound_starts: float = 0.0
) -> None:
    """Write `audio` and `images` to a video file. Without images, it has one blank frame."""
    with av.open(str(path), "w") as container:
        video_stream = container.add_stream("libx264", SAMPLE_RATE, {"preset": "ultrafast"})
        audio_stream = container.add_stream("aac", AUDIO_SAMPLE_RATE, {"aac_coder": "fast"}, layout="mono")
        images = iter(images)
        first = next(images, np.zeros((16, 16, 3), np.uint8))
        video_stream.cctx.height, video_stream.cctx.width = first.shape[:2]
        for number, image in enumerate(chain([first], images)):
            video_frame = av.VideoFrame.from_ndarray(image, "rgb24")
            video_frame.pts = number
            container.mux(video_stream.encode(video_frame))
        container.mux(video_stream.encode())
        for offset in range(0, len(audio), AUDIO_SAMPLE_RATE):
            samples = audio[None, offset : offset + AUDIO_SAMPLE_RATE].clip(-1, 1).astype(np.float32)
            frame = av.AudioFrame.from_ndarray(samples, "fltp", "mono")
            frame.sample_rate, frame.pts = AUDIO_SAMPLE_RATE, offset + round(sound_starts * AUDIO_SAMPLE_RATE)
            container.mux(audio_stream.encode(frame))
        container.mux(audio_stream.encode())
