"""Latin letters, and their ASCII forms for fingerspelling."""

import unicodedata

LETTERS = "A-Za-zÀ-ÖØ-öø-ɏḀ-ỿﬀ-ﬆＡ-Ｚａ-ｚ\u0300-\u036f"  # the inside of a regex class

# Unicode gives these no decomposition.
_PLAIN = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"}
_TABLE = str.maketrans(
    _PLAIN | {letter.upper(): plain.upper() for letter, plain in _PLAIN.items() if letter not in "ßı"}
)


def strip_diacritics(word: str) -> str:
    """Return `word` without diacritics or ligatures: `café` gives `cafe`. Other scripts remain non-ASCII."""
    letters = unicodedata.normalize("NFKD", word.translate(_TABLE))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
