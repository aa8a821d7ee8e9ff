"""Beam search for the most probable output sequence."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from sanketvaani.engine.ml.padding import BOUNDARY

_BEAM_WIDTH = 4


def run_beam_search(
    predict_next: Callable[[Tensor, Tensor], Tensor], max_lengths: Tensor, length_bonus: float
) -> list[list[int]]:
    """Return the best token ids for each source of a batch, limited to its entry in `max_lengths`.

    `predict_next` takes batch row indexes and the prefix of each, and returns the log probability of every
    next token. Each token adds `length_bonus` to the score, since the most probable output is too short.
    """
    batch_size = len(max_lengths)
    best: list[list[int]] = [[] for _ in range(batch_size)]
    best_scores = torch.full((batch_size,), -math.inf)
    active = torch.arange(batch_size)
    prefixes, scores = torch.full((batch_size, 1, 1), BOUNDARY), torch.zeros(batch_size, 1)
    while len(active):
        _, beams, length = prefixes.shape
        rows = active.repeat_interleave(beams)
        log_probs = predict_next(rows, prefixes.flatten(0, 1)).view(len(active), beams, -1)
        totals = scores[..., None] + log_probs
        if length > 1:
            end_scores, beam = totals[..., BOUNDARY].max(1)
            for row in (end_scores > best_scores[active]).nonzero()[:, 0]:
                best[active[row]], best_scores[active[row]] = (
                    prefixes[row, beam[row], 1:].tolist(),
                    end_scores[row],
                )
        totals[..., : BOUNDARY + 1] = -math.inf
        scores, top_indexes = (totals + length_bonus).flatten(1).topk(min(_BEAM_WIDTH, totals[0].numel()))
        parents = prefixes[torch.arange(len(active))[:, None], top_indexes // totals.shape[2]]
        prefixes = torch.cat([parents, top_indexes[..., None] % totals.shape[2]], 2)
        can_improve = (scores[:, 0] > best_scores[active]) & (length <= max_lengths[active])
        active, prefixes, scores = active[can_improve], prefixes[can_improve], scores[can_improve]
    return best
