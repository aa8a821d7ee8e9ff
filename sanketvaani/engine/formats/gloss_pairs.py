"""Read tables of sentences and their glosses, as training data for the glosser."""

from pathlib import Path

from sanketvaani.engine.formats.tables import EXTRA, read_table
from sanketvaani.engine.language.lexical.keys import make_key
from sanketvaani.engine.language.trained.pairs import MAX_WORDS, Pair
from sanketvaani.errors import InputError


def read_pairs(path: Path) -> list[Pair]:
    """Return the rows of a table with `text` and `glosses` columns. Raises InputError for an unusable row."""
    pairs = []
    for line, row in read_table(path, ["text", "glosses"]):
        pair = Pair(row.get("text", ""), tuple(filter(None, map(make_key, row.get("glosses", "").split()))))
        if row[EXTRA]:
            raise InputError(f"{path.name}, line {line} has too many cells. Put quotes around the text.")
        if not pair.is_usable:
            raise InputError(
                f"{path.name}, line {line} needs a text and its glosses, of at most {MAX_WORDS} words each."
            )
        pairs.append(pair)
    return pairs
