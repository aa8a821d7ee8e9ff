"""Validate a text before glossing. Importing this module loads no model."""

from sanketvaani.engine.language.lexical.alphabet import strip_diacritics
from sanketvaani.engine.language.segmentation.markup import read_blocks
from sanketvaani.errors import InputError

MAX_CHARACTERS = 200_000


def check_text(text: str, limit: int = MAX_CHARACTERS) -> None:
    """Raise InputError if `text` is empty, has no English words, or exceeds `limit` characters."""
    if len(text) > limit:
        raise InputError(f"The text has {len(text):,} characters, and the limit is {limit:,}.")
    if not text.replace("\ufeff", "").strip():
        raise InputError("The text is empty.")
    characters = {character for block in read_blocks(text) for character in block.text}
    letters = [character for character in characters if character.isalpha()]
    # Digits alone are a number to sign; digits among Hindi words do not make the text English.
    if letters:
        readable = any(strip_diacritics(letter).isascii() for letter in letters)
    else:
        readable = any(character.isnumeric() for character in characters)
    if not readable:
        raise InputError("The text has no English words.")
