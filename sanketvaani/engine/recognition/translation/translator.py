"""Inference with a trained translator, and its serialization."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched
from typing import Self

import torch
from safetensors.torch import load, save
from torch import Tensor

from sanketvaani.engine.ml.beam_search import run_beam_search
from sanketvaani.engine.ml.devices import select_device
from sanketvaani.engine.recognition.features import extract_features
from sanketvaani.engine.recognition.landmarks import Landmarks
from sanketvaani.engine.recognition.translation.network import EncoderOutput, Network, NetworkShape
from sanketvaani.engine.recognition.translation.subwords import Subwords
from sanketvaani.storage.hashing import from_stored_json, to_stored_json

_BATCH_SIZE = 32
_LENGTH_BONUS = 0.8
_MIN_SAMPLES_PER_SUBWORD = 3  # at the quickest


@dataclass(frozen=True)
class Translator:
    network: Network
    subwords: Subwords

    def translate_landmarks(self, sentences: Sequence[Landmarks]) -> list[str]:
        """Return the English translation of each of `sentences`."""
        return self.translate_features([torch.from_numpy(extract_features(each)) for each in sentences])

    def translate_features(self, sentences: Sequence[Tensor]) -> list[str]:
        """Return the English translation of each sentence's [sample, feature] tensor."""
        english: dict[int, str] = {}
        ordered = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
        for batch in batched(ordered, _BATCH_SIZE, strict=False):
            result = self._search_subwords([sentences[index].to(self.network.mean.device) for index in batch])
            english.update(zip(batch, map(self.subwords.decode_ids, result), strict=True))
        return [english[index] for index in range(len(sentences))]

    @torch.inference_mode()
    def _search_subwords(self, sentences: list[Tensor]) -> list[list[int]]:
        """Return the best subword ids for each sentence of a batch."""
        encoder_output = self.network.encode_sentences(sentences)

        def predict_next(rows: Tensor, prefix: Tensor) -> Tensor:
            selected = EncoderOutput(*(part[rows] for part in encoder_output))
            return self.network.predict_next_subwords(
                selected, prefix.to(selected.memory.device), last=1
            ).cpu()

        max_lengths = torch.tensor([len(each) // _MIN_SAMPLES_PER_SUBWORD + 4 for each in sentences])
        return run_beam_search(predict_next, max_lengths, _LENGTH_BONUS)

    def to_bytes(self) -> bytes:
        header = json.dumps([to_stored_json(self.network.shape), self.subwords.known])
        tensors = {name: values.half().cpu() for name, values in self.network.state_dict().items()}
        return save(tensors | {"header": torch.tensor(list(header.encode()), dtype=torch.uint8)})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        tensors = load(data)
        shape, subwords = json.loads(tensors.pop("header").numpy().tobytes())
        network = Network(from_stored_json(NetworkShape, shape))
        network.load_state_dict(tensors)
        return cls(network.to(select_device()).eval(), Subwords(subwords))
