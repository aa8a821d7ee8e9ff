"""Move adjectives and numbers after their noun."""

from sanketvaani.engine.language.lexical.word_classes import COORDINATORS, LABELLED, NEGATORS, make_word_set
from sanketvaani.engine.language.records import Kind
from sanketvaani.engine.language.tokenization.numerals import ORDINALS
from sanketvaani.engine.language.tokens import Token, get_token

# These limit the noun or the number after them, and would attach to the next word if moved.
_FIXED = make_word_set(
    "more most less least few fewer many much several other same such only own last next half side"
)
_LIMITS = make_word_set("than to over under every each about around least most of per between only")


def move_modifiers_after_nouns(tokens: list[Token], *, move_number: bool) -> list[Token]:
    """Return `tokens` with movable adjectives after their noun, and counts too if `move_number` is true."""
    ordered: list[Token] = []
    index = 0
    while index < len(tokens):
        noun = index
        is_count = move_number and _is_count(tokens, index) and get_token(tokens, index + 1).is_noun
        noun += is_count
        while not is_count and _is_movable_adjective(get_token(tokens, noun)):
            noun += 1
        end = noun + (get_token(tokens, noun).tag in ("NN", "NNS") and not tokens[noun].is_unit)
        if index < noun < end and _is_isolated_phrase(tokens, index, end):
            ordered += tokens[noun:end] + tokens[index:noun]
        else:
            end = max(end, index + 1)
            ordered += tokens[index:end]
        index = end
    return ordered


def _is_movable_adjective(token: Token) -> bool:
    return (
        token.tag in ("JJ", "JJR", "JJS")
        and token.dep == "amod"
        and token.word not in _FIXED
        and token.word not in ORDINALS
    )


def _is_count(tokens: list[Token], index: int) -> bool:
    before = get_token(tokens, index - 1)
    limited = (
        before.word.rpartition("-")[2] in _LIMITS
        or before.is_noun
        or before.is_number
        or before.word in LABELLED
    )
    return tokens[index].kind is Kind.NUMBER and not limited


def _is_isolated_phrase(tokens: list[Token], start: int, end: int) -> bool:
    """Return whether `tokens[start:end]` is a whole noun phrase, which no neighbouring word modifies or
    extends.
    """
    before, after = get_token(tokens, start - 1), get_token(tokens, end)
    qualified = (
        before.tag.startswith(("RB", "JJ")) or before.word in NEGATORS or before.word in ("more", "less")
    )
    listed = (before.word in COORDINATORS or before.text == ",") and get_token(
        tokens, start - 2
    ).tag.startswith("JJ")
    return not (
        qualified
        or listed
        or after.is_number
        or after.is_noun
        or (after.tag.startswith("JJ") and after.dep == "amod")
    )
