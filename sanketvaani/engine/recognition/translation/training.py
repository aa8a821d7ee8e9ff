"""Train a translator on sentences and the poses of their clips."""

import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import batched

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, ctc_loss

from sanketvaani.engine.ml.devices import select_device
from sanketvaani.engine.ml.padding import BOUNDARY, PAD, pad_batch
from sanketvaani.engine.ml.transformer import ScheduledOptimizer
from sanketvaani.engine.recognition.translation.augmentation import WordSwapper
from sanketvaani.engine.recognition.translation.corpus import PARTS, Example, Poses
from sanketvaani.engine.recognition.translation.network import Network, NetworkShape
from sanketvaani.engine.recognition.translation.stitching import Stitcher
from sanketvaani.engine.recognition.translation.subwords import Subwords
from sanketvaani.engine.recognition.translation.translator import Translator
from sanketvaani.system.thread_pool import Progress, ignore_progress

_MIN_BATCHES_PER_EPOCH = 10  # limits the batch size on a small corpus
_SORTED_BATCHES = 16
_REST_SAMPLES, _JOIN_SAMPLES = 16, 4  # samples, as a rule
_LENGTH_EXPONENT = 2
_MAX_SINGLE_SIGN_RATIO = 0.5  # relative to sentences; a large dictionary would otherwise dominate
_LABEL_SMOOTHING = 0.1
_SIGN_CTC_WEIGHT, _WORD_CTC_WEIGHT = 0.5, 0.5  # the weights of the two CTC losses, beside that on the English

_Ids = list[list[int]]


@dataclass(frozen=True)
class TrainingConfig:
    """The network size, batch size, learning rate and step count for a device type."""

    width: int
    layers: int
    batch: int
    rate: float
    steps: int


SIZES = {"cpu": TrainingConfig(64, 2, 16, 5e-3, 2400), "cuda": TrainingConfig(192, 3, 128, 2e-3, 6000)}


def train_translator(
    examples: Sequence[Example],
    poses: Mapping[int, Poses],
    steps: int | None = None,
    progress: Progress = ignore_progress,
    parts: Collection[str] = PARTS,
) -> Translator:
    """Train a translator on `examples`, using only the feature groups in `parts`."""
    device = select_device()
    size = SIZES[device.type]
    steps = steps or size.steps
    torch.backends.cuda.matmul.fp32_precision = "tf32"
    poses = {clip: poses[clip] for example in examples for clip in example.clips}
    stitcher, subwords = Stitcher(poses, device, seed=0), Subwords.from_examples(examples)
    senses = dict.fromkeys(each.sense for each in poses.values() if each.sense is not None)
    labels: dict[int | None, int] = {sense: label for label, sense in enumerate(senses, 1)}
    shape = NetworkShape(len(stitcher.mean), len(senses), len(subwords), size.width, size.layers)
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(0)
        network = Network(shape).to(device)
        network.mean = stitcher.mean
        network.scale = torch.stack([stitcher.columns[part] for part in parts]).any(0) / stitcher.std
        optimizer = ScheduledOptimizer(network, steps, size.rate, decay_fraction=1.0)
        for step, batch in zip(
            range(1, steps + 1), _sample_batches(examples, poses, size.batch), strict=False
        ):
            signs = [[labels[poses[clip].sense] for clip in each.clips if each.glosses] for each in batch]
            words = [subwords.encode_text(" ".join(token.plain for token in each.tokens)) for each in batch]
            english = [[BOUNDARY, *subwords.encode_text(each.text), BOUNDARY] for each in batch]
            optimizer.step(_compute_loss(network, stitcher.stitch_examples(batch), signs, words, english))
            progress(step, steps, "Training")
    return Translator(network.eval(), subwords)


def translate_stitched(
    translator: Translator, examples: Sequence[Example], poses: Mapping[int, Poses]
) -> list[str]:
    """Translate `examples` from stitched features. The seed is fixed, so translators are comparable."""
    used_poses = {clip: poses[clip] for example in examples for clip in example.clips}
    return translator.translate_features(
        Stitcher(used_poses, torch.device("cpu"), seed=1).stitch_examples(examples)
    )


def _sample_batches(
    examples: Sequence[Example], poses: Mapping[int, Poses], size: int
) -> Iterator[Sequence[Example]]:
    """Yield augmented batches indefinitely. Short sentences are favoured, as they train most per second."""
    rng, size = random.Random(0), min(size, max(8, len(examples) // _MIN_BATCHES_PER_EPOCH))
    swapper, samples = WordSwapper(examples, rng), {clip: len(each.landmarks) for clip, each in poses.items()}

    def estimate_length(example: Example) -> int:
        return _REST_SAMPLES + sum(samples[clip] + _JOIN_SAMPLES for clip in example.clips)

    weights = np.array([estimate_length(example) ** -_LENGTH_EXPONENT for example in examples])
    single = np.array([len(example.glosses) == 1 for example in examples])
    if 0 < (max_weight := _MAX_SINGLE_SIGN_RATIO * weights[~single].sum()) < weights[single].sum():
        weights[single] *= max_weight / weights[single].sum()
    cumulative_weights = weights.cumsum().tolist()
    while True:
        drawn = rng.choices(examples, cum_weights=cumulative_weights, k=size * _SORTED_BATCHES)
        batches = batched(
            sorted(map(swapper.swap_words, drawn), key=estimate_length), size, strict=True
        )  # less padding
        yield from rng.sample(list(batches), _SORTED_BATCHES)


def _compute_loss(
    network: Network, sentences: list[Tensor], signs: _Ids, words: _Ids, english: _Ids
) -> Tensor:
    """Return the decoder's cross-entropy on `english`, plus CTC losses on `signs` and `words`.

    `words` is each sign's English, in signing order. A recorded sentence has neither `words` nor `signs`.
    """
    encoder_output, lengths = (
        network.encode_sentences(sentences),
        torch.tensor([len(each) for each in sentences]),
    )
    target = pad_batch(english).to(encoder_output.memory.device, non_blocking=True)
    log_probabilities = network.predict_next_subwords(encoder_output, target[:, :-1]).flatten(0, 1)
    return (
        cross_entropy(
            log_probabilities, target[:, 1:].flatten(), ignore_index=PAD, label_smoothing=_LABEL_SMOOTHING
        )
        + _SIGN_CTC_WEIGHT * _compute_ctc_loss(encoder_output.signs, (lengths + 1) // 2, signs)
        + _WORD_CTC_WEIGHT * _compute_ctc_loss(encoder_output.words, (lengths + 3) // 4, words)
    )


def _compute_ctc_loss(log_probabilities: Tensor, lengths: Tensor, targets: _Ids) -> Tensor | float:
    """Return the CTC loss over the sentences whose `targets` are not empty."""
    if not (rows := [row for row, labels in enumerate(targets) if labels]):
        return 0.0
    return ctc_loss(
        log_probabilities[rows].transpose(0, 1),
        pad_batch([targets[row] for row in rows]).to(log_probabilities.device, non_blocking=True),
        lengths[rows],
        torch.tensor([len(targets[row]) for row in rows]),
        zero_infinity=True,
    )
