"""Measure the `sign` command's peak memory and caption drift on 2,000 signs, with no cached joins.

python -m benchmarks.long_text [--count N] [--signs LIST]
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from typing import Any

import av
from django.conf import settings

from benchmarks import harness
from sanketvaani.engine.video.clip_file import ClipFile
from sanketvaani.system import paths

LIMIT_MB = 1500


def run_sign_command(text: Path, video: Path) -> tuple[dict[str, Any], float]:
    """Run the `sign` command. Return its JSON output and its peak memory in MB."""
    command = [
        sys.executable,
        str(paths.PROJECT_ROOT / "manage.py"),
        "sign",
        "--file",
        str(text),
        "-o",
        str(video),
    ]
    with subprocess.Popen([*command, "--json"], stdout=subprocess.PIPE) as process:
        assert process.stdout
        outcome = json.load(process.stdout)
        return outcome, os.wait4(process.pid, 0)[2].ru_maxrss * 1024 / 1e6


def measure_timing_errors(outcome: dict[str, Any], video: Path) -> tuple[int, float]:
    """Return the number of mistimed signs, and the seconds between the captions' end and the video's."""
    from apps.core.storage import get_derived_store
    from apps.dictionary.lexicon import Dictionary

    with av.open(video) as container:
        packets_by_time = {
            round(float(p.pts * p.time_base), 2): bytes(p)[-64:]
            for p in container.demux()
            if p.pts is not None
        }
        length = (container.duration or 0) / av.time_base
    tokens = [
        token
        for sentence in outcome["sentences"]
        for token in sentence["tokens"]
        if token["source"] == "sign"
    ]
    first_packets = {
        gloss: {
            ClipFile(get_derived_store(), key).read_body(settings.PROFILE.full)[0][-64:]
            for key in Dictionary().load_recipe_keys([take.clip for s in senses for take in s.takes]).values()
        }
        for gloss, senses in Dictionary().get_senses({token["signs"][0] for token in tokens}).items()
    }
    mistimed_count = sum(
        packets_by_time[round(token["start"], 2)] not in first_packets[token["signs"][0]] for token in tokens
    )
    cues = [
        [
            int(hours) * 3600 + int(minutes) * 60 + float(seconds)
            for hours, minutes, seconds in re.findall(r"(\d+):(\d+):([\d.]+)", line)
        ]
        for line in video.with_suffix(".vtt").read_text().splitlines()
        if "-->" in line
    ]
    for (start, end), sentence in zip(cues, outcome["sentences"], strict=True):
        mistimed_count += sum(
            not start <= token["start"] < token["end"] <= end for token in sentence["tokens"]
        )
    return mistimed_count, abs(cues[-1][1] - length)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--signs", type=Path)
    options = parser.parse_args()
    harness.configure_django()
    from apps.core.storage import get_derived_store

    with harness.open_site_with_signs(options.signs) as directory:
        # The last sentence has a word with two senses, so that the embedding model is in memory too.
        sentences = [
            *islice(harness.generate_random_sentences(10, seed=2), -(-options.count // 10)),
            "I caught a cold.",
        ]
        (directory / "text.txt").write_text("\n\n".join(sentences))
        shutil.rmtree(get_derived_store().root / "joins", ignore_errors=True)
        started = time.perf_counter()
        outcome, memory = run_sign_command(directory / "text.txt", directory / "long.mp4")
        seconds = time.perf_counter() - started
        mistimed_count, drift = measure_timing_errors(outcome, directory / "long.mp4")
    signs = sum(len(sentence["tokens"]) for sentence in outcome["sentences"])
    print(f"{signs} signs, {outcome['sentences'][-1]['end'] / 60:.0f} minutes of video, in {seconds:.0f} s")
    print(f"stages: {outcome['seconds']}")
    print(f"peak memory: {memory:.0f} MB (limit {LIMIT_MB})")
    print(
        f"signs not at their stated time or outside their caption: {mistimed_count}; "
        f"drift at the end: {drift:.3f} s"
    )
    return int(memory >= LIMIT_MB or mistimed_count > 0 or drift >= 0.001)


if __name__ == "__main__":
    raise SystemExit(main())
