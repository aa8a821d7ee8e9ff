"""Interpret capital letters: as a name, a month, a letter of the alphabet, or only a heading or emphasis."""

from sanketvaani.engine.language.lexical.word_classes import (
    BE,
    FUNCTION_WORDS,
    LABELLED,
    MONTHS,
    PREPOSITIONS,
    SUBJECTS,
    WEEKDAYS,
    make_word_set,
)
from sanketvaani.engine.language.records import Kind
from sanketvaani.engine.language.tokenization.numerals import ORDINALS, make_number_token
from sanketvaani.engine.language.tokens import Token, get_token

_ACRONYMS = make_word_set("ORS AIDS HIV OTP TB SMS NHS USA UK ISL ICU OPD SARS DOTS ASHA AIIMS ICDS IUD UTI")
_ACRONYMS_IN_PROSE = make_word_set("US IT WHO PAN PIN")  # ordinary words where everything is in capitals
_ROMAN = {
    numeral: str(n)
    for n, numeral in enumerate(("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"), 1)
}
_LETTERED = make_word_set("vitamin vitamins letter hepatitis influenza group")
_BEFORE_MONTH = (PREPOSITIONS - {"to"}) | make_word_set("last next early late mid every")
_OPENERS = ("", '"', "'", "(", ":", ";", "–", "-")


def resolve_capitals(tokens: list[Token]) -> None:
    """Mark letters and names in `tokens`, and lower-case the words that the parser would mistake for
    names.
    """
    words = [token for token in tokens if token.text[0].isalpha() and not token.gloss and not token.is_name]
    word_texts = [token.text for token in words if len(token.text) > 1 and token.text != "not"]
    is_upper_case = sum(word.isupper() for word in word_texts) * 2 > len(word_texts)
    is_title = _is_title_case(word_texts, tokens)
    is_case_significant = not is_upper_case and not is_title
    for index, token in enumerate(tokens):
        if token.gloss or token.is_name or token.drop or token.is_mark:
            continue
        before = get_token(tokens, index - 1)
        is_initial = before.text in _OPENERS or bool(before.drop)
        is_capitalised = is_case_significant and token.text[0].isupper() and not is_initial
        if token.text in _ROMAN and before.word in LABELLED - _LETTERED and _is_label(tokens, index):
            tokens[index] = make_number_token(token.span, _ROMAN[token.text])
        elif len(token.text) == 1 and _is_letter(tokens, index, is_capitalised):
            token.kind, token.gloss = Kind.LETTER, token.text.upper()
        elif token.word in WEEKDAYS or (
            token.word in MONTHS and _is_month(tokens, index, is_capitalised, is_case_significant)
        ):
            token.text, token.is_name = token.text.title(), True
        elif token.text in _ACRONYMS or (token.text in _ACRONYMS_IN_PROSE and not is_upper_case):
            token.is_name = True
        elif token.word == "i":
            token.text = "I"
        elif not is_case_significant or (
            token.text.isupper() and (len(token.text) > 4 or token.word in FUNCTION_WORDS)
        ):
            token.text = token.text.capitalize() if is_initial and token.word != "may" else token.text.lower()


def _is_title_case(word_texts: list[str], tokens: list[Token]) -> bool:
    if any(word.islower() and word not in FUNCTION_WORDS for word in word_texts):
        return False
    if any(word.istitle() and word.lower() in FUNCTION_WORDS - {"may"} for word in word_texts[1:]):
        return True
    return sum(word.istitle() for word in word_texts) >= 3 and tokens[-1].text not in ".?"


def _is_label(tokens: list[Token], index: int) -> bool:
    """Return whether the Roman numeral at `index` is a label. After "in class", I may be the pronoun."""
    after = get_token(tokens, index + 1)
    return (
        tokens[index].text != "I"
        or not after.text.isalpha()
        or after.word in ("diabetes", "and", "to", "or", "is")
    )


def _is_letter(tokens: list[Token], index: int, is_capitalised: bool) -> bool:
    """Return whether the one-character token at `index` is a letter, and not the word "a" or "I"."""
    token, before, after = tokens[index], get_token(tokens, index - 1), get_token(tokens, index + 1)
    if token.word not in ("a", "i"):
        return True
    touches_number = (after.is_number and after.span[0] == token.span[1]) or (
        before.is_number and before.span[1] == token.span[0]
    )
    if touches_number or (
        before.word in ("vitamin", "hepatitis", "letter") and (token.word == "a" or not after.text.isalpha())
    ):
        return True
    if token.word == "i":
        return False
    ends_phrase = after.text in ("", ",", ".", ")", "?", ":") or after.word in BE | {
        "and",
        "or",
        "to",
        "plus",
    }
    return is_capitalised or ends_phrase or (token.text == "A" and before.word in _LETTERED)


def _is_month(tokens: list[Token], index: int, is_capitalised: bool, is_case_significant: bool) -> bool:
    """Return whether the token at `index` names a month. "May" and "march" are decided from context."""
    token, before, after = tokens[index], get_token(tokens, index - 1), get_token(tokens, index + 1)
    if token.word not in ("may", "march") or is_capitalised:
        return True
    if before.word in SUBJECTS:
        return False
    listed = any(get_token(tokens, index + step).word.lower() in MONTHS for step in (-2, 2))
    ends = not after.text.isalnum() or after.word in ("is", "was", "has", "and")
    dated = after.is_number or (after.word in ORDINALS and after.word != "first")
    if dated or (listed and token.text[0].isupper()):
        return True
    cued = before.word in _BEFORE_MONTH or before.is_number or before.word in ORDINALS
    if ends or after.word in PREPOSITIONS:
        return cued or (token.word == "may" and token.text[0].isupper())
    return not is_case_significant and before.word in _BEFORE_MONTH
