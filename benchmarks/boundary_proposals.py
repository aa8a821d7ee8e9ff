"""How near the annotation editor's proposals come to known boundaries.

Sentences are stitched from the pose tracks of single signs. Each sign keeps its real way in and out, up to
the closest pair of poses within six frames of the two cores, and two frames bridge what is left.
"""

import argparse
import csv
import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.harness import DATA_DIRECTORY
from sanketvaani.engine.footage.boundaries import find_boundaries
from sanketvaani.engine.footage.proposals import Core, propose_cores
from sanketvaani.engine.footage.track import SAMPLE_RATE, Track
from sanketvaani.engine.footage.tracking import track_clip
from sanketvaani.storage.store import write_atomically

SENTENCES = 200
TOLERANCE_FRAMES = 3  # frames
_MARGIN = 6


def load_cached_track(file: Path) -> Track:
    if not (cache_path := DATA_DIRECTORY / "tracks" / f"{file.parent.name}~{file.name}").exists():
        with write_atomically(cache_path) as temporary_path:
            temporary_path.write_bytes(track_clip(file, 60).to_bytes())
    return Track.from_bytes(cache_path.read_bytes())


def stitch_tracks(tracks: Sequence[Track]) -> tuple[Track, list[Core]]:
    """Concatenate single signs into one sentence. Return its track and its true cores."""
    anchor = tracks[0].compute_anchor()
    tracks = [
        replace(
            track,
            points=track.compute_anchor().normalize_points(track.points) * anchor.width
            + (anchor.x, anchor.y),
        )
        for track in tracks
    ]
    cores = [
        (round(b.core_start * SAMPLE_RATE), round(b.core_end * SAMPLE_RATE))
        for b in map(find_boundaries, tracks)
    ]
    cuts = [0]
    for (first, (_, leaves)), (second, (arrives, _)) in pairwise(zip(tracks, cores, strict=True)):
        earliest = max(0, arrives - _MARGIN)
        gaps = first.hands[leaves - 1 : leaves + _MARGIN, None] - second.hands[earliest : arrives + 1]
        distances = np.linalg.norm(gaps, axis=3).sum(axis=2)
        out, into = divmod(int(distances.argmin()), distances.shape[1])
        cuts += [leaves + out, earliest + into]
    cuts.append(len(tracks[-1].points))
    points: list[np.ndarray] = []
    true_cores = []
    for track, (start, end), since, until in zip(tracks, cores, cuts[::2], cuts[1::2], strict=True):
        if points:
            points += list(np.linspace(points[-1], track.points[since], 4)[1:-1])
        true_cores.append((len(points) + start - since, len(points) + end - since))
        points += list(track.points[since:until])
    return Track(
        np.array(points), np.zeros(len(points)), tracks[0].aspect, np.ones(len(points), bool)
    ), true_cores


def compute_iou(first: Core, second: Core) -> float:
    """Return the intersection over union of two sample ranges."""
    shared = min(first[1], second[1]) - max(first[0], second[0])
    return shared / (max(first[1], second[1]) - min(first[0], second[0]))


def format_scores(sentences: Sequence[tuple[list[Core], list[Core]]]) -> str:
    """Return recall, precision and edge errors for (true, proposed) cores. A match needs an IoU over 0.5."""
    match_count, errors = 0, []
    for true_cores, proposed in sentences:
        pairs = [(real, core) for real in true_cores for core in proposed if compute_iou(real, core) > 0.5]
        match_count += len(pairs)
        # The outermost edges are left out: the proposals find them as the known ones were found.
        errors += [
            abs(edge - proposed_edge)
            for real, core in pairs
            for edge, proposed_edge in zip(real, core, strict=True)
            if edge not in (true_cores[0][0], true_cores[-1][1])
        ]
    signs, proposals = (sum(len(sentence[side]) for sentence in sentences) for side in (0, 1))
    return (
        f"signs found {match_count / signs:.0%}, proposals right {match_count / proposals:.0%}, "
        f"inner edges within {TOLERANCE_FRAMES} frames {np.mean(np.array(errors) <= TOLERANCE_FRAMES):.0%}, "
        f"median {np.median(errors):g}"
    )


def split_evenly(true_cores: list[Core]) -> list[Core]:
    """Return the baseline: equal parts, given the true sign count and the outermost boundaries."""
    return list(
        pairwise(np.linspace(true_cores[0][0], true_cores[-1][1], len(true_cores) + 1).round().astype(int))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("signs", type=Path, help="a sign list with file and signer columns")
    signs = parser.parse_args().signs
    with signs.open() as file:
        rows = list(csv.DictReader(file))
    for signer in sorted({row["signer"] for row in rows}):
        tracks = [load_cached_track(signs.parent / row["file"]) for row in rows if row["signer"] == signer]
        if len(tracks) < 7:
            continue
        rng = random.Random(0)
        stitched = [stitch_tracks(rng.sample(tracks, rng.randint(3, 7))) for _ in range(SENTENCES)]
        print(f"{signer}, {len(tracks)} clips")
        print(
            "  equal parts:    ",
            format_scores([(true_cores, split_evenly(true_cores)) for _, true_cores in stitched]),
        )
        print(
            "  track alone:    ",
            format_scores([(true_cores, propose_cores(track)) for track, true_cores in stitched]),
        )
        print(
            "  with the number:", format_scores([(k, propose_cores(track, len(k))) for track, k in stitched])
        )


if __name__ == "__main__":
    main()
