"""Train the network's weights on sentence and gloss pairs."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.optim.swa_utils import AveragedModel

from sanketvaani.engine.language.trained.network import Network
from sanketvaani.engine.language.trained.pairs import Pair
from sanketvaani.engine.language.trained.vocabulary import Vocabulary
from sanketvaani.engine.ml.data_split import split_words
from sanketvaani.engine.ml.padding import PAD, pad_batch
from sanketvaani.engine.ml.transformer import ScheduledOptimizer
from sanketvaani.system.thread_pool import Progress

_MAX_BATCH_SIZE = 64
_MIN_BATCH_COUNT = 20  # per epoch, so that a small data set gets enough steps
_LEARNING_RATE = 3e-3
_LABEL_SMOOTHING = 0.1
_AVERAGED_EPOCH_FRACTION = 0.3

_Example = tuple[list[list[int]], list[int]]


def fit_network(pairs: Sequence[Pair], vocabulary: Vocabulary, epochs: int, progress: Progress) -> Network:
    """Train a network for `epochs`, and return it with its weights averaged over the last epochs."""
    examples = [
        (
            vocabulary.encode_source(words := split_words(pair.text)),
            vocabulary.encode_target(pair.glosses, words),
        )
        for pair in pairs
    ]
    batch_size = min(_MAX_BATCH_SIZE, max(8, len(pairs) // _MIN_BATCH_COUNT))
    steps = epochs * len(range(0, len(pairs), batch_size))
    network = Network(vocabulary)
    averaged_model = AveragedModel(network)
    optimizer = ScheduledOptimizer(network, steps, _LEARNING_RATE, decay_fraction=0.8)
    rng = random.Random(torch.initial_seed())
    for epoch in range(1, epochs + 1):
        for source, target in _make_batches(examples, batch_size, rng):
            optimizer.step(_compute_loss(network, source, target))
        if epoch > epochs * (1 - _AVERAGED_EPOCH_FRACTION):
            averaged_model.update_parameters(network)
        progress(epoch, epochs, "Training")
    network.load_state_dict(averaged_model.module.state_dict())
    return network.eval()


def _make_batches(
    examples: list[_Example], batch_size: int, rng: random.Random
) -> list[tuple[Tensor, Tensor]]:
    """Return shuffled (source, target) batches. Sentences of similar length are grouped to minimise
    padding.
    """
    ordered = sorted(examples, key=lambda e: max(len(e[0]), 1.5 * len(e[1])) + rng.uniform(0, 2))
    groups = [ordered[start : start + batch_size] for start in range(0, len(ordered), batch_size)]
    rng.shuffle(groups)
    return [(pad_batch([source for source, _ in g]), pad_batch([target for _, target in g])) for g in groups]


def _compute_loss(network: Network, source: Tensor, target: Tensor) -> Tensor:
    """Return the label-smoothed cross-entropy of `target`, ignoring padding."""
    memory = network.encode(source)
    log_probs = network.predict_next_gloss(source, memory, network.decode(source, memory, target[:, :-1]))
    expected = target[:, 1:]
    target_log_probs = log_probs.gather(-1, expected[..., None])[..., 0]
    mean_log_probs = log_probs[..., : network.glosses.num_embeddings].mean(-1)
    return -torch.lerp(target_log_probs, mean_log_probs, _LABEL_SMOOTHING)[expected != PAD].mean()
