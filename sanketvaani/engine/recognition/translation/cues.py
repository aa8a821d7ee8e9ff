"""Copy cues: the decoder's position among the subwords that the encoder predicted.

Attention can learn to track a position in a spelled word, but needs far more steps than a CPU can run.
"""

import torch
from torch import Tensor
from torch.nn.functional import pad

from sanketvaani.engine.ml.padding import PAD

CUE_COUNT = 4


def compute_copy_cues(words: Tensor, padding: Tensor, written: Tensor) -> Tensor:
    """Return binary cues as [sentence, output position, encoder position, cue].

    The cues are: a subword starts at that encoder position; it is not yet in the output; it follows the last
    output subword; and it follows the last two.
    """
    best = words.argmax(-1).masked_fill(padding, PAD)
    begins = (best != PAD) & (best != _shift_right(best))
    predicted, number = best * begins, begins.cumsum(1)
    in_order = torch.zeros_like(pad(predicted, (0, 1))).scatter(1, number * begins, predicted)
    first, second = (in_order.gather(1, (number - back).clamp(min=0))[:, None] for back in (1, 2))
    predicted_counts = (predicted[:, None] == predicted[..., None]).sum(1)[:, None]
    unwritten = (written[..., None] == predicted[:, None]).cumsum(1) < predicted_counts
    follows = written[..., None] == first
    follows_two = follows & (_shift_right(written)[..., None] == second)
    every = torch.ones_like(follows)
    return (torch.stack([every, unwritten, follows, follows_two], -1) & begins[:, None, :, None]).float()


def _shift_right(ids: Tensor) -> Tensor:
    """Return `ids` shifted one position later, padded with 0."""
    return pad(ids, (1, -1))
