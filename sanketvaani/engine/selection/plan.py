"""A plan: the clip or clips that show each gloss of a sentence."""

from dataclasses import dataclass
from enum import StrEnum

from sanketvaani.engine.language.records import GlossedSentence, Word
from sanketvaani.engine.problems import Problem
from sanketvaani.engine.selection.lexicon import Signer, Take


class Source(StrEnum):
    SIGN = "sign"
    NUMBER = "number"
    SPELLED = "spelled"
    MISSING = "missing"


@dataclass(frozen=True)
class Token:
    word: Word
    source: Source
    takes: tuple[Take, ...]
    chosen: bool  # by a reviewer


@dataclass(frozen=True)
class Plan:
    sentence: GlossedSentence
    tokens: tuple[Token, ...]
    problems: tuple[Problem, ...]
    signer: Signer | None  # the preferred signer
    region: int | None  # the id of the preferred region
