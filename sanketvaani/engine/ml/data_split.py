"""Split sentences into training and held-out sets, identically in every run."""

import re

from sanketvaani.storage.store import compute_fingerprint

MIN_SENTENCES = 100

_HELD_OUT_FRACTION = 0.1
_MAX_HELD_OUT = 500
_WORD = re.compile(r"\d+(?:[.,]\d+)+|\w+(?:['-]\w+)*|\S")


def split_words(text: str) -> list[str]:
    """Return the words and punctuation of `text` in upper case, so that a copied word is a gloss."""
    return _WORD.findall(text.upper().replace("’", "'"))


def hash_sentence(text: str) -> str:
    """Return a hash of `text` that ignores case, spacing and a final "." or "!". Sorting by it is a
    reproducible shuffle.
    """
    return compute_fingerprint(split_words(text.rstrip(" .!")))


def get_held_out_count(sentence_count: int) -> int:
    """Return how many of `sentence_count` sentences to hold out of training."""
    return min(_MAX_HELD_OUT, round(sentence_count * _HELD_OUT_FRACTION))
