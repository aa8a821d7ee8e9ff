"""The numbers and labels of HTML list items, including the lists that Word writes as paragraphs."""

import re

from lxml.html import HtmlElement

from sanketvaani.engine.documents.html_styles import get_font_name
from sanketvaani.engine.documents.html_visibility import discard_element
from sanketvaani.engine.documents.list_numbers import format_list_number
from sanketvaani.engine.documents.runs import clean_text, get_plain_text
from sanketvaani.engine.documents.symbol_fonts import decode_symbols, is_symbol_font

MARKER_CLASS = "word-marker"

_NUMBER_FORMATS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_DECIMAL_MARKER = re.compile(r"\(?(\d{1,9})[.)]?")
_LETTER_MARKER = re.compile(r"\(?([a-z]|[ivx]+)[.)]", re.I)
_CROSS_BULLETS = frozenset("×✕✖✗✘☒❌⌧🗴🗵🗶🗷🗙🚫🛇⦸")  # these say "do not"


def nest_marked_paragraphs(root: HtmlElement) -> None:
    """Turn the paragraphs that begin with a MARKER_CLASS bullet or number into nested lists."""
    open_lists: list[HtmlElement] = []
    last_numbers: dict[HtmlElement, int] = {}
    for marker in root.xpath(f"//p//span[@class='{MARKER_CLASS}']"):
        if (item := next(marker.iterancestors("p"), None)) is None:
            continue  # its paragraph had another marker, and is an item already
        label = _read_marker(marker)
        discard_element(marker)
        number = int(match[1]) if (match := _DECIMAL_MARKER.fullmatch(label)) else None
        tag = "ul" if number is None else "ol"
        level = re.search(r"level(\d)", item.get("style", ""))
        if not open_lists or item.getprevious() is not open_lists[0]:
            open_lists = []
        depth = min(max(1, int(level[1])) if level else 1, len(open_lists) + 1)
        del open_lists[depth:]
        if depth == len(open_lists):
            has_restarted = number is not None and number <= last_numbers.get(open_lists[-1], -1)
            if has_restarted or open_lists[-1].tag != tag:
                open_lists.pop()
        if depth > len(open_lists):
            new_list = root.makeelement(tag)
            (open_lists[-1].append if open_lists else item.addprevious)(new_list)
            open_lists.append(new_list)
        item.tag = "li"
        open_lists[-1].append(item)
        if number is not None:
            item.set("value", str(number))
            last_numbers[open_lists[-1]] = number
        elif label and _has_content(item):
            _prepend_label(item, label)


def label_list_items(root: HtmlElement) -> None:
    """Set each ordered list's `start`. One that does not count up by one gets its labels as text instead.

    Splitting such a list would cut its later items off from a lead-in such as "Do not:".
    """
    for element in root.xpath("//ol"):
        items = element.findall("li")
        step = -1 if element.get("reversed") is not None else 1
        number = _get_integer(element, "start", len(items) if step < 0 else 1) - step
        numbers = {}
        for item in items:
            number = _get_integer(item, "value", number + step)
            if _has_content(item):
                numbers[item] = number
        start = next(iter(numbers.values()), 1)
        number_format = _NUMBER_FORMATS.get(element.get("type", ""))
        if not number_format and start >= 0 and [*numbers.values()] == [*range(start, start + len(numbers))]:
            element.set("start", str(start))
            continue
        element.tag = "ul"
        for item, number in numbers.items():
            _prepend_label(
                item, f"({format_list_number(number, number_format)})" if number_format else f"{number}."
            )


def _read_marker(marker: HtmlElement) -> str:
    """Return the label that `marker` shows, or an empty string for a bullet that has no meaning."""
    font = next(filter(is_symbol_font, map(get_font_name, marker.iter("*"))), "")
    label = clean_text(get_plain_text(decode_symbols(marker.text_content(), font)))
    if label in _CROSS_BULLETS:
        return "✗"
    if letter := _LETTER_MARKER.fullmatch(label):
        return f"({letter[1]})"  # the form that the glosser knows as a marker
    return label if any(map(str.isalnum, label)) and (len(label) > 1 or label.isdigit()) else ""


def _has_content(item: HtmlElement) -> bool:
    return bool(item.text_content().strip()) or item.find(".//img") is not None


def _get_integer(element: HtmlElement, name: str, default: int) -> int:
    match = re.match(r"\s*([+-]?[0-9]{1,9})", element.get(name, ""))
    return int(match[1]) if match else default


def _prepend_label(item: HtmlElement, label: str) -> None:
    while not (item.text or "").strip() and len(item) and item[0].tag in ("p", "div"):
        item = item[0]
    item.text = f"{label} {item.text or ''}"
