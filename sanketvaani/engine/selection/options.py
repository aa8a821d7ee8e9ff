"""Decide how each gloss is shown: by its sign, by number signs, by fingerspelling, or not at all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sanketvaani.engine.language.records import Kind, Word
from sanketvaani.engine.problems import Code, Problem
from sanketvaani.engine.selection.lexicon import Role, Sense, Take
from sanketvaani.engine.selection.numbers import get_possible_parts, split_number
from sanketvaani.engine.selection.plan import Source
from sanketvaani.engine.selection.senses import SenseSelection

Slot = Sequence[tuple[Take, float]]  # the candidate takes for one clip, each with its sense's misfit

_UNSPELLED_CHARACTERS = "-'’."  # no manual letter stands for these


@dataclass(frozen=True)
class Option:
    """How one word is shown, with a slot of candidate takes for each clip that it needs."""

    word: Word
    source: Source
    slots: tuple[Slot, ...] = ()
    problem: Problem | None = None


def get_part_keys(word: Word) -> set[str]:
    """Return the letter or number keys to look up for a `word` that has no sign."""
    if word.kind in (Kind.NUMBER, Kind.DIGITS):
        return get_possible_parts(word.gloss) | set("POINT" if "." in word.gloss else "")
    return set(word.gloss)


class SpellingSigns:
    """The letters and number signs of a dictionary."""

    def __init__(self, senses_by_key: Mapping[str, Sequence[Sense]]) -> None:
        self._letters = {
            key: slot for key, senses in senses_by_key.items() if (slot := _make_slot(senses, Role.LETTER))
        }
        self._numbers = {
            key: slot for key, senses in senses_by_key.items() if (slot := _make_number_slot(key, senses))
        }

    def build_option(self, word: Word, selection: SenseSelection) -> Option:
        """Return how to show `word`: by the takes of `selection`, or else by number signs or
        fingerspelling.
        """
        if selection.takes:
            return Option(word, Source.SIGN if word.kind is Kind.WORD else Source.NUMBER, (selection.takes,))
        if word.kind is Kind.FOREIGN:
            return Option(word, Source.MISSING)  # the glosser has reported it
        if word.kind in (Kind.NUMBER, Kind.DIGITS):
            parts = split_number(word.gloss, self._numbers) if word.kind is Kind.NUMBER else list(word.gloss)
            # POINT is spelled where it has no sign.
            parts = [piece for part in parts for piece in ([part] if part in self._numbers else part)]
            return self._build_from_parts(word, Source.NUMBER, parts, None)
        problem = None
        if word.kind is not Kind.LETTER:
            code = Code.CRITICAL_SPELLED if word.critical else Code.SPELLED
            detail = ", and the meaning hangs on it" if word.critical else ""
            problem = Problem(code, f"{word.gloss} is fingerspelled{detail}.")
        return self._build_from_parts(
            word, Source.SPELLED, [c for c in word.gloss if c not in _UNSPELLED_CHARACTERS], problem
        )

    def _build_from_parts(
        self, word: Word, source: Source, parts: list[str], problem: Problem | None
    ) -> Option:
        """Return an option with a slot for each of `parts`, or a `missing` option if any has no clip."""
        slots = tuple(self._numbers.get(part) or self._letters.get(part) or () for part in parts)
        missing = ", ".join(dict.fromkeys(part for part, slot in zip(parts, slots, strict=True) if not slot))
        if missing or not slots:
            # None of it is shown: 108 without its 0 would be read as 18.
            message = f"{word.gloss} cannot be shown: there is no clip for {missing or word.gloss}."
            return Option(word, Source.MISSING, (), Problem(Code.MISSING, message))
        return Option(word, source, slots, problem)


def _make_slot(senses: Sequence[Sense], role: Role) -> Slot:
    return [(take, 0.0) for sense in senses for take in sense.takes if take.role is role]


def _make_number_slot(key: str, senses: Sequence[Sense]) -> Slot:
    """Return the takes for the number sign `key`. HUNDRED or POINT may be stored as a word, if it has one
    sense.
    """
    allows_word = len(senses) == 1 and (key.isdigit() or len(key) > 1)
    return _make_slot(senses, Role.NUMBER) or (_make_slot(senses, Role.WORD) if allows_word else [])
