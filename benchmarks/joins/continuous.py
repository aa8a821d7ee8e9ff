"""The start of each continuous recording, tracked and framed as an import would."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import numpy as np
from moviepy.video.io.ffmpeg_tools import ffmpeg_extract_subclip

from benchmarks.harness import DATA_DIRECTORY
from sanketvaani.engine.footage.boundaries import Boundaries
from sanketvaani.engine.footage.pace import NATURAL_PACE
from sanketvaani.engine.footage.prepare import Recipe, iter_posed_frames
from sanketvaani.engine.footage.scene import measure_scene
from sanketvaani.engine.footage.track import Track
from sanketvaani.engine.footage.tracking import track_clip
from sanketvaani.engine.joins.learned.runs import FrameRun
from sanketvaani.engine.video.profile import Profile, Rendition
from sanketvaani.storage.store import Store, compute_fingerprint, write_atomically

DataSplit = Literal["training", "tuning", "test"]

CACHE = Store(DATA_DIRECTORY / "hidden-frames")

_PROFILE = Profile(renditions=(Rendition("full", 480, 360, 23),))
_START, _END = 1.0, 16.0  # seconds; recordings fade in


def list_recordings(directory: Path, split: DataSplit) -> list[Path]:
    """Return the recordings in `directory` that belong to `split`."""
    paths = sorted(directory.glob("*.mp4"))
    test, tuning = paths[1::3], paths[2::9]
    training = [path for path in paths if path not in test + tuning]
    return {"training": training, "tuning": tuning, "test": test}[split]


def iter_frame_runs(directory: Path, split: DataSplit) -> Iterator[FrameRun]:
    """Yield the prepared frames and poses of each recording in `split`."""
    for path in list_recordings(directory, split):
        track = load_cached_track(path)
        scene, edges = measure_scene(path, track), Boundaries(_START, _START, _END, _END)
        recipe = Recipe(path.name, scene, scene.look, edges, NATURAL_PACE, False, _PROFILE)
        frames, poses = zip(*iter_posed_frames(recipe, path, track, _START, _END), strict=True)
        yield FrameRun(frames, np.array(poses))


def load_cached_track(path: Path) -> Track:
    cached = CACHE.get_path("tracks", compute_fingerprint(path.name, path.stat().st_size, _END), ".npz")
    if not cached.exists():
        with tempfile.TemporaryDirectory() as directory, write_atomically(cached) as temporary_path:
            start = Path(directory, path.name)
            ffmpeg_extract_subclip(path, 0, _END, start, logger=None)
            temporary_path.write_bytes(track_clip(start, 2 * _END).to_bytes())
    return Track.from_bytes(cached.read_bytes())
