"""Locate English words in a list of glosses, for the meaning check."""

import re
from collections.abc import Sequence
from functools import lru_cache

from sanketvaani.engine.language.lexical.inflection import get_spelling_variants, get_stems
from sanketvaani.engine.language.lexical.keys import make_key
from sanketvaani.engine.language.tokens import Token

_SAME_AS = {"me": "i", "him": "he", "us": "we", "them": "they"}


def get_english_forms(token: Token) -> frozenset[str]:
    """Return every lower-case gloss part that could represent `token`."""
    return _compute_forms(token.gloss.lower(), token.text.lower())


@lru_cache(maxsize=4096)
def _compute_forms(gloss: str, word: str) -> frozenset[str]:
    forms = {stem for part in word.split("-") for stem in get_stems(part)} | {_SAME_AS.get(word, word)}
    forms = {gloss} if gloss else forms
    return frozenset(
        forms | {other.lower() for form in forms for other in get_spelling_variants(form.upper())}
    )


class GlossLine:
    """A sentence's glosses as a flat list of lower-case parts, split at hyphens: MORE-THAN is MORE THAN."""

    def __init__(self, glosses: Sequence[str]) -> None:
        split = [re.sub(r"^CANNOT$", "CAN-NOT", make_key(gloss)).lower().split("-") for gloss in glosses]
        self.parts = [part for parts in split for part in parts]
        self._gloss_parts = [
            gloss_parts for parts in split for gloss_parts in [frozenset(parts)] * len(parts)
        ]

    def get_part(self, index: int) -> str:
        """Return the part at `index`, or "" if it is out of range."""
        return self.parts[index] if 0 <= index < len(self.parts) else ""

    def find_indexes(self, forms: frozenset[str]) -> list[int]:
        """Return the indexes of the parts that are in `forms`."""
        return [index for index, part in enumerate(self.parts) if part in forms]

    def get_gloss_parts(self, index: int) -> frozenset[str]:
        """Return all parts of the gloss that contains the part at `index`."""
        return self._gloss_parts[index] if 0 <= index < len(self.parts) else frozenset()
