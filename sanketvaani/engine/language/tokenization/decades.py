"""Expand a number followed by s: the 1990s, in her 60s, 100s of people, a wait of 30s."""

from sanketvaani.engine.language.lexical.word_classes import POSSESSIVES, make_word_set
from sanketvaani.engine.language.records import Kind
from sanketvaani.engine.language.tokenization.numerals import make_number_token
from sanketvaani.engine.language.tokens import Token, get_covering_span, get_token, make_tokens

_BEFORE_DECADE = POSSESSIVES | make_word_set("the early mid late '")
_BEFORE_SECONDS = make_word_set("for wait every within after than")
_MANY = {"10": "tens", "100": "hundreds", "1000": "thousands"}


def expand_decades(tokens: list[Token]) -> list[Token]:
    """Return `tokens` with each number followed by "s" rewritten as a range, seconds or a plural."""
    result: list[Token] = []
    index, in_decades = 0, False
    while index < len(tokens):
        number, end = tokens[index], index + 1 + (get_token(tokens, index + 1).text == "'")
        ending = get_token(tokens, end)
        touches = ending.span[0] - number.span[1] == end - index - 1
        if number.kind is not Kind.NUMBER or ending.text != "s" or not touches:
            result.append(number)
            index += 1
            continue
        span, digits = get_covering_span([number, ending]), number.gloss
        before = get_token(tokens, index - 1 - (get_token(tokens, index - 1).text == "-")).word
        is_listed = in_decades and before in ("and", "or", "to", ",")
        is_round = digits.isdigit() and digits.endswith("0")
        if digits in _MANY and get_token(tokens, end + 1).word == "of":
            result += make_tokens(span, _MANY[digits])
        elif is_round and (
            len(digits) == 4 or (len(digits) == 2 and (before in _BEFORE_DECADE or is_listed))
        ):
            years = 100 if digits.endswith("00") and int(digits) < 2000 else 10
            last = make_number_token(span, str(int(digits) + years - 1))
            result += [make_number_token(span, digits), Token(span, "to", gloss="TO"), last]
            in_decades = True
        elif before in _BEFORE_SECONDS:
            result += [number, Token(ending.span, "seconds")]
        else:
            result += [number, Token(ending.span, "s", drop="plural-ending")]
        index = end + 1
    return result
