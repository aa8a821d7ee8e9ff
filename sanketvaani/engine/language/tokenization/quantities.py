"""Recognise units, currencies and phone numbers from the words beside a number."""

from sanketvaani.engine.language.lexical.word_classes import DURATIONS, MONTHS, PREPOSITIONS, make_word_set
from sanketvaani.engine.language.records import Kind
from sanketvaani.engine.language.tokens import Token, get_covering_span, get_token, make_tokens

# These mean a unit wherever they stand.
_UNITS = {
    **{"mg": "milligram", "mcg": "microgram", "µg": "microgram", "μg": "microgram", "kg": "kilogram"},
    **{"ml": "millilitre", "µl": "microlitre", "μl": "microlitre", "dl": "decilitre", "mmol": "millimole"},
    **{"cm": "centimetre", "km": "kilometre", "kcal": "kilocalorie", "mmhg": "millimetre mercury"},
    **{"tsp": "teaspoon", "tbsp": "tablespoon", "kmph": "kilometre per hour", "mph": "mile per hour"},
    **{"bpm": "beat per minute", "iu": "international unit", "%": "percent", "°": "degree", "º": "degree"},
    **{"℃": "degree celsius", "℉": "degree fahrenheit", "‰": "per thousand"},
}
# These need a number before them.
_AFTER_NUMBER = {
    **{"g": "gram", "gm": "gram", "ug": "microgram", "l": "litre", "ltr": "litre", "m": "metre"},
    **{"mm": "millimetre", "ft": "foot", "lb": "pound", "oz": "ounce", "cal": "calorie", "tab": "tablet"},
    **{"h": "hour", "hr": "hour", "min": "minute", "sec": "second", "yr": "year", "wk": "week"},
    **{"sq": "square", "deg": "degree", "paise": "paisa"},
}
_CURRENCIES = {"₹": "rupee", "₨": "rupee", "rs": "rupee", "inr": "rupee", "$": "dollar", "£": "pound"}
_CURRENCIES |= {"€": "euro"}
_SCALES = {"c": "celsius", "f": "fahrenheit"}
_UNIT_NAMES = DURATIONS | make_word_set(
    """milligram microgram gram kilogram kilo millilitre milliliter litre liter millimetre centimetre metre
    meter kilometre millimeter centimeter kilometer mile inch foot feet inches teaspoon tablespoon percent
    degree celsius fahrenheit rupee dollar pound ounce calorie unit time oclock drop puff quarter"""
)
_DIAL_CUES = make_word_set(
    """call calls called calling dial dialled dialing dialling phone telephone tel ph mobile helpline hotline
    whatsapp sms ring contact pin pincode otp aadhaar toll-free childline nhs ambulance police"""
)
_CUE_LINKS = make_word_set("number numbers no code is are on at or us : - – . , ( the an a")


def expand_quantities(tokens: list[Token]) -> list[Token]:
    """Return `tokens` with units and currencies spelled out, and with phone numbers and codes marked as
    Kind.DIGITS.
    """
    result: list[Token] = []
    index = 0
    while index < len(tokens):
        replacement, consumed_count = _read_currency(tokens, index) or _read_unit(tokens, index, result)
        result += replacement
        index += consumed_count
    for index, token in enumerate(result):
        if token.kind is Kind.NUMBER and _is_digit_sequence(result, index):
            token.kind = Kind.DIGITS
    return result


def _make_unit_tokens(token: Token, english: str) -> list[Token]:
    units = make_tokens(token.span, english, is_unit=True)
    for unit in units:
        unit.gloss = unit.text.upper()
    return units


def _read_currency(tokens: list[Token], index: int) -> tuple[list[Token], int] | None:
    """Return the tokens of the amount that a currency at `index` opens, currency last, and the count
    consumed; or None.
    """
    token = tokens[index]
    currency = "rupee" if token.text == "Re" and get_token(tokens, index + 2).gloss == "1" else ""
    currency = _CURRENCIES.get(token.text.lower(), currency)
    if not currency:
        return None
    start = end = index + 1 + (get_token(tokens, index + 1).text == ".")
    if not get_token(tokens, start).is_number:
        return _make_unit_tokens(token, currency), 1
    if get_token(tokens, start + 1).word in ("-", "–", "to") and get_token(tokens, start + 2).is_number:
        end += 2
    return [*tokens[start : end + 1], *_make_unit_tokens(token, currency)], end + 1 - index


def _read_unit(tokens: list[Token], index: int, preceding: list[Token]) -> tuple[list[Token], int]:
    """Return the replacement for the token at `index`, expanded if it is a unit, and the count of tokens
    consumed.
    """
    token, before = tokens[index], get_token(preceding, len(preceding) - 1)
    word = token.text.lower()
    singular = word.removesuffix("s")
    follows_number = (before.kind is Kind.NUMBER and not _is_part_of_code(preceding)) or before.word in (
        "half",
        "quarter",
    )
    after = get_token(tokens, index + 1)
    if (
        follows_number
        and word == "-"
        and after.text[:1].isalpha()
        and not after.is_number
        and after.span[0] == token.span[1]
    ):
        return [], 1  # "a 5-day course"
    if follows_number and "-" in word.strip("-") and word.split("-")[0].removesuffix("s") in _UNIT_NAMES:
        unit, rest = word.split("-", 1)
        return _make_unit_tokens(token, unit.removesuffix("s")) + make_tokens(
            token.span, rest.replace("-", " ")
        ), 1
    if word == "per" and after.word == "cent":
        return _make_unit_tokens(Token(get_covering_span([token, after]), "percent"), "percent"), 2
    if singular in _UNITS and (follows_number or not token.text.isupper() or before.text == "/"):
        return _make_unit_tokens(token, _UNITS[singular]), 1
    if word in _SCALES and before.text.lower() in ("degree", "degrees"):
        return _make_unit_tokens(token, _SCALES[word]), 1
    if follows_number and word in _SCALES and token.text.isupper() and _is_temperature(before):
        return _make_unit_tokens(token, "degree " + _SCALES[word]), 1
    if follows_number and word in ("am", "pm"):
        return [Token(token.span, f"{word[0]}.m.", gloss="AM" if word == "am" else "PM", is_unit=True)], 1
    per_unit = before.text == "/" and get_token(preceding, len(preceding) - 2).is_unit
    is_label = word in ("ms", "hs") or (token.text in ("G", "M", "H") and before.span[1] == token.span[0])
    if (follows_number or per_unit) and singular in _AFTER_NUMBER and not is_label:
        return _make_unit_tokens(token, _AFTER_NUMBER[singular]), 1
    token.is_unit = (follows_number or before.is_unit) and (word in _UNIT_NAMES or singular in _UNIT_NAMES)
    return [token], 1


def _is_part_of_code(preceding: list[Token]) -> bool:
    """Return whether the last of `preceding` is attached to a capital letter, as the 1 of H1N1 is."""
    letter = get_token(preceding, len(preceding) - 2)
    return len(letter.text) == 1 and letter.text.isupper() and letter.span[1] == preceding[-1].span[0]


def _is_temperature(number: Token) -> bool:
    """Return whether `number` before C or F is a plausible temperature. Class 5C and seat 12F are not."""
    return number.is_number and ("." in number.gloss or float(number.gloss) >= 20)


def _is_digit_sequence(tokens: list[Token], index: int) -> bool:
    """Return whether the number at `index` is read digit by digit, as a phone number or PIN code is."""
    number, after = tokens[index], get_token(tokens, index + 1)
    if len(number.gloss) < 3 or number.span[1] - number.span[0] != len(number.gloss) or "." in number.gloss:
        return False
    counts_things = (
        after.text.isalpha()
        and after.word.endswith("s")
        and after.word not in PREPOSITIONS | {"is", "unless"}
    )
    if (
        after.is_unit
        or counts_things
        or after.word == "people"
        or get_token(tokens, index - 1).word.lower() in MONTHS
    ):
        return False
    if after.word in ("helpline", "ambulance", "hotline") or _is_postal_code(tokens, index):
        return True
    for token in reversed(tokens[max(0, index - 7) : index]):
        if token.text.lower() in _DIAL_CUES or token.kind is Kind.DIGITS:
            return True
        if token.text.lower() not in _CUE_LINKS and get_token(tokens, index - 1).word not in ("on", "at"):
            break
    return get_token(tokens, index - 1).word == "number" or [t.word for t in tokens[index - 2 : index]] == [
        "number",
        "is",
    ]


def _is_postal_code(tokens: list[Token], index: int) -> bool:
    previous_word = get_token(tokens, index - 1 - (get_token(tokens, index - 1).text in ("-", "–")))
    digits = tokens[index].gloss
    return len(digits) == 6 and not digits.endswith("000") and previous_word.text.istitle()
