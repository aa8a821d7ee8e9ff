"""Convert recognized signs to glosses, grouping letters into words and digits into numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

from sanketvaani.engine.selection.lexicon import Role
from sanketvaani.engine.selection.numbers import join_number_parts

# Seconds between two letters or digits, from which on they belong to different words.
_WORD_GAP_SECONDS, _DOUBLE_LETTER_GAP_SECONDS = 0.44, 0.64


@dataclass(frozen=True)
class Sign:
    """A clip of the dictionary."""

    sense: int
    gloss: str
    role: Role
    seconds: float  # of its core

    def __str__(self) -> str:
        return f"the letter {self.gloss}" if self.role == Role.LETTER else self.gloss


@dataclass(frozen=True)
class RecognizedSign:
    """A dictionary sign that was detected in a video."""

    sign: Sign
    start: float  # seconds of the video
    end: float


def group_into_glosses(recognized: Sequence[RecognizedSign]) -> list[str]:
    """Return the glosses of `recognized`, joining consecutive letters or digits that no pause separates."""
    words: list[list[Sign]] = []
    for previous, current in zip([None, *recognized], recognized, strict=False):
        if (
            previous
            and previous.sign.role == current.sign.role != Role.WORD
            and not _has_word_gap(previous, current)
        ):
            words[-1].append(current.sign)
        else:
            words.append([current.sign])
    return [
        (join_number_parts if word[0].role == Role.NUMBER else "".join)([s.gloss for s in word])
        for word in words
    ]


def _has_word_gap(previous: RecognizedSign, current: RecognizedSign) -> bool:
    """Return whether a pause separates two signs.

    The gap is measured from their midpoints, as a detection may include part of the lead-in.
    """
    gap = (
        current.start
        + current.end
        - previous.start
        - previous.end
        - current.sign.seconds
        - previous.sign.seconds
    ) / 2
    return gap >= (
        _DOUBLE_LETTER_GAP_SECONDS if current.sign.gloss == previous.sign.gloss else _WORD_GAP_SECONDS
    )
