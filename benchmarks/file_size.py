"""A spliced file's size, beside one pass of the encoder over the same frames at the same SSIM.

python -m benchmarks.file_size [--sentences N] [--seed N] [--signs LIST]
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import numpy as np
from django.conf import settings
from django.test import override_settings

from benchmarks import harness, peers
from sanketvaani.engine.joins import join
from sanketvaani.engine.video import packets

TARGET = 1.3
_CRFS = (20, 22, 24, 26)


def render_lossless(text: str, path: Path) -> None:
    """Render `text` to `path` from the same margins, with lossless encoding."""
    from apps.signing.rendering import sign_text

    profile = settings.PROFILE
    lossless = replace(profile, renditions=tuple(replace(each, crf=0) for each in profile.renditions))
    with (
        override_settings(PROFILE=lossless),
        patch.object(join, "encode_constant_qp", packets.encode_frames),
    ):
        sign_text(text, path)


def measure_ssim(path: Path, source: Path) -> float:
    log = peers.run_ffmpeg("-i", path, "-i", source, "-lavfi", "ssim", "-f", "null", "-")
    return float(re.findall(r"All:([\d.]+)", log)[0])


def iter_single_pass_results(source: Path, crfs: Sequence[int]) -> Iterator[tuple[float, int]]:
    """Yield the SSIM and size of one x264 pass at each CRF, with default key frames and B-frames."""
    for crf in crfs:
        peers.run_ffmpeg("-i", source, *peers.get_x264_arguments(crf), path := source.with_name("single.mp4"))
        yield measure_ssim(path, source), path.stat().st_size


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--signs", type=Path)
    options = parser.parse_args()
    harness.configure_django()
    from apps.signing.rendering import sign_text

    with harness.open_site_with_signs(options.signs) as directory:
        text = " ".join(islice(harness.generate_random_sentences(12, options.seed), options.sentences))
        seconds = sign_text(text, spliced := directory / "ours.mp4").sentences[-1].times[1]
        render_lossless(text, source := directory / "source.mp4")
        similarity, size = measure_ssim(spliced, source), spliced.stat().st_size
        similarities, sizes = np.array(sorted(iter_single_pass_results(source, _CRFS))).T
    ratio = size / np.exp(np.interp(similarity, similarities, np.log(sizes), left=np.nan, right=np.nan))
    print(
        f"{seconds:.0f} s of video at {size * 8 / seconds / 1000:.0f} kbit/s, "
        f"with an SSIM of {similarity:.4f}"
    )
    print(f"{ratio:.2f} times the size of a single pass at that SSIM (aim: at most {TARGET})")
    return int(not ratio <= TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
