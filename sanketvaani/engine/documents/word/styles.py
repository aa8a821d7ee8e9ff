"""Word's style hierarchy: defaults, then table, paragraph and character styles, then direct formatting."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from lxml import etree

from sanketvaani.engine.documents.legacy_fonts import is_legacy_hindi_font
from sanketvaani.engine.documents.symbol_fonts import is_private_use, is_symbol_font
from sanketvaani.engine.documents.word.package import Element, get_value, is_enabled, parse_integer

_FONT_SLOTS = ("ascii", "hAnsi", "eastAsia", "cs")
# Two styles that both set one of these cancel out (ECMA-376 part 1, 17.7.3).
_TOGGLES = ("b", "i", "strike", "vanish")
_MAX_STYLE_DEPTH = 30


@dataclass(frozen=True)
class RunFormat:
    enabled: frozenset[str]  # the names of the properties that are present and on
    values: dict[str, str]  # each property's `val`
    fonts: dict[str, str]  # by slot

    @property
    def is_hidden(self) -> bool:
        return "vanish" in self.enabled

    @property
    def is_struck(self) -> bool:
        return not self.enabled.isdisjoint(("strike", "dstrike"))

    @property
    def raise_points(self) -> float:
        return parse_integer(self.values.get("position")) / 2

    def split_by_font(self, text: str) -> list[tuple[str, str]]:
        """Return the pieces of `text`, each with its font if that is a symbol or legacy Hindi font."""
        if not any(self.fonts.values()):
            return [(text, "")]
        return [("".join(piece), font) for font, piece in groupby(text, self._get_font)]

    def _get_font(self, character: str) -> str:
        if is_private_use(character):
            return next(filter(is_symbol_font, (self.fonts.get(slot, "") for slot in _FONT_SLOTS)), "")
        if "\u0900" <= character <= "\u097f":
            return ""
        if not self.enabled.isdisjoint(("cs", "rtl")):
            return self.fonts.get("cs", "")
        return self.fonts.get("ascii" if character.isascii() or "hAnsi" not in self.fonts else "hAnsi", "")


class Styles:
    """The styles of one document. `theme` gives the fonts that styles name only as major or minor."""

    def __init__(self, root: Element, theme: Element) -> None:
        self._styles = {style.get("styleId"): style for style in root.iter("style")}
        self._default_ids = {
            style.get("type"): style.get("styleId")
            for style in self._styles.values()
            if style.get("default") in ("1", "true", "on")
        }
        self._formats: dict[tuple[object, ...], RunFormat] = {}
        self._run_defaults = root.findall("docDefaults/rPrDefault/rPr")
        self._theme_fonts = {
            font.getparent().tag[:5]: font.get("typeface", "")
            for font in theme.iterfind(".//fontScheme/*/latin")
        }

    def get_chain(self, kind: str, style_id: str) -> list[Element]:
        """Return the style `style_id`, or the default style of `kind`, after those that it is based on."""
        chain: list[Element] = []
        style = self._styles.get(style_id if style_id in self._styles else self._default_ids.get(kind, ""))
        while style is not None and style not in chain and len(chain) < _MAX_STYLE_DEPTH:
            chain.insert(0, style)
            style = self._styles.get(get_value(style, "basedOn"))
        return chain

    def get_heading_level(self, style_id: str) -> int:
        """Return 1 to 6 for a title or heading style, or one that is based on it, and else 0."""
        names = [get_value(style, "name") for style in reversed(self.get_chain("paragraph", style_id))]
        for name in (*names, style_id):
            if match := re.fullmatch(r"title|heading ?([1-9])", name, re.I):
                return min(6, int(match[1] or 1))
        return 0

    def resolve_format(
        self, table_formats: list[Element], paragraph_style_id: str, run: Element
    ) -> RunFormat:
        """Return the formatting of `run`. `table_formats` are the parts of a table style that apply to it."""
        key = (*table_formats, paragraph_style_id, *map(etree.tostring, run.iterchildren("rPr")))
        if key not in self._formats:
            self._formats[key] = self._compute_format(table_formats, paragraph_style_id, run)
        return self._formats[key]

    def _compute_format(
        self, table_formats: list[Element], paragraph_style_id: str, run: Element
    ) -> RunFormat:
        paragraph_styles = self.get_chain("paragraph", paragraph_style_id)
        character_styles = self.get_chain("character", get_value(run, "rPr/rStyle"))
        levels = [
            self._run_defaults,
            *(_get_run_properties(styles) for styles in (table_formats, paragraph_styles, character_styles)),
            run.findall("rPr"),
        ]
        defaults, *styled, direct = merged = [
            {child.tag: child for properties in level for child in properties} for level in levels
        ]
        effective = {name: element for level in merged for name, element in level.items()}
        enabled = {name for name, element in effective.items() if is_enabled(element)}
        for name in _TOGGLES:
            count = sum(is_enabled(level.get(name)) for level in styled)
            if name not in direct and (count or not is_enabled(defaults.get(name))):
                enabled = (
                    enabled | {name} if count % 2 or is_enabled(defaults.get(name)) else enabled - {name}
                )
        values = {name: element.get("val", "") for name, element in effective.items()}
        font_elements = (fonts for level in levels for rpr in level for fonts in rpr.iterfind("rFonts"))
        return RunFormat(frozenset(enabled), values, self._resolve_fonts(font_elements))

    def _resolve_fonts(self, elements: Iterable[Element]) -> dict[str, str]:
        """Return each slot's font, or an empty string for a font whose codes are Unicode."""
        fonts = {}
        for element in elements:
            for slot in _FONT_SLOTS:
                if theme := element.get(f"{slot}Theme"):
                    fonts[slot] = self._theme_fonts.get(theme[:5], "")
                elif name := element.get(slot):
                    fonts[slot] = name
        return {
            slot: name * (is_symbol_font(name) or is_legacy_hindi_font(name)) for slot, name in fonts.items()
        }


def _get_run_properties(styles: list[Element]) -> list[Element]:
    return [properties for style in styles for properties in style.iterfind("rPr")]
