"""Augment training sentences by swapping their words.

With only a few thousand sentences, a translator could memorize them and ignore the signs.
"""

import random
from collections import defaultdict
from collections.abc import Iterable

from sanketvaani.engine.recognition.translation.corpus import Example, Token

_SWAP_FRACTIONS = (0, 0.3, 0.6)  # of a sentence's words that are swapped


class WordSwapper:
    """Replaces tokens with random tokens of the same slot from `examples`."""

    def __init__(self, examples: Iterable[Example], rng: random.Random) -> None:
        self._rng = rng
        self._uses: dict[str, list[Token]] = defaultdict(list)
        for example in examples:
            for token in example.tokens:
                self._uses[token.slot].append(token)
        self._words = {
            slot: list({use.clips: use for use in uses}.values()) for slot, uses in self._uses.items()
        }

    def swap_words(self, example: Example) -> Example:
        """Return `example` with some words replaced. Its spans are stale, so it cannot be swapped again."""
        fraction, text, tokens = self._rng.choice(_SWAP_FRACTIONS), example.text, list(example.tokens)
        for index, old in sorted(enumerate(tokens), key=lambda each: each[1].span, reverse=True):
            if old.slot and self._rng.random() < fraction and _has_exclusive_span(old, example):
                # Half are drawn uniformly from the distinct words, which oversamples rare ones.
                new = self._rng.choice(self._rng.choice((self._uses, self._words))[old.slot])
                text = text[: old.span[0]] + new.written + text[old.span[1] :]
                tokens[index] = new._replace(ends_clause=old.ends_clause)
        return Example(text, tuple(tokens))


def _has_exclusive_span(token: Token, example: Example) -> bool:
    """Return whether no other token of `example` overlaps the span of `token`."""
    start, end = token.span
    return sum(other.span[0] < end and start < other.span[1] for other in example.tokens) == 1
