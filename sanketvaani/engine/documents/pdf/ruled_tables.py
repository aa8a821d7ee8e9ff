"""Tables whose cells are enclosed by rules."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from sanketvaani.engine.documents.pdf.elements import (
    Cell,
    Table,
    group_bands,
    has_digit,
    make_line,
)
from sanketvaani.engine.documents.pdf.frames import TOLERANCE, Frame
from sanketvaani.engine.documents.pdf.geometry import Box, cluster_values, get_bounds
from sanketvaani.engine.documents.pdf.gutters import count_crossings, find_gaps
from sanketvaani.engine.documents.pdf.spans import (
    Fragment,
    Span,
    build_fragments,
    group_drawn_rows,
    is_one_line,
    make_fragment,
)

SPLIT_ROW = "One ruled row held several rows of values, which were matched by their height on the page."
STACKED = "This cell holds several values, so check which one belongs to which row."
COLUMNS_IN_CELL = "This cell has columns within it, so check which words belong together."
OVERLAPPING = "Cells overlap here, so check which words belong together."

_VALUE = re.compile(r"[<>≤≥]?\s*[\d¼-¾](?:[\d¼-¾.,/ –-]|to )*(?<![,/–-])(?P<unit>[^\W\d][\w /]{0,15}|%|)")


@dataclass(slots=True, eq=False)
class _Area(Box):
    """A cell, before its text is read."""

    fragments: list[Fragment]
    rotated: list[Span]
    uncertain: str = ""


def read_ruled_table(frames: list[Frame]) -> Table | None:
    """Return the grid of `frames` as a table, or None if they are only boxes that share borders."""
    if len(frames) < 2 or not any(frame.has_text for frame in frames):
        return None
    areas = [
        _Area(*frame.corners, build_fragments(frame.spans), [span for span in frame.spans if span.angle])
        for frame in frames
    ]
    filled = [area for area in areas if area.fragments or area.rotated]
    if _are_headed_boxes(filled):
        return None
    # One filled cell in a row of several may be the end of a row from the page before.
    is_last_row = len(areas) > 2 and len(cluster_values(areas, lambda area: area.top, TOLERANCE)) == 1
    if len(cluster_values(filled, lambda area: area.left, 2 * TOLERANCE)) < 2 and not is_last_row:
        return None
    areas = _split_rows(_split_columns(areas))
    lefts, tops = (
        [group[0] for group in cluster_values(values, float, 2 * TOLERANCE)]
        for values in ([area.left for area in areas], [area.top for area in areas])
    )
    grid = [[Cell() for _ in lefts] for _ in tops]
    for area in areas:
        if not (cell := _read_cell(area)).lines:
            continue
        rows, columns = _find_range(tops, area.top, area.bottom), _find_range(lefts, area.left, area.right)
        if free := [(row, column) for row in rows for column in columns if not grid[row][column].lines]:
            for row, column in free:
                grid[row][column] = cell
        else:
            occupant = grid[rows[0]][columns[0]]
            occupant.lines += cell.lines
            occupant.uncertain = OVERLAPPING
    return Table(
        *get_bounds(frames).corners, _transpose_grid(_remove_redundant(_transpose_grid(_remove_empty(grid))))
    )


def _find_range(starts: list[float], low: float, high: float) -> range:
    first = bisect_right(starts, low) - 1
    return range(first, max(first + 1, bisect_right(starts, high - 2 * TOLERANCE)))


def _transpose_grid(grid: list[list[Cell]]) -> list[list[Cell]]:
    return [list(row) for row in zip(*grid, strict=True)]


def _remove_empty(rows: list[list[Cell]]) -> list[list[Cell]]:
    return _remove_redundant([row for row in rows if any(cell.lines for cell in row)])


def _remove_redundant(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Return `rows` without those whose every text is that of a merged cell in a neighbouring row."""
    retained: list[list[Cell]] = []
    for row in rows:
        filled, previous = (
            {cell for cell in cells if cell.lines} for cells in (row, retained[-1] if retained else [])
        )
        if previous and previous < filled:
            retained[-1] = row
        elif not filled or filled - previous:
            retained.append(row)
    return retained


def _are_headed_boxes(areas: list[_Area]) -> bool:
    """Return whether `areas` stand alone, each with a heading over some sentences, and form no rows."""
    larger_count = bold_count = 0
    for area in areas:
        lines = sorted(area.fragments, key=lambda fragment: fragment.top)
        if sum(len(line.text.split()) for line in lines[1:]) > 2:
            larger_count += lines[0].size > 1.15 * median(line.size for line in lines[1:])
            bold_count += lines[0].is_bold and not lines[1].is_bold
    return 2 * larger_count > len(areas) or bold_count == len(areas) > 1


def _split_columns(areas: list[_Area]) -> list[_Area]:
    """Split each ruled column in which a wide gap runs down through several cells."""
    result = []
    for same_left in cluster_values(areas, lambda area: area.left, TOLERANCE):
        for column in cluster_values(same_left, lambda area: area.right, TOLERANCE):
            gapped = [area for area in column if _find_inner_gaps(area.fragments)]
            gaps = _find_inner_gaps([fragment for area in gapped for fragment in area.fragments])
            # A line with text on only one side of the gap may be the wrapped end of the line above.
            gaps = [x for x in gaps if all(_is_divided(area.fragments, x) for area in gapped)]
            if len(gapped) < 2 or 2 * len(gapped) < sum(bool(area.fragments) for area in column) or not gaps:
                result += column
                continue
            for area in column:
                cuts = [x for x in gaps if not any(item.left < x < item.right for item in area.fragments)]
                for left, right in pairwise([area.left, *cuts, area.right]):
                    own = [item for item in area.fragments if left <= (item.left + item.right) / 2 < right]
                    result.append(
                        _Area(left, area.top, right, area.bottom, own, area.rotated * (left == area.left))
                    )
    return result


def _is_divided(fragments: list[Fragment], x: float) -> bool:
    is_drawn_apart = count_crossings([*fragments], x) == 1
    return is_drawn_apart or all(band[0].right < x < band[-1].left for band in group_bands(fragments))


def _find_inner_gaps(fragments: list[Fragment]) -> list[float]:
    if len(fragments) < 2:
        return []
    bounds = get_bounds(fragments)
    gaps = find_gaps(fragments, bounds.left, bounds.right)
    return [(left + right) / 2 for left, right in gaps if right - left > 1.5 * fragments[0].size]


def _split_rows(areas: list[_Area]) -> list[_Area]:
    """Split each ruled row whose cells hold lists of values, one to a line. Flag the irregular ones."""
    result = []
    for row in cluster_values(areas, lambda area: area.top, TOLERANCE):
        first, *others = sorted(row, key=lambda area: area.left)
        stacks = [area for area in others if _is_value_list(area.fragments)]
        if not stacks:
            result += row
            continue
        tops = [band[0].top - 0.4 * band[0].size for band in group_bands(stacks[0].fragments)]
        is_regular = all(
            {bisect_right(tops, fragment.top) for fragment in area.fragments} == set(range(1, len(tops) + 1))
            for area in (first, *stacks)
        )
        if not is_regular or any(abs(area.bottom - first.bottom) > TOLERANCE for area in stacks):
            for area in stacks:
                area.uncertain = STACKED
            result += row
            continue
        is_exact = all(len(area.fragments) == len(tops) for area in row)
        for area in row:
            if area is not first and area not in stacks and len(group_bands(area.fragments)) != len(tops):
                area.uncertain = SPLIT_ROW
                result.append(area)
                continue
            for index, (top, bottom) in enumerate(pairwise([area.top, *tops[1:], area.bottom])):
                own = [item for item in area.fragments if bisect_right(tops[1:], item.top) == index]
                reason = SPLIT_ROW if area in stacks and not (is_exact and len(tops) > 2) else ""
                result.append(_Area(area.left, top, area.right, bottom, own, area.rotated, reason))
    return result


def _is_value_list(fragments: list[Fragment]) -> bool:
    """Return whether `fragments` are one value a line, and not one phrase that wraps before a number."""
    values = [_VALUE.fullmatch(band[0].text) if len(band) == 1 else None for band in group_bands(fragments)]
    units = {value["unit"].strip().rstrip("s").lower() if value else None for value in values}
    return len(values) > 1 and None not in units and (len(units) == 1 or len(values) > 2)


def _read_cell(area: _Area) -> Cell:
    bands = group_bands(area.fragments)
    gapped = [
        band for band in bands if len(band) > 1 and has_digit(band[0].text) and has_digit(band[-1].text)
    ]
    is_drawn_apart = any(count_crossings([*area.fragments], x) == 1 for x in _find_inner_gaps(area.fragments))
    if is_drawn_apart or not all(map(is_one_line, bands)):
        bands = group_drawn_rows(area.fragments)
    bands[:0] = ([make_fragment([span])] for span in area.rotated)
    reason = area.uncertain or (COLUMNS_IN_CELL if len(gapped) > 1 else "")
    return Cell([make_line(band, area) for band in bands], reason)
