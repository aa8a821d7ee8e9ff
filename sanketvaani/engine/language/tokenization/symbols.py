"""Expand symbols and abbreviations into the words that they are read as."""

import unicodedata

from sanketvaani.engine.language.lexical.word_classes import DURATIONS, FUNCTION_WORDS, MONTHS
from sanketvaani.engine.language.records import Kind
from sanketvaani.engine.language.tokens import Token, get_token, make_tokens

_SYMBOLS = {
    **{"&": "and", "+": "plus", "=": "equals", "×": "times", "÷": "divided by", "−": "minus", "@": "at"},
    **{"<": "less than", ">": "more than", "≤": "at most", "<=": "at most", "≥": "at least"},
    **{">=": "at least", "±": "plus or minus", "+/-": "plus or minus", "≠": "not equal", "≈": "about"},
    **{"²": "squared", "³": "cubed", "§": "section"},
}
_ABBREVIATIONS = {
    **{"dr": "Doctor", "prof": "Professor", "eg": "for example", "ie": "meaning", "vs": "versus"},
    **{"approx": "approximately", "govt": "government", "dept": "department"},
}
_BEFORE_NUMBER = {"#": "number", "~": "about", "max": "maximum", "min": "minimum", "fig": "figure"}
_SHORT_MONTHS = {month[:3]: month for month in MONTHS if month != "may"} | {"sept": "september"}
_TITLES = ("mr", "mrs", "ms", "smt", "st")
_LEGAL_MARKS = "®™©"


def expand_symbols(tokens: list[Token]) -> list[Token]:
    """Return `tokens` with symbols and abbreviations as words. An unknown symbol becomes Kind.FOREIGN."""
    result: list[Token] = []
    follows_abbreviation = False
    for index, token in enumerate(tokens):
        if follows_abbreviation and token.text == "." and index + 1 < len(tokens):
            follows_abbreviation = False
            continue
        english = "" if token.gloss or token.drop else _get_expansion(tokens, index)
        follows_abbreviation = token.text.isalpha() and (bool(english) or token.word in _TITLES)
        if english:
            result += make_tokens(token.span, english)
            continue
        if token.is_mark and token.text[0] in _LEGAL_MARKS:
            token.drop = "legal-mark"
        elif (
            token.is_mark
            and not all(unicodedata.category(c)[0] == "P" for c in token.text)
            and token.text != "->"
        ):
            token = Token(token.span, "something", gloss=token.text, kind=Kind.FOREIGN)
        result.append(token)
    return result


def _get_expansion(tokens: list[Token], index: int) -> str:
    """Return the words for the symbol or abbreviation at `index`, or ""."""
    word, before, after = tokens[index].word, get_token(tokens, index - 1), get_token(tokens, index + 1)
    precedes_number = get_token(tokens, index + 1 + (after.text == ".")).is_number
    if word in ("->", "→"):
        return "to"
    if word in _SYMBOLS or word in _ABBREVIATIONS:
        return _SYMBOLS.get(word) or _ABBREVIATIONS[word]
    if word in _BEFORE_NUMBER and precedes_number and not tokens[index].is_unit:
        return _BEFORE_NUMBER[word]
    if word == "no" and after.text == "." and precedes_number:
        return "number"
    if word in _SHORT_MONTHS and tokens[index].text[0].isupper() and (precedes_number or before.is_number):
        return _SHORT_MONTHS[word].title()
    if word in ("x", "*") and before.is_number and (after.is_number or word == "x"):
        return "times"
    if word == ":" and before.is_number and after.is_number and before.span[1] + 1 == after.span[0]:
        return "to"
    if word in ("-", "–"):
        return _get_dash_word(tokens, index)
    if word == "/":
        return _get_slash_word(before, after)
    return ""


def _get_dash_word(tokens: list[Token], index: int) -> str:
    """Return "to", "minus" or "" for the dash at `index`."""
    dash, before, after = tokens[index], get_token(tokens, index - 1), get_token(tokens, index + 1)
    if _is_calendar_word(before) and _is_calendar_word(after):
        return "to"
    if after.kind is not Kind.NUMBER and after.word not in ("half",):
        return ""
    spaced_before = index == 0 or before.span[1] < dash.span[0]
    touches_number = dash.span[1] == after.span[0]
    if before.kind is Kind.NUMBER or before.word == "half":
        # 1-0-1 is a dosing pattern, not a range.
        chained = any(
            get_token(tokens, index + step).text == "-" and get_token(tokens, index + step * 3 // 2).is_number
            for step in (-2, 2)
        )
        return "" if chained else "to"
    if (before.is_unit and before.text == get_token(tokens, index + 2).text) or before.gloss in ("AM", "PM"):
        return "to"
    # The hyphen of "under-5s" is no minus.
    opens = spaced_before or before.is_mark or before.word in FUNCTION_WORDS - {"under", "over"}
    return "minus" if touches_number and opens else ""


def _is_calendar_word(token: Token) -> bool:
    return token.text.istitle() and (token.word in MONTHS or token.word.endswith("day"))


def _get_slash_word(before: Token, after: Token) -> str:
    """Return "over", "per", "or" or "" for a slash between `before` and `after`."""
    if not before.text or not after.text or {before.word, after.word} == {"and", "or"}:
        return ""
    if before.is_number and after.is_number:
        return "over"
    if before.is_unit or after.is_unit or after.word in DURATIONS - {"day"}:
        return "per"
    return "per" if after.word in ("day", "dose") and before.word != "night" else "or"
