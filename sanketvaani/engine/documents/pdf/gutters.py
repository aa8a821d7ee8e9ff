"""Vertical strips of white space, which separate columns of text or of a table."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from sanketvaani.engine.documents.pdf.elements import Panel
from sanketvaani.engine.documents.pdf.geometry import Box
from sanketvaani.engine.documents.pdf.spans import Fragment

type Item = Fragment | Panel

_MIN_WIDTH = 0.8  # ems
_MIN_WIDTH_BESIDE_PANEL = 1  # points


class Gutter(NamedTuple):
    x: float
    start: int  # the index of its first band
    end: int  # the index after its last band


def find_gaps(boxes: Sequence[Box], left: float, right: float) -> list[tuple[float, float]]:
    """Return the intervals from `left` to `right` that none of `boxes` covers."""
    gaps = []
    for box in sorted(boxes, key=lambda box: box.left):
        inset = 2 if isinstance(box, Panel) else 0  # boxes may share a border
        if box.left + inset > left:
            gaps.append((left, box.left + inset))
        left = max(left, box.right - inset)
    return [*gaps, (left, right)] if left < right else gaps


def find_gutter(bands: list[list[Item]], size: float) -> Gutter | None:
    """Return the gutter with the most text beside it, where `size` is that of the text in `bands`."""
    items = [item for band in bands for item in band]
    left, right = min(item.left for item in items), max(item.right for item in items)
    has_panels = any(isinstance(item, Panel) for item in items)
    min_width = _MIN_WIDTH_BESIDE_PANEL if has_panels else _MIN_WIDTH * size
    open_strips: dict[tuple[float, float], int] = {}
    candidates = []
    for index, band in enumerate([*bands, None]):
        gaps = find_gaps(band, left, right) if band else []
        narrowed: dict[tuple[float, float], int] = {}
        for (low, high), start in open_strips.items():
            parts = [(max(low, gap[0]), min(high, gap[1])) for gap in gaps]
            parts = [part for part in parts if part[1] - part[0] >= min_width]
            for part in parts:
                narrowed[part] = min(start, narrowed.get(part, start))
            if not parts and left < low and high < right:
                candidates.append((low, high, start, index))
        for gap in gaps:
            narrowed.setdefault(gap, index)
        open_strips = narrowed
    scored = []
    for low, high, start, end in candidates:
        gutter = _trim_gutter(bands, Gutter((low + high) / 2, start, end))
        if gutter and (score := _score_gutter(bands, gutter, (high - low) / size)):
            scored.append((score, gutter))
    return max(scored)[1] if scored else None


def split_items(items: list[Item], x: float) -> tuple[list[Item], list[Item]]:
    return (
        [item for item in items if item.left + item.right < 2 * x],
        [item for item in items if item.left + item.right >= 2 * x],
    )


def count_crossings(items: list[Item], x: float) -> int:
    """Return how often the order of drawing of `items` crosses `x`: about once for columns of text."""
    sides = [item.left + item.right < 2 * x for item in sorted(items, key=lambda item: item.index)]
    return sum(first != second for first, second in pairwise(sides))


def _trim_gutter(bands: list[list[Item]], gutter: Gutter) -> Gutter | None:
    """Drop the bands at each end of `gutter` that are drawn before or after both of its columns."""
    x, start, end = gutter
    lefts, rights = zip(*(split_items(band, x) for band in bands[start:end]), strict=True)
    left_offsets = [offset for offset, items in enumerate(lefts) if items]
    right_offsets = [offset for offset, items in enumerate(rights) if items]
    if not left_offsets or not right_offsets:
        return None
    first, last = max(left_offsets[0], right_offsets[0]), min(left_offsets[-1], right_offsets[-1])
    if first > last:
        return None
    left_indexes = [item.index for items in lefts[first : last + 1] for item in items]
    right_indexes = [item.index for items in rights[first : last + 1] for item in items]
    if not left_indexes or not right_indexes:
        return None

    while first > 0 and (
        _is_attached(bands, start + first)
        or (rights[first - 1] and rights[first - 1][0].index > min(left_indexes))
    ):
        first -= 1
    while last + 1 < end - start and (
        _is_attached(bands, start + last + 1)
        or not lefts[last + 1]
        or min(left_indexes) < lefts[last + 1][0].index < max(right_indexes)
    ):
        last += 1
    return Gutter(x, start + first, start + last + 1)


def _is_attached(bands: list[list[Item]], index: int) -> bool:
    """Return whether band `index` is as close to the band above as the lines of a paragraph are."""
    if not 0 < index < len(bands):
        return False
    upper, lower = bands[index - 1 : index + 1]
    gap = min(item.top for item in lower) - max(item.bottom for item in upper)
    return gap < 0.6 * min(item.height for item in upper + lower)


def _score_gutter(bands: list[list[Item]], gutter: Gutter, width: float) -> float:
    """Return how much content `gutter` separates, or 0 if it is a chance gap. `width` is in ems."""
    items = [item for band in bands[gutter.start : gutter.end] for item in band]
    sides = split_items(items, gutter.x)
    height = max(item.bottom for item in items) - min(item.top for item in items)
    if not any(isinstance(item, Panel) for item in items):
        row_count, max_row_count = sorted(len({round(item.top / 3) for item in side}) for side in sides)
        is_drawn_apart = count_crossings(items, gutter.x) == 1 and max_row_count > 1
        # Stretched spaces in justified lines can fall one above another.
        is_river = row_count < 3 and not is_drawn_apart and width < 1.2
        if width < _MIN_WIDTH or is_river or (row_count < 2 and not is_drawn_apart):
            return 0
    cut_count = _is_attached(bands, gutter.start) + _is_attached(bands, gutter.end)
    if gutter.start:
        above = bands[gutter.start - 1]
        is_clear = not any(item.left < gutter.x < item.right for item in above)
        cut_count += is_clear and all(split_items(above, gutter.x))  # it may hold the columns' headings
    return height * 0.3**cut_count * (2 if count_crossings(items, gutter.x) == 1 else 1)
