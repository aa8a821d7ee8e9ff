"""The lines and tables that a page's layout is reduced to."""

from dataclasses import dataclass, field
from itertools import pairwise

from sanketvaani.engine.documents.pdf.geometry import Box, get_bounds
from sanketvaani.engine.documents.pdf.inline import join_runs, mark_uncertain, read_fragment
from sanketvaani.engine.documents.pdf.spans import Fragment
from sanketvaani.engine.documents.runs import Run, get_plain_text


@dataclass(slots=True, eq=False)
class Line(Box):
    runs: list[Run]
    size: float
    font: str
    is_bold: bool
    is_gapped: bool  # it has a leader, or a gap wider than any space
    column: Box  # the lines of one column share this object
    heading_size: float  # the size by which it ranks, if it is a heading
    page: int = 0
    has_drawn_bullet: bool = False
    starts_box: bool = False

    @property
    def text(self) -> str:
        return get_plain_text(self.runs).strip()


@dataclass(slots=True, eq=False)
class Cell:
    lines: list[Line] = field(default_factory=list)
    uncertain: str = ""

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


@dataclass(slots=True, eq=False)
class Table(Box):
    rows: list[list[Cell]]  # a merged cell is the same object in each position that it covers
    page: int = 0


type Element = Line | Table


@dataclass(slots=True, eq=False)
class Panel(Box):
    """A box or a ruled table whose content is already in order."""

    elements: list[Element]
    index: int  # in the order of drawing


def group_bands[T: Box](boxes: list[T]) -> list[list[T]]:
    """Group `boxes` from top to bottom, so that no box of one band is level with a box of another."""
    bands: list[list[T]] = []
    bottom = 0.0
    for box in sorted(boxes, key=lambda box: box.top):
        inset = min(0.2 * box.height, 3)
        if bands and box.top + inset < bottom:
            bands[-1].append(box)
            bottom = max(bottom, box.bottom - inset)
        else:
            bands.append([box])
            bottom = box.bottom - inset
    return [sorted(band, key=lambda box: box.left) for band in bands]


def make_line(fragments: list[Fragment], column: Box) -> Line:
    """Return the line of `fragments`, which are in order from left to right."""
    runs = read_fragment(fragments[0])
    for fragment in fragments[1:]:
        runs = join_runs(runs, read_fragment(fragment))
    main = max(fragments, key=lambda fragment: fragment.width)
    size = main.size
    return Line(
        *get_bounds(fragments).corners,
        runs,
        size,
        main.font,
        is_bold=all(fragment.is_bold for fragment in fragments),
        is_gapped=" … " in get_plain_text(runs)
        or any(second.left - first.right > 3 * size for first, second in pairwise(fragments)),
        column=column,
        heading_size=size,
    )


def get_lines(elements: list[Element]) -> list[Line]:
    """Return the lines of `elements`, those in table cells included."""
    lines: list[Line] = []
    for element in elements:
        if isinstance(element, Line):
            lines.append(element)
        else:
            cells = dict.fromkeys(cell for row in element.rows for cell in row)
            lines += [line for cell in cells for line in cell.lines]
    return lines


def flag_elements(elements: list[Element], reason: str) -> None:
    for line in get_lines(elements):
        line.runs = mark_uncertain(line.runs, reason)


def has_digit(text: str) -> bool:
    return any(map(str.isnumeric, text))
