"""Joins between different clips of one signer, as a viewer gets them, beside six frames of optical flow."""

import argparse
import csv
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import Path

import numpy as np
import torch
from django.conf import settings

from apps.core.storage import get_derived_store
from apps.dictionary.importing.sources import import_path
from apps.dictionary.models import Clip
from apps.dictionary.preparation import build_recipe, prepare_missing_clips
from benchmarks.joins import realism, wrists
from benchmarks.joins.report import Section, draw_contact_sheet
from sanketvaani.engine.footage.pace import NATURAL_PACE
from sanketvaani.engine.joins.cuts import Link
from sanketvaani.engine.joins.edit_list import load_edit_list
from sanketvaani.engine.joins.interpolator import Interpolator
from sanketvaani.engine.joins.join import DEFAULT_INTERPOLATOR, Join, choose_join_cut, make_joins
from sanketvaani.engine.joins.learned.comparison import compute_seam_step
from sanketvaani.engine.joins.sequence import SequenceEntry
from sanketvaani.engine.ml.devices import has_bfloat16
from sanketvaani.engine.video.clip_file import ClipFile
from sanketvaani.engine.video.flow import interpolate_with_flow
from sanketvaani.engine.video.frames import Frame
from sanketvaani.engine.video.packets import decode_packets, encode_constant_qp
from sanketvaani.runtime.console import show_progress_bar

SIGNERS = ("Signer A", "Signer B")
DEFAULT_NAME, LEARNED, FLOW, REAL = "Default", "Learned", "DIS flow", "Real"

_SAMPLED = 4  # frames of each join
_NEAR = 4  # frames on either side of a core's edge
_FLOW_FRAMES = 6
_CONTEXT = 3  # frames of each core, over which the hands are followed too
_TRACKED_JOIN_COUNT, _SHEET_JOIN_COUNT = 30, 4  # joins


@dataclass(frozen=True)
class JoinSample:
    """The end of a core, a join, and the start of the next core."""

    frames: list[Frame]
    generated: range  # within the join
    seconds: float  # of one core, to make and encode it

    @property
    def join(self) -> list[Frame]:
        return self.frames[_CONTEXT:-_CONTEXT]

    @property
    def edge_to_edge(self) -> list[Frame]:
        return self.frames[_CONTEXT - 1 : 1 - _CONTEXT]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("real joins")
    group.add_argument("--clips", type=int, default=50, help="of each signer to join; as many more are real")
    group.add_argument("--pairs", type=int, default=100, help="for each signer")
    group.add_argument("--seed", type=int, default=1)


def measure_real_joins(
    options: argparse.Namespace, learned: Interpolator, work_directory: Path
) -> Iterator[Section]:
    """Yield each signer's join metrics. `learned` was trained on other signers only."""
    for signer in SIGNERS:
        rng = random.Random(options.seed)
        clips = _import_held_out_clips(signer, 2 * options.clips, rng, work_directory)
        joined, others = clips[::2], clips[1::2]
        prepare_missing_clips(build_recipe(clip) for clip in joined)
        pairs = rng.sample(list(permutations([build_recipe(clip).key for clip in joined], 2)), options.pairs)
        reference, _ = _measure_real_frames(others, rng)
        features, real = _measure_real_frames(joined, rng)
        tallies = {name: _MetricsAccumulator(rng) for name in (DEFAULT_NAME, LEARNED, FLOW)}
        shown: list[tuple[str, list[Frame]]] = []
        for first, second in pairs:
            default_sample, learned_sample = (
                _render_join(Join(first, second, Link.FLOW, engine))
                for engine in (DEFAULT_INTERPOLATOR, learned)
            )
            for name, sample in (
                (DEFAULT_NAME, default_sample),
                (LEARNED, learned_sample),
                (FLOW, _render_flow_baseline(default_sample)),
            ):
                tallies[name].add_sample(sample)
                shown += [(name, sample.edge_to_edge)] * (len(shown) < len(tallies) * _SHEET_JOIN_COUNT)
        table = {name: tally.compute_metrics(reference) for name, tally in tallies.items()}
        table[REAL] = {"KID": realism.compute_kid(reference, features)} | real
        verdict = (
            f"{table[DEFAULT_NAME]['KID'] / table[FLOW]['KID']:.2f} of the KID of {FLOW} (target: "
            "at most 0.1), "
            f"with a seam step of {table[DEFAULT_NAME]['seam step']:.3f} (0.28) and "
            f"{table[DEFAULT_NAME]['frames']:.1f} frames (10)."
        )
        yield Section(f"{signer}: {len(pairs)} real joins", table, verdict, draw_contact_sheet(shown))


class _MetricsAccumulator:
    """One engine's measurements. It keeps only small crops, as whole joins would take gigabytes."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._crops: list[np.ndarray] = []
        self._generated: list[bool] = []
        self._rows: list[tuple[float, ...]] = []
        self._hands: list[tuple[float, float]] = []

    def add_sample(self, sample: JoinSample) -> None:
        join = sample.join
        for index in self._rng.sample(range(len(join)), min(_SAMPLED, len(join))):
            self._crops.append(realism.crop_signer(join[index]))
            self._generated.append(index in sample.generated)
        self._rows.append(
            (compute_seam_step(sample.edge_to_edge), len(join), len(sample.generated), sample.seconds)
        )
        if len(self._hands) < _TRACKED_JOIN_COUNT:
            paths = wrists.detect_hand_trajectories(sample.frames)
            self._hands.append(
                (wrists.compute_jerk(paths), wrists.compute_hand_drop(paths[_CONTEXT - 1 : 1 - _CONTEXT]))
            )

    def compute_metrics(self, reference: torch.Tensor) -> dict[str, float]:
        features, (seams, lengths, generated, seconds) = (
            _extract_features(self._crops),
            np.array(self._rows).T,
        )
        jerk, hand_drop = np.median(self._hands, axis=0)
        return {
            "KID": realism.compute_kid(reference, features),
            "KID of generated frames": realism.compute_kid(
                reference, features[torch.tensor(self._generated)]
            ),
            "seam step": float(np.median(seams)),
            "frames": lengths.mean(),
            "generated frames": generated.mean(),
            "wrist jerk": jerk,
            "sinking": hand_drop,
            "ms a join": 1000 * seconds.mean(),
        }


def _import_held_out_clips(signer: str, count: int, rng: random.Random, work_directory: Path) -> list[Clip]:
    """Import `count` clips from the later half of the signer's words. Joins were tuned on the earlier
    half.
    """
    directory = settings.TEST_DATA / "signs"
    with (
        (directory / "signs.csv").open(encoding="utf-8") as source,
        (work_directory / "sample.csv").open("w") as sample,
    ):
        rows = [row for row in csv.DictReader(source) if (row["signer"], row["type"]) == (signer, "lexical")]
        rows = rng.sample(rows[len(rows) // 2 :], count)
        lines = [(directory / row["file"], row["gloss"], signer) for row in rows]
        csv.writer(sample).writerows([("file", "gloss", "signer"), *lines])
    with show_progress_bar() as progress:
        import_path(work_directory / "sample.csv", "", progress)
    return [Clip.objects.filter(recording__name__endswith=row["file"]).earliest("id") for row in rows]


def _render_join(join: Join) -> JoinSample:
    """Generate `join` without the cache, and return its decoded frames and CPU time."""
    store, profile = get_derived_store(), settings.PROFILE
    join.get_path(store, profile.full).unlink(missing_ok=True)
    started = time.process_time()
    make_joins([join], store, profile, [profile.full])
    seconds = time.process_time() - started
    edit_list = load_edit_list(
        [SequenceEntry(join.first, 0), SequenceEntry(join.second, 1, join)], store, profile.full
    )
    (_, end), (start, _) = edit_list.tokens
    frames = decode_packets(
        [packet for packets in edit_list.packet_runs for packet in packets][: start + _CONTEXT],
        end - _CONTEXT,
    )
    cut = choose_join_cut(join, ClipFile(store, join.first), ClipFile(store, join.second), profile.fps)
    return JoinSample(frames, range(cut.leave, cut.leave + cut.between), seconds)


def _render_flow_baseline(default_sample: JoinSample) -> JoinSample:
    """Return the same cores joined by six frames of optical flow."""
    before, after = default_sample.frames[:_CONTEXT], default_sample.frames[-_CONTEXT:]
    started = time.process_time()
    packets = encode_constant_qp(
        interpolate_with_flow(before[-1], after[0], _FLOW_FRAMES), settings.PROFILE.full, settings.PROFILE.fps
    )
    seconds = time.process_time() - started
    return JoinSample([*before, *decode_packets(packets), *after], range(_FLOW_FRAMES), seconds)


def _measure_real_frames(clips: Sequence[Clip], rng: random.Random) -> tuple[torch.Tensor, dict[str, float]]:
    """Return features and wrist jerk of real frames near the cores' edges, prepared without retiming."""
    recipes, full = [replace(build_recipe(clip), pace=NATURAL_PACE) for clip in clips], settings.PROFILE.full
    prepare_missing_clips(recipes)
    crops: list[np.ndarray] = []
    jerks = []
    for number, recipe in enumerate(recipes):
        file = ClipFile(get_derived_store(), recipe.key)
        start, frames = (
            len(file.read_lead_in(full)),
            decode_packets(file.read_lead_in(full) + file.read_body(full)),
        )
        for edge in (start, start + file.core_length - 1):
            near = frames[max(0, edge - _NEAR) : edge + _NEAR + 1]
            crops += map(realism.crop_signer, rng.sample(near, _SAMPLED // 2))
            if number < _TRACKED_JOIN_COUNT / 4:
                jerks.append(wrists.compute_jerk(wrists.detect_hand_trajectories(near)))
    return _extract_features(crops), {"wrist jerk": float(np.median(jerks))}


def _extract_features(crops: Sequence[np.ndarray]) -> torch.Tensor:
    return realism.extract_features(crops, has_bfloat16())
