"""Compare a trained interpolator with the default on held-out frames. No download is needed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

import cv2
import numpy as np

from sanketvaani.engine.joins.interpolator import Interpolator
from sanketvaani.engine.joins.learned.runs import FrameRun, iter_moving_windows
from sanketvaani.engine.video.frames import Frame, create_thumbnail, get_planes, resize_frame
from sanketvaani.errors import InputError
from sanketvaani.storage.hashing import stored_as

MIN_WINDOWS = 10

_WINDOW_LENGTH = 7  # frames, with the anchors
_MAX_WINDOWS, _MAX_WINDOWS_PER_RUN = 200, 20
_HEIGHT = 240  # at which errors are measured, so that noise counts for little
_SEAM_TOLERANCE = 1.1


@stored_as("Figures", "hand_error", "edge_error", "seam_step")
@dataclass(frozen=True)
class Metrics:
    """An interpolator's mean errors. Lower is better in each."""

    hand_error: float  # grey levels, round the real hands; a hand in the wrong place raises it
    edge_error: float  # difference in gradient magnitudes; blur and ghosting raise it
    seam_step: float  # the largest change between frames as a fraction of a hard cut's; holding raises it


@stored_as("Comparison", "moments", "engine", "default", "real_seam_step")
@dataclass(frozen=True)
class Comparison:
    """The metrics of an engine and of the default, over `moments` held-out windows."""

    moments: int
    engine: Metrics
    default: Metrics
    real_seam_step: float  # of the hidden frames themselves, which a cross-fade undercuts

    @property
    def better(self) -> bool:
        """Whether the engine beats the default on both errors, with an acceptable seam step.

        Both are required, as a cross-fade has a low hand error and a frozen frame has a low edge error.
        """
        candidate, baseline = self.engine, self.default
        return (
            self.moments >= MIN_WINDOWS
            and candidate.hand_error < baseline.hand_error
            and candidate.edge_error < baseline.edge_error
            and candidate.seam_step <= _SEAM_TOLERANCE * max(baseline.seam_step, self.real_seam_step)
        )


def compare_interpolators(
    engine: Interpolator, default: Interpolator, held_out_runs: Iterable[FrameRun]
) -> Comparison:
    """Measure both interpolators on `held_out_runs`, which are read lazily and only as far as needed."""
    windows = (
        window
        for run in held_out_runs
        for window in islice(iter_moving_windows(run, _WINDOW_LENGTH), _MAX_WINDOWS_PER_RUN)
    )
    rows, real = [], []
    for window in islice(windows, _MAX_WINDOWS):
        rows.append(
            [_compute_errors(window, window.reconstruct_inner_frames(each)) for each in (engine, default)]
        )
        real.append(compute_seam_step(window.frames))
    if not rows:
        raise InputError("There is no held-out footage of moving hands to compare on.")
    candidate, baseline = (Metrics(*means) for means in np.mean(rows, axis=0).tolist())
    return Comparison(len(rows), candidate, baseline, float(np.mean(real)))


def compute_seam_step(frames: Sequence[Frame]) -> float:
    """Return the largest change between consecutive frames, relative to that from first to last."""
    grey_images = [create_thumbnail(frame) for frame in frames]
    largest = max(cv2.absdiff(*pair).mean() for pair in pairwise(grey_images))
    return float(largest / max(cv2.absdiff(grey_images[0], grey_images[-1]).mean(), 1e-3))


def _compute_errors(window: FrameRun, generated: list[Frame]) -> tuple[float, float, float]:
    """Return the hand error, edge error and seam step of `generated` against the real `window`."""
    width = 2 * round(_HEIGHT * generated[0].shape[1] / len(get_planes(generated[0])[0]) / 2)
    real = FrameRun([resize_frame(frame, width, _HEIGHT) for frame in window.frames], window.poses)
    pixel_errors, edge_errors = [], []
    for index, frame in enumerate(generated, 1):
        predicted, expected = (
            get_planes(each)[0] for each in (resize_frame(frame, width, _HEIGHT), real.frames[index])
        )
        for box in real.iter_hand_boxes(index):
            pixel_errors.append(cv2.absdiff(predicted[box], expected[box]).mean())
            edge_errors.append(
                np.abs(
                    _sort_gradient_magnitudes(predicted[box]) - _sort_gradient_magnitudes(expected[box])
                ).mean()
            )
    count = max(1, len(pixel_errors))
    return (
        float(sum(pixel_errors)) / count,
        float(sum(edge_errors)) / count,
        compute_seam_step([window.frames[0], *generated, window.frames[-1]]),
    )


def _sort_gradient_magnitudes(grey: np.ndarray) -> np.ndarray:
    """Return the gradient magnitudes in sorted order, so that the positions of edges do not count."""
    return np.sort(np.hypot(*np.gradient(grey.astype(np.float32))), axis=None)
