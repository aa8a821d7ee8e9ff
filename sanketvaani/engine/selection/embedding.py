"""Embed a word in the context of its English sentence."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch.nn.functional import normalize
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from sanketvaani.engine.selection.lexicon import WordUse
from sanketvaani.errors import InputError

_CONTEXT_LENGTH = 200  # characters on each side, which keeps any sentence within the model's length
_BATCH_SIZE = 16

# Tuned on the training sentences of CoarseWSD-20.
_SENTENCE_WEIGHT, _MASKED_WEIGHT = 0.4, 1.2  # relative to the word's own vector
_POWER = 0.7  # compresses the few BERT dimensions that are large for every sense


class Embedder:
    """A masked language model, loaded by `name`, that embeds words in context."""

    def __init__(self, name: str, dtype: torch.dtype = torch.float32) -> None:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name)
            self._model = AutoModel.from_pretrained(name, dtype=dtype).eval()
        except OSError as error:
            raise InputError(
                f"Cannot load the embedding model {name}: {str(error).splitlines()[0]}"
            ) from error
        if self._tokenizer.mask_token_id is None:
            raise InputError(f"The embedding model {name} has no mask token. Choose a masked language model.")

    def embed_senses(self, uses: Sequence[WordUse]) -> np.ndarray:
        """Return a unit vector for each of `uses`, combining the word, its sentence, and the prediction
        with the word masked.
        """
        return _embed_in_batches(self._compute_sense_vectors, uses)

    def embed_words(self, uses: Sequence[WordUse]) -> np.ndarray:
        """Return a unit vector for each of `uses`, from the word's own tokens only."""
        return _embed_in_batches(self._compute_word_vectors, uses)

    def has_token(self, word: str) -> bool:
        """Return whether `word` is a single token of the model. A rarer word is embedded only by its
        spelling.
        """
        tokens = self._tokenizer.tokenize(f" {word}")
        return len(tokens) == 1 and tokens[0] != self._tokenizer.unk_token

    def _compute_word_vectors(self, uses: Sequence[WordUse]) -> torch.Tensor:
        inputs, in_word, _ = self._tokenize_uses(uses)
        return _pool_states(self._model(**inputs).last_hidden_state, in_word)

    def _compute_sense_vectors(self, uses: Sequence[WordUse]) -> torch.Tensor:
        inputs, in_word, in_text = self._tokenize_uses(uses)
        doubled_inputs = {name: values.repeat(2, 1) for name, values in inputs.items()}
        doubled_inputs["input_ids"][len(uses) :][in_word] = self._tokenizer.mask_token_id
        unmasked, masked = self._model(**doubled_inputs).last_hidden_state.chunk(2)
        vectors = (
            _pool_states(unmasked, in_word)
            + _SENTENCE_WEIGHT * _pool_states(unmasked, in_text)
            + _MASKED_WEIGHT * _pool_states(masked, in_word)
        )
        return normalize(vectors.sign() * vectors.abs() ** _POWER)

    def _tokenize_uses(
        self, uses: Sequence[WordUse]
    ) -> tuple[dict[str, torch.Tensor], torch.Tensor, torch.Tensor]:
        """Return the model's inputs, the mask of each word's tokens, and the mask of each text's tokens."""
        offsets = [max(0, start - _CONTEXT_LENGTH) for _, (start, _) in uses]
        texts = [
            text[offset : end + _CONTEXT_LENGTH]
            for (text, (_, end)), offset in zip(uses, offsets, strict=True)
        ]
        spans = torch.tensor([span for _, span in uses]) - torch.tensor(offsets)[:, None]
        inputs = self._tokenizer(
            texts, padding=True, truncation=True, return_offsets_mapping=True, return_tensors="pt"
        )
        starts, ends = inputs.pop("offset_mapping").unbind(dim=-1)
        return dict(inputs), (starts < spans[:, 1:]) & (ends > spans[:, :1]), ends > 0


def _pool_states(states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """Return the normalised sum of the `states` that `mask` selects in each row."""
    return normalize((states.float() * mask[..., None]).sum(dim=1))


@torch.inference_mode()
def _embed_in_batches(
    embed: Callable[[Sequence[WordUse]], torch.Tensor], uses: Sequence[WordUse]
) -> np.ndarray:
    """Apply `embed` to `uses` in batches of similar length, to minimise padding. The result is in input
    order.
    """
    order = np.argsort([len(text) for text, _ in uses])
    batches = [
        embed([uses[index] for index in order[start : start + _BATCH_SIZE].tolist()])
        for start in range(0, len(uses), _BATCH_SIZE)
    ]
    return torch.cat(batches).numpy()[order.argsort()]
