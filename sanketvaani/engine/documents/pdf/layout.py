"""The reading order of a page: box by box, and column by column."""

from itertools import pairwise
from statistics import median

from sanketvaani.engine.documents.pdf.elements import (
    Element,
    Line,
    Panel,
    flag_elements,
    get_lines,
    group_bands,
    has_digit,
    make_line,
)
from sanketvaani.engine.documents.pdf.frames import Frame, group_frames
from sanketvaani.engine.documents.pdf.geometry import Box, get_bounds
from sanketvaani.engine.documents.pdf.gutters import Item, count_crossings, find_gutter, split_items
from sanketvaani.engine.documents.pdf.ruled_tables import read_ruled_table
from sanketvaani.engine.documents.pdf.spans import (
    MARKER,
    Fragment,
    build_fragments,
    is_one_line,
    make_fragment,
)
from sanketvaani.engine.documents.pdf.unruled_tables import read_unruled_table

TANGLED = "Blocks of text are interlocked here, so their order is a guess."
SEVERAL_HEADINGS = "These may be several headings, so check which text belongs under each."
CHART = "This box may be part of a chart, whose arrows were not read."
UNHEADED = "This box has no heading of its own, and may not belong under the one above."


def read_frame(frame: Frame) -> list[Element]:
    """Return the content of `frame` and of the frames within it, in reading order."""
    items: list[Item] = [*build_fragments(frame.spans)]
    boxes = []
    for group in group_frames(frame.children):
        if table := read_ruled_table(group):
            items.append(_make_panel(table, [table], group))
        else:
            boxes += [_make_panel(box, read_frame(box), [box]) for box in group if box.has_text]
    _relate_boxes(boxes)
    return _read_rotated(frame) + arrange_items(items + boxes)


def _make_panel(bounds: Box, elements: list[Element], frames: list[Frame]) -> Panel:
    index = min(span.glyphs[0].index for frame in frames for span in frame.all_spans)
    if isinstance(first := elements[0], Line):
        first.starts_box = True
    return Panel(*bounds.corners, elements, index)


def _read_rotated(frame: Frame) -> list[Element]:
    spans = [span for span in frame.spans if span.angle]
    return [make_line([make_fragment([span])], get_bounds(spans)) for span in spans]


def _relate_boxes(boxes: list[Panel]) -> None:
    """Rank the headings of sibling `boxes` equally, and flag the boxes whose relation is not clear."""
    _rank_equally([box.elements for box in boxes])
    if not any(len(band) > 1 for band in group_bands(boxes)):
        return
    texts = {box: " ".join(line.text for line in get_lines(box.elements)) for box in boxes}
    unheaded = [box for box in boxes if not _get_heading(box.elements)]
    labels = [box for box in unheaded if len(texts[box].split()) < 40 and any(map(str.isalpha, texts[box]))]
    for box in unheaded:
        if len(labels) > 2 and box in labels:
            flag_elements(box.elements, CHART)
        elif len(unheaded) < len(boxes) and has_digit(texts[box]) and not texts[box].isdigit():
            flag_elements(box.elements, UNHEADED)


def _get_heading(elements: list[Element]) -> Line | None:
    """Return the first of `elements` if it stands out from the rest."""
    first, *rest = get_lines(elements)
    if not rest or first is not elements[0]:
        return None
    is_larger = first.size > 1.1 * median(line.size for line in rest)
    return first if is_larger or (first.is_bold and not all(line.is_bold for line in rest)) else None


def _rank_equally(siblings: list[list[Element]]) -> None:
    """Give the headings of `siblings` one rank, so that one medicine's does not nest under another's."""
    headings = [heading for elements in siblings if (heading := _get_heading(elements))]
    for heading in headings if len(headings) > 1 else []:
        heading.heading_size = max(other.heading_size for other in headings)
        heading.starts_box = True


def arrange_items(items: list[Item]) -> list[Element]:
    """Return the lines and tables of `items` in reading order."""
    if not items:
        return []
    bands = group_bands(items)
    size = median([item.size for item in items if isinstance(item, Fragment)] or [10])
    gutter = find_gutter(bands, size) if any(len(band) > 1 for band in bands) else None
    if not gutter:
        column = get_bounds([item for item in items if isinstance(item, Fragment)] or items)
        return [element for band in bands for element in _read_band(band, column)]
    above, beside, below = map(
        _flatten_bands, (bands[: gutter.start], bands[gutter.start : gutter.end], bands[gutter.end :])
    )
    fragments = [item for item in beside if isinstance(item, Fragment)]
    if len(fragments) < len(beside) or not _is_table(fragments, gutter.x):
        return arrange_items(above) + _read_columns(beside, gutter.x, size) + arrange_items(below)
    for index in range(gutter.start + 1, gutter.end):
        first, *others = bands[index]
        if not others and isinstance(first, Fragment) and first.size > 1.15 * size:  # a heading ends a table
            return arrange_items(_flatten_bands(bands[:index])) + arrange_items(_flatten_bands(bands[index:]))
    table = _read_table(bands[gutter.start : gutter.end], gutter.x, size)
    return arrange_items(above) + table + arrange_items(below)


def _read_columns(items: list[Item], x: float, size: float) -> list[Element]:
    """Return `items`, which a gutter at `x` divides, column by column."""
    bands = group_bands(items)
    # Rows of blocks that are well apart, as in a grid of captions, are read one row at a time.
    for index, (upper, lower) in enumerate(pairwise(bands), 1):
        if min(item.top for item in lower) - max(item.bottom for item in upper) > 1.5 * size:
            above, below = _flatten_bands(bands[:index]), _flatten_bands(bands[index:])
            is_drawn_first = max(item.index for item in above) < min(item.index for item in below)
            is_grid = len(lower) > 3 and any(isinstance(item, Panel) for item in lower)
            are_headings = all(isinstance(item, Fragment) and (item.is_bold or index == 1) for item in upper)
            if (is_drawn_first or is_grid) and all(split_items(above, x)) and not are_headings:
                return arrange_items(above) + arrange_items(below)
    left, right = map(arrange_items, split_items(items, x))
    _rank_equally([left, right])
    return left + right


def _read_table(bands: list[list[Item]], x: float, size: float) -> list[Element]:
    """Return `bands` as an unruled table, less the lines in them that are not its rows."""
    filled = [index for index, band in enumerate(bands) if band[-1].right > x]
    start, end = filled[0], filled[-1] + 1
    beyond = [item for item in _flatten_bands(bands) if isinstance(item, Fragment) and item.left > x]
    if (
        all(item.text[:1].islower() for item in beyond)
        and get_bounds(beyond).left - bands[start][0].left > 20 * size
    ):
        # Sentences flow around a picture.
        column = get_bounds(_flatten_bands(bands))
        return [element for band in bands for element in _read_band(band, column)]
    while start > 0 and (
        get_bounds(bands[start - 1]).bottom > get_bounds(bands[start]).top
        or (isinstance(first := bands[start][0], Fragment) and first.text[:1].islower())
    ):
        start -= 1
    while end < len(bands) and _is_wrapped(bands[end]):
        end += 1
    table = read_unruled_table(
        [item for item in _flatten_bands(bands[start:end]) if isinstance(item, Fragment)]
    )
    cells = [cell.lines for row in table.rows for cell in row if cell.lines]
    are_boxes = all(len(lines) > 1 and lines[0].is_bold and not lines[1].is_bold for lines in cells)
    content: list[Element] = [*get_lines([table])] if are_boxes else [table]
    return arrange_items(_flatten_bands(bands[:start])) + content + arrange_items(_flatten_bands(bands[end:]))


def _flatten_bands(bands: list[list[Item]]) -> list[Item]:
    return [item for band in bands for item in band]


def _is_wrapped(band: list[Item]) -> bool:
    return isinstance(first := band[0], Fragment) and not first.text[:1].isupper()


def _is_table(fragments: list[Fragment], x: float) -> bool:
    """Return whether the two sides of `x` are read across, row by row."""
    left, right = ([item for item in fragments if (item.left < x) == is_left] for is_left in (True, False))
    level = [item for item in right if any(abs(item.baseline - other.baseline) < 2 for other in left)]
    if len({round(item.baseline) for item in right}) < 2:
        return False
    if count_crossings([*fragments], x) <= 2:
        # Drawn column by column, it is a table only if one column is of bare values in line with the other.
        values = [item for item in level if has_digit(item.text) and len(item.text.split()) < 4]
        is_one_a_row = len(level) == len(right) == len({round(item.baseline) for item in right})
        return is_one_a_row and 2 * len(values) >= len(right) and len(left) < 2 * len(right)

    def is_prose(side: list[Fragment]) -> bool:
        wrapped = [item for item in side if item.text[:1].islower() or MARKER.match(item.text)]
        return median(len(item.text.split()) for item in side) >= 5 and 3 * len(wrapped) >= len(side)

    return not (is_prose(left) and is_prose(right))


def _read_band(band: list[Item], column: Box) -> list[Element]:
    """Return the content of a `band` that no gutter divides."""
    fragments = [item for item in band if isinstance(item, Fragment)]
    if len(fragments) == len(band) and is_one_line(fragments):
        line = make_line(fragments, column)
        if line.is_bold and line.is_gapped and len(fragments) > 1 and not has_digit(line.text):
            flag_elements([line], SEVERAL_HEADINGS)
        return [line]
    is_stacked = all(first.right > second.left for first, second in pairwise(band))
    is_row = all(first.right <= second.left + 2 for first, second in pairwise(band))
    if not is_row:
        band = sorted(band, key=lambda item: item.top if is_stacked and len(band) < 3 else item.index)
    elements: list[Element] = []
    for item in band:
        own: list[Element] = item.elements if isinstance(item, Panel) else [make_line([item], column)]
        if not is_row and len(band) > 2 and isinstance(item, Fragment):
            flag_elements(own, TANGLED)
        elements += own
    return elements
