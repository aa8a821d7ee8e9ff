"""Compare the learned interpolator's speed and output on a GPU and on the CPU.

python -m benchmarks.joins.devices

It uses the practice figure, so it needs no test data and no database.
"""

import tempfile
import time
from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import torch

from sanketvaani.engine.footage.practice import generate_practice_track, write_practice_clip
from sanketvaani.engine.footage.source import read_images
from sanketvaani.engine.footage.track import SAMPLE_RATE
from sanketvaani.engine.joins.learned.inference import generate_frames, load_network
from sanketvaani.engine.joins.learned.runs import FrameRun, iter_moving_windows
from sanketvaani.engine.joins.learned.training import train_interpolator
from sanketvaani.engine.ml.devices import CPU, select_device
from sanketvaani.engine.video.frames import Frame, PosedFrame, from_rgb, resize_frame
from sanketvaani.engine.video.profile import Profile

_STEPS, _UNTIMED = 200, 20
_GAPS, _COUNTS = 5, (3, 7)  # a usual join generates three frames, and the longest seven


def main() -> None:
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as directory:
        runs = [_build_practice_run(gloss, Path(directory)) for gloss in ("WATER", "HELP", "GO")]
        weights, devices = Path(directory, "weights"), dict.fromkeys([CPU, select_device()])
        for device in devices:
            print(f"{device}: {1000 * _time_training_step(runs, weights, device):.1f} ms a training step")
        report_inference_times(runs, weights, devices)


def report_inference_times(runs: Sequence[FrameRun], weights: Path, devices: Iterable[torch.device]) -> None:
    """Print each device's median time per join, and how its frames differ from the first device's."""
    for count in _COUNTS:
        gaps = list(
            islice(
                cycle(gap for run in runs for gap in islice(iter_moving_windows(run, count + 2), 1)), _GAPS
            )
        )
        images = []
        for device in devices:
            frames, seconds = _time_inference(gaps, weights, device)
            print(f"{device}: {1000 * seconds:.1f} ms a join of {count} frames")
            images.append(np.array(frames, np.int16))
        for other in images[1:]:
            levels = np.abs(other - images[0])
            print(f"They differ by {levels.mean():.3f} levels, and by over 2 in {(levels > 2).mean():.3%}")


def _build_practice_run(gloss: str, directory: Path) -> FrameRun:
    write_practice_clip(gloss, path := directory / f"{gloss}.mp4")
    size = Profile().full
    images = read_images(path, SAMPLE_RATE, height=size.height)
    frames = [resize_frame(from_rgb(image), size.width, size.height) for image in images]
    return FrameRun(frames, generate_practice_track(gloss).points[: len(frames)])


def _time_inference(
    gaps: Sequence[FrameRun], weights: Path, device: torch.device
) -> tuple[list[list[Frame]], float]:
    """Return the frames generated for each of `gaps`, and the median seconds per gap."""
    network, generated, ends = load_network(weights, device), [], [time.perf_counter()]
    for gap in gaps:
        first, last = (PosedFrame(gap.frames[end], gap.poses[end]) for end in (0, -1))
        generated.append(generate_frames(network, first, last, len(gap.frames) - 2))
        ends.append(time.perf_counter())
    return generated, float(np.median(np.diff(ends)))


def _time_training_step(runs: Sequence[FrameRun], weights: Path, device: torch.device) -> float:
    ends: list[float] = []
    train_interpolator(
        runs, weights, steps=_STEPS, device=device, progress=lambda *_: ends.append(time.perf_counter())
    )
    return float(np.mean(np.diff(ends[_UNTIMED:])))


if __name__ == "__main__":
    main()
