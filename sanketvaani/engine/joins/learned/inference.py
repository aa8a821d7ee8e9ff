"""Generate a gap's frames with a trained network, at the anchors' full resolution.

Each frame is predicted from both anchors. Optical flow aligns the two predictions, which are cross-faded in
the middle of the gap.
"""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from sanketvaani.engine.joins.learned.bones import build_skeleton, choose_layer_anchors, interpolate_skeleton
from sanketvaani.engine.joins.learned.fields import compute_bone_shifts
from sanketvaani.engine.joins.learned.network import (
    HEIGHT,
    LAYERS,
    Network,
    Prediction,
    compute_pixel_positions,
    downscale_frame,
    get_aspect_ratio,
    upsample_maps,
    warp_layers,
)
from sanketvaani.engine.video.frames import Frame, PosedFrame, get_planes

_BATCH_SIZES = {"cpu": 1, "cuda": 16}  # frames; a CPU is quicker while its work fits in its cache
_CROSS_FADE_FRACTION = 0.8  # fraction of the gap in which both anchors show
_SHUTTER = 0.4  # fraction of a frame's time, over which a real camera would smear a moving hand
_TAPS = (-0.5, 0.5)
# Both trade some realism for pixel similarity, and were chosen on the tuning recordings.
_POSE_UNCERTAINTY, _LOGIT_SCALE = 1.3, 0.75
_BODY, _ARMS = [0, 1, LAYERS], slice(2, LAYERS)


def load_network(path: Path, device: torch.device) -> Network:
    network = Network()
    network.load_state_dict(load_file(path))
    return network.to(device).eval()


@torch.inference_mode()
def generate_frames(network: Network, first: PosedFrame, last: PosedFrame, count: int) -> list[Frame]:
    """Return `count` evenly spaced frames between `first` and `last`, predicted by `network`."""
    device = network.inlet.weight.device
    gap, batch = _GapRenderer(network, first, last, device), _BATCH_SIZES[device.type]
    times = [step / (count + 1) for step in range(1, count + 1)]
    batches = (
        gap.render_frames(times[start : start + batch], 1 / (count + 1)) for start in range(0, count, batch)
    )
    return [frame.reshape(first.frame.shape) for frames in batches for frame in frames]


class _GapRenderer:
    """The tensors of two anchor frames, from which the frames between them are rendered."""

    def __init__(self, network: Network, first: PosedFrame, last: PosedFrame, device: torch.device) -> None:
        self._network, self._aspect, self._device = network, get_aspect_ratio(first.frame), device
        self._ends = build_skeleton(first.pose), build_skeleton(last.pose)
        self._downscaled = self._to_tensor([downscale_frame(end.frame) for end in (first, last)])
        self._positions = self._get_pixel_positions(self._downscaled)
        # The luma and chroma planes differ in size.
        self._planes = [
            (channels, self._to_tensor([get_planes(end.frame)[channels] for end in (first, last)]))
            for channels in (slice(0, 1), slice(1, 3))
        ]

    def render_frames(self, times: Sequence[float], interval: float) -> np.ndarray:
        """Return the frames at `times` (0 to 1) as [frame, byte]. `interval` is the time between frames."""
        # From here on, rows 0 and 1 are the first frame as drawn from each anchor, and so on.
        rows = [(time, side) for time in times for side in (0, 1)]
        anchors = self._to_tensor([choose_layer_anchors(*self._ends, side) for _, side in rows]).long()
        distance = self._to_tensor([abs(time - side) for time, side in rows])
        target, later = (
            self._to_tensor([interpolate_skeleton(*self._ends, time + delay) for time, _ in rows])
            for delay in (0, _SHUTTER * interval / 2)
        )
        positions = self._positions.expand(len(rows), -1, -1, -1)
        uncertainty = torch.stack([distance, torch.full_like(distance, _POSE_UNCERTAINTY)], 1)
        prediction = self._network(
            self._downscaled[anchors],
            self._to_tensor(self._ends)[anchors],
            target,
            positions,
            uncertainty,
            self._aspect,
        )
        alignment = (
            -distance.view(-1, 1, 1, 1)
            * self._to_tensor(_estimate_pair_flows(prediction)).movedim(-1, 1)
            / HEIGHT
        )
        weights = (0.5 + (0.5 - distance) / _CROSS_FADE_FRACTION).clamp(0, 1)
        visible_rows = weights.nonzero()[:, 0]

        def align_maps(maps: Tensor) -> Tensor:
            return warp_layers(
                maps[visible_rows, None], self._positions, alignment[visible_rows, None], self._aspect
            )[:, 0]

        shifts = (
            align_maps(prediction.shifts.flatten(1, 2)).unflatten(1, (LAYERS, 2))
            + alignment[visible_rows, None]
        )
        choice, paint = _LOGIT_SCALE * align_maps(prediction.choice), align_maps(prediction.layers[:, LAYERS])
        coarse = functional.avg_pool2d(self._positions, 4)
        motion = compute_bone_shifts(
            coarse, target[visible_rows], later[visible_rows, None].expand(-1, LAYERS, -1, -1, -1)
        )[:, _ARMS]
        outputs = []
        for channels, full in self._planes:
            drawn = self._composite_layers(
                full[anchors[visible_rows]], shifts, choice, paint[:, channels], motion
            ).flatten(1)
            total = drawn.new_zeros(len(times), drawn.shape[1])
            outputs.append(total.index_add_(0, visible_rows // 2, drawn * weights[visible_rows, None]))
        return torch.cat(outputs, 1).round().clamp(0, 255).byte().cpu().numpy()

    def _composite_layers(
        self, images: Tensor, shifts: Tensor, choice: Tensor, paint: Tensor, motion: Tensor
    ) -> Tensor:
        """Composite the motion-blurred arms over the body."""
        positions = self._get_pixel_positions(images)
        layers, weights = warp_layers(images, positions, shifts, self._aspect), choice[:, _BODY].softmax(1)
        body = (layers[:, :2] * upsample_maps(weights[:, :2], positions)[:, :, None]).sum(1)
        body += upsample_maps(weights[:, 2:] * paint, positions)
        cover = upsample_maps(choice.softmax(1)[:, _ARMS], positions)[:, :, None]
        sharp = torch.cat([cover, cover * layers[:, _ARMS]], 2)
        arms = torch.stack(
            [warp_layers(sharp, positions, tap * motion, self._aspect).sum(1) for tap in _TAPS]
        ).mean(0)
        return arms[:, 1:] / arms[:, :1].clamp(min=1) + (1 - arms[:, :1]).clamp(min=0) * body

    def _get_pixel_positions(self, images: Tensor) -> Tensor:
        return compute_pixel_positions(images.shape[-2], images.shape[-1], self._aspect, images.device)[None]

    def _to_tensor(self, values: object) -> Tensor:
        return torch.from_numpy(np.array(values)).to(self._device).float()


def _estimate_pair_flows(prediction: Prediction) -> np.ndarray:
    """Return the optical flow, in pixels, from each prediction to its pair, as [batch, row, column, xy]."""
    grey_images = prediction.composite_image()[:, 0].clamp(0, 255).byte().cpu().numpy()
    flow_estimator = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    flow_estimator.setFinestScale(1)
    flows = [flow_estimator.calc(grey, grey_images[row ^ 1], None) for row, grey in enumerate(grey_images)]  # type: ignore[call-overload]
    return np.array(flows)
