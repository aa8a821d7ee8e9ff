"""Dense fields derived from skeletons: displacements to an anchor frame, and heatmaps of limbs.

Positions are [..., xy, row, column] and skeletons are [..., bone, end, xy], both in frame heights.
"""

import torch
from torch import Tensor

from sanketvaani.engine.joins.learned.bones import BODY, FOREARMS, HEAD, PALMS

# In heights of a prepared frame, in which every signer has the same size.
_INFLUENCE_RADII = (0.16, 0.07, 0.13, 0.06, 0.06)  # how far each bone of the body carries the frame with it
_BACKDROP_WEIGHT = 0.003
_FORESHORTENED = 0.08  # a shorter bone points at the camera, and its angle means nothing
_FOREARM_RADIUS, _HAND_RADIUS, _HEAD_RADIUS, _FADE = 0.06, 0.095, 0.13, 0.05


def compute_bone_shifts(positions: Tensor, target: Tensor, sources: Tensor) -> Tensor:
    """Return [batch, layer, xy, row, column]: each position's displacement to its layer's anchor."""
    along, residual = _project_onto_bones(positions[:, None], target[:, : FOREARMS.stop])
    reach = (
        residual[:, BODY].square().sum(2, keepdim=True)
        / positions.new_tensor(_INFLUENCE_RADII).view(-1, 1, 1, 1) ** 2
    )
    influence = (reach + 0.3) ** -3
    fraction = influence / (influence.sum(1, keepdim=True) + _BACKDROP_WEIGHT)
    bodies = [
        (
            fraction
            * _compute_displacements(
                along[:, BODY], residual[:, BODY], target[:, BODY], sources[:, layer, BODY]
            )
        ).sum(1)
        for layer in (0, 1)
    ]
    forearms = torch.stack([sources[:, 2 + side, FOREARMS][:, side] for side in (0, 1)], 1)
    arms = _compute_displacements(along[:, FOREARMS], residual[:, FOREARMS], target[:, FOREARMS], forearms)
    return torch.cat([torch.stack(bodies, 1), arms], 1)


def compute_arm_heatmaps(positions: Tensor, skeletons: Tensor) -> Tensor:
    """Return [..., side, row, column]: positive on a forearm or its hand, falling to -1 far from it."""
    around = positions.unsqueeze(-4)
    return torch.maximum(
        _compute_heatmap(around, skeletons[..., FOREARMS, :, :], _FOREARM_RADIUS),
        _compute_heatmap(around, skeletons[..., PALMS, :, :], _HAND_RADIUS),
    )


def compute_head_and_hand_heatmaps(positions: Tensor, target: Tensor) -> Tensor:
    head = _compute_heatmap(positions[:, None], target[:, HEAD, None], _HEAD_RADIUS)
    return torch.cat([head, _compute_heatmap(positions[:, None], target[:, PALMS], _HAND_RADIUS)], 1)


def _compute_heatmap(positions: Tensor, bones: Tensor, radius: float) -> Tensor:
    """Return a field that is positive within `radius` of each bone, and falls to -1 outside."""
    distance = _project_onto_bones(positions, bones)[1].square().sum(-3).sqrt()
    return ((radius - distance) / _FADE).clamp(min=-1)


def _project_onto_bones(positions: Tensor, bones: Tensor) -> tuple[Tensor, Tensor]:
    """Return each position's projection on each bone (0 to 1), and its offset from that point."""
    start, end = bones[..., None, None].unbind(-4)
    bone, offset = end - start, positions - start
    along = (offset * bone).sum(-3, keepdim=True) / (bone.square().sum(-3, keepdim=True) + 1e-6)
    along = along.clamp(0, 1)
    return along, offset - along * bone


def _compute_displacements(along: Tensor, residual: Tensor, target: Tensor, source: Tensor) -> Tensor:
    """Return the displacements that map the bones `target` to `source`.

    A bone scales only along its axis, so a hand beyond its end keeps its shape.
    """
    start, end = (source - target)[..., None, None].unbind(-4)
    (x, y), (source_x, source_y) = (bones.diff(dim=-2)[..., 0, :].unbind(-1) for bones in (target, source))
    turn = torch.atan2(x * source_y - y * source_x, x * source_x + y * source_y + _FORESHORTENED**2)
    turn = turn[..., None, None, None]
    across = torch.stack([-residual[..., 1, :, :], residual[..., 0, :, :]], -3)
    return start + along * (end - start) + (turn.cos() - 1) * residual + turn.sin() * across
