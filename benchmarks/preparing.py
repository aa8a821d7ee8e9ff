"""Preparing real continuous signing, beside a plain loop of Holistic on every frame plus one encode.

python -m benchmarks.preparing [--files N] [--sheet OUT.png]
python -m benchmarks.preparing --memory
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from sanketvaani.engine.footage.boundaries import Boundaries
from sanketvaani.engine.footage.pace import NATURAL_PACE
from sanketvaani.engine.footage.pose import PersonModel, acquire_model
from sanketvaani.engine.footage.prepare import Recipe, prepare_clip
from sanketvaani.engine.footage.scene import measure_scene
from sanketvaani.engine.footage.source import read_images
from sanketvaani.engine.footage.tracking import track_recording
from sanketvaani.engine.video.clip_file import ClipFile
from sanketvaani.engine.video.packets import decode_packets
from sanketvaani.engine.video.profile import PRESET, Profile
from sanketvaani.runtime import environment
from sanketvaani.storage.store import Store
from sanketvaani.system import paths
from sanketvaani.system.thread_pool import ignore_progress, map_in_threads

TARGET_SPEEDUP, SENTENCE_SECONDS, PROFILE = 2, 5, Profile()


def run_baseline(path: Path, output: Path) -> None:
    """Run the holistic landmarker on every frame of `path`, and encode it once to `output`."""
    with acquire_model(PersonModel) as model, av.open(path) as source, av.open(output, "w") as target:
        stream = target.add_stream("libx264", 25, {"preset": PRESET, "crf": str(PROFILE.full.crf)})
        assert isinstance(stream, av.VideoStream)
        stream.cctx.width, stream.cctx.height = PROFILE.full.width, PROFILE.full.height
        for frame in source.decode(video=0):
            model.detect_person(np.asarray(frame.to_ndarray(format="rgb24"), np.uint8))
            target.mux(stream.encode(frame))
        target.mux(stream.encode(None))


def prepare_recording(path: Path, store: Store) -> list[Recipe]:
    """Track, reframe, colour-match, matte and encode all of `path`, as five-second sentences."""
    track = track_recording(path, 3600, ignore_progress)
    recording_scene = measure_scene(path, track)

    def prepare_sentence(start: float) -> Recipe:
        end = min(start + SENTENCE_SECONDS, track.seconds)
        scene = measure_scene(path, track.slice_by_time(start, end), start, recording_scene)
        recipe = Recipe(
            path.name, scene, scene.look, Boundaries(start, start, end, end), NATURAL_PACE, False, PROFILE
        )
        prepare_clip(recipe, path, track, store)
        return recipe

    starts = np.arange(0, track.seconds - 0.2, SENTENCE_SECONDS).tolist()
    return [future.result() for _, future in map_in_threads(prepare_sentence, starts)]


def draw_sheet_row(recipes: list[Recipe], store: Store) -> np.ndarray:
    small = PROFILE.renditions[-1]
    frames = [
        frame
        for recipe in recipes[:4]
        for frame in decode_packets(ClipFile(store, recipe.key).read_body(small))[20::40]
    ]
    shown = [av.VideoFrame.from_ndarray(frame, "yuv420p").to_ndarray(format="bgr24") for frame in frames]
    return np.hstack([cv2.resize(image, (240, 180), interpolation=cv2.INTER_AREA) for image in shown[:8]])


def measure_speed(files: list[Path], directory: Path, sheet: Path | None) -> bool:
    """Print the time of the baseline and of preparation, and return whether the target is met."""
    totals, rows = np.zeros(2), []
    for path in files:
        times = [time.perf_counter()]
        run_baseline(path, directory / "plain.mp4")
        times.append(time.perf_counter())
        recipes = prepare_recording(path, Store(directory))
        totals += np.diff([*times, time.perf_counter()])
        rows.append(draw_sheet_row(recipes, Store(directory)))
    if sheet:
        cv2.imwrite(str(sheet), np.vstack(rows))
    print(
        f"plain loop {totals[0]:.1f} s, ours {totals[1]:.1f} s: "
        f"{totals[0] / totals[1]:.2f}x (aim {TARGET_SPEEDUP}x)"
    )
    return bool(totals[0] >= TARGET_SPEEDUP * totals[1])


def write_long_recording(clip: Path, minutes: int, path: Path) -> None:
    """Write `clip` once a minute, frozen in between. That costs the tracker memory but little time."""
    frames = [
        av.VideoFrame.from_ndarray(image, "rgb24").reformat(format="yuv420p")
        for image in read_images(clip, 25, height=180)
    ]
    with av.open(path, "w") as target:
        stream = target.add_stream("libx264", 25, {"preset": "ultrafast"})
        assert isinstance(stream, av.VideoStream)
        stream.cctx.width, stream.cctx.height = frames[0].width, frames[0].height
        for frame_index in range(minutes * 1500):
            frame = frames[min(frame_index % 1500, len(frames) - 1)]
            frame.pts, frame.time_base = frame_index, Fraction(1, 25)
            target.mux(stream.encode(frame))
        target.mux(stream.encode(None))


def measure_memory(directory: Path) -> bool:
    """Print the peak memory of importing 3 and 30 minutes, and return whether it did not grow."""
    peaks = []
    for minutes in (3, 30):
        write_long_recording(
            environment.get_test_data_directory() / "signs/signer-a/take.mp4", minutes, directory / "long.mp4"
        )
        command = [
            sys.executable,
            str(paths.PROJECT_ROOT / "manage.py"),
            "import_recording",
            str(directory / "long.mp4"),
        ]
        env = os.environ | {"SANKETVAANI_DATA": str(directory / str(minutes)), "DATABASE_URL": ""}
        with subprocess.Popen(
            [*command, "--signer", "A", "--split", "rest"], env=env, stdout=subprocess.DEVNULL
        ) as run:
            _, status, usage = os.wait4(run.pid, 0)
        assert status == 0
        peaks.append(usage.ru_maxrss * 1024 / 1e6)
        print(f"import_recording, {minutes} minutes: peak {peaks[-1]:.0f} MB")
    return peaks[1] <= peaks[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=5)
    parser.add_argument("--sheet", type=Path)
    parser.add_argument("--memory", action="store_true")
    options = parser.parse_args()
    files = sorted(
        (environment.get_test_data_directory() / "footage/continuous").iterdir(),
        key=lambda path: path.stat().st_size,
    )
    with tempfile.TemporaryDirectory() as directory:
        met = (
            measure_memory(Path(directory))
            if options.memory
            else measure_speed(files[: options.files], Path(directory), options.sheet)
        )
    return int(not met)


if __name__ == "__main__":
    raise SystemExit(main())
