"""LPIPS and FID. torchmetrics computes them, but builds their networks with torchvision, which we lack.

So the two networks are laid out here, round torchvision's ImageNet weights as published on Hugging Face.
"""

from collections.abc import Sequence
from functools import cache
from unittest.mock import patch

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional
from torchmetrics.functional.image import lpips as perceptual
from torchmetrics.image import fid as frechet

_VGG, _INCEPTION = "timm/vgg16.tv_in1k", "timm/inception_v3.tv_in1k"
_LPIPS_SIDE, _INCEPTION_SIDE = 128, 299

# Each block's branches, as chains of layers. A "/" halves the frame, and a "+" joins two layers' outputs.
_FIVE = ["1x1", "5x5_1 5x5_2", "3x3dbl_1 3x3dbl_2 3x3dbl_3", "mean _pool"]
_SIX = ["1x1", "7x7_1 7x7_2 7x7_3", "7x7dbl_1 7x7dbl_2 7x7dbl_3 7x7dbl_4 7x7dbl_5", "mean _pool"]
_SEVEN = ["1x1", "3x3_1 3x3_2a+3x3_2b", "3x3dbl_1 3x3dbl_2 3x3dbl_3a+3x3dbl_3b", "mean _pool"]
_BLOCKS = {
    **dict.fromkeys(("5b", "5c", "5d"), _FIVE),
    "6a": ["3x3/", "3x3dbl_1 3x3dbl_2 3x3dbl_3/", "max"],
    **dict.fromkeys(("6b", "6c", "6d", "6e"), _SIX),
    "7a": ["3x3_1 3x3_2/", "7x7x3_1 7x7x3_2 7x7x3_3 7x7x3_4/", "max"],
    **dict.fromkeys(("7b", "7c"), _SEVEN),
}


@torch.inference_mode()
def compute_lpips(generated: np.ndarray, real: np.ndarray, bfloat16: bool) -> float:
    with torch.autocast("cpu", enabled=bfloat16):
        return float(
            _load_lpips()(_to_input_tensor(generated, _LPIPS_SIDE), _to_input_tensor(real, _LPIPS_SIDE))
        )


@torch.inference_mode()
def extract_inception_features(crops: Sequence[np.ndarray], bfloat16: bool) -> Tensor:
    rows = []
    for crop in crops:
        with torch.autocast("cpu", enabled=bfloat16):
            maps = _apply_layers(
                _to_input_tensor(crop, _INCEPTION_SIDE), "Conv2d_", "1a_3x3/ 2a_3x3! 2b_3x3 max"
            )
            maps = _apply_layers(maps, "Conv2d_", "3b_1x1 4a_3x3! max")
            for block, branches in _BLOCKS.items():
                maps = torch.cat(
                    [_apply_layers(maps, f"Mixed_{block}.branch", branch) for branch in branches], 1
                )
        rows.append(maps.double().mean((2, 3)))
    return torch.cat(rows)


def compute_fid(real: Tensor, generated: Tensor) -> float:
    # The few frames span far fewer dimensions than there are features, and the distance is the same there.
    basis = torch.linalg.qr(torch.cat([real, generated]).T).Q
    real, generated = real @ basis, generated @ basis
    return float(frechet._compute_fid(real.mean(0), real.T.cov(), generated.mean(0), generated.T.cov()))


def _to_input_tensor(crop: np.ndarray, side: int) -> Tensor:
    pixels = torch.from_numpy(crop)[None].permute(0, 3, 1, 2) / 127.5 - 1
    return functional.interpolate(pixels, (side, side), mode="bilinear", antialias=True)


def _apply_layers(maps: Tensor, prefix: str, layers: str) -> Tensor:
    """Apply the space-separated `layers`, whose weights are named with `prefix`, to `maps`."""
    for layer in layers.split():
        if layer == "max":
            maps = functional.max_pool2d(maps, 3, 2)
        elif layer == "mean":
            maps = functional.avg_pool2d(maps, 3, 1, 1)
        else:
            maps = torch.cat([_load_convolution(prefix + name)(maps).relu_() for name in layer.split("+")], 1)
    return maps


@cache
def _load_convolution(name: str) -> nn.Module:
    """Return Inception's layer `name`, fused with its batch norm. A final "/" or "!" means no padding."""
    stored = name.rstrip("/!")
    norm = _load_weights(_INCEPTION, f"{stored}.bn.")
    kernel = _load_weights(_INCEPTION, f"{stored}.conv.")["weight"]
    outputs, inputs, rows, columns = kernel.shape
    padding = (rows // 2, columns // 2) if name == stored else 0
    layer = nn.Conv2d(inputs, outputs, (rows, columns), 2 if name.endswith("/") else 1, padding)
    layer.weight, layer.bias = nn.utils.fuse_conv_bn_weights(
        kernel, None, norm["running_mean"], norm["running_var"], 1e-3, norm["weight"], norm["bias"]
    )
    return layer


@cache
def _load_lpips() -> nn.Module:
    layers, inputs = nn.Sequential(), 3
    for width, depth in ((64, 2), (128, 2), (256, 3), (512, 3), (512, 3)):
        for _ in range(depth):
            layers.append(nn.Conv2d(inputs, width, 3, padding=1)).append(nn.ReLU())
            inputs = width
        layers.append(nn.MaxPool2d(2))
    layers.load_state_dict(_load_weights(_VGG, "features."))
    with patch.object(perceptual, "_get_tv_model_features", return_value=layers):
        return perceptual._LPIPS(net="vgg")


def _load_weights(model: str, prefix: str) -> dict[str, Tensor]:
    """Return the tensors of `model` whose names start with `prefix`, without it."""
    with safe_open(_download_weights(model), "pt") as file:
        names = [name for name in file.keys() if name.startswith(prefix)]  # noqa: SIM118
        return {name.removeprefix(prefix): file.get_tensor(name) for name in names}


@cache
def _download_weights(model: str) -> str:
    return hf_hub_download(model, "model.safetensors")
