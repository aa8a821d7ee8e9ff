"""Validate the glosses that a model proposes, and fall back to the rules' glosses if they fail.

The rules' words define the sentence's content. A proposal may reorder them and restore words that the rules
dropped, but may neither lose a word nor add one.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, permutations
from operator import attrgetter
from typing import Protocol, runtime_checkable

from sanketvaani.engine.language.checks.gloss_editing import make_typed_word, replace_words
from sanketvaani.engine.language.checks.meaning import check_meaning
from sanketvaani.engine.language.lexical.inflection import get_stems
from sanketvaani.engine.language.lexical.keys import make_key
from sanketvaani.engine.language.lexical.word_classes import (
    PREDICATE_NEGATORS,
    QUESTION_WORDS,
    SUBJECTS,
    make_word_set,
)
from sanketvaani.engine.language.records import Drop, GlossedSentence, Kind, PartOfSpeech, Word
from sanketvaani.engine.problems import Code, Problem
from sanketvaani.errors import InputError

logger = logging.getLogger(__name__)

_LINKING = make_word_set("of to at in for and that then please your")
_REPEATABLE = PREDICATE_NEGATORS | QUESTION_WORDS | SUBJECTS
_PERSONS = SUBJECTS | make_word_set("me him her us them")
_NO_ANSWER = "It gave no answer."


class Proposer(Protocol):
    def propose(self, texts: Sequence[str]) -> list[list[str] | None]:
        """Return the glosses of each of `texts`, or None where there is no answer."""


@runtime_checkable
class ReportsFailures(Protocol):
    """A proposer that records why it had no answer for a text."""

    failures: dict[str, str]  # by text


class GlosserError(Exception):
    """A model glosser failed. The message is shown to reviewers."""


@dataclass(frozen=True)
class ProposedSentence(GlossedSentence):
    """A sentence whose glosses came from the model named by `glosser`."""

    glosser: str = ""


def apply_proposals(
    sentences: Sequence[GlossedSentence], glosser: str, load: Callable[[], Proposer]
) -> list[GlossedSentence]:
    """Replace the glosses of each of `sentences` with a valid proposal, or add a `fallback` problem with
    the reason.

    `load` returns the proposer, and `glosser` is its name.
    """
    try:
        proposer = load()
        answers = list(
            zip(sentences, proposer.propose([sentence.meaning for sentence in sentences]), strict=True)
        )
    except (GlosserError, InputError) as error:
        return [_add_fallback_problem(sentence, glosser, str(error)) for sentence in sentences]
    except Exception as error:  # a model can fail in any way, and the rules' glosses are still good
        logger.exception("The %s glosser failed", glosser)
        return [
            _add_fallback_problem(sentence, glosser, f"It broke down ({type(error).__name__}).")
            for sentence in sentences
        ]
    failures = proposer.failures if isinstance(proposer, ReportsFailures) else {}
    return [
        _validate_proposal(sentence, glosser, glosses)
        if glosses
        else _add_fallback_problem(sentence, glosser, failures.get(sentence.meaning, _NO_ANSWER))
        for sentence, glosses in answers
    ]


def _add_fallback_problem(sentence: GlossedSentence, glosser: str, reason: str) -> GlossedSentence:
    problem = Problem(Code.FALLBACK, f"The {glosser} glosser failed, so the rules made this. {reason}")
    return replace(sentence, problems=(*sentence.problems, problem))


def _validate_proposal(sentence: GlossedSentence, glosser: str, glosses: Sequence[str]) -> GlossedSentence:
    """Return `sentence` with the proposed `glosses`, or with a `fallback` problem if they fail a check."""
    try:
        sources = _match_sources(sentence, glosses)
        words = _mark_clause_ends(sources)
        if faults := check_meaning(sentence.meaning, [word.gloss for word in words]):
            raise GlosserError(f"Its glosses failed the meaning check: {faults[0].message}")
        omitted_words = _find_omitted_words(sentence, words)
        _require_contiguous_clauses(sources)
        _require_same_roles(_list_sources(sentence), sources)
    except GlosserError as error:
        return _add_fallback_problem(sentence, glosser, str(error))
    signed = {word.span for word in words} - {word.span for word in sentence.words}
    drops = [drop for drop in sentence.drops if drop.span not in signed]
    drops += [Drop(word.span, "linking-word") for word in omitted_words]
    revised = replace_words(replace(sentence, drops=tuple(drops)), words)
    return ProposedSentence(**vars(revised), glosser=glosser)


@dataclass(frozen=True, eq=False)
class _Source:
    word: Word
    clause: int | None  # None for a word that may stand in any


def _list_sources(sentence: GlossedSentence) -> list[_Source]:
    """Return the words that a proposal may use: the rules' words with their clause, and the dropped words."""
    sources, clause = [], 0
    for word in sentence.words:
        sources.append(_Source(word, clause))
        clause += word.ends_clause
    dropped = ((sentence.text[slice(*drop.span)], drop.span) for drop in sentence.drops)
    return sources + [_Source(make_typed_word(text, span), None) for text, span in dropped if text.isalpha()]


def _match_sources(sentence: GlossedSentence, glosses: Sequence[str]) -> list[_Source]:
    """Return the source word of each of `glosses`. Raises GlosserError for an invented or repeated gloss.

    Hyphens are ignored, so that the rules and the dictionary still decide what is one phrase.
    """
    parts = [part for gloss in glosses for part in make_key(gloss).split("-") if part]
    unused, matched = _list_sources(sentence), list[_Source]()
    while parts:
        clause = next((source.clause for source in reversed(matched) if source.clause is not None), 0)
        if candidates := [
            (size, source) for source in unused if (size := _count_matching_parts(source.word, parts))
        ]:
            size, source = max(
                candidates, key=lambda fit: (fit[0], fit[1].clause == clause, fit[1].clause is not None)
            )
            unused.remove(source)
        elif earlier := next(
            (each.word for each in matched if _count_matching_parts(each.word, parts) == 1), None
        ):
            if earlier.gloss.lower() not in _REPEATABLE:
                raise GlosserError(f"It repeated {earlier.gloss}.")
            size, source = 1, _Source(earlier, None)
        else:
            raise GlosserError(f"It gave {parts[0][:40]}, which has no source in the sentence.")
        matched.append(source)
        del parts[:size]
    return matched


def _count_matching_parts(word: Word, parts: list[str]) -> int:
    """Return how many leading `parts` match `word` in any inflection, or 0. HAND WASH matches WASH-HANDS."""
    for form in (word.gloss, *word.forms):
        expected = form.split("-")
        actual = parts[: len(expected)]
        if len(expected) == 1:
            is_match = _is_inflection(actual[0], form)
        else:
            orders = permutations(expected) if len(expected) <= 3 else [tuple(expected)]
            is_match = len(actual) == len(expected) and any(
                all(_is_inflection(a, b) or _is_inflection(b, a) for a, b in zip(actual, order, strict=True))
                for order in orders
            )
        if is_match:
            return len(expected)
    return 0


def _is_inflection(part: str, base: str) -> bool:
    return base.lower() in get_stems(part)


def _mark_clause_ends(sources: list[_Source]) -> list[Word]:
    """Return the words of `sources`, with `ends_clause` set before each change of clause."""
    known = [(index, source.clause) for index, source in enumerate(sources) if source.clause is not None]
    starts = {index for (_, before), (index, clause) in pairwise(known) if clause != before} | {len(sources)}
    return [replace(source.word, ends_clause=index in starts) for index, source in enumerate(sources, 1)]


def _require_contiguous_clauses(sources: list[_Source]) -> None:
    """Raise GlosserError if a clause is split, as IF could then govern the instruction instead of its
    condition.
    """
    runs = [clause for clause, _ in groupby(each.clause for each in sources if each.clause is not None)]
    if len(runs) > len(set(runs)):
        raise GlosserError("It moved a word into another clause.")


def _require_same_roles(rule_sources: list[_Source], proposed_sources: list[_Source]) -> None:
    """Raise GlosserError if the proposal reorders the nouns and pronouns of a clause.

    Only order marks subject and object: MALARIA SPREAD MOSQUITO has every expected word.
    """

    def list_participants(sources: list[_Source]) -> list[str]:
        in_clauses = sorted((each for each in sources if each.clause is not None), key=attrgetter("clause"))
        return [
            word.gloss
            for word in (each.word for each in in_clauses)
            if word.part_of_speech in (PartOfSpeech.NOUN, PartOfSpeech.NAME) or word.gloss.lower() in _PERSONS
        ]

    for expected, actual in zip(
        list_participants(rule_sources), list_participants(proposed_sources), strict=False
    ):
        if actual != expected:
            raise GlosserError(f"It put {actual} before {expected}, which may swap their roles.")


def _find_omitted_words(sentence: GlossedSentence, words: list[Word]) -> list[Word]:
    """Return the words of `sentence` that are missing from `words`.

    Raises GlosserError unless each is a linking word that precedes no number: "for 3 days" is not "in 3
    days".
    """
    signed = {(word.gloss, word.span) for word in words}
    in_english = sorted(sentence.words, key=lambda word: word.span)
    before_numbers = [word for word, following in pairwise(in_english) if following.kind is Kind.NUMBER]
    omitted = [word for word in in_english if (word.gloss, word.span) not in signed]
    for word in omitted:
        if word.gloss.lower() not in _LINKING or word in before_numbers:
            raise GlosserError(f"It lost {word.gloss}.")
    if not words:
        raise GlosserError(_NO_ANSWER)
    return omitted
