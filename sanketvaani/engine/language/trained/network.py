"""A small transformer that generates each gloss from its vocabulary or copies it from the sentence."""

import math

import torch
from torch import Tensor, nn

from sanketvaani.engine.language.trained.pairs import MAX_WORDS
from sanketvaani.engine.language.trained.vocabulary import Vocabulary
from sanketvaani.engine.ml.padding import PAD, UNKNOWN
from sanketvaani.engine.ml.transformer import (
    build_layers,
    build_positional_encoding,
    run_decoder,
    run_encoder,
)

_WIDTH = 128
_LAYERS = 2
_DROPOUT = 0.2
_WORD_DROPOUT = 0.1


class Network(nn.Module):
    """The pointer-generator of See, Liu and Manning (2017), on a transformer."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.features = nn.Embedding(len(vocabulary.features), _WIDTH)
        self.glosses = nn.Embedding(len(vocabulary.glosses), _WIDTH)
        nn.init.normal_(self.features.weight, std=0.5 * _WIDTH**-0.5)
        nn.init.normal_(self.glosses.weight, std=_WIDTH**-0.5)
        self.encoder = build_layers(nn.TransformerEncoderLayer, _LAYERS, _WIDTH, _DROPOUT)
        self.decoder = build_layers(nn.TransformerDecoderLayer, _LAYERS, _WIDTH, _DROPOUT)
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(_WIDTH), nn.LayerNorm(_WIDTH)
        self.dropout = nn.Dropout(_DROPOUT)
        self.pointer = nn.Linear(_WIDTH, _WIDTH)
        self.gate = nn.Linear(_WIDTH, 1)
        self.places = build_positional_encoding(MAX_WORDS + 2, _WIDTH)

    def encode(self, source: Tensor) -> Tensor:
        """Return the encoder states for `source`, a padded batch from `Vocabulary.encode_source`."""
        copies, features = source[..., 0], source[..., 1:]
        if self.training:
            features = features.masked_fill(torch.rand(copies.shape)[..., None] < _WORD_DROPOUT, UNKNOWN)
        states = self._add_positions(self.features(features).sum(2))
        return self.encoder_norm(run_encoder(self.encoder, states, copies == PAD))

    def decode(self, source: Tensor, memory: Tensor, prefixes: Tensor) -> Tensor:
        """Return the decoder state after each gloss id of `prefixes`, given the encoder states `memory`."""
        known = prefixes.masked_fill(prefixes >= self.glosses.num_embeddings, UNKNOWN)
        states = self._add_positions(self.glosses(known))
        return self.decoder_norm(run_decoder(self.decoder, states, memory, source[..., 0] == PAD))

    def predict_next_gloss(self, source: Tensor, memory: Tensor, states: Tensor) -> Tensor:
        """Return, for each of `states`, the log probability of every gloss and then of every source
        position.
        """
        copies = source[:, None, :, 0].expand(-1, states.shape[1], -1)
        pointer_logits = (self.pointer(states) @ memory.mT) * _WIDTH**-0.5
        copy_gate = self.gate(states).sigmoid()
        copied = pointer_logits.masked_fill(copies == PAD, -math.inf).softmax(-1) * copy_gate
        generated = (states @ self.glosses.weight.T).softmax(-1) * (1 - copy_gate)
        probabilities = nn.functional.pad(generated, (0, source.shape[1])).scatter_add(-1, copies, copied)
        return (probabilities + 1e-12).log()

    def _add_positions(self, embedded: Tensor) -> Tensor:
        return self.dropout(embedded * _WIDTH**0.5 + self.places[: embedded.shape[1]])
