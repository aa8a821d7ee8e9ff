"""Measure realism as the kernel distance (KID) from real frames, in DINOv2's features."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import av
import cv2
import numpy as np
import torch
from torchmetrics.image.kid import poly_mmd
from transformers import AutoModel
from transformers.image_utils import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD

from sanketvaani.engine.video.frames import Frame

MODEL = "facebook/dinov2-small"
_SIDE = 224
_BATCH = 16


def crop_signer(frame: Frame) -> np.ndarray:
    """Return the central square of a prepared frame, in RGB, at the feature extractor's size."""
    image = av.VideoFrame.from_ndarray(frame, "yuv420p").to_ndarray(format="rgb24", src_colorspace="ITU709")
    left = (image.shape[1] - len(image)) // 2
    return cv2.resize(image[:, left : left + len(image)], (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)


def extract_features(crops: Sequence[np.ndarray], bfloat16: bool = False) -> torch.Tensor:
    pooled = []
    with torch.inference_mode(), torch.autocast("cpu", enabled=bfloat16):
        for start in range(0, len(crops), _BATCH):
            pixels = (
                np.stack(crops[start : start + _BATCH]) / 255 - IMAGENET_DEFAULT_MEAN
            ) / IMAGENET_DEFAULT_STD
            pooled.append(_load_model()(torch.from_numpy(pixels).float().permute(0, 3, 1, 2)).pooler_output)
    return torch.cat(pooled).double()


def compute_kid(real: torch.Tensor, generated: torch.Tensor, draws: int = 20) -> float:
    """Return the mean KID of `draws` random subsets, as the estimator needs sets of equal size."""
    size, rng = min(len(real), len(generated)), torch.Generator().manual_seed(0)

    def sample_rows(rows: torch.Tensor) -> torch.Tensor:
        return rows[torch.randperm(len(rows), generator=rng)[:size]]

    return float(np.mean([poly_mmd(sample_rows(real), sample_rows(generated)).item() for _ in range(draws)]))


@cache
def _load_model() -> Any:
    return AutoModel.from_pretrained(MODEL).eval()
