"""A trained glosser: inference, saving and loading."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from sanketvaani.engine.language.trained.network import Network
from sanketvaani.engine.language.trained.pairs import MAX_WORDS
from sanketvaani.engine.language.trained.vocabulary import Vocabulary
from sanketvaani.engine.ml.beam_search import run_beam_search
from sanketvaani.engine.ml.data_split import split_words
from sanketvaani.engine.ml.padding import PAD, pad_batch
from sanketvaani.errors import InputError
from sanketvaani.storage.hashing import from_stored_json, to_stored_json
from sanketvaani.storage.store import write_atomically

_BATCH_SIZE = 32


@dataclass(frozen=True)
class TrainedGlosser:
    network: Network
    vocabulary: Vocabulary
    length_bonus: float

    def propose(self, texts: Sequence[str]) -> list[list[str] | None]:
        """Return the glosses of each of `texts`, or None for a text that is empty or exceeds MAX_WORDS."""
        words = [split_words(text) for text in texts]
        usable = [index for index in range(len(texts)) if 0 < len(words[index]) <= MAX_WORDS]
        usable.sort(key=lambda index: len(words[index]))
        proposals: list[list[str] | None] = [None] * len(texts)
        for start in range(0, len(usable), _BATCH_SIZE):
            batch = usable[start : start + _BATCH_SIZE]
            source = pad_batch([self.vocabulary.encode_source(words[index]) for index in batch])
            for index, ids in zip(batch, self._decode_batch(source), strict=True):
                proposals[index] = self.vocabulary.decode_ids(ids, words[index]) or None
        return proposals

    @torch.inference_mode()
    def _decode_batch(self, source: Tensor) -> list[list[int]]:
        memory = self.network.encode(source)

        def predict_next(rows: Tensor, prefixes: Tensor) -> Tensor:
            states = self.network.decode(source[rows], memory[rows], prefixes)[:, -1:]
            return self.network.predict_next_gloss(source[rows], memory[rows], states)

        max_lengths = (2 * (source[..., 0] != PAD).sum(1) + 4).clamp(max=MAX_WORDS)
        return run_beam_search(predict_next, max_lengths, self.length_bonus)

    def save(self, path: Path) -> None:
        """Write the model to `path` atomically. The vocabulary is in the header, so it always matches the
        weights.
        """
        header = {
            "vocabulary": json.dumps(to_stored_json(self.vocabulary)),
            "length_bonus": str(self.length_bonus),
        }
        with write_atomically(path) as temporary_path:
            temporary_path.write_bytes(save(self.network.state_dict(), header))

    @classmethod
    def load(cls, path: Path) -> TrainedGlosser:
        """Read a model that `save` wrote. Raises InputError if the file is missing or invalid."""
        try:
            with safe_open(path, "pt") as file:
                header = file.metadata()
                vocabulary = from_stored_json(Vocabulary, json.loads(header["vocabulary"]))
                network = Network(vocabulary)
                network.load_state_dict({name: file.get_tensor(name) for name in network.state_dict()})
            return cls(network.eval(), vocabulary, float(header["length_bonus"]))
        except (OSError, SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"{path.name} cannot be read as a trained glosser. Train it again.") from error
