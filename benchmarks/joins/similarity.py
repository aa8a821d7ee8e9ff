"""Pixel similarity between generated and real frames. All metrics use luma only."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torchmetrics.functional.image import (
    multiscale_structural_similarity_index_measure,
    peak_signal_noise_ratio,
    structural_similarity_index_measure,
)

from sanketvaani.engine.joins.learned.runs import FrameRun
from sanketvaani.engine.video.frames import Frame, get_planes

_WHITE = 255.0
_SCALES = (0.0448, 0.2856, 0.3001, 0.2363, 0.1333)  # MS-SSIM's own weights
_HAND_SCALES = 3  # a hand is too small for all five


def compare_frames(generated: Frame, real: Frame) -> dict[str, float]:
    """Return PSNR, SSIM, MS-SSIM and GMSD over the whole frame."""
    pair = get_planes(generated)[0], get_planes(real)[0]
    return _compute_metrics([pair], len(_SCALES)) | {"GMSD": compute_gmsd(*pair)}


def compare_hand_regions(window: FrameRun, generated: Sequence[Frame]) -> dict[str, float]:
    """Return the metrics within a square around each real hand, over all inner frames of `window`."""
    pairs = [
        (frame[box], window.frames[index][box])
        for index, frame in enumerate(generated, 1)
        for box in window.iter_hand_boxes(index)
    ]
    return {f"hands {name}": value for name, value in _compute_metrics(pairs, _HAND_SCALES).items()}


def compute_gmsd(generated: np.ndarray, real: np.ndarray) -> float:
    """Return the gradient magnitude similarity deviation (Xue et al. 2014), which torchmetrics lacks."""
    prewitt = np.array([[1, 0, -1]] * 3, np.float32) / 3
    halves = (
        cv2.resize(grey.astype(np.float32), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        for grey in (generated, real)
    )
    generated_gradient, real_gradient = (
        np.hypot(*(cv2.filter2D(half, -1, k) for k in (prewitt, prewitt.T))) for half in halves
    )
    return float(
        (
            (2 * generated_gradient * real_gradient + 170) / (generated_gradient**2 + real_gradient**2 + 170)
        ).std()
    )


def _compute_metrics(pairs: Sequence[tuple[np.ndarray, np.ndarray]], scales: int) -> dict[str, float]:
    generated, real = (torch.from_numpy(np.array(side))[:, None].float() for side in zip(*pairs, strict=True))
    weights = tuple(weight / sum(_SCALES[:scales]) for weight in _SCALES[:scales])
    values = {
        "PSNR": peak_signal_noise_ratio(generated, real, _WHITE, dim=(1, 2, 3)),
        "SSIM": structural_similarity_index_measure(generated, real, data_range=_WHITE),
        "MS-SSIM": multiscale_structural_similarity_index_measure(
            generated, real, data_range=_WHITE, betas=weights
        ),
    }
    return {name: float(value) for name, value in values.items()}  # type: ignore[arg-type]
