"""The `tense-marker` rule. ISL verbs have no tense: time comes first, and holds until it is changed."""

from sanketvaani.engine.language.lexical.word_classes import (
    BE,
    DURATIONS,
    HAVE,
    MONTHS,
    WEEKDAYS,
    make_word_set,
)
from sanketvaani.engine.language.syntax.clauses import Clause, is_auxiliary
from sanketvaani.engine.language.tokens import Token, get_token

_TIME_WORDS = {*MONTHS, *WEEKDAYS} | make_word_set(
    """yesterday today tomorrow tonight ago last next past future previously formerly earlier later soon once
    already recently before after when while until since born"""
)
_HINDSIGHT = make_word_set("should could might may must")  # "should have gone"


def find_tense_markers(clauses: list[Clause]) -> dict[Clause, Token]:
    """Return a PAST, FUTURE or NOW token for each clause whose time would otherwise be misread."""
    words = {token.word for clause in clauses for token in clause.tokens}
    if "would" in words:  # "if I were you" is not about the past
        return {}
    markers: dict[Clause, Token] = {}
    time, has_time_word = "", False
    for clause in clauses:
        if not clause.verbs:
            continue
        verb = _find_tense_verb(clause, is_question="?" in words)
        tense = "" if verb is None else "FUTURE" if verb.word == "will" else "PAST"
        has_time_word = has_time_word or any(
            _is_time_word(clause.tokens, n) for n in range(len(clause.tokens))
        )
        if verb is None and markers and time == "PAST" and _is_return_to_present(clause):
            markers[clause] = Token(clause.verbs[0].span, "now", gloss="NOW", tag="RB")
            time = ""
        elif verb is None:
            # In "she said that he was ill" the story has set the time.
            time = "PAST" if any(token.tag == "VBD" for token in clause.tokens) else time
        elif tense != time and not has_time_word and not (tense == "FUTURE" and words & {"if", "unless"}):
            markers[clause] = Token(verb.span, tense.lower(), gloss=tense, tag="RB")
            time = tense
    return markers


def _find_tense_verb(clause: Clause, *, is_question: bool) -> Token | None:
    """Return the verb that carries the tense of a state, a question about the past, or a "should have",
    or None.
    """
    tokens, main = clause.tokens, clause.verbs[0]
    auxiliaries = [token for n, token in enumerate(clause.before_verb) if is_auxiliary(tokens, n)]
    first = get_token([*auxiliaries, main], 0)
    if first.word == "will":
        return first if main.word in HAVE or any(t.word == "be" for t in (*auxiliaries, main)) else None
    if first.word in _HINDSIGHT:
        return next((token for token in auxiliaries if token.word == "have" and token.tag != "MD"), None)
    is_state = main.word in BE | HAVE or first.tag == "MD"  # "had to pay"
    is_perfect = bool(auxiliaries) and first.word in HAVE and first.tag != "MD"
    if is_perfect and any(token.word == "for" or token.word in DURATIONS for token in tokens):
        return None  # "has had a cough for a week" still has it
    if is_question and first is clause.opener and (is_perfect or first.word == "did"):
        return first
    is_past = first.word in ("was", "were", "had", "did") or (is_perfect and main.word == "had")
    return first if is_past and is_state else None


def _is_return_to_present(clause: Clause) -> bool:
    """Return whether `clause` switches to the present without a time word: "she was ill, but she is well"."""
    has_present_word = any(token.word in ("now", "today", "still") for token in clause.tokens)
    is_present = any(token.tag in ("VBZ", "VBP") for token in clause.tokens)
    return clause.opener.word in ("and", "but") and is_present and not has_present_word


def _is_time_word(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    is_year = (
        len(token.gloss) == 4 and token.is_number and get_token(tokens, index - 1).word in ("in", "the", "by")
    )
    return is_year or (token.tag != "MD" and token.text.lower() in _TIME_WORDS)
