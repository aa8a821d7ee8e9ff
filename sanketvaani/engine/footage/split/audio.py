"""Stream a recording's audio on the video's timeline, and measure its band levels."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.audio.stream import AudioStream
from numpy.lib.stride_tricks import sliding_window_view

from sanketvaani.engine.footage.source import open_video
from sanketvaani.engine.footage.track import Floats
from sanketvaani.errors import InputError

SAMPLE_RATE = 16_000
LEVELS_PER_SECOND = 100  # levels a second

_HOP = SAMPLE_RATE // LEVELS_PER_SECOND
_WINDOW = np.hanning(2 * _HOP)
_LOW_BAND, _HIGH_BAND = slice(3, 18), slice(24, 150)  # bins of 50 Hz; mains hum lies below both
_MAX_DRIFT_SAMPLES = SAMPLE_RATE // 25  # samples by which the sound may stray from its timestamps


@dataclass(frozen=True)
class Levels:
    """Decibels at each step. Three hours of them take 9 MB."""

    low: Floats  # 150-900 Hz, where vowels and thuds are loudest
    high: Floats  # 1.2-7.5 kHz, where claps and consonants are


def read_audio(path: Path) -> Iterator[Floats]:
    """Yield blocks of mono samples from the first video frame on. Gaps are filled with silence."""
    with open_video(path) as video:
        container = video.container
        assert isinstance(container, av.container.InputContainer)
        audio = container.streams.best("audio")
        if not isinstance(audio, AudioStream) or audio.codec_context is None:
            raise InputError("The video has no sound to split by claps or speech. Split it at rests.")
        origin = float((video.start_time or 0) * (video.time_base or 0))
        resampler, position = av.AudioResampler("flt", "mono", SAMPLE_RATE), 0
        for decoded in chain(container.decode(audio), [None]):
            for frame in resampler.resample(decoded):
                samples = frame.to_ndarray()[0].astype(np.float32)
                gap = 0 if frame.time is None else round((frame.time - origin) * SAMPLE_RATE) - position
                if abs(gap) > _MAX_DRIFT_SAMPLES or not position:
                    for offset in range(0, gap, SAMPLE_RATE):
                        yield np.zeros(min(SAMPLE_RATE, gap - offset), np.float32)
                    samples, position = samples[max(0, -gap) :], position + max(0, gap)
                position += len(samples)
                yield samples


def measure_levels(path: Path, max_seconds: float) -> Levels:
    """Return the audio's band levels. Raise `InputError` if it is longer than `max_seconds`."""
    bands: list[Floats] = []
    pending, count = [np.zeros(_HOP, np.float32)], 0
    for samples in read_audio(path):
        pending.append(samples.astype(np.float32))
        count += len(samples)
        if count >= SAMPLE_RATE * (len(bands) + 1):
            pending = [_append_levels(np.concatenate(pending), bands)]
        if count > max_seconds * SAMPLE_RATE:
            raise InputError(f"It is longer than {max_seconds:g} seconds.")
    _append_levels(np.concatenate([*pending, np.zeros(2 * _HOP, np.float32)]), bands)
    return Levels(*np.concatenate(bands, axis=1))


def _append_levels(samples: np.ndarray, bands: list[Floats]) -> np.ndarray:
    """Append the levels of each complete window to `bands`, and return the unconsumed samples."""
    if len(samples) < len(_WINDOW):
        return samples
    windows = sliding_window_view(np.nan_to_num(samples), len(_WINDOW))[::_HOP]
    power = np.abs(np.fft.rfft(windows * _WINDOW)) ** 2
    sums = np.array([power[:, band].sum(axis=1) for band in (_LOW_BAND, _HIGH_BAND)])
    bands.append((10 * np.log10(sums + 1e-4)).astype(np.float32))
    return samples[len(windows) * _HOP :]
