"""Normalise numbers, written in digits or words, to one spelling in digits."""

from decimal import Decimal

from sanketvaani.engine.language.lexical.word_classes import FUNCTION_WORDS, make_word_set
from sanketvaani.engine.language.records import Kind, Span
from sanketvaani.engine.language.tokens import Token, get_covering_span, get_token

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
NUMBER_WORDS = {word: n for n, word in enumerate(_SMALL)} | {
    word: 20 + 10 * n for n, word in enumerate(_TENS)
}
_NAMES = {value: word for word, value in NUMBER_WORDS.items()}
SCALES = {"hundred": 100, "thousand": 10**3, "lakh": 10**5, "lac": 10**5, "million": 10**6}
SCALES |= {"crore": 10**7, "cr": 10**7, "billion": 10**9}
_IRREGULAR_ORDINALS = {
    1: "first",
    2: "second",
    3: "third",
    5: "fifth",
    8: "eighth",
    9: "ninth",
    12: "twelfth",
}
_MEASURES = make_word_set("cup glass spoon teaspoon tablespoon tablet dose full")
_MAX_QUANTITY_DIGITS = 15  # digits


def make_number_token(span: Span, text: str, kind: Kind = Kind.NUMBER) -> Token:
    """Return a token for the digits of `text`, in any script, without grouping separators."""
    digits = "".join(str(int(c)) if c.isdecimal() else c for c in text if c.isdecimal() or c == ".")
    if digits.startswith("."):
        digits = "0" + digits
    if digits.isdigit() and kind is Kind.NUMBER:
        if len(digits) == 2:
            digits = str(int(digits))
        elif len(digits) > _MAX_QUANTITY_DIGITS or (len(digits) > 2 and digits[0] == "0"):
            kind = Kind.DIGITS
    return Token(span, digits, gloss=digits, kind=kind)


def spell_ordinal(number: int) -> str:
    """Return the ordinal word for `number` (0 to 100): 21 gives `twenty-first`."""
    if number == 100:
        return "hundredth"
    if number not in _NAMES:
        return f"{_NAMES[number - number % 10]}-{spell_ordinal(number % 10)}"
    name = _NAMES[number]
    return _IRREGULAR_ORDINALS.get(number) or (name[:-1] + "ieth" if name[-1] == "y" else name + "th")


ORDINALS = {spell_ordinal(number): number for number in range(101)}


def join_numbers(tokens: list[Token]) -> list[Token]:
    """Return `tokens` with each number such as "two hundred and five", "2.5 lakh" or "one and a half" as
    one token.
    """
    joined: list[Token] = []
    index = 0
    while index < len(tokens):
        value, end = _read_number(tokens, index)
        if end == index or (end == index + 1 and tokens[index].is_number):
            joined.append(tokens[index])
            index += 1
            continue
        number = make_number_token(get_covering_span(tokens[index:end]), f"{value.normalize():f}")
        number.text = tokens[index].text if end == index + 1 else number.text
        joined.append(number)
        index = end
    _apply_range_scales(joined, tokens)
    return [
        part for index in range(len(joined)) for part in _expand_denominator(joined, index) or [joined[index]]
    ]


def _expand_denominator(tokens: list[Token], index: int) -> list[Token]:
    """Return "over 3" for the "thirds" of "two thirds", and [] for other tokens, such as the "third" of
    "one third molar".
    """
    token, count, after = tokens[index], get_token(tokens, index - 1), get_token(tokens, index + 1)
    parts = ORDINALS.get(token.word.removesuffix("s"), 0)
    if parts < 3 or count.kind is not Kind.NUMBER or float(count.gloss) >= parts:
        return []
    ends = not after.text.isalpha() or after.word in FUNCTION_WORDS or after.word in _MEASURES
    if token.word.endswith("s") or (count.text.lower() == "one" and ends):
        return [Token(token.span, "over"), make_number_token(token.span, str(parts))]
    return []


def _apply_range_scales(joined: list[Token], tokens: list[Token]) -> None:
    """Multiply the lower end of each range by the scale of its upper end: in "2 to 3 lakh" the 2 is 2
    lakh.
    """
    scales = {token.span[1]: scale for token in tokens if (scale := _get_scale(token))}
    for low, link, high in zip(joined, joined[1:], joined[2:], strict=False):
        scale = scales.get(high.span[1], 0)
        if scale and low.kind is high.kind is Kind.NUMBER and link.word in ("to", "-", "–", "or", "and"):
            value = Decimal(low.gloss) * scale
            if value < Decimal(high.gloss):
                low.gloss = low.text = f"{value.normalize():f}"


def _get_scale(token: Token) -> int:
    """Return the value of a scale word such as "lakh", or 0."""
    return SCALES.get(token.text.lower().removesuffix("s"), 0)


def _read_number(tokens: list[Token], start: int) -> tuple[Decimal, int]:
    """Return the value of the number at `start`, and the index after it (`start` if there is none)."""
    total, last_scale = Decimal(0), 0
    index = end = start
    while True:
        value, after = _read_group(tokens, index)
        if after == index:
            return total, end
        scale = 1
        while _get_scale(get_token(tokens, after)) > scale:
            scale = _get_scale(tokens[after])
            value *= scale
            after += 1
        if last_scale and value >= last_scale:
            if last_scale != 100 or scale <= 100:
                return total, end
            total *= scale  # "two hundred fifty thousand"
        total, end, last_scale = total + value, after, scale
        if scale == 1:
            return total, end
        index = end + (
            get_token(tokens, end).word == "and" and get_token(tokens, end + 1).word in NUMBER_WORDS
        )
        if get_token(tokens, index).is_number and not _get_scale(get_token(tokens, index + 1)):
            return total, end


def _read_group(tokens: list[Token], start: int) -> tuple[Decimal, int]:
    """Return the value of the part of a number before a scale word, and the index after it."""
    token, index = get_token(tokens, start), start + 1
    if (
        token.word == "half"
        and get_token(tokens, index).word == "a"
        and _get_scale(get_token(tokens, index + 1))
    ):
        return Decimal("0.5"), index + 1
    if token.word == "a" and get_token(tokens, index).word in SCALES:
        return Decimal(1), index
    if token.kind is Kind.NUMBER and len(token.gloss) <= _MAX_QUANTITY_DIGITS:
        value = Decimal(token.gloss)
    elif token.word in NUMBER_WORDS and not _is_pronoun(tokens, start):
        value = Decimal(NUMBER_WORDS[token.word])
        if value >= 20 and 0 < NUMBER_WORDS.get(get_token(tokens, index).word, 0) < 10:
            value += NUMBER_WORDS[tokens[index].word]
            index += 1
    else:
        return Decimal(0), start
    rest = [following.word for following in tokens[index : index + 3]]
    if rest == ["and", "a", "half"] or rest[:2] == ["and", "half"]:
        return value + Decimal("0.5"), index + rest.index("half") + 1
    if rest[:1] == ["point"] and value == int(value):
        digit_index = index + 1
        while NUMBER_WORDS.get(get_token(tokens, digit_index).word, 10) < 10:
            value += Decimal(NUMBER_WORDS[tokens[digit_index].word]).scaleb(index - digit_index)
            digit_index += 1
        return value, digit_index if digit_index > index + 1 else index
    return value, index


def _is_pronoun(tokens: list[Token], index: int) -> bool:
    before, after = get_token(tokens, index - 1).word, get_token(tokens, index + 1).word
    return tokens[index].word == "one" and (before in ("no", "which", "this") or after in ("another", "'s"))
