"""The dictionary interface that planning depends on."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Protocol

from sanketvaani.engine.language.records import Span

QUESTION, NEGATION = "question", "negation"


class Role(StrEnum):
    """What a clip may stand for."""

    WORD = "word"
    LETTER = "letter"
    NUMBER = "number"


class Signer(NamedTuple):
    id: int
    name: str


class Take(NamedTuple):
    """A clip that a plan may choose. It is a tuple because planning one sentence may create hundreds."""

    clip: int
    key: str  # of the prepared clip; it is costly, so it may be blank until a plan has chosen the take
    gloss: str
    sense: str
    role: Role
    signer: Signer
    entry: tuple[float, ...]  # both hands at the core's start, in shoulder widths
    exit: tuple[float, ...]
    rests_before: bool
    rests_after: bool
    preferred: bool = False
    region: int | None = None
    face: str = ""  # the facial grammar that it shows: QUESTION, NEGATION or none
    previous: int | None = None  # the clip that it follows in its recording, with no pause between
    position: str = "alone"  # in its recorded sentence; or first, middle or last
    context: str = ""  # the glosses around it there, as in "YOU _ DRINK"
    tag: str = ""  # of its sign type


@dataclass(frozen=True)
class Sense:
    id: int
    gloss: str
    label: str
    part_of_speech: str  # blank if unspecified
    has_example: bool
    takes: tuple[Take, ...]

    def __str__(self) -> str:
        return f"{self.gloss} ({self.label})" if self.label else self.gloss


WordUse = tuple[str, Span]  # a sentence, and the span of a word in it


class Lexicon(Protocol):
    def get_senses(self, keys: Collection[str]) -> Mapping[str, Sequence[Sense]]:
        """Return the senses that may sign each of `keys`, as `filter_candidates` selects them."""

    def compute_fits(self, questions: Sequence[tuple[WordUse, Sequence[Sense]]]) -> list[list[float]]:
        """Return, for each (use, senses) pair, the `compute_sense_fit` of the use with each sense."""

    def load_recipe_keys(self, clips: Collection[int]) -> Mapping[int, str]:
        """Return the key of the prepared file of each of `clips`, by clip id."""
