"""Word's equations (OMML) as MathML."""

from collections.abc import Callable
from html import escape

from sanketvaani.engine.documents.inline_text import WORD_BOUNDARY
from sanketvaani.engine.documents.word.markup import wrap_html
from sanketvaani.engine.documents.word.package import Element, get_value

_ROWS = ("oMath", "e", "num", "den", "sup", "sub", "deg", "fName", "lim", "box", "borderBox", "mr")
_LAYOUTS = {"f": "mfrac", "sSup": "msup", "sSub": "msub", "sSubSup": "msubsup"}


def convert_equation(equation: Element, convert_run: Callable[[Element], str]) -> str:
    """Return the oMath element `equation` as MathML. `convert_run` returns the HTML of a run of text."""
    return wrap_html("math", _convert_element(equation, convert_run))


def _convert_element(element: Element, convert_run: Callable[[Element], str]) -> str:
    tag = element.tag
    if tag == "r":
        return convert_run(element)
    parts = [
        part
        for child in element
        if not child.tag.endswith("Pr")
        if (part := _convert_element(child, convert_run))
    ]
    if not parts:
        return ""
    if tag in _ROWS:
        return wrap_html("mrow", "".join(parts))
    if tag in _LAYOUTS:
        has_no_bar = get_value(element, "fPr/type") == "noBar"
        return wrap_html(_LAYOUTS[tag], "".join(parts), {"linethickness": "0" * has_no_bar})
    if tag == "d":
        opening, separator, closing = (
            escape(get_value(element, f"dPr/{name}Chr", default))
            for name, default in (("beg", "("), ("sep", "|"), ("end", ")"))
        )
        return wrap_html("mrow", opening + separator.join(parts) + closing)
    if tag == "rad":
        return (
            wrap_html("msqrt", parts[0]) if len(parts) == 1 else wrap_html("mroot", f"{parts[0]}√{parts[1]}")
        )
    if tag == "func":
        return wrap_html("mrow", WORD_BOUNDARY.join(parts))
    # Sums, matrices, accents and the like have no one-line form, so they become an element that is flagged.
    return wrap_html(
        "mtable", escape(get_value(element, "naryPr/chr", "∫" * (tag == "nary"))) + "".join(parts)
    )
