"""Train the network to reconstruct withheld frames. It needs no labels and no download."""

from collections.abc import Iterable
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from sanketvaani.engine.joins.learned.examples import ExampleSampler
from sanketvaani.engine.joins.learned.network import LAYERS, Network, Prediction
from sanketvaani.engine.joins.learned.runs import FrameRun
from sanketvaani.engine.ml.devices import select_device
from sanketvaani.storage.store import write_atomically
from sanketvaani.system.thread_pool import Progress, ignore_progress

VERSION = 1  # increment when the same footage would give other weights
STEPS = 6000

_BATCH_SIZE = 8
_LEARNING_RATE = 2e-3
_CHANNEL_WEIGHTS = (1.0, 1.5, 1.5)
_PIXELS, _STRUCTURE, _PATCHES, _EDGES, _TONES, _GHOSTS, _PAINT = 0.3, 50.0, 0.5, 0.7, 2.0, 0.25, 3.0
_WARM_UP_STEPS = 50  # without warm-up, the blend collapses permanently onto one layer


def train_interpolator(
    runs: Iterable[FrameRun],
    path: Path,
    *,
    steps: int = STEPS,
    progress: Progress = ignore_progress,
    device: torch.device | None = None,
) -> None:
    """Train a network on `runs`, and write its weights to `path`.

    `runs` is read once, and may be far larger than memory. All of its frames must have the same shape.
    """
    examples, device = ExampleSampler(runs), device or select_device()
    with torch.random.fork_rng([]):
        torch.default_generator.manual_seed(0)
        network = Network().to(device)
    optimiser = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, betas=(0.9, 0.99), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(1, (step + 1) / _WARM_UP_STEPS, 2 * (1 - step / steps))
    )
    scaler = torch.amp.GradScaler(device.type, enabled=device.type == "cuda")
    for step in range(1, steps + 1):
        *inputs, truth = examples.sample_batch(_BATCH_SIZE, device)
        optimiser.zero_grad()
        scaler.scale(_compute_loss(network(*inputs, examples.aspect), truth)).backward()
        scaler.unscale_(optimiser)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        scaler.step(optimiser)
        scaler.update()
        schedule.step()
        progress(step, steps, "Learning from hidden frames")
    with write_atomically(path) as temporary_path:
        save_file(
            {name: values.cpu().contiguous() for name, values in network.state_dict().items()}, temporary_path
        )


def _compute_loss(prediction: Prediction, truth: Tensor) -> Tensor:
    """Return the training loss.

    Pixel error alone rewards blur, so further terms preserve edges and tones, and penalize blending
    dissimilar layers.
    """
    weights, predicted = prediction.choice.softmax(1), prediction.composite_image()
    error = (predicted - truth) * truth.new_tensor(_CHANNEL_WEIGHTS).view(3, 1, 1)
    ghosts = weights * (prediction.layers[:, :, 0] - predicted[:, None, 0]).detach().abs()
    return (
        _PIXELS * error.abs().sum(1).mean()
        + _STRUCTURE * _compute_structure_loss(predicted[:, :1], truth[:, :1])
        + _PATCHES * functional.avg_pool2d(error, 10).abs().sum(1).mean()
        + _EDGES
        * functional.avg_pool2d(_compute_edge_magnitudes(predicted) - _compute_edge_magnitudes(truth), 8)
        .abs()
        .mean()
        + _TONES * (_sort_tones(predicted) - _sort_tones(truth)).abs().sum(1).mean()
        + _GHOSTS * ghosts.sum(1).mean()
        + _PAINT * weights[:, LAYERS].mean()
    )


def _compute_structure_loss(predicted: Tensor, truth: Tensor) -> Tensor:
    """Return 1 minus SSIM's contrast and structure term, over 3x3 windows."""

    def compute_variance(grey: Tensor) -> Tensor:
        return functional.avg_pool2d(grey.square(), 3, 2) - functional.avg_pool2d(grey, 3, 2).square()

    return (
        compute_variance(predicted - truth)
        / (compute_variance(predicted) + compute_variance(truth) + (0.03 * 255) ** 2)
    ).mean()


def _sort_tones(images: Tensor) -> Tensor:
    """Return sorted Y and V values. A displaced hand preserves them; a shrunken or faint one does not."""
    return (images[:, ::2, ::2, ::2].flatten(2) * images.new_tensor([[1.0], [3.0]])).sort().values


def _compute_edge_magnitudes(images: Tensor) -> Tensor:
    grey = images[:, :1]
    return (grey.diff(dim=2)[..., 1:].square() + grey.diff(dim=3)[:, :, 1:].square() + 1).sqrt()
