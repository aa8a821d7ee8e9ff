"""What a glyph means, where its character code does not say: symbol fonts, legacy fonts and rules."""

from bisect import bisect_left
from collections import defaultdict

from sanketvaani.engine.documents.inline_text import LEGACY_REASON
from sanketvaani.engine.documents.legacy_fonts import is_legacy_hindi_font, is_legacy_hindi_text
from sanketvaani.engine.documents.pdf.geometry import Box, Rule
from sanketvaani.engine.documents.pdf.glyphs import Glyph
from sanketvaani.engine.documents.pdf.graphics import Graphics
from sanketvaani.engine.documents.pdf.spans import BULLETS, Span, join_glyphs
from sanketvaani.engine.documents.symbol_fonts import (
    UNKNOWN_CHARACTER,
    decode_symbols,
    is_private_use,
    is_symbol_font,
)

UNREADABLE = "The PDF does not say which characters these are."

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
_UNDERLINED = {">": "≥", "<": "≤", "+": "±"}
_MEANINGFUL_SYMBOLS = "✓✔✗✘☑☒🗴🗵🗶🗷🗸🗹↑↓⇧⇩⭡⭣🡑🡓🡡🡣🡩🡫"


def decode_characters(glyphs: list[Glyph]) -> None:
    """Replace the codes of symbol fonts and ligatures in `glyphs`, and flag the unknown codes."""
    symbol_fonts = {font for font in {glyph.style.font for glyph in glyphs} if is_symbol_font(font)}
    for index, glyph in enumerate(glyphs):
        text, font = glyph.text, glyph.style.font
        if "!" <= text <= "~" and not glyph.is_unmapped and font not in symbol_fonts:
            continue
        if is_private_use(text[0]) or (font in symbol_fonts and text not in "µ×÷·§"):
            runs = decode_symbols(text, font)
            glyph.text, glyph.uncertain = "".join(run["text"] for run in runs), runs[0].get("uncertain", "")
        elif glyph.is_unmapped or text == UNKNOWN_CHARACTER or text < " " or "\x7f" <= text <= "\x9f":
            glyph.text = text if text.isascii() and text.isprintable() else UNKNOWN_CHARACTER
            glyph.uncertain = UNREADABLE
        else:
            glyph.text = text.translate(_LIGATURES)
        is_dingbat = font in symbol_fonts and "symbol" not in font.lower()
        if (is_dingbat or glyph.uncertain) and _is_bullet(glyphs, index, is_dingbat):
            glyph.text, glyph.uncertain = "•", ""


def _is_bullet(glyphs: list[Glyph], index: int, is_dingbat: bool) -> bool:
    """Return whether the symbol at `index` is alone in its font at the start of a line of words."""
    glyph, following = glyphs[index], glyphs[index + 1 : index + 2]
    if (
        index
        and abs(glyphs[index - 1].bottom - glyph.bottom) < 4
        and 0 < glyph.left - glyphs[index - 1].left < 25
    ):
        return False
    if glyph.text in _MEANINGFUL_SYMBOLS or not following or following[0].style.font == glyph.style.font:
        return False
    # Before a number, an unknown symbol may be a comparison sign.
    is_before_word = following[0].text.isalpha() and following[0].left - glyph.right > 0.3 * glyph.style.size
    return is_dingbat or glyph.text in BULLETS or is_before_word


def read_decorations(spans: list[Span], graphics: Graphics) -> None:
    """Read an underlined > as ≥, < as ≤ and + as ±, and flag text that is struck through."""
    rules = graphics.horizontals

    def find_rules(span: Span, low: float, high: float) -> list[Rule]:
        """Return the rules that cross `span` from `low` to `high` ems below its baseline."""
        start, end = (bisect_left(rules, (span.baseline + ems * span.size,)) for ems in (low, high))
        return [rule for rule in rules[start:end] if rule.start < span.right and span.left < rule.end]

    for span in spans:
        for rule in find_rules(span, -0.45, -0.18):
            if not _is_border(rule, graphics):
                for glyph in span.glyphs:
                    if rule.start < (glyph.left + glyph.right) / 2 < rule.end and not glyph.uncertain:
                        glyph.uncertain = "This text is struck through in the PDF, and may not apply."
        for rule in find_rules(span, -0.1, 0.35):
            for glyph in span.glyphs:
                if glyph.text in _UNDERLINED and rule.start < (glyph.left + glyph.right) / 2 < rule.end:
                    if max(glyph.left - rule.start, rule.end - glyph.right) < 0.45 * span.size:
                        glyph.text = _UNDERLINED[glyph.text]
                    elif glyph.text != "+" and not _is_border(rule, graphics):
                        glyph.uncertain = f"This sign is underlined, and may mean {_UNDERLINED[glyph.text]}."


def flag_inline_pictures(spans: list[Span], graphics: Graphics) -> None:
    """Flag each digit beside a picture as small as a letter, which may be a sign or a fraction."""
    for picture in (
        fill for fill in graphics.fills if fill.colour is None and max(fill.width, fill.height) < 25
    ):
        reach = Box(picture.left - 8, picture.top + 2, picture.right + 8, picture.bottom - 2)
        for glyph in (glyph for span in spans if span.overlaps(reach) for glyph in span.glyphs):
            if glyph.text.isdigit() and glyph.overlaps(reach) and not picture.contains_centre(glyph):
                glyph.uncertain = "A small picture beside this number was left out, and may be a sign."


def _is_border(rule: Rule, graphics: Graphics) -> bool:
    return any(
        vertical.start - 2 < rule.position < vertical.end + 2
        and rule.start - 2 < vertical.position < rule.end + 2
        for vertical in graphics.verticals
    )


def merge_underscores(glyphs: list[Glyph]) -> list[Glyph]:
    """Return `glyphs` with each underscore that is printed under >, < or + merged into that sign."""
    underscores = [glyph for glyph in glyphs if glyph.text == "_"]
    merged = set()
    for sign in (glyph for glyph in glyphs if glyph.text in _UNDERLINED):
        if underscore := next(filter(sign.contains_centre, underscores), None):
            sign.text = _UNDERLINED[sign.text]
            merged.add(underscore)
    return [glyph for glyph in glyphs if glyph not in merged]


def find_legacy_fonts(spans: list[Span]) -> set[str]:
    """Return the fonts in `spans` that are legacy Hindi fonts, by their name or by their text."""
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for span in spans:
        if (font := span.glyphs[0].style.font) == span.glyphs[-1].style.font:
            texts[font].append(span.text)
        else:
            for font in {glyph.style.font for glyph in span.glyphs}:
                texts[font].append(join_glyphs([glyph for glyph in span.glyphs if glyph.style.font == font]))
    return {
        font
        for font, own in texts.items()
        if is_legacy_hindi_font(font) or is_legacy_hindi_text(" ".join(own))
    }


def replace_legacy_text(spans: list[Span], fonts: set[str]) -> int:
    """Replace the words of `spans` that are in `fonts` with a placeholder. Return the count of glyphs."""
    count = 0
    for span in spans:
        legacy = [
            glyph
            for glyph in span.glyphs
            if glyph.style.font in fonts and not "\u0900" <= glyph.text < "\u0980"
        ]
        # These fonts keep digits at their usual codes, so a number by itself is right as it is.
        if not all(glyph.text.isdigit() for glyph in legacy):
            count += len(legacy)
            for glyph in legacy:
                glyph.text, glyph.uncertain = "", LEGACY_REASON
    return count
