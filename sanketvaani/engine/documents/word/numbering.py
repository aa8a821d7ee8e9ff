"""The automatic numbers and bullets of paragraphs, which a Word file does not store as text."""

import re
from collections import defaultdict
from dataclasses import dataclass

from sanketvaani.engine.documents.list_numbers import format_list_number
from sanketvaani.engine.documents.word.package import Element, get_value, is_enabled, parse_integer

_LEVEL_COUNT = 9
_DEFAULT_INDENT = 360  # twips for each level
_INDENT_TOLERANCE = 100  # twips


@dataclass(frozen=True)
class ListLabel:
    text: str
    font: str
    list_id: str
    level: int  # from 0
    indent: int  # twips

    def is_nested_under(self, other: ListLabel) -> bool:
        """Return whether this item belongs under `other`. A sublist is often a separate, indented list."""
        if self.list_id == other.list_id:
            return self.level > other.level
        if abs(self.indent - other.indent) > _INDENT_TOLERANCE:
            return self.indent > other.indent
        return self.level > other.level


class Numbering:
    """The list definitions of one document, and the number that each list has reached."""

    def __init__(self, root: Element) -> None:
        self._instances = {instance.get("numId"): instance for instance in root.iterfind("num")}
        self._definitions = {
            element.get("abstractNumId"): element for element in root.iterfind("abstractNum")
        }
        self._by_style = {get_value(element, "styleLink"): element for element in self._definitions.values()}
        self._counters: defaultdict[str, dict[int, int]] = defaultdict(dict)
        self._used_levels: set[tuple[str, int]] = set()

    def advance_counter(self, paragraph: Element, style_chain: list[Element]) -> ListLabel | None:
        """Count `paragraph` in its list and return its label, or None if it is in no list."""
        sources = [paragraph, *reversed(style_chain)]
        instance_id = next(filter(None, (get_value(source, "pPr/numPr/numId") for source in sources)), "")
        instance = self._instances.get(instance_id)
        definition = self._definitions.get(get_value(instance, "abstractNumId"))
        if instance is None or definition is None:
            return None
        if style_link := get_value(definition, "numStyleLink"):
            definition = self._by_style.get(style_link, definition)
        elements = [*definition.iterfind("lvl"), *instance.iterfind("lvlOverride/lvl")]
        levels = {parse_integer(element.get("ilvl")): element for element in elements}
        index = _find_level_index(sources, levels)
        if index not in levels or not 0 <= index < _LEVEL_COUNT:
            return None
        list_id = definition.get("abstractNumId", "")
        counters = self._count_item(self._counters[list_id], instance, levels, index)
        level = levels[index]
        indents = (source.find("pPr/ind") for source in (paragraph, level, *sources[1:]))
        raw_value = (ind.get("left") or ind.get("start") for ind in indents if ind is not None)
        indent = parse_integer(next(filter(None, raw_value), ""), _DEFAULT_INDENT * (index + 1))
        font = next((fonts.get("ascii", "") for fonts in level.iterfind("rPr/rFonts")), "")
        return ListLabel(_format_label(levels, index, counters), font, list_id, index, indent)

    def _count_item(
        self, counters: dict[int, int], instance: Element, levels: dict[int, Element], index: int
    ) -> dict[int, int]:
        def get_start(level_index: int) -> int:
            override = get_value(instance, f"lvlOverride[@ilvl='{level_index}']/startOverride")
            return parse_integer(override or get_value(levels.get(level_index), "start"), 1)

        key = instance.get("numId", ""), index
        if key not in self._used_levels and get_value(
            instance, f"lvlOverride[@ilvl='{index}']/startOverride"
        ):
            counters.pop(index, None)
        self._used_levels.add(key)
        for outer_index in range(index):
            counters.setdefault(outer_index, get_start(outer_index))
        counters[index] = counters[index] + 1 if index in counters else get_start(index)
        for inner_index in range(index + 1, _LEVEL_COUNT):
            if index < parse_integer(get_value(levels.get(inner_index), "lvlRestart"), inner_index):
                counters.pop(inner_index, None)
        return counters


def _find_level_index(sources: list[Element], levels: dict[int, Element]) -> int:
    by_style = {get_value(level, "pStyle"): index for index, level in levels.items()}
    for source in sources:
        if raw_value := get_value(source, "pPr/numPr/ilvl"):
            return parse_integer(raw_value)
        if (style_id := source.get("styleId")) and style_id in by_style:
            return by_style[style_id]
    return 0


def _format_label(levels: dict[int, Element], index: int, counters: dict[int, int]) -> str:
    level = levels[index]

    def format_placeholder(match: re.Match[str]) -> str:
        other = int(match[1]) - 1
        number_format = (
            "decimal" if is_enabled(level.find("isLgl")) else get_value(levels.get(other), "numFmt")
        )
        return format_list_number(counters[other], number_format) if other in counters else ""

    if is_enabled(level.find("rPr/vanish")):
        return ""
    if get_value(level, "numFmt") == "bullet":
        return get_value(level, "lvlText")[:100]
    return re.sub(r"%([1-9])", format_placeholder, get_value(level, "lvlText", f"%{index + 1}.")[:100])
