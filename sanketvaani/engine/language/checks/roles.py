"""Check that glosses keep the subject and object, which ISL marks only by order."""

from collections.abc import Iterator
from itertools import dropwhile, takewhile

from sanketvaani.engine.language.checks.gloss_line import GlossLine, get_english_forms
from sanketvaani.engine.language.lexical.word_classes import (
    AUXILIARIES,
    BE,
    DETERMINERS,
    FUNCTION_WORDS,
    PREDICATE_NEGATORS,
    PRONOUNS,
    REVERSIBLE,
    make_word_set,
)
from sanketvaani.engine.language.tokens import Token, get_token

# With these, the sentence still makes sense when its subject and object change places.
_VERBS = REVERSIBLE | make_word_set(
    """affect blame call carry catch cause chase contain damage eat examine feed follow harm infect love need
    prevent protect push replace save see spread transmit treat trigger visit warn"""
)
_BEFORE_VERB = AUXILIARIES | PREDICATE_NEGATORS | make_word_set("also often usually sometimes always")
_TIMES = make_word_set("today tomorrow yesterday tonight now last next")


def check_roles(tokens: list[Token], line: GlossLine) -> Iterator[str]:
    """Yield a message for each verb whose subject and object are reversed in `line`."""

    def find_unique_index(token: Token) -> int | None:
        forms = get_english_forms(token)
        indexes = line.find_indexes(forms)
        unique = len(indexes) == 1 and sum(bool(get_english_forms(other) & forms) for other in tokens) == 1
        return indexes[0] if unique else None

    for subject, other, is_passive in _iterate_participants(tokens):
        first, second = find_unique_index(subject), find_unique_index(other)
        if first is None or second is None:
            continue
        # A passive may keep its English order as long as it keeps its BY.
        if first < second and "by" not in line.parts[first:second] if is_passive else second < first:
            ahead, behind = (line.parts[index].upper() for index in sorted((first, second)))
            yield f"{ahead} stands before {behind}, which may swap their roles."


def _iterate_participants(tokens: list[Token]) -> Iterator[tuple[Token, Token, bool]]:
    """Yield (word before, word after, is_passive) for each verb whose participants could be swapped."""
    for index, verb in enumerate(tokens):
        if _VERBS.isdisjoint(get_english_forms(verb)) or verb.word == "seed":  # which is no form of "see"
            continue
        auxiliaries = list(takewhile(lambda token: token.word in _BEFORE_VERB, reversed(tokens[:index])))
        subject = get_token(tokens, index - 1 - len(auxiliaries))
        is_passive = get_token(tokens, index + 1).word == "by"
        after_be = any(token.word in BE for token in auxiliaries) and not verb.word.endswith("ing")
        following = tokens[index + 1 + is_passive :]
        other = get_token(list(dropwhile(lambda token: token.word in DETERMINERS, following)), 0)
        if get_token(following, 0).word == "her":
            other = following[0]
        is_time = get_token(following, 0).word in ("this", "that", "each", "every")
        if is_passive == after_be and _is_participant(subject) and _is_participant(other) and not is_time:
            yield subject, other, is_passive


def _is_participant(token: Token) -> bool:
    if token.word in PRONOUNS:
        return True
    is_adverb = token.word.endswith("ly") or token.word in _TIMES
    return token.text.isalpha() and not token.is_number and token.word not in FUNCTION_WORDS and not is_adverb
