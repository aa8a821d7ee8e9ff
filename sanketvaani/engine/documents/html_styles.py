"""The CSS that changes what a page's text says: its visibility, font, position and decoration."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from lxml.html import HtmlElement

from sanketvaani.engine.documents.runs import clean_text

Style = dict[str, str]

_PROPERTIES = (
    *("display", "visibility", "mso-hide", "font-size", "font-family", "vertical-align"),
    *("text-decoration", "text-decoration-line"),
)
_MAX_RULES_PER_NAME = 50  # bounds the matching work for each element
_COMMENT = re.compile(r"/\*(?:(?!\*/).)*+(?:\*/)?|<!--|-->", re.S)
_COMPOUND_SELECTOR = re.compile(r"[A-Za-z][\w-]*+(?:[.#][\w-]++)*|(?:[.#][\w-]++)+")


@dataclass(frozen=True)
class _Rule:
    priority: tuple[int, ...]  # the selector's specificity, then the rule's position
    steps: list[tuple[bool, set[str]]]  # whether a ">" precedes each compound selector, and its names
    declarations: str


def parse_style(declarations: str) -> Style:
    """Return the properties of a style attribute or rule. Of two with one name, the later wins."""
    pairs = (declaration.partition(":") for declaration in declarations.split(";"))
    return {name.strip().lower(): value.partition("!")[0].strip() for name, colon, value in pairs if colon}


def get_font_name(element: HtmlElement) -> str:
    """Return the first font that `element` itself names, or an empty string."""
    families = parse_style(element.get("style", "")).get("font-family") or element.get("face", "")
    return families.partition(",")[0].strip(" \"'")


def inline_style_sheets(root: HtmlElement) -> None:
    """Copy the page's own style rules into the style attributes of the elements that they match.

    Selectors may have tags, classes, ids, and descendant and child combinators. Others are ignored.
    """
    rules_by_name: defaultdict[str, list[_Rule]] = defaultdict(list)
    sheets = "\n".join(sheet.text or "" for sheet in root.iter("style") if sheet.get("media") != "print")
    for rule in _parse_rules(sheets):
        rules_by_name[min(rule.steps[-1][1])].append(rule)
    if not rules_by_name:
        return
    names = {element: _get_names(element) for element in root.iter("*")}
    for element, own_names in names.items():
        rules = [
            rule
            for name in own_names & rules_by_name.keys()
            for rule in rules_by_name[name][:_MAX_RULES_PER_NAME]
            if _is_match(rule, element, names)
        ]
        if rules:
            declarations = [rule.declarations for rule in sorted(rules, key=lambda rule: rule.priority)]
            element.set("style", clean_text(";".join([*declarations, element.get("style", "")])))


def _parse_rules(sheet: str) -> Iterator[_Rule]:
    preludes: list[str] = []
    for position, match in enumerate(re.finditer(r"([^{}]*+)([{}]|$)", _COMMENT.sub("", sheet))):
        if match[2] == "{":
            preludes.append(match[1].rpartition(";")[2].strip())
        elif preludes:
            selectors = preludes.pop()
            style = {name: value for name, value in parse_style(match[1]).items() if name in _PROPERTIES}
            if preludes:
                # Text that is shown on a screen of any size is kept, so conditional rules can only reveal.
                is_revealing = "print" not in preludes[0] and style.get("display", "none") != "none"
                style = {"display": style["display"]} if is_revealing else {}
            declarations = ";".join(f"{name}:{value[:100]}" for name, value in style.items())
            for selector in selectors.split(",") if style else []:
                if steps := _parse_selector(selector):
                    priority = selector.count("#"), selector.count("."), len(steps), position
                    yield _Rule(priority, steps, declarations)


def _parse_selector(selector: str) -> list[tuple[bool, set[str]]]:
    steps = []
    for combinator, compound in re.findall(r"(>?) ?([^ >]+)", " ".join(selector.split())):
        if not _COMPOUND_SELECTOR.fullmatch(compound):
            return []
        steps.append((bool(combinator), set(re.findall(r"[.#]?[\w-]+", compound.lower()))))
    return steps


def _get_names(element: HtmlElement) -> set[str]:
    classes = (f".{name}" for name in element.get("class", "").lower().split())
    return {element.tag, f"#{element.get('id', '').lower()}", *classes}


def _is_match(rule: _Rule, element: HtmlElement, names: dict[HtmlElement, set[str]]) -> bool:
    candidates = element.iterancestors()
    needs_parent, required_names = rule.steps[-1]
    if not required_names <= names[element]:
        return False
    for is_child, required_names in reversed(rule.steps[:-1]):
        for ancestor in candidates:
            if required_names <= names[ancestor]:
                break
            if needs_parent:
                return False
        else:
            return False
        needs_parent = is_child
    return True
