"""The records that glossing produces. Importing this module loads no model."""

from dataclasses import dataclass
from enum import StrEnum

from sanketvaani.engine.problems import Problem
from sanketvaani.storage.hashing import stored_as

Span = tuple[int, int]  # character offsets into the sentence's text


@stored_as("Kind")
class Kind(StrEnum):
    WORD = "word"
    NUMBER = "number"  # a quantity, in digits: 108, 2.5, 250000
    DIGITS = "digits"  # read digit by digit: a phone number, a PIN code
    LETTER = "letter"  # the B of "vitamin B"
    FOREIGN = "foreign"  # another script, or a symbol with no English reading


@stored_as("PartOfSpeech")
class PartOfSpeech(StrEnum):
    NOUN = "noun"
    NAME = "name"
    VERB = "verb"
    MODAL = "modal"
    ADJECTIVE = "adjective"
    ADVERB = "adverb"
    OTHER = "other"


@stored_as("Word", "gloss", "span", "kind", "part_of_speech", "forms", "critical", "ends_clause")
@dataclass(frozen=True)
class Word:
    """One gloss, with the English it stands for."""

    gloss: str
    span: Span
    kind: Kind = Kind.WORD
    part_of_speech: PartOfSpeech = PartOfSpeech.OTHER
    forms: tuple[str, ...] = ()  # dictionary keys that may sign it, best first
    critical: bool = False  # a negator, condition or unit
    ends_clause: bool = False


@dataclass(frozen=True)
class Drop:
    """English that has no gloss, and the grammar rule that says so."""

    span: Span
    rule: str


@dataclass(frozen=True)
class GlossedSentence:
    """An English sentence with its glosses in signing order."""

    paragraph: int
    text: str
    words: tuple[Word, ...]
    drops: tuple[Drop, ...] = ()
    problems: tuple[Problem, ...] = ()
    doubts: tuple[Problem, ...] = ()  # the problems that come from the English, not the glosses
    meaning: str = ""  # the English to check the glosses against: an item under "Don't" gains "Do not"
