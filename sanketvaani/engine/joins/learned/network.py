"""The interpolation network, which warps four layers of the anchors along the bones and blends them.

The layers are the nearer anchor's body, the other anchor's body (for what the arms occlude), and each forearm
with its hand. A fifth layer is synthesized where none of them fits.
"""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sanketvaani.engine.joins.learned.fields import (
    compute_arm_heatmaps,
    compute_bone_shifts,
    compute_head_and_hand_heatmaps,
)
from sanketvaani.engine.ml.devices import make_autocast
from sanketvaani.engine.video.frames import Frame, get_planes

HEIGHT = 160  # of the frames that it sees; its shifts and masks are enlarged for the real ones
LAYERS = 4

_HEATMAPS = 2 * LAYERS + 5
_MAX_CORRECTION = 0.03  # heights
_PIXEL_MEAN, _PIXEL_STD = 128, (64.0, 16.0, 16.0)


@dataclass(frozen=True)
class Prediction:
    """The network's output, from which a batch of frames can be composited at any size."""

    shifts: Tensor  # [batch, layer, xy, row, column] in heights
    choice: Tensor  # [batch, layer and then the paint, row, column] as logits
    layers: Tensor  # [batch, layer and then the paint, YUV, row, column] in levels, moved already

    def composite_image(self) -> Tensor:
        """Return the layers blended by the softmax of `choice`, as [batch, YUV, row, column]."""
        return (self.choice.softmax(1)[:, :, None] * self.layers).sum(1)


def downscale_frame(frame: Frame) -> np.ndarray:
    """Return `frame` as [YUV, row, column] at the network's height, with sides divisible by 16."""
    size = 16 * round(HEIGHT * get_aspect_ratio(frame) / 16), HEIGHT
    return np.array([cv2.resize(plane, size, interpolation=cv2.INTER_AREA) for plane in get_planes(frame)])


def get_aspect_ratio(frame: Frame) -> float:
    return frame.shape[1] / len(get_planes(frame)[0])


def compute_pixel_positions(rows: int, columns: int, aspect: float, device: torch.device) -> Tensor:
    """Return the centre of each pixel, as [xy, row, column] in frame heights."""
    x, y = ((torch.arange(count, device=device) + 0.5) / count for count in (columns, rows))
    return torch.stack(torch.meshgrid(x * aspect, y, indexing="xy"))


def warp_layers(images: Tensor, positions: Tensor, shifts: Tensor, aspect: float) -> Tensor:
    """Sample each layer at `positions` plus its `shifts`. Return [batch, layer, channel, row, column]."""
    shifts = upsample_maps(shifts.flatten(1, 2), positions).unflatten(1, (-1, 2))
    grid = (positions[:, None] + shifts) * positions.new_tensor((2 / aspect, 2)).view(2, 1, 1) - 1
    warped = functional.grid_sample(
        images.flatten(0, 1), grid.flatten(0, 1).movedim(1, -1), padding_mode="border", align_corners=False
    )
    return warped.unflatten(0, images.shape[:2])


def upsample_maps(maps: Tensor, like: Tensor) -> Tensor:
    """Resize `maps` bilinearly to the height and width of `like`."""
    return functional.interpolate(maps, like.shape[-2:], mode="bilinear")


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.aligner = nn.Sequential(
            _build_conv_block(3 * LAYERS + _HEATMAPS, 24, stride=2),
            _build_conv_block(24, 48, stride=2),
            _build_conv_block(48, 48),
            _build_conv_block(48, 48),
            _build_zero_conv(48, 2 * LAYERS),
        )
        widths = 32, 48, 64, 64
        self.inlet = nn.Conv2d(12 * LAYERS + _HEATMAPS, widths[0], 1)
        self.top = _build_conv_block(widths[0], widths[0])
        steps = list(pairwise(widths))
        self.down = nn.ModuleList(
            nn.Sequential(_build_conv_block(a, b, 2), _build_conv_block(b, b)) for a, b in steps
        )
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in reversed(steps))
        self.up = nn.ModuleList(_build_conv_block(a, a) for a, _ in reversed(steps))
        self.outlet = _build_zero_conv(widths[0], 4 * (LAYERS + 1 + 3))
        self.to(memory_format=torch.channels_last)

    def forward(
        self,
        images: Tensor,
        sources: Tensor,
        target: Tensor,
        positions: Tensor,
        uncertainty: Tensor,
        aspect: float,
    ) -> Prediction:
        """Predict the frames whose skeletons are `target`, at `positions`, which may be any crop.

        `images` and `sources` hold each layer's anchor and its skeleton. `uncertainty` holds the anchor's
        distance as a fraction of the gap, and whether the arms' pose is interpolated.
        """
        coarse = functional.avg_pool2d(positions, 2)
        shifts = compute_bone_shifts(coarse, target, sources)
        arms = compute_arm_heatmaps(coarse[:, None] + shifts, sources)
        uncertainty = uncertainty[..., None, None].expand_as(coarse)
        heatmaps = torch.cat(
            [arms.flatten(1, 2), compute_head_and_hand_heatmaps(coarse, target), uncertainty], 1
        )
        std = positions.new_tensor(_PIXEL_STD).view(3, 1, 1)

        rough = ((warp_layers(images, coarse, shifts, aspect) - _PIXEL_MEAN) / std).flatten(1, 2)
        with make_autocast(positions.device):
            correction = self.aligner(_concatenate_channels(rough, heatmaps))
        correction = upsample_maps(correction.float().contiguous().tanh() * _MAX_CORRECTION, coarse)
        shifts = shifts + correction.unflatten(1, (LAYERS, 2))

        layers = warp_layers(images, positions, shifts, aspect)
        inputs = functional.pixel_unshuffle(((layers.detach() - _PIXEL_MEAN) / std).flatten(1, 2), 2)
        with make_autocast(positions.device):
            outputs_map = self._run_unet(_concatenate_channels(inputs, heatmaps))
        choice, paint = functional.pixel_shuffle(outputs_map.float().contiguous(), 2).split(
            [LAYERS + 1, 3], 1
        )
        return Prediction(
            shifts,
            4 * choice + upsample_maps(_compute_prior_logits(arms), positions),
            torch.cat([layers, (paint * std + _PIXEL_MEAN)[:, None]], 1),
        )

    def _run_unet(self, inputs: Tensor) -> Tensor:
        """Return the U-Net's blend logits and synthesized layer, before pixel shuffling."""
        first = self.inlet(inputs)
        levels = [first + self.top(first)]
        for down in self.down:
            levels.append(down(levels[-1]))
        result = levels.pop()
        for narrow, up in zip(self.narrow, self.up, strict=True):
            result = levels.pop() + functional.interpolate(narrow(result), scale_factor=2)
            result = result + up(result)
        return self.outlet(result)


def _compute_prior_logits(arms: Tensor) -> Tensor:
    """Return blend logits from the arm heatmaps alone, so that training starts from a usable warp."""
    near, far = (-3 * (arms[:, layer].amax(1).clamp(max=0.5) + 1) for layer in (0, 1))
    left, right = (5 * arms[:, 2 + side, side] for side in (0, 1))
    return torch.stack([near + 1, far - 2, left - 1, right - 1, torch.full_like(near, -3)], 1)


def _concatenate_channels(*maps: Tensor) -> Tensor:
    return torch.cat(maps, 1).contiguous(memory_format=torch.channels_last)


def _build_conv_block(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    layer = nn.Conv2d(inputs, outputs, 3, stride, 1)
    nn.init.kaiming_normal_(layer.weight, nonlinearity="conv2d")
    return nn.Sequential(layer, nn.LeakyReLU(0.1, inplace=True))


def _build_zero_conv(inputs: int, outputs: int) -> nn.Module:
    """Return a zero-initialized 1x1 convolution, which has no effect until it is trained."""
    layer = nn.Conv2d(inputs, outputs, 1)
    for values in layer.parameters():
        nn.init.zeros_(values)
    return layer
