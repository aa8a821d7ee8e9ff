"""Tables whose columns only white space separates."""

from itertools import pairwise

from sanketvaani.engine.documents.pdf.elements import Cell, Table, group_bands, has_digit, make_line
from sanketvaani.engine.documents.pdf.geometry import get_bounds
from sanketvaani.engine.documents.pdf.gutters import find_gaps
from sanketvaani.engine.documents.pdf.spans import Fragment

IRREGULAR = "This table has no ruled lines, so check which row and column this belongs to."


def read_unruled_table(fragments: list[Fragment]) -> Table:
    """Return `fragments` as a table. A row with numbers is flagged unless each of its cells is evident."""
    bounds = get_bounds(fragments)
    bands = group_bands(fragments)
    counts = [len(find_gaps(band, bounds.left - 1, bounds.right + 1)) for band in bands]
    fullest = [
        item for band, count in zip(bands, counts, strict=True) if count == max(counts) for item in band
    ]
    gaps = find_gaps(fullest, bounds.left - 1, bounds.right + 1)
    columns = [(before[1], after[0]) for before, after in pairwise(gaps)]

    def find_columns(fragment: Fragment) -> list[int]:
        overlaps = [min(fragment.right, right) - max(fragment.left, left) for left, right in columns]
        return [index for index, overlap in enumerate(overlaps) if overlap > 0] or [
            overlaps.index(max(overlaps))
        ]

    positions = {fragment: find_columns(fragment) for fragment in fragments}
    rows: list[list[Fragment]] = []
    guessed = set()
    for group in _group_by_drawing_order(fragments, positions) or bands:
        filled = {column for fragment in group for column in positions[fragment]}
        first = min(group, key=lambda fragment: fragment.left)
        is_close = rows and get_bounds(group).top - get_bounds(rows[-1]).bottom < 0.6 * first.size
        if is_close and len(filled) < len(columns) and not (0 in filled and first.text[:1].isupper()):
            rows[-1] += group
            guessed.add(len(rows) - 1)
        else:
            rows.append(list(group))
            if len(filled) < len(columns) and len(rows) > 1:
                guessed.add(len(rows) - 1)
    grid = []
    for index, row in enumerate(rows):
        cells = [Cell() for _ in columns]
        is_guessed = index in guessed or any(len(positions[fragment]) > 1 for fragment in row)
        for band in group_bands(row):
            for fragment in band:
                for column in positions[fragment]:
                    cells[column].lines.append(make_line([fragment], bounds))
        for cell in cells:
            cell.uncertain = IRREGULAR if is_guessed and has_digit(cell.text) else ""
        grid.append(cells)
    # A heading with none on its right may stand over several columns.
    for cell, following in pairwise(grid[0]):
        if not following.lines:
            cell.uncertain = IRREGULAR
    return Table(*bounds.corners, grid)


def _group_by_drawing_order(
    fragments: list[Fragment], positions: dict[Fragment, list[int]]
) -> list[list[Fragment]]:
    """Return the rows of `fragments` if they were drawn cell by cell from top to bottom, or else nothing."""
    rows: list[list[Fragment]] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.index):
        previous = rows[-1][-1] if rows else None
        if (
            previous
            and positions[fragment][0] >= positions[previous][0]
            and fragment.top - get_bounds(rows[-1]).bottom < 0.6 * fragment.size
        ):
            rows[-1].append(fragment)
        else:
            rows.append([fragment])
    is_ordered = all(get_bounds(upper).bottom < get_bounds(lower).top + 2 for upper, lower in pairwise(rows))
    return rows if len(rows) > 1 and is_ordered else []
