"""PDF files. They hold only placed letters, so their structure is inferred from the layout."""

import re
import time
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from pypdfium2 import PdfDocument

from sanketvaani.engine.documents.body import MAX_CHARACTERS, MAX_COLUMNS
from sanketvaani.engine.documents.document import Document, build_document, quote_excerpt
from sanketvaani.engine.documents.page_ranges import format_page_ranges, parse_page_ranges
from sanketvaani.engine.documents.pdf import decoding
from sanketvaani.engine.documents.pdf.blocks import build_blocks
from sanketvaani.engine.documents.pdf.elements import Element, Table, get_lines
from sanketvaani.engine.documents.pdf.pages import Page, has_blank_table, load_page, read_elements
from sanketvaani.engine.documents.pdf.running_heads import NEIGHBOUR_DISTANCE, remove_running_heads
from sanketvaani.engine.documents.pdf.table_blocks import get_filled_columns
from sanketvaani.errors import InputError
from sanketvaani.system.sandbox import CPU_SECONDS, parse_in_subprocess

MAX_PAGES = 500
_LOAD_SECONDS = 0.8 * CPU_SECONDS  # the rest of the sandbox's CPU limit is for starting and for the layout
_MAX_UNREADABLE_SHARE = 0.9


def read_pdf(data: bytes, pages: str = "") -> Document:
    """Read the `pages` ("1-3, 7"; blank for all) of the PDF `data`."""
    damaged = "The PDF cannot be read. It may be damaged, or locked with a password."
    return Document(**parse_in_subprocess(_read_document, data, "The PDF", damaged, pages))


def _read_document(data: bytes, page_ranges: str) -> dict[str, Any]:
    document = PdfDocument(data)
    numbers = parse_page_ranges(page_ranges, len(document))
    loaded = _load_pages(document, numbers)
    heads = remove_running_heads({number: page.frame for number, page in loaded.items()})
    pages = {number: loaded[number] for number in numbers}
    notes = list(_replace_legacy_hindi(pages))
    _refuse_unreadable(pages)
    elements = [element for number, page in pages.items() for element in read_elements(page, number)]
    notes += _describe_layout(elements, pages)
    notes += _describe_omissions(pages, [text for number in numbers for text in heads[number]])
    blocks, title = build_blocks(elements)
    try:
        return asdict(build_document(blocks, notes, title))
    except InputError as error:
        raise _make_length_error(len(document), len(numbers) // 2, "holds more than one page can") from error


def _load_pages(document: PdfDocument, numbers: list[int]) -> dict[int, Page]:
    """Load the pages `numbers`, and a few beside them from which to recognise running heads."""
    if len(numbers) > MAX_PAGES:
        raise _make_length_error(len(document), MAX_PAGES, f"is over the limit of {MAX_PAGES} pages")
    deadline = time.process_time() + _LOAD_SECONDS
    pages: dict[int, Page] = {}
    glyph_count = 0
    for number in numbers:
        if time.process_time() > deadline:
            raise _make_length_error(len(document), len(pages) // 2, "takes too long to read")
        pages[number] = load_page(document, number)
        if (glyph_count := glyph_count + pages[number].glyph_count) > MAX_CHARACTERS:
            reason = f"is over the limit of {MAX_CHARACTERS:,} characters"
            raise _make_length_error(len(document), len(pages) // 2, reason)
    offsets = range(-NEIGHBOUR_DISTANCE, NEIGHBOUR_DISTANCE + 1)
    for number in sorted({number + offset for number in numbers for offset in offsets} - set(numbers)):
        if 1 <= number <= len(document) and time.process_time() < deadline - _LOAD_SECONDS / 2:
            pages[number] = load_page(document, number)
    return pages


def _make_length_error(page_count: int, suggested_count: int, reason: str) -> InputError:
    example = f"1-{suggested_count}" if suggested_count > 1 else "1"
    return InputError(
        f"The PDF has {page_count:,} page{'s' * (page_count > 1)}, and that much of it {reason}. "
        f"Choose fewer pages, such as “{example}”."
    )


def _replace_legacy_hindi(pages: dict[int, Page]) -> Iterator[str]:
    """Replace Hindi in a legacy font with a placeholder, and yield a note. Refuse if little is left."""
    spans = {number: page.frame.all_spans for number, page in pages.items()}
    fonts = decoding.find_legacy_fonts([span for own in spans.values() for span in own])
    counts = {number: decoding.replace_legacy_text(own, fonts) for number, own in spans.items() if fonts}
    if not any(counts.values()):
        return
    names = quote_excerpt(", ".join(sorted({font.rpartition("+")[2] or "unnamed" for font in fonts})))
    description = f"Hindi in a legacy font ({names}), which is stored as Latin letters"
    if sum(counts.values()) > _MAX_UNREADABLE_SHARE * sum(page.glyph_count for page in pages.values()):
        raise InputError(f"The PDF is {description}. Use its English version, or convert it to Unicode.")
    yield f"Left out {description}, on {format_page_ranges(number for number in counts if counts[number])}."


def _refuse_unreadable(pages: dict[int, Page]) -> None:
    glyphs = [glyph for page in pages.values() for span in page.frame.all_spans for glyph in span.glyphs]
    if not glyphs and not any(page.has_pictures for page in pages.values()):
        raise InputError(
            f"The PDF cannot be read: no text was found on {format_page_ranges(pages)}. "
            "It may be blank or damaged, or its letters may be drawn as shapes."
        )
    if not glyphs:
        raise InputError("The PDF has no text, only pictures. If it is a scan, run text recognition on it.")
    if sum(glyph.uncertain == decoding.UNREADABLE for glyph in glyphs) > _MAX_UNREADABLE_SHARE * len(glyphs):
        raise InputError("The PDF's fonts do not say which letters they draw. Run text recognition on it.")


def _describe_layout(elements: list[Element], pages: dict[int, Page]) -> Iterator[str]:
    yield "A PDF does not mark its headings, lists and tables. Check them against the original."
    tables = [element for element in elements if isinstance(element, Table)]
    if tables:
        table_pages = format_page_ranges(table.page for table in tables)
        yield f"Check the headings, rows and columns of the tables on {table_pages}."
    if wide := [table.page for table in tables if len(get_filled_columns(table)) > MAX_COLUMNS]:
        yield f"A table on {format_page_ranges(wide)} has more than {MAX_COLUMNS} columns, and was split."
    if blank := [number for number, page in pages.items() if has_blank_table(page.frame)]:
        yield f"Left out the empty rows and columns of a table or form on {format_page_ranges(blank)}."
    flagged = [line.page for line in get_lines(elements) if any("uncertain" in run for run in line.runs)]
    flagged += [table.page for table in tables if any(cell.uncertain for row in table.rows for cell in row)]
    if flagged:
        yield f"Compare the flagged text with {format_page_ranges(flagged)} of the PDF."


def _describe_omissions(pages: dict[int, Page], heads: list[str]) -> Iterator[str]:
    pictured = [number for number, page in pages.items() if page.has_pictures and not page.is_scan]
    if scans := [number for number, page in pages.items() if page.is_scan]:
        yield f"The text of {format_page_ranges(scans)} comes from text recognition, and may have errors."
    if textless := [number for number in pictured if not pages[number].frame.has_text]:
        yield f"Left out what may be a scan, with no text, on {format_page_ranges(textless)}."
    if illustrated := set(pictured) - set(textless):
        yield f"Left out the pictures on {format_page_ranges(illustrated)}."
    if blank := [number for number, page in pages.items() if not (page.glyph_count or page.has_pictures)]:
        yield f"No text was found on {format_page_ranges(blank)}. Text drawn as shapes is not read."
    for number, page in pages.items():
        if any(map(str.isalnum, page.hidden_text)):
            yield f"Left out text that does not show on page {number}: {quote_excerpt(page.hidden_text)}."
        if page.watermark:
            yield f"Left out a watermark: {quote_excerpt(page.watermark)}."
    for text in {re.sub(r"\d+", "", text): text for text in heads}.values():
        yield f"Left out as a running head or page number: {quote_excerpt(text)}."
