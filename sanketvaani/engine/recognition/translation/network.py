"""The translation network: a convolutional front end, then a transformer encoder and decoder."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, relu
from torch.nn.utils.rnn import pad_sequence

from sanketvaani.engine.ml.padding import PAD, UNKNOWN
from sanketvaani.engine.ml.transformer import (
    build_layers,
    build_positional_encoding,
    run_decoder,
    run_encoder,
)
from sanketvaani.engine.recognition.translation.cues import CUE_COUNT, compute_copy_cues
from sanketvaani.storage.hashing import stored_as

_DROPOUT = 0.0  # stitching and word swapping regularize instead
_WORD_DROPOUT = 0.1
_INITIAL_CUE_BIAS = 2.0  # what each cue adds at first to the logit of copying
_MAX_POSITIONS = 2048
_PADDING_MULTIPLE = 16  # samples; a GPU plans its convolutions anew for every length


@stored_as("Shape", "features", "senses", "subwords", "width", "layers")
@dataclass(frozen=True)
class NetworkShape:
    """The layer sizes of a `Network`, which are stored with its weights."""

    features: int
    senses: int
    subwords: int
    width: int
    layers: int  # of the encoder, and of the decoder


class EncoderOutput(NamedTuple):
    """The encoder's output. `signs` and `words` are CTC log probabilities, with the blank at index 0."""

    signs: Tensor  # [sentence, every second sample, sense]
    memory: Tensor  # [sentence, every fourth sample, width]
    words: Tensor  # [sentence, every fourth sample, subword]
    padding: Tensor


class Network(nn.Module):
    """A pose-to-text transformer with a copy mechanism.

    The convolutions spot signs, and the encoder maps each to subwords. The decoder copies those in English
    order and generates the rest. Without this structure it learns far more slowly.
    """

    mean: Tensor
    scale: Tensor  # 0 for the features of a part that is left out
    places: Tensor

    def __init__(self, shape: NetworkShape) -> None:
        super().__init__()
        self.shape, width = shape, shape.width
        self.register_buffer("mean", torch.zeros(shape.features))
        self.register_buffer("scale", torch.ones(shape.features))
        self.register_buffer("places", build_positional_encoding(_MAX_POSITIONS, width), persistent=False)
        self.moments = nn.Conv1d(shape.features, width, 5, stride=2, padding=2)
        self.movements = nn.ModuleList(_Convolution(width, 5) for _ in range(2))
        self.signs = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, shape.senses + 1))
        self.spotted = nn.Linear(shape.senses + 1, width, bias=False)
        self.neighbours = _Convolution(width, 9, stride=2)
        self.subwords = nn.Embedding(shape.subwords, width)
        nn.init.normal_(self.spotted.weight)
        nn.init.normal_(self.subwords.weight, std=width**-0.5)
        self.encoder = build_layers(nn.TransformerEncoderLayer, shape.layers, width, _DROPOUT)
        self.decoder = build_layers(nn.TransformerDecoderLayer, shape.layers, width, _DROPOUT)
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.cued = nn.Linear(CUE_COUNT * width, width)
        self.pointer = nn.Linear(width, width)
        self.trust = nn.Linear(width, CUE_COUNT)
        nn.init.constant_(self.trust.bias, _INITIAL_CUE_BIAS)

    def encode_sentences(self, sentences: Sequence[Tensor]) -> EncoderOutput:
        """Encode a batch of sentences, each [sample, feature]."""
        samples = pad_sequence(list(sentences), batch_first=True)
        samples = pad(samples, (0, 0, 0, -samples.shape[1] % _PADDING_MULTIPLE))
        states = relu(self.moments(((samples - self.mean) * self.scale).mT).mT)
        for convolution in self.movements:
            states = states + convolution(states)
        signs = self.signs(states).log_softmax(-1)
        states = self.neighbours(states + self.spotted(signs.exp()))
        lengths = torch.tensor([len(each) for each in sentences])
        padding = (4 * torch.arange(states.shape[1]) >= lengths[:, None]).to(states.device, non_blocking=True)
        states = run_encoder(self.encoder, states + self.places[: states.shape[1]], padding)
        memory = self.encoder_norm(states)
        return EncoderOutput(signs, memory, (memory @ self.subwords.weight.T).log_softmax(-1), padding)

    def predict_next_subwords(self, encoder_output: EncoderOutput, prefix: Tensor, last: int = 0) -> Tensor:
        """Return next-subword log probabilities at each position of `prefix`, or only at the `last` few."""
        _, memory, words, padding = encoder_output
        copy_cues = compute_copy_cues(words, padding, prefix)
        cue_context = (
            torch.einsum("swmc,smd->swcd", copy_cues, memory)
            / copy_cues.sum(2)[..., None].clamp(min=1).sqrt()
        )
        if self.training:
            prefix = prefix.masked_fill(torch.rand_like(prefix.float()) < _WORD_DROPOUT, UNKNOWN)
        states = self.subwords(prefix) * self.shape.width**0.5 + self.places[: prefix.shape[1]]
        states = run_decoder(self.decoder, states + self.cued(cue_context.flatten(2)), memory, padding)
        states, copy_cues = self.decoder_norm(states[:, -last:]), copy_cues[:, -last:]
        pointed = (self.pointer(states) @ memory.mT) * self.shape.width**-0.5
        pointed = pointed + (copy_cues @ self.trust(states)[..., None])[..., 0]
        choices = [states @ self.subwords.weight.T, pointed.masked_fill(padding[:, None], -math.inf)]
        generated, copied = torch.cat(choices, -1).softmax(-1).split([each.shape[-1] for each in choices], -1)
        subword_probabilities = pad(words.detach()[..., PAD + 1 :].softmax(-1), (PAD + 1, 0))
        return (generated + copied @ subword_probabilities + 1e-9).log()


class _Convolution(nn.Module):
    def __init__(self, width: int, kernel_size: int, stride: int = 1) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.over_time = nn.Conv1d(width, width, kernel_size, stride, kernel_size // 2)

    def forward(self, states: Tensor) -> Tensor:
        return relu(self.over_time(self.norm(states).mT).mT)
