"""Word's fields. Most store their result as text, but some are drawn from their instruction alone."""

import re
from dataclasses import dataclass
from html import escape
from itertools import pairwise

from sanketvaani.engine.documents.word.markup import make_placeholder, set_font, wrap_html
from sanketvaani.engine.documents.word.package import Element, get_value, is_enabled, parse_integer

_INVISIBLE_FIELDS = (
    "",
    "XE",
    "TC",
    "TA",
    "RD",
    "SET",
    "ASK",
    "PRIVATE",
    "ADVANCE",
    "ADDIN",
    "PRINT",
    "FORMTEXT",
)
_ARGUMENT = re.compile(r'"([^"]*)"|(\S+)')
_FRACTION = re.compile(r"\s*EQ\s*\\f\s*\(([^\\(),;]+)[,;]([^\\(),;]+)\)\s*", re.I)


@dataclass
class Field:
    instruction: str = ""
    form_data: Element | None = None
    is_in_result: bool = False
    has_result: bool = False

    def get_link(self) -> str:
        """Return the URL of a HYPERLINK field that leads out of the document, or an empty string."""
        name, *arguments = self._split_instruction()
        if name != "HYPERLINK":
            return ""
        anchor = _get_switch(arguments, "\\l")
        is_value = [previous not in ("\\l", "\\o", "\\t") for previous in ["", *arguments]]
        urls = [
            word for word, is_url in zip(arguments, is_value, strict=False) if is_url and word[:1] != "\\"
        ]
        return urls[0] + (f"#{anchor}" if anchor else "") if urls else ""

    def render_html(self) -> str:
        """Return the HTML that Word draws for this field, if it has stored no result."""
        name, *arguments = self._split_instruction()
        if self.has_result or name in _INVISIBLE_FIELDS:
            return ""
        if name == "SYMBOL" and arguments and (code := _parse_character_code(arguments[0])):
            return set_font(chr(code), _get_switch(arguments, "\\f"))
        if fraction := _FRACTION.fullmatch(self.instruction):
            operands = "".join(wrap_html("mtext", escape(operand.strip())) for operand in fraction.groups())
            return wrap_html("math", wrap_html("mfrac", operands))
        if name in ("MACROBUTTON", "GOTOBUTTON"):
            return escape(" ".join(arguments[1:]))
        if self.form_data is not None and (control := _draw_form_control(self.form_data)):
            return control
        return "" if self.is_in_result and name != "EQ" else make_placeholder(f"{name[:20]} field")

    def _split_instruction(self) -> list[str]:
        words = [in_quotes or bare for in_quotes, bare in _ARGUMENT.findall(self.instruction[:4000])] or [""]
        return [words[0].upper(), *words[1:]]


def _get_switch(arguments: list[str], switch: str) -> str:
    return dict(pairwise(arguments)).get(switch, "")


def _parse_character_code(text: str) -> int:
    code = int(text, 16) if re.fullmatch(r"0[xX][0-9a-fA-F]{1,4}", text) else parse_integer(text)
    return code if 0x20 <= code < 0xD800 or 0xE000 <= code < 0xFFFE else 0


def _draw_form_control(form_data: Element) -> str:
    if (box := form_data.find("checkBox")) is not None:
        state = box.find("checked")
        return "☑" if is_enabled(box.find("default") if state is None else state) else "☐"
    entries = [entry.get("val", "") for entry in form_data.iterfind("ddList/listEntry")]
    index = parse_integer(get_value(form_data, "ddList/result") or get_value(form_data, "ddList/default"))
    return escape(entries[index]) if 0 <= index < len(entries) else ""
