"""A clip to import, from a sign list, a shard or a directory."""

import re
from dataclasses import dataclass
from pathlib import Path

from sanketvaani.engine.language.lexical.keys import make_key
from sanketvaani.engine.language.tokenization.numerals import NUMBER_WORDS

_TAKE = re.compile(r"(?i)(?<![\s_-])(?:[\s_-]*\((sign|take)?[\s_]*\d+\)|[\s_-]+(sign|take)[\s_-]*\d+)$")


@dataclass(frozen=True)
class Entry:
    name: str  # the file name to show in messages
    path: Path
    gloss: str
    signer: str = ""
    type: str = ""
    sense: str = ""
    words: tuple[str, ...] = ()
    example: str = ""
    fault: str = ""  # the error message, if its row is invalid


def normalize_gloss(text: str) -> str:
    """Return `text` in the spelling that the glosser looks up: `wash hands` is WASH-HANDS, and `two` and
    `2.0` are 2.
    """
    name = make_key(text)
    if re.fullmatch(r"\d{1,3}(,\d{2,3})*,\d{3}(\.\d+)?|\d+\.0+", name):
        return re.sub(r",|\.0+$", "", name)
    return str(NUMBER_WORDS.get(name.lower(), name))


def split_label(label: str) -> tuple[str, str]:
    """Return the gloss and sense of a label such as `cold (illness)`, without any take number (`help
    (2)`, `help sign 2`).
    """
    label = _TAKE.sub("", label.strip())
    # The gloss has at least one character, so a bracket that opens the label begins no sense.
    opening = label.find("(", 1)
    if opening < 0 or not label.endswith(")") or not (sense := label[opening + 1 : -1]):
        return normalize_gloss(label), ""
    return normalize_gloss(label[:opening]), sense.strip().lower()
