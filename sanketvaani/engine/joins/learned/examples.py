"""Sample training examples: a target frame with its pose, and real frames before and after it."""

import random
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from sanketvaani.engine.footage.track import Floats
from sanketvaani.engine.joins.learned.bones import (
    FOREARMS,
    SPINE,
    build_skeleton,
    choose_layer_anchors,
    interpolate_skeleton,
)
from sanketvaani.engine.joins.learned.network import (
    HEIGHT,
    compute_pixel_positions,
    downscale_frame,
    get_aspect_ratio,
)
from sanketvaani.engine.joins.learned.runs import FrameRun, is_moving
from sanketvaani.engine.ml.devices import CPU
from sanketvaani.errors import InputError

MAX_FRAMES = 4000  # 400 MB

_BLOCK_LENGTH = 40  # frames that are kept or dropped together
_SPANS = range(3, 10)  # frames from one anchor to the other
_WINDOW = 80  # pixels
_ADJACENT_SOURCE_FRACTION, _INTERPOLATED_POSE_FRACTION = 0.3, 0.4  # fractions of the examples
_MIDPOINT_TOLERANCE = 0.2  # so near the middle of a gap, a frame is drawn from either anchor


@dataclass(frozen=True)
class _FrameBlock:
    images: np.ndarray
    skeletons: Floats
    gaps: list[tuple[int, int]]  # anchors between which a hand moves


class ExampleSampler:
    """A reservoir sample of the footage, of bounded size, at the network's resolution."""

    def __init__(self, runs: Iterable[FrameRun], most_frames: int = MAX_FRAMES) -> None:
        self._rng = random.Random(0)
        self.stretches: list[_FrameBlock] = []
        capacity, block_count = most_frames // _BLOCK_LENGTH, 0
        for run in runs:
            for start in range(0, len(run.frames), _BLOCK_LENGTH):
                part = run.slice_frames(start, start + _BLOCK_LENGTH)
                if not (gaps := _find_moving_gaps(part.poses)):
                    continue
                block_count += 1
                index = block_count - 1 if block_count <= capacity else self._rng.randrange(block_count)
                if index < capacity:
                    images, skeletons = map(downscale_frame, part.frames), map(build_skeleton, part.poses)
                    block = _FrameBlock(np.array(list(images)), np.array(list(skeletons)), gaps)
                    self.stretches[index : index + 1] = [block]
                    self.aspect = get_aspect_ratio(part.frames[0])
        if not self.stretches:
            raise InputError("There is no footage of moving hands to learn from.")
        self._positions = compute_pixel_positions(
            HEIGHT, self.stretches[0].images.shape[-1], self.aspect, CPU
        )

    def sample_batch(self, size: int, device: torch.device) -> list[Tensor]:
        """Return the network's input tensors for `size` examples, followed by the target crops."""
        blocks = self._rng.choices(self.stretches, [len(each.gaps) for each in self.stretches], k=size)
        columns = zip(*map(self._sample_example, blocks), strict=True)
        return [torch.from_numpy(np.array(column)).to(device).float() for column in columns]

    def _sample_example(self, block: _FrameBlock) -> tuple[np.ndarray, ...]:
        """Return the inputs and the target crop of one random example from `block`."""
        rng, skeletons = self._rng, block.skeletons
        first, last = rng.choice(block.gaps)
        target_index = rng.randrange(first + 1, last)
        ends, time = (skeletons[first], skeletons[last]), (target_index - first) / (last - first)
        near = int(rng.random() < 0.5 if abs(time - 0.5) < _MIDPOINT_TOLERANCE else time > 0.5)
        sources = [(first, last)[anchor] for anchor in choose_layer_anchors(*ends, near)]
        target, kind = interpolate_skeleton(*ends, time), rng.random()
        # True arm poses teach rigid hand motion; interpolated ones match the inputs of a real join.
        is_interpolated = kind < _INTERPOLATED_POSE_FRACTION
        if not is_interpolated:
            target[SPINE + 1 :] = skeletons[target_index, SPINE + 1 :]
        # A changed handshape rewards erasing the fingers. In an adjacent frame it has not changed.
        if kind > 1 - _ADJACENT_SOURCE_FRACTION:
            sources[2:] = [target_index + (1 if source > target_index else -1) for source in sources[2:]]
        middle = skeletons[target_index, FOREARMS][rng.randrange(2), 1] * HEIGHT
        left, top = (
            int(np.clip(index + rng.gauss(0, _WINDOW / 5) - _WINDOW / 2, 0, side - _WINDOW))
            for index, side in zip(middle, block.images.shape[:1:-1], strict=True)
        )
        window = np.s_[:, top : top + _WINDOW, left : left + _WINDOW]
        truth, positions = block.images[target_index][window], self._positions.numpy()[window]
        return (
            block.images[sources],
            skeletons[sources],
            target,
            positions,
            np.array([abs(time - near), is_interpolated]),
            truth,
        )


def _find_moving_gaps(poses: Floats) -> list[tuple[int, int]]:
    """Return the pairs of anchor indices between which a hand moves."""
    ends = ((first, first + span) for span in _SPANS for first in range(len(poses) - span))
    return [(first, last) for first, last in ends if is_moving(poses[first : last + 1])]
