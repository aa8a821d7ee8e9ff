"""MathML as a line of text. Word's equations are converted to MathML, and come through here too."""

import re

from lxml.html import HtmlElement

from sanketvaani.engine.documents.html_visibility import discard_element
from sanketvaani.engine.documents.inline_text import WORD_BOUNDARY
from sanketvaani.engine.documents.runs import clean_text

_LINEAR_TAGS = frozenset({"math", "mrow", "mi", "mn", "mo", "ms", "mtext", "mstyle", "mpadded", "semantics"})
_UNSHOWN_TAGS = frozenset({"annotation", "annotation-xml", "mphantom"})
_SCRIPT_TAGS = {"msup": ["sup"], "msub": ["sub"], "msubsup": ["sub", "sup"]}
_FENCES = {"open": "(", "separators": ",", "close": ")"}
MATH_TAGS = _LINEAR_TAGS.union(_UNSHOWN_TAGS, _SCRIPT_TAGS, ["mfrac", "msqrt", "mroot", "mfenced", "mspace"])

_SINGLE_TERM = re.compile(rf"[\s{WORD_BOUNDARY}]*+(?:[\d.,]+|[^\W\d]+)[\s{WORD_BOUNDARY}]*")


def flatten_math(root: HtmlElement) -> None:
    """Rewrite each equation in `root` as inline HTML. One that is not a single line is marked uncertain."""
    # KaTeX writes each equation twice, and this copy has denominators before their numerators.
    for copy in root.xpath("//*[@class='katex-html']"):
        discard_element(copy)
    for element in reversed(root.xpath("//math | //math//*")):
        for child in element:
            if child.tail and child.tail.isspace() and child.tag != "span":
                child.tail = WORD_BOUNDARY
        _flatten_element(element, [child for child in element if child.tag != "template"])


def _flatten_element(element: HtmlElement, children: list[HtmlElement]) -> None:
    tag = element.tag
    if tag in _UNSHOWN_TAGS:
        discard_element(element)
    elif tag == "mspace":
        element.text = " "
    elif tag == "mfrac" and len(children) == 2 and element.get("linethickness") != "0":
        if element.text_content().strip():
            numerator, denominator = (_get_parentheses(child) for child in children)
            separator = f"{numerator[1]}/{denominator[0]}"
            _join_children(element, WORD_BOUNDARY + numerator[0], separator, denominator[1] + WORD_BOUNDARY)
    elif tag in _SCRIPT_TAGS and len(children) == len(_SCRIPT_TAGS[tag]) + 1:
        for child, script_tag in zip(children[1:], _SCRIPT_TAGS[tag], strict=True):
            child.tag = script_tag
        _join_children(element, "", "", "")
    elif tag == "msqrt":
        _join_children(element, "√(", "", ")")
    elif tag == "mfenced":
        _join_children(
            element, *(clean_text(element.get(name, default))[:1] for name, default in _FENCES.items())
        )
    elif tag not in _LINEAR_TAGS and tag not in ("span", "font", "a", "br", "template"):
        _join_children(element, " ", " ", " ")
        element.set(
            "data-uncertain", "This equation does not fit on one line, so its parts may be misplaced."
        )


def _get_parentheses(operand: HtmlElement) -> tuple[str, str]:
    return ("", "") if _SINGLE_TERM.fullmatch(operand.text_content()) else ("(", ")")


def _join_children(element: HtmlElement, opening: str, separator: str, closing: str) -> None:
    """Write `opening`, `separator` and `closing` around and between the children of `element`."""
    for child, following in zip(element, [*[separator] * (len(element) - 1), closing], strict=False):
        child.tail = (child.tail or "").strip(WORD_BOUNDARY).strip() + following
    element.text = opening + (element.text or "").strip() + ("" if len(element) else closing)
