"""Baselines that concatenate the same prepared cores with hard cuts, decoding and re-encoding them."""

import os
import subprocess
import warnings
from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from moviepy import VideoFileClip, concatenate_videoclips
from moviepy.config import FFMPEG_BINARY

from sanketvaani.engine.video.clip_file import ClipFile
from sanketvaani.engine.video.profile import PRESET
from sanketvaani.engine.video.splice import splice_packets
from sanketvaani.storage.store import Store

# MoviePy rounds the time of a clip's last frame up, and says so.
warnings.filterwarnings("ignore", module="moviepy")


def write_core_files(keys: Sequence[str], store: Store, directory: Path) -> list[Path]:
    """Write each clip's core as an MP4 in `directory`, and return the paths in the order of `keys`."""
    full, fps = settings.PROFILE.full, settings.PROFILE.fps
    for key in set(keys):
        clip = ClipFile(store, key)
        splice_packets([clip.read_body(full)[: clip.core_length]], directory / f"{key}.mp4", full, fps, {})
    return [directory / f"{key}.mp4" for key in keys]


def concatenate_with_moviepy(cores: Sequence[Path], output: Path) -> None:
    clips = {core: VideoFileClip(core, audio=False) for core in set(cores)}
    concatenate_videoclips([clips[core] for core in cores]).write_videofile(
        output,
        codec="libx264",
        preset=PRESET,
        ffmpeg_params=["-crf", str(settings.PROFILE.full.crf)],
        threads=os.cpu_count(),
        audio=False,
        logger=None,
    )
    for clip in clips.values():
        clip.close()


def concatenate_with_ffmpeg(cores: Sequence[Path], output: Path) -> None:
    inputs = [part for core in cores for part in ("-i", core)]
    run_ffmpeg(
        *inputs,
        "-filter_complex",
        f"concat=n={len(cores)}",
        *get_x264_arguments(settings.PROFILE.full.crf),
        output,
    )


def get_x264_arguments(crf: float) -> list[str]:
    return ["-c:v", "libx264", "-preset", PRESET, "-crf", str(crf)]


def run_ffmpeg(*arguments: object) -> str:
    """Run FFmpeg with `arguments`, and return its stderr."""
    command = [FFMPEG_BINARY, "-y", "-nostdin", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stderr
