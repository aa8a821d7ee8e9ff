"""Running heads and page numbers, which would otherwise fall within a sentence."""

import re
from collections import defaultdict
from typing import NamedTuple

from sanketvaani.engine.documents.pdf.elements import group_bands
from sanketvaani.engine.documents.pdf.frames import Frame
from sanketvaani.engine.documents.pdf.geometry import get_bounds
from sanketvaani.engine.documents.pdf.spans import Span

NEIGHBOUR_DISTANCE = 2  # pages, as left and right pages have different heads
_MARGIN = 0.125  # of the page's height
_MAX_ROWS = 3
_PAGE_NUMBER = re.compile(r"[-–\s]*(page\s*\|?\s*)?(\d{1,3}|[ivx]{1,5})(\s*of\s*\d+)?[-–\s]*", re.I)


class _Row(NamedTuple):
    spans: list[Span]
    text: str
    y: float  # from the top of the page
    is_apart: bool  # white space separates it from the page's body


def remove_running_heads(pages: dict[int, Frame]) -> dict[int, list[str]]:
    """Remove the running heads from `pages`, which are keyed by number, and return each page's."""
    margins = {number: _find_margin_rows(page) for number, page in pages.items()}
    seen = defaultdict(list)
    for number, sides in margins.items():
        for row in (row for side in sides for row in side):
            for key in _get_keys(row.text, number):
                seen[key].append((number, row.y))
    removed: defaultdict[int, list[str]] = defaultdict(list)
    for number, sides in margins.items():
        for side in sides:
            heads = []
            for row in side:
                is_repeated = any(
                    0 < abs(other - number) <= NEIGHBOUR_DISTANCE and abs(y - row.y) < 4
                    for key in _get_keys(row.text, number)
                    for other, y in seen[key]
                )
                if not (is_repeated or (row.is_apart and _PAGE_NUMBER.fullmatch(row.text))):
                    break
                heads.append(row)
            # Repeated lines that run on into the body are part of it, unless they count the pages.
            while heads and not heads[-1].is_apart and not _has_page_number(heads, number, seen):
                heads.pop()
            removed[number] += [row.text for row in heads]
            _remove_spans(pages[number], {span for row in heads for span in row.spans})
    return removed


def _has_page_number(rows: list[_Row], number: int, seen: dict[str, list[tuple[int, float]]]) -> bool:
    return any(len(seen[key]) > 2 for row in rows for key in _get_keys(row.text, number)[1:])


def _get_keys(text: str, page_number: int) -> list[str]:
    """Return `text`, then `text` with each number in turn as its offset from `page_number`.

    No other number may differ between pages, or rows of doses would look repeated.
    """
    numbers = list(re.finditer(r"(?<![\d.])\d{1,4}(?![\d.])(?!\s*(?:m[lg]|mcg|tab|drop|dose))", text))[:4]
    return [text] + [
        f"{text[: result.start()]}<{int(result[0]) - page_number}>{text[result.end() :]}"
        for result in numbers
    ]


def _find_margin_rows(page: Frame) -> list[list[_Row]]:
    """Return the rows of text in the top margin and in the bottom margin of `page`, outermost first."""
    bands = group_bands(page.all_spans)
    # Text in a table or a large box is content, even where each page repeats it.
    boxed = {
        span
        for child in page.children
        if child.area < 0.7 * page.area and (child.height > 40 or len(page.children) > 3)
        for span in child.all_spans
    }
    sides = []
    for ordered in (bands, bands[::-1]):
        rows = []
        for index, band in enumerate(ordered[:_MAX_ROWS]):
            box = get_bounds(band)
            if min(box.bottom - page.top, page.bottom - box.top) > _MARGIN * page.height or boxed & set(band):
                break
            inner = get_bounds(ordered[index + 1]) if index + 1 < len(ordered) else None
            is_apart = not inner or max(inner.top - box.bottom, box.top - inner.bottom) > 0.8 * band[0].size
            rows.append(_Row(band, " ".join(span.text for span in band), box.top - page.top, is_apart))
        sides.append(rows if len(bands) > 1 or (rows and _PAGE_NUMBER.fullmatch(rows[0].text)) else [])
    return sides


def _remove_spans(frame: Frame, spans: set[Span]) -> None:
    frame.spans = [span for span in frame.spans if span not in spans]
    for child in frame.children:
        _remove_spans(child, spans)
