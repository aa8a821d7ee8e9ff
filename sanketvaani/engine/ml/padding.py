"""The reserved token ids, and padding of id sequences into a batch."""

from collections.abc import Sequence

import torch
from torch.nn.utils.rnn import pad_sequence

PAD, UNKNOWN, BOUNDARY = range(3)  # BOUNDARY starts and ends a sentence


def pad_batch(rows: Sequence[Sequence[int]] | Sequence[Sequence[Sequence[int]]]) -> torch.Tensor:
    """Return `rows` as one tensor, padded at the end with PAD to the longest row."""
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=PAD)
