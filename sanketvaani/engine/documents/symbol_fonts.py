"""Fonts that draw symbols at the codes of Latin letters: an "m" in Symbol is a micro sign."""

import re

from mammoth.docx.dingbats import dingbats

from sanketvaani.engine.documents.runs import Run

UNKNOWN_CHARACTER = "\ufffd"
# Windows stores a symbol font's code either as it is, or added to this private-use offset.
PRIVATE_USE_OFFSET = 0xF000

_FONT_NAME = re.compile(
    r"(?:[a-z]{6}\+)?(?:(symbol|standardsym(?:l|bols))|(wingdings[23]?|webdings)|mtextra|(?:itc)?zapfdingbats)"
    r"(?:mt|ps|psmt|l|regular|bold|italic|identityh|\d)*"
)
_TABLES = {
    (font.lower().replace(" ", ""), code): chr(character) for (font, code), character in dingbats.items()
}
_TABLES["symbol", ord("m")] = "µ"  # the micro sign, which a search for "µg" expects
# Symbol draws other characters at these codes, but beside a dose they are nearly always meant as typed.
_AMBIGUOUS_IN_SYMBOL = "µ×÷"


def is_symbol_font(font_name: str) -> bool:
    """Return whether `font_name`, as a Word file, a style sheet or a PDF gives it, is a symbol font."""
    return _match_font(font_name) is not None


def is_private_use(character: str) -> bool:
    """Return whether `character` has a meaning only in one font."""
    return "\ue000" <= character <= "\uf8ff"


def decode_symbols(text: str, font_name: str) -> list[Run]:
    """Return `text` as the symbol font `font_name` draws it, with doubtful characters marked uncertain.

    In any other font, only private-use characters change: they are read as Symbol's, and marked.
    """
    match = _match_font(font_name)
    table = "symbol" if not match or match[1] else match[2] or ""
    runs: list[Run] = []
    for character in text:
        code = ord(character) - PRIVATE_USE_OFFSET * is_private_use(character)
        if character.isspace() or not (is_private_use(character) or (match and code <= 0xFF)):
            runs.append({"text": character})
        elif table == "symbol" and character in _AMBIGUOUS_IN_SYMBOL:
            runs.append({"text": character, "uncertain": "The Symbol font may show another sign here."})
        elif (table, code) not in _TABLES:
            runs.append({"text": UNKNOWN_CHARACTER, "uncertain": "A symbol here could not be read."})
        elif match:
            runs.append({"text": _TABLES[table, code]})
        else:
            runs.append({"text": _TABLES[table, code], "uncertain": "This symbol's font is not known."})
    if match and re.search("[A-Za-z]{2}", text):
        reason = f"These letters are in a symbol font, and were typed as “{text.strip()[:40]}”."
        return [run | {"uncertain": reason} for run in runs]
    return runs


def _match_font(font_name: str) -> re.Match[str] | None:
    return _FONT_NAME.fullmatch(re.sub(r"[^a-z0-9+]", "", font_name.lower()))
