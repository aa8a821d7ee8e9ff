"""The canonical spelling under which glosses and English words are looked up."""

import re
import unicodedata


def make_key(words: str) -> str:
    """Return the lookup key of `words`: `Wash hands`, `wash_hands` and `WASH-HANDS` all give `WASH-HANDS`."""
    parts = re.split(r"[\s_\-‐-―]+", unicodedata.normalize("NFKC", words).upper())
    return "-".join(part for part in parts if part)
