"""Text that a page hides or strikes through. Kept, it would turn "5 ml" into "105 ml"."""

import re

from lxml.html import HtmlElement

from sanketvaani.engine.documents.document import quote_excerpt
from sanketvaani.engine.documents.html_styles import Style, parse_style

STRUCK_TAGS = frozenset({"del", "s", "strike"})

_PANEL_CLASS = re.compile(r"accordion|collaps|expander|(?<![a-z])tabs?(?![a-z])|panel|toggle|faq")
_ZERO_SIZE = re.compile(r"0(?:\.0+)?(?:px|pt|r?em|%)?")


def discard_element(element: HtmlElement) -> None:
    """Make `element` an empty one that readers skip. Dropping it would copy the text before it each time."""
    element.clear(keep_tail=True)
    element.tag = "template"


def get_visible_text(element: HtmlElement) -> str:
    """Return the text of `element`, without its scripts and style sheets."""
    return " ".join(element.xpath(".//text()[not(ancestor::script|ancestor::style)]")).strip()


def remove_unshown_text(root: HtmlElement) -> list[str]:
    """Remove hidden and struck-through text from `root`, and return a note for each piece.

    The closed panels of tabs and accordions stay, as a visitor can open them.
    """
    notes = []
    controlled_ids = {name for names in root.xpath("//@aria-controls") for name in names.split()}
    # Some sites hide their whole content until a script has run.
    containers = set(root.xpath("//body | //main/ancestor-or-self::* | (//h1)[1]/ancestor::*"))
    pending = list(root.iterchildren("body"))
    while pending:
        element = pending.pop()
        style = parse_style(element.get("style", "").lower())
        is_collapsed = _is_collapsed(element, style)
        is_hidden = (is_collapsed or _is_invisible(element, style)) and not (
            element in containers or element.get("id") in controlled_ids or _is_panel(element)
        )
        if not (is_hidden or _is_struck(element, style)):
            pending += element.iterchildren("*", reversed=True)
            continue
        if text := get_visible_text(element):
            notes.append(
                f"Left out {'hidden' if is_hidden else 'struck-through'} text: {quote_excerpt(text)}."
            )
        if is_hidden and is_collapsed:
            discard_element(element)
        else:
            _remove_content(element)
    return notes


def _is_collapsed(element: HtmlElement, style: Style) -> bool:
    """Return whether `element` is hidden and takes no space."""
    has_attribute = element.get("hidden") not in (None, "until-found")
    return style.get("display", "none" if has_attribute else "") == "none" or style.get("mso-hide") == "all"


def _is_invisible(element: HtmlElement, style: Style) -> bool:
    # A container's zero font size is a layout trick, which its children undo.
    has_no_size = not len(element) and _ZERO_SIZE.fullmatch(style.get("font-size", ""))
    return bool(has_no_size) or style.get("visibility") in ("hidden", "collapse")


def _is_panel(element: HtmlElement) -> bool:
    if element.tag not in ("div", "section", "dd"):
        return False
    return element.get("role") == "tabpanel" or bool(_PANEL_CLASS.search(element.get("class", "").lower()))


def _is_struck(element: HtmlElement, style: Style) -> bool:
    decoration = style.get("text-decoration", "") + style.get("text-decoration-line", "")
    return element.tag in STRUCK_TAGS or "line-through" in decoration


def _remove_content(element: HtmlElement) -> None:
    """Empty `element`. A cell or an item keeps its position, so that later ones keep theirs."""
    for target in element.xpath("self::tr/*") or [element]:
        target.text = None
        del target[:]
    if element.tag == "img":
        discard_element(element)
