"""Tokenize English into the network's subword ids.

Words that have a sign, and the most frequent words, are single tokens. Others are spelled, as in signing.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from sanketvaani.engine.ml.padding import BOUNDARY
from sanketvaani.engine.recognition.translation.corpus import Example

_FREQUENT_WORD_COUNT = 80
_SUFFIXES = ("s", "d", "es", "ed", "ing")
_WORD = re.compile(r" ?(?:[a-z]+|\S)")


@dataclass(frozen=True)
class Subwords:
    """The subword vocabulary. A subword's id is its index in `known`."""

    known: list[str]  # one that begins a word begins with a space

    @classmethod
    def from_examples(cls, examples: Sequence[Example]) -> Self:
        words = Counter(word for example in examples for word in _split_words(example.text))
        tokens = [token for example in examples for token in example.tokens]
        whole_words = {word for word, _ in words.most_common(_FREQUENT_WORD_COUNT)}
        whole_words.update(
            word for token in tokens if not token.spelled for word in _split_words(token.plain)
        )
        words.update(word for token in tokens for word in _split_words(token.plain))
        letters = {letter for word in words for letter in _split_letters(word)}
        return cls([""] * (BOUNDARY + 1) + sorted({*whole_words, *letters, *_SUFFIXES}))

    def __len__(self) -> int:
        return len(self.known)

    def encode_text(self, text: str) -> list[int]:
        """Return the subword ids of `text`. Characters outside the vocabulary are omitted."""
        return [
            self._ids[part]
            for word in _split_words(text)
            for part in self._split_word(word)
            if part in self._ids
        ]

    def decode_ids(self, ids: Sequence[int]) -> str:
        """Return the text of `ids`, with its first letter and the word "I" capitalized."""
        text = "".join(self.known[number] for number in ids).strip()
        return re.sub(r"^\w|\bi\b", lambda letter: letter[0].upper(), text)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {part: number for number, part in enumerate(self.known)}

    def _split_word(self, word: str) -> list[str]:
        """Return `word` as a known stem and optional suffix, or else as letters."""
        for ending in ("", *_SUFFIXES):
            if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 2 and stem in self._ids:
                return [stem, ending] if ending else [stem]
        return _split_letters(word)


def _split_words(text: str) -> list[str]:
    """Return the lower-case words and symbols of `text`, each with any space that precedes it."""
    return _WORD.findall(" " + " ".join(text.lower().replace("’", "'").split()))


def _split_letters(word: str) -> list[str]:
    return re.findall(r" ?\S", word)
