"""The content of a Word paragraph as inline HTML."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

from sanketvaani.engine.documents.inline_text import LINE_BREAK
from sanketvaani.engine.documents.symbol_fonts import PRIVATE_USE_OFFSET, is_symbol_font
from sanketvaani.engine.documents.word.equations import convert_equation
from sanketvaani.engine.documents.word.fields import Field
from sanketvaani.engine.documents.word.markup import make_placeholder, set_font, wrap_html
from sanketvaani.engine.documents.word.package import Element, Part, is_enabled
from sanketvaani.engine.documents.word.revisions import PLACEHOLDER_ATTRIBUTE
from sanketvaani.engine.documents.word.styles import RunFormat

_CHARACTERS = {"tab": LINE_BREAK, "ptab": LINE_BREAK, "br": "<br>", "cr": "<br>", "noBreakHyphen": "-"}
_EMBEDDED_TAGS = ("drawing", "pict", "object", "footnoteReference", "endnoteReference")
_ALIGNMENTS = {"superscript": "vertical-align:super", "subscript": "vertical-align:sub"}


@dataclass(frozen=True)
class Appearance:
    style: str = ""  # CSS
    link: str = ""
    doubt: str = ""


_Piece = tuple[Appearance, str]  # the second is HTML


@dataclass
class InlineConverter:
    """Converts the content of one paragraph."""

    part: Part
    fields: list[Field]  # those that are open, which may have begun in an earlier paragraph
    resolve_format: Callable[[Element], RunFormat]
    convert_embedded: Callable[[Element], str]
    is_heading: bool
    has_backdrop: Callable[[], bool]

    def convert_content(self, parent: Element) -> str:
        """Return the HTML of the children of `parent`."""
        return _join_pieces(self._convert_children(parent, ""))

    def _convert_children(self, parent: Element, link: str) -> Iterator[_Piece]:
        for child in parent:
            match child.tag:
                case "r":
                    yield from self._convert_run(child, link)
                case "hyperlink":
                    yield from self._convert_children(child, self._get_link(child))
                case "fldSimple":
                    yield from self._convert_simple_field(child, link)
                case "oMath":
                    yield (
                        Appearance(),
                        convert_equation(child, lambda run: _join_pieces(self._convert_run(run, link))),
                    )
                case "oMathPara":
                    for equation in self._convert_children(child, link):
                        yield from ((Appearance(), LINE_BREAK), equation, (Appearance(), LINE_BREAK))
                case "subDoc" | "contentPart":
                    yield Appearance(), make_placeholder("embedded content")
                case tag if not tag.endswith("Pr"):
                    yield from self._convert_children(child, link)

    def _get_link(self, hyperlink: Element) -> str:
        """Return the URL of `hyperlink`, or an empty string if it leads to a bookmark, which a page lacks."""
        if not (relationship := self.part.relationships.get(hyperlink.get("r-id", ""))):
            return ""
        anchor = hyperlink.get("anchor")
        return f"{relationship.target.partition('#')[0]}#{anchor}" if anchor else relationship.target

    def _convert_simple_field(self, element: Element, link: str) -> Iterator[_Piece]:
        field = Field(element.get("instr", ""), is_in_result=element.find(".//r") is not None)
        self.fields.append(field)
        is_in_result, field.is_in_result = field.is_in_result, True
        pieces = list(self._convert_children(element, field.get_link() or link))
        self.fields[:] = [other for other in self.fields if other is not field]
        field.is_in_result = is_in_result
        yield from pieces
        if not self._is_in_instruction():
            yield Appearance(), field.render_html()

    def _convert_run(self, run: Element, link: str) -> Iterator[_Piece]:
        run_format = self.resolve_format(run)
        is_shown = not (run_format.is_hidden or run_format.is_struck)
        for child in run:
            if child.tag == "rPr" or (child.tag in _EMBEDDED_TAGS and not is_shown):
                continue
            content = self._convert_run_child(child, run_format)
            # A field's result is not shown while it is part of another field's instruction.
            if content and not (self._is_in_instruction() and (len(self.fields) > 1 or child.tag != "t")):
                for field in self.fields:
                    field.has_result = field.has_result or field.is_in_result
                field_link = next(filter(None, (field.get_link() for field in reversed(self.fields))), "")
                yield self._get_appearance(run, run_format, field_link or link), content

    def _is_in_instruction(self) -> bool:
        return not all(field.is_in_result for field in self.fields)

    def _convert_run_child(self, child: Element, run_format: RunFormat) -> str:
        match child.tag:
            case "t":
                text = (child.text or "").replace("\t", LINE_BREAK)
                return "".join(set_font(piece, font) for piece, font in run_format.split_by_font(text))
            case "sym":
                return _convert_symbol(child)
            case "fldChar":
                return self._update_fields(child)
            case "instrText" if self.fields and not self.fields[-1].is_in_result:
                self.fields[-1].instruction += child.text or ""
            case "ruby":
                base, annotation = (
                    "".join(map(self.convert_content, child.iterfind(tag))) for tag in ("rubyBase", "rt")
                )
                return base + (wrap_html("rt", annotation) if annotation else "")
            case tag if tag in _EMBEDDED_TAGS:
                return self.convert_embedded(child)
        return _CHARACTERS.get(child.tag, "")

    def _update_fields(self, character: Element) -> str:
        """Open, advance or close a field. Return what a closed field draws."""
        kind = character.get("fldCharType")
        if kind == "begin":
            self.fields.append(Field(form_data=character.find("ffData")))
        elif kind == "separate" and self.fields:
            self.fields[-1].is_in_result = True
        elif kind == "end" and self.fields:
            return self.fields.pop().render_html()
        return ""

    def _get_appearance(self, run: Element, run_format: RunFormat, link: str) -> Appearance:
        if run_format.is_hidden:
            return Appearance("display:none")
        if run_format.is_struck:
            return Appearance("text-decoration:line-through")
        declarations = {
            # A heading's own style is not emphasis.
            "font-weight:bold": is_enabled(run.find("rPr/b"))
            if self.is_heading
            else "b" in run_format.enabled,
            "font-style:italic": is_enabled(run.find("rPr/i"))
            if self.is_heading
            else "i" in run_format.enabled,
            "text-decoration:underline": "u" in run_format.enabled,
            _ALIGNMENTS.get(run_format.values.get("vertAlign", ""), ""): True,
            f"mso-text-raise:{run_format.raise_points}pt": bool(run_format.raise_points),
        }
        doubt = ""
        if run.get(PLACEHOLDER_ATTRIBUTE):
            doubt = "This is the prompt of a form field that was not filled in."
        elif _is_white(run_format) and not self.has_backdrop():
            doubt = "This text is white, and may not be visible in the document."
        style = ";".join(declaration for declaration, is_on in declarations.items() if declaration and is_on)
        return Appearance(style, link, doubt)


def _is_white(run_format: RunFormat) -> bool:
    return run_format.values.get("color", "").upper() == "FFFFFF" and "highlight" not in run_format.enabled


def _convert_symbol(symbol: Element) -> str:
    digits, font = symbol.get("char", ""), symbol.get("font", "")
    code = int(digits, 16) if re.fullmatch("[0-9a-fA-F]{1,4}", digits) else 0
    if not 0x20 <= code < 0xFFFE:
        return make_placeholder("symbol")
    # The private-use form marks the code as the font's own, so that it is not taken for a typed character.
    return set_font(chr(code + PRIVATE_USE_OFFSET * (code <= 0xFF and is_symbol_font(font))), font)


def _join_pieces(pieces: Iterator[_Piece]) -> str:
    html_parts = []
    for appearance, group in groupby(pieces, lambda piece: piece[0]):
        content = "".join(piece[1] for piece in group)
        attributes = {"style": appearance.style, "href": appearance.link, "data-uncertain": appearance.doubt}
        tag = "a" if appearance.link else "span"
        html_parts.append(wrap_html(tag, content, attributes) if any(attributes.values()) else content)
    return "".join(html_parts)
