"""A choice of pages, as typed in a print dialog."""

import re
from collections.abc import Iterable
from itertools import groupby

from sanketvaani.engine.documents.document import quote_excerpt
from sanketvaani.errors import InputError

_RANGE = re.compile(r"(\d{1,9})(-(\d{1,9})?)?")


def parse_page_ranges(pages: str, page_count: int) -> list[int]:
    """Return the ascending page numbers that `pages` ("1-3, 7, 10-") selects. Blank selects all."""
    numbers: set[int] = set()
    for part in re.sub(r"\s*[-–—]\s*", "-", pages).replace(",", " ").split():
        match = _RANGE.fullmatch(part)
        if not match:
            raise InputError(
                f"{quote_excerpt(part)} is not a page number or range. Write pages like “1-3, 7”."
            )
        first = int(match[1])
        last = int(match[3] or page_count) if match[2] else first
        for number in (first, last):
            if not 1 <= number <= page_count:
                raise InputError(f"There is no page {number}: the PDF's pages are 1 to {page_count}.")
        if first > last:
            raise InputError(f"The page range {quote_excerpt(part)} is reversed. Write “{last}-{first}”.")
        numbers.update(range(first, last + 1))
    return sorted(numbers) or list(range(1, page_count + 1))


def format_page_ranges(numbers: Iterable[int]) -> str:
    """Return "page 7" or "pages 1-3, 7"."""
    unique = sorted(set(numbers))
    groups = groupby(enumerate(unique), lambda pair: pair[1] - pair[0])
    ranges = [[number for _, number in group] for _, group in groups]
    text = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in ranges)
    return f"pages {text}" if len(unique) > 1 else f"page {text}"
