"""The rectangles that a page's rules enclose, nested, with the text in each."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from sanketvaani.engine.documents.pdf.geometry import Box, Rule, find_components, get_bounds, merge_rules
from sanketvaani.engine.documents.pdf.graphics import Graphics
from sanketvaani.engine.documents.pdf.spans import BULLETS, Span

TOLERANCE = 3  # points by which rules may miss each other
_MIN_SIDE = 6


@dataclass(slots=True, eq=False)
class Frame(Box):
    """A box or a table cell."""

    spans: list[Span] = field(default_factory=list)  # those that are in no child
    children: list[Frame] = field(default_factory=list)

    @property
    def has_text(self) -> bool:
        return bool(self.spans) or any(child.has_text for child in self.children)

    @property
    def all_spans(self) -> list[Span]:
        return self.spans + [span for child in self.children for span in child.all_spans]


def build_frames(bounds: Box, graphics: Graphics, spans: list[Span]) -> Frame:
    """Return the page as a tree of frames, with each of `spans` in the smallest frame around it."""
    horizontals, verticals = (
        [rule for rule in merge_rules(rules, TOLERANCE) if rule.end - rule.start > _MIN_SIDE]
        for rules in (graphics.horizontals, graphics.verticals)
    )
    horizontals, verticals = _close_open_grids(horizontals, verticals)
    root = Frame(*bounds.corners)
    for frame in sorted(_find_rectangles(horizontals, verticals), key=lambda frame: -frame.area):
        parent = root
        while child := next((child for child in parent.children if child.contains(frame, TOLERANCE)), None):
            parent = child
        parent.children.append(frame)
    for span in spans:
        parent = root
        while child := next((child for child in reversed(parent.children) if _holds_span(child, span)), None):
            parent = child
        parent.spans.append(span)
    _dissolve_highlights(root)
    _dissolve_stripes(root)
    return root


def _holds_span(frame: Frame, span: Span) -> bool:
    return frame.contains_centre(span) and (bool(span.angle) or span.width < frame.width + 2 * span.size)


def _dissolve_highlights(parent: Frame) -> None:
    """Remove the frames that only mark some words of a line, or that are a table cell's inner shading."""
    for child in list(parent.children):
        _dissolve_highlights(child)
        if child.children or not child.spans:
            continue
        size, baseline = child.spans[0].size, child.spans[0].baseline
        is_inline = child.height < 1.7 * size and any(
            abs(span.baseline - baseline) < 1 and max(span.left - child.right, child.left - span.right) < size
            for span in parent.spans
        )
        if (
            is_inline
            or all(span.text in BULLETS for span in child.spans)
            or (len(parent.children) == 1 and parent.height < 5 * size)
        ):
            parent.children.remove(child)
            parent.spans += child.spans


def _dissolve_stripes(parent: Frame) -> None:
    """Remove the frames that shade single rows of a table whose other rows have no frame."""
    for child in parent.children:
        _dissolve_stripes(child)
    for group in group_frames(parent.children) if parent.spans else []:
        stripe, spans = get_bounds(group), [span for frame in group for span in frame.spans]
        if (
            not _has_columns(spans)
            or stripe.height > 4 * spans[0].size
            or any(frame.children for frame in group)
        ):
            continue
        reach = 2 * spans[0].size
        above = Box(stripe.left, stripe.top - reach, stripe.right, stripe.top)
        below = Box(stripe.left, stripe.bottom, stripe.right, stripe.bottom + reach)
        is_one_row = all(frame.height > stripe.height - TOLERANCE for frame in group)
        if is_one_row and any(
            _has_columns(list(filter(side.contains_centre, parent.spans))) for side in (above, below)
        ):
            parent.children = [child for child in parent.children if child not in group]
            parent.spans += spans


def _has_columns(spans: list[Span]) -> bool:
    ordered = sorted(spans, key=lambda span: span.left)
    rights = accumulate((span.right for span in ordered), max)
    return any(span.left - right > span.size for span, right in zip(ordered[1:], rights, strict=False))


def _find_crossings(horizontals: list[Rule], verticals: list[Rule]) -> list[list[int]]:
    """Return the indexes of the sorted `verticals` that each of `horizontals` meets."""
    positions = [rule.position for rule in verticals]
    return [
        [
            index
            for index in range(
                bisect_left(positions, start - TOLERANCE), bisect_right(positions, end + TOLERANCE)
            )
            if verticals[index].start - TOLERANCE <= y <= verticals[index].end + TOLERANCE
        ]
        for y, start, end in horizontals
    ]


def _close_open_grids(horizontals: list[Rule], verticals: list[Rule]) -> tuple[list[Rule], list[Rule]]:
    """Add the outer borders that a table lacks, where several of its rules end in line."""
    count = len(horizontals)
    crossings = _find_crossings(horizontals, verticals)
    links = ((index, count + other) for index, others in enumerate(crossings) for other in others)
    added: tuple[list[Rule], list[Rule]] = [], []
    for indexes in find_components(list(range(count + len(verticals))), links):
        across = [horizontals[index] for index in indexes if index < count]
        down = [verticals[index - count] for index in indexes if index >= count]
        for rules, borders in ((across, added[1]), (down, added[0])) if across and down else ():
            for ends in ([rule.start for rule in rules], [rule.end for rule in rules]):
                edge = min(ends) if ends[0] == rules[0].start else max(ends)
                aligned = [rule for rule, end in zip(rules, ends, strict=True) if abs(end - edge) < TOLERANCE]
                others = down if rules is across else across
                if 2 * len(aligned) > len(rules) and all(
                    abs(rule.position - edge) > _MIN_SIDE for rule in others
                ):
                    start, end = min(rule.start for rule in others), max(rule.end for rule in others)
                    borders.append(Rule(edge, start, end))
    return sorted(horizontals + added[0]), sorted(verticals + added[1])


def _find_rectangles(horizontals: list[Rule], verticals: list[Rule]) -> Iterator[Frame]:
    """Yield the smallest closed rectangle that has each crossing as its top left corner."""
    crossings = _find_crossings(horizontals, verticals)
    crossing_sets = [set(indexes) for indexes in crossings]
    rows_by_vertical = defaultdict(list)
    for row, indexes in enumerate(crossings):
        for index in indexes:
            rows_by_vertical[index].append(row)
    for row, indexes in enumerate(crossings):
        top = horizontals[row].position
        for order, index in enumerate(indexes):
            left, rows = verticals[index].position, rows_by_vertical[index]
            corners = (
                (verticals[other].position, horizontals[lower].position)
                for lower in rows[bisect_right(rows, row) :]
                for other in indexes[order + 1 :]
                if other in crossing_sets[lower]
            )
            right, bottom = next(corners, (left, top))
            if min(right - left, bottom - top) > _MIN_SIDE:
                yield Frame(left, top, right, bottom)


def group_frames(frames: list[Frame]) -> list[list[Frame]]:
    """Group sibling `frames` into the grids that they form. A box by itself is a group of one."""
    cells = [frame for frame in frames if not any(child.has_text for child in frame.children)]
    groups = [[frame] for frame in frames if frame not in cells]
    for group in _group_adjacent(cells, allows_merged=True):
        bounds = get_bounds(group)
        is_tiled = 0.85 < sum(frame.area for frame in group) / bounds.area < 1.05
        if is_tiled and not any(bounds.contains_centre(other[0]) for other in groups if other[0].has_text):
            groups.append(group)
        else:
            groups += _group_adjacent([frame for frame in group if frame.has_text], allows_merged=False)
    return groups


def _group_adjacent(frames: list[Frame], allows_merged: bool) -> list[list[Frame]]:
    def is_aligned(start: float, end: float, other_start: float, other_end: float) -> bool:
        offsets = other_start - start, end - other_end
        if allows_merged:
            return min(map(abs, offsets)) < 2 * TOLERANCE
        return max(map(abs, offsets)) < 2 * TOLERANCE

    frames = sorted(frames, key=lambda frame: frame.top)
    links = []
    for index, frame in enumerate(frames):
        for other_index in range(index + 1, len(frames)):
            if (other := frames[other_index]).top > frame.bottom + TOLERANCE:
                break
            if abs(other.top - frame.bottom) <= TOLERANCE:
                is_adjacent = is_aligned(frame.left, frame.right, other.left, other.right)
            else:
                distance = min(abs(other.left - frame.right), abs(frame.left - other.right))
                is_adjacent = distance <= TOLERANCE and is_aligned(
                    frame.top, frame.bottom, other.top, other.bottom
                )
            if is_adjacent:
                links.append((index, other_index))
    return find_components(frames, links)
