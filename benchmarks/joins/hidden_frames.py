"""The paper's protocol: of nine real frames the outer two are given, and seven must be drawn."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from benchmarks.joins import baselines, continuous, imagenet, realism, similarity
from benchmarks.joins.report import Section, draw_contact_sheet
from sanketvaani.engine.joins import baseline_engines
from sanketvaani.engine.joins.interpolator import Interpolator
from sanketvaani.engine.joins.join import DEFAULT_INTERPOLATOR
from sanketvaani.engine.joins.learned.comparison import compute_seam_step
from sanketvaani.engine.joins.learned.interpolator import LearnedInterpolator
from sanketvaani.engine.joins.learned.runs import FrameRun, iter_moving_windows
from sanketvaani.engine.joins.learned.training import STEPS, VERSION, train_interpolator
from sanketvaani.engine.ml.devices import has_bfloat16
from sanketvaani.engine.video.flow import interpolate_with_flow as dis_flow
from sanketvaani.engine.video.frames import Frame
from sanketvaani.runtime import environment
from sanketvaani.runtime.console import show_progress_bar
from sanketvaani.storage.store import compute_fingerprint

BASELINES = {
    "Cross-fade": baseline_engines.cross_fade_frames,
    "DIS flow": dis_flow,
    "minterpolate": baselines.run_minterpolate,
}
PROJECT_ENGINES = ("Default", "Learned")
REAL = "Real frames"

_LENGTH, _HIDDEN = 9, 7
_SHEET_WINDOW_COUNT = 3  # moments on the sheet


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the paper's protocol")
    group.add_argument(
        "--continuous", type=Path, default=environment.get_test_data_directory() / "footage" / "continuous"
    )
    group.add_argument("--recordings", choices=("test", "tuning"), default="test")
    group.add_argument("--moments", type=int, default=6, help="of each recording")
    group.add_argument("--steps", type=int, default=STEPS, help="of training, whose result is kept")


def measure_reconstruction(options: argparse.Namespace, learned: Interpolator) -> Section:
    """Score each engine on reconstructing the seven inner frames of real nine-frame windows."""
    engines: dict[str, Interpolator] = {
        name: baseline_engines.BaselineInterpolator(name, fill) for name, fill in BASELINES.items()
    }
    engines |= {"Default": DEFAULT_INTERPOLATOR, "Learned": learned}
    engines["Hold (control)"] = baseline_engines.BaselineInterpolator("hold", baseline_engines.hold_frames)
    scored, others = [], []
    for run in continuous.iter_frame_runs(options.continuous, options.recordings):
        windows = list(iter_moving_windows(run, _LENGTH))
        chosen = [windows[index] for index in _select_even_indices(len(windows), 2 * options.moments)]
        scored += chosen[::2]
        others += chosen[1::2]
    # Against the hidden frames themselves, a copy of an anchor would score better than real footage does.
    reference = _extract_features([window.frames[1:-1] for window in others])

    metrics: dict[str, dict[str, float]] = {}
    shown: dict[str, list[Sequence[Frame]]] = {}
    for name, engine in {REAL: None, **engines}.items():
        started = time.process_time()
        generated = [
            window.reconstruct_inner_frames(engine) if engine else window.frames[1:-1] for window in scored
        ]
        seconds = time.process_time() - started
        sequences = [
            [real.frames[0], *inner_frames, real.frames[-1]]
            for real, inner_frames in zip(scored, generated, strict=True)
        ]
        dino, inception = _extract_features(generated)
        metrics[name] = {
            "KID": realism.compute_kid(reference[0], dino),
            "FID": imagenet.compute_fid(reference[1], inception),
            "seam step": float(np.median([compute_seam_step(frames) for frames in sequences])),
        }
        if engine:
            metrics[name] |= _compute_similarity(scored, generated) | {
                "ms a frame": 1000 * seconds / len(generated) / _HIDDEN
            }
        shown[name] = [
            sequences[index] for index in _select_even_indices(len(sequences), _SHEET_WINDOW_COUNT)
        ]
    rows = [row for gaps in zip(*shown.values(), strict=True) for row in zip(shown, gaps, strict=True)]
    title = f"Seven hidden frames, at {len(scored)} moments of movement"
    return Section(title, metrics, _format_summary(metrics), draw_contact_sheet(rows))


def get_or_train_interpolator(directory: Path, steps: int) -> LearnedInterpolator:
    key = compute_fingerprint(
        VERSION, steps, [path.name for path in continuous.list_recordings(directory, "training")]
    )
    if not (path := continuous.CACHE.get_path("models", key)).exists():
        with show_progress_bar() as progress:
            train_interpolator(
                continuous.iter_frame_runs(directory, "training"), path, steps=steps, progress=progress
            )
    return LearnedInterpolator(path, key)


def _select_even_indices(total: int, count: int) -> list[int]:
    """Return up to `count` evenly spaced indices below `total`."""
    count = min(count, total)
    return [int((index + 0.5) * total / count) for index in range(count)]


def _extract_features(gaps: Sequence[Sequence[Frame]]) -> tuple[torch.Tensor, torch.Tensor]:
    """Return DINOv2 and Inception features of two frames per gap, cycling through the positions."""
    crops = [
        realism.crop_signer(gap[(index + skip) % _HIDDEN])
        for index, gap in enumerate(gaps)
        for skip in (0, 3)
    ]
    return realism.extract_features(crops, has_bfloat16()), imagenet.extract_inception_features(
        crops, has_bfloat16()
    )


def _compute_similarity(scored: Sequence[FrameRun], generated: Sequence[Sequence[Frame]]) -> dict[str, float]:
    """Return the mean similarity metrics between `generated` and the real frames of `scored`."""
    rows = []
    for index, (window, frames) in enumerate(zip(scored, generated, strict=True)):
        pair = frames[index % _HIDDEN], window.frames[1 + index % _HIDDEN]
        lpips = imagenet.compute_lpips(
            realism.crop_signer(pair[0]), realism.crop_signer(pair[1]), has_bfloat16()
        )
        rows.append(
            similarity.compare_frames(*pair)
            | {"LPIPS": lpips}
            | similarity.compare_hand_regions(window, frames)
        )
    return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}


def _format_summary(metrics: dict[str, dict[str, float]]) -> str:
    kids = {name: row["KID"] for name, row in metrics.items()}
    best, best_baseline = min(PROJECT_ENGINES, key=kids.__getitem__), min(BASELINES, key=kids.__getitem__)
    hands = {name: metrics[name]["hands SSIM"] for name in (best, *BASELINES)}
    top = max(BASELINES, key=hands.__getitem__)
    return (
        f"{best}: {kids[best] / kids[best_baseline]:.2f} of the KID of {best_baseline} (target: "
        "at most 0.5). "
        f"SSIM on the hands {hands[best]:.4f}, against {hands[top]:.4f} for {top} (target: no lower)."
    )
