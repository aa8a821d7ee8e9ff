"""One page of a PDF, from PDFium's objects to lines and tables in reading order."""

from contextlib import closing
from dataclasses import dataclass

import pypdfium2.raw as pdfium
from pypdfium2 import PdfDocument, PdfPage

from sanketvaani.engine.documents.pdf import decoding
from sanketvaani.engine.documents.pdf.elements import Element, Line, get_lines
from sanketvaani.engine.documents.pdf.frames import Frame, build_frames, group_frames
from sanketvaani.engine.documents.pdf.geometry import Box, merge_rules
from sanketvaani.engine.documents.pdf.glyphs import (
    Glyph,
    find_upright_matrix,
    read_glyphs,
    remove_overprints,
    transform_box,
)
from sanketvaani.engine.documents.pdf.graphics import iterate_annotations, read_graphics
from sanketvaani.engine.documents.pdf.layout import read_frame
from sanketvaani.engine.documents.pdf.spans import BULLETS, Span, build_spans, merge_stacked_fractions
from sanketvaani.engine.documents.pdf.visibility import is_recognised_scan, split_hidden_glyphs

_MIN_WATERMARK_SIZE = 24  # points
_MIN_BLANK_CELLS = 12
# Annotations that change what the page says
_CONTENT_ANNOTATIONS = (
    pdfium.FPDF_ANNOT_FREETEXT,
    pdfium.FPDF_ANNOT_WIDGET,
    pdfium.FPDF_ANNOT_SQUARE,
    pdfium.FPDF_ANNOT_LINE,
)


@dataclass
class Page:
    frame: Frame
    dots: list[Box]
    glyph_count: int
    hidden_text: str
    watermark: str
    has_pictures: bool
    is_scan: bool  # its text is from text recognition


def load_page(document: PdfDocument, number: int) -> Page:
    """Return the visible text of page `number`, placed in its boxes and cells."""
    with closing(document[number - 1]) as page:
        if not any(subtype in _CONTENT_ANNOTATIONS for subtype, _ in iterate_annotations(page)):
            return _read_page(page)
        pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
    with closing(document[number - 1]) as page:
        return _read_page(page)


def _read_page(page: PdfPage) -> Page:
    text_page = page.get_textpage()
    upright = find_upright_matrix(text_page)
    bounds = transform_box(upright, *page.get_bbox())
    glyphs, graphics = read_glyphs(text_page, upright), read_graphics(page, upright)
    hidden: list[Glyph] = []
    if is_scan := is_recognised_scan(glyphs, graphics):
        for glyph in glyphs:
            if glyph.text.isnumeric():
                glyph.uncertain = "This number comes from text recognition of a scan."
    else:
        glyphs, hidden = split_hidden_glyphs(page, text_page, glyphs, graphics, upright)
    glyphs = remove_overprints(glyphs)
    watermark = [glyph for glyph in glyphs if _is_watermark(glyph)]
    glyphs = [glyph for glyph in glyphs if not _is_watermark(glyph)] if watermark else glyphs
    decoding.decode_characters(glyphs)
    spans = build_spans(decoding.merge_underscores(glyphs), merge_rules(graphics.verticals, 1))
    spans = merge_stacked_fractions(spans, graphics.horizontals)
    decoding.read_decorations(spans, graphics)
    decoding.flag_inline_pictures(spans, graphics)
    return Page(
        build_frames(bounds, graphics, spans),
        graphics.dots,
        len(glyphs),
        hidden_text=_join_spans(build_spans(hidden, [])),
        watermark=_join_spans(build_spans(watermark, [])),
        has_pictures=any(fill.colour is None for fill in graphics.fills),
        is_scan=is_scan,
    )


def _is_watermark(glyph: Glyph) -> bool:
    style = glyph.style
    is_faint = style.colour[3] < 160 or min(style.colour[:3]) > 120
    return 20 < style.angle % 90 < 70 and style.size >= _MIN_WATERMARK_SIZE and is_faint


def _join_spans(spans: list[Span]) -> str:
    return " ".join(span.text for span in spans)


def has_blank_table(frame: Frame) -> bool:
    """Return whether `frame` holds a grid with many cells and almost no text, as a form has."""
    return any(
        len(group) >= _MIN_BLANK_CELLS and 5 * sum(cell.has_text for cell in group) < len(group)
        for group in group_frames(frame.children)
    ) or any(map(has_blank_table, frame.children))


def read_elements(page: Page, number: int) -> list[Element]:
    """Return the lines and tables of `page` in reading order."""
    elements = read_frame(page.frame)
    lines = get_lines(elements)
    for element in (*elements, *lines):
        element.page = number
    for line in lines:
        line.has_drawn_bullet = line.text[:1] not in BULLETS and any(
            _is_bullet(dot, line) for dot in page.dots
        )
    return [element for element in elements if not isinstance(element, Line) or _has_text(element)]


def _has_text(line: Line) -> bool:
    return bool(line.text.strip(BULLETS + " "))


def _is_bullet(dot: Box, line: Line) -> bool:
    return (
        line.top - 1 <= dot.top
        and dot.bottom <= line.bottom + 1
        and 0 < line.left - dot.right < 2 * line.size
    )
