"""Random 12-sign sentences, from text to MP4, beside hard cuts of the same prepared cores.

python -m benchmarks.sentence_speed [--sentences N] [--seed N] [--signs LIST]
"""

import argparse
import os
import shutil
import statistics
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks import harness, peers

NEW, CACHED, MOVIEPY, FFMPEG = "every join new", "joins cached", "MoviePy", "FFmpeg"
TARGETS = {(NEW, MOVIEPY): 8, (NEW, FFMPEG): 3, (CACHED, MOVIEPY): 100}


def time_call(function: Callable[..., Any], *arguments: Any) -> float:
    """Return the seconds that `function(*arguments)` takes."""
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def time_sentence(text: str, directory: Path) -> dict[str, float]:
    """Return the seconds to render `text` with new joins, with cached joins, and with each baseline."""
    from apps.core.storage import get_derived_store
    from apps.signing.rendering import sign_text

    output = directory / "ours.mp4"
    keys = [token.takes[0].key for each in sign_text(text, output).sentences for token in each.plan.tokens]
    cores = peers.write_core_files(keys, get_derived_store(), directory)
    shutil.rmtree(get_derived_store().root / "joins")
    return {
        NEW: time_call(sign_text, text, output),
        CACHED: time_call(sign_text, text, output),
        MOVIEPY: time_call(peers.concatenate_with_moviepy, cores, directory / "moviepy.mp4"),
        FFMPEG: time_call(peers.concatenate_with_ffmpeg, cores, directory / "ffmpeg.mp4"),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=12)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--signs", type=Path)
    options = parser.parse_args()
    harness.configure_django()
    with harness.open_site_with_signs(options.signs) as directory:
        texts = islice(harness.generate_random_sentences(12, options.seed), options.sentences)
        runs = [time_sentence(text, directory) for text in texts]
    print(f"Medians of {len(runs)} sentences on {os.cpu_count()} cores")
    for name in runs[0]:
        print(f"{name:16}{statistics.median(run[name] for run in runs):7.3f} s")
    met = True
    for (case, peer), target in TARGETS.items():
        ratios = [run[peer] / run[case] for run in runs]
        ratio = statistics.median(ratios)
        print(f"{case:16}{ratio:6.1f}x {peer:8} ({min(ratios):.1f}-{max(ratios):.1f}; aim {target}x)")
        met &= ratio >= target
    return int(not met)


if __name__ == "__main__":
    raise SystemExit(main())
