"""Train a glosser from sentence and gloss pairs."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from sanketvaani.engine.language.trained.fitting import fit_network
from sanketvaani.engine.language.trained.glosser import TrainedGlosser
from sanketvaani.engine.language.trained.pairs import Pair
from sanketvaani.engine.language.trained.vocabulary import Vocabulary
from sanketvaani.system.thread_pool import Progress, ignore_progress

EPOCHS = 36

_MAX_LENGTH_BONUS = 2.0
_BISECTION_STEPS = 5


def train_model(
    pairs: Sequence[Pair],
    held_out: Sequence[Pair],
    progress: Progress = ignore_progress,
    epochs: int = EPOCHS,
) -> TrainedGlosser:
    """Return a glosser trained on `pairs` for `epochs`. `held_out` is used only to tune the length bonus."""
    vocabulary = Vocabulary.from_pairs(pairs)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        network = fit_network(pairs, vocabulary, epochs, progress)
    return _tune_length_bonus(TrainedGlosser(network, vocabulary, 0.0), held_out, progress)


def _tune_length_bonus(
    glosser: TrainedGlosser, held_out: Sequence[Pair], progress: Progress
) -> TrainedGlosser:
    """Return `glosser` with the smallest length bonus at which it produces as many glosses as `held_out`
    has.
    """
    texts, expected_count = [pair.text for pair in held_out], sum(len(pair.glosses) for pair in held_out)
    low, high = 0.0, _MAX_LENGTH_BONUS
    for step in range(1, _BISECTION_STEPS + 1):
        middle = (low + high) / 2
        actual_count = sum(
            len(glosses or ()) for glosses in replace(glosser, length_bonus=middle).propose(texts)
        )
        low, high = (middle, high) if actual_count < expected_count else (low, middle)
        progress(step, _BISECTION_STEPS, "Tuning the length")
    return replace(glosser, length_bonus=high)
