"""Find the time expression that ISL puts first in its clause."""

from sanketvaani.engine.language.lexical.word_classes import (
    COORDINATORS,
    DURATIONS,
    MONTHS,
    WEEKDAYS,
    make_word_set,
)
from sanketvaani.engine.language.tokenization.numerals import ORDINALS
from sanketvaani.engine.language.tokens import Token, get_token

_DEICTIC = make_word_set("today tomorrow yesterday tonight now")
_PERIODS = make_word_set("morning afternoon evening night noon midnight weekend summer winter")
_RELATIVE_DETERMINERS = make_word_set("last next this")
_TIME_PREPOSITIONS = make_word_set("on in at")
# Moving the time away from one of these would leave it bound to something else.
_BINDERS = COORDINATORS | make_word_set("not only even every each all early late right just than 's")


def find_time_expression(tokens: list[Token]) -> list[Token]:
    """Return the tokens of the clause's time expression, if there is exactly one and it can be moved;
    else [].
    """
    anchors = [index for index, token in enumerate(tokens) if _is_time_anchor(tokens, index)]
    if not anchors:
        return []
    start, end = anchors[0], anchors[-1] + 1
    while _is_time_modifier(get_token(tokens, start - 1)):
        start -= 1
    while (
        get_token(tokens, end).is_number
        and not get_token(tokens, end + 1).is_noun
        and tokens[end - 1].word.lower() in MONTHS
    ):
        end += 1
    if (
        get_token(tokens, end).text == ","
        and len(get_token(tokens, end + 1).gloss) == 4
        and tokens[end + 1].is_number
    ):
        end += 2  # the year of "January 5, 2026"
    start -= get_token(tokens, start - 1).word in _TIME_PREPOSITIONS
    run, before, after = tokens[start:end], get_token(tokens, start - 1), get_token(tokens, end)
    if not all(
        start + n in anchors or _is_time_modifier(token) or token.word in _TIME_PREPOSITIONS | {","}
        for n, token in enumerate(run)
    ):
        return []
    is_adverbial = run[0].word in _TIME_PREPOSITIONS | _DEICTIC | _RELATIVE_DETERMINERS
    governed = before.tag in ("IN", "TO") and before.dep != "mark"
    bound = (before.word in _BINDERS and start > 1) or after.word in _BINDERS | {"to", "of", "until", "till"}
    if not is_adverbial or governed or bound or (after.is_noun and start > 0):
        return []
    # "One tablet at night and two with food": the time covers only part of the clause.
    return [] if any(token.word in COORDINATORS for token in tokens[1:]) else run


def _is_time_anchor(tokens: list[Token], index: int) -> bool:
    """Return whether the token at `index` denotes a date, a time of day, or a period such as "next week"."""
    token = tokens[index]
    if token.word in DURATIONS:
        return (
            get_token(tokens, index - 1).word in _RELATIVE_DETERMINERS
            and get_token(tokens, index - 2).word != "the"
        )
    is_date = token.is_name and (token.word.lower() in MONTHS or token.word.lower() in WEEKDAYS)
    return (
        is_date or token.word in _DEICTIC | _PERIODS or token.gloss in ("AM", "PM") or token.word == "oclock"
    )


def _is_time_modifier(token: Token) -> bool:
    return (
        token.is_number
        or token.word in _RELATIVE_DETERMINERS
        or token.word in ORDINALS
        or token.word == "the"
    )
