"""Text that a PDF holds but does not show: unpainted, clipped, covered, or in its background's colour."""

import ctypes
import math
from itertools import groupby, pairwise

import pypdfium2.raw as pdfium
from PIL import ImageChops
from pypdfium2 import PdfMatrix, PdfPage, PdfTextPage

from sanketvaani.engine.documents.pdf.geometry import Box
from sanketvaani.engine.documents.pdf.glyphs import Glyph, get_address, read_glyphs, transform_box
from sanketvaani.engine.documents.pdf.graphics import WHITE, Graphics, is_similar_colour

_RENDERED_SIDE = 1200  # pixels
_MAX_HIDDEN_LAYERS = 3
_MIN_CONTRAST = 10  # of 255


def is_recognised_scan(glyphs: list[Glyph], graphics: Graphics) -> bool:
    """Return whether the page is a picture whose text is a hidden layer from text recognition."""
    pictures = [fill for fill in graphics.fills if fill.colour is None]
    unpainted = [glyph for glyph in glyphs if not glyph.style.is_painted]
    return 2 * len(unpainted) > len(glyphs) and any(picture.overlaps(unpainted[0]) for picture in pictures)


def split_hidden_glyphs(
    page: PdfPage, text_page: PdfTextPage, glyphs: list[Glyph], graphics: Graphics, upright: PdfMatrix
) -> tuple[list[Glyph], list[Glyph]]:
    """Return the glyphs of `page` that show, and those that do not."""
    bounds = transform_box(upright, *page.get_bbox())
    removed: list[Glyph] = []
    hidden = _find_hidden_glyphs(page, text_page, glyphs, graphics, bounds)
    for _ in range(_MAX_HIDDEN_LAYERS):
        styles = {glyph.style for glyph in hidden} - {glyph.style for glyph in glyphs if glyph not in hidden}
        if not styles:
            break
        # PDFium drops text that repeats earlier text in the same place, even where only the repeat shows.
        removed += [glyph for glyph in glyphs if glyph.style in styles]
        for style in styles:
            pdfium.FPDFPageObj_SetIsActive(style.handle, False)
        text_page = page.get_textpage()
        glyphs = read_glyphs(text_page, upright)
        hidden = _find_hidden_glyphs(page, text_page, glyphs, graphics, bounds)
    if not hidden:
        return glyphs, removed
    for first, second in pairwise(glyphs):
        if first.style is second.style and (first in hidden) != (second in hidden):
            first.uncertain = second.uncertain = (
                "Text next to this is cut off or covered in the PDF, and was left out."
            )
    return [glyph for glyph in glyphs if glyph not in hidden], removed + [
        glyph for glyph in glyphs if glyph in hidden
    ]


def _find_hidden_glyphs(
    page: PdfPage, text_page: PdfTextPage, glyphs: list[Glyph], graphics: Graphics, bounds: Box
) -> set[Glyph]:
    """Return the glyphs that do not show within the page's `bounds`.

    Geometry cannot judge patterns, masks or blending, and rendering is slow. So geometry selects the
    suspects, and the page is rendered with and without them.
    """
    hidden = {glyph for glyph in glyphs if not glyph.style.is_painted}
    suspects = []
    for style, group in groupby(glyphs, lambda glyph: glyph.style):
        own = list(group)
        first, last = own[0], own[-1]
        box = Box(min(first.left, last.left), first.top, max(first.right, last.right), first.bottom)
        z_index, clip = graphics.text_layers[get_address(style.handle)]
        if not bounds.contains(box):
            hidden.update(glyph for glyph in own if not bounds.overlaps(glyph))
        nearby = [fill for fill in graphics.fills if fill.overlaps(box)]
        behind = [fill for fill in nearby if fill.z_index < z_index and fill.contains_centre(box)]
        background = behind[-1].colour if behind else WHITE
        # A picture over most of the page is a watermark or a scan, and hides nothing that should go.
        covers = [
            fill for fill in nearby if fill.z_index > z_index and (fill.colour or fill.area < bounds.area / 4)
        ]
        if background and is_similar_colour(style.colour, background, _MIN_CONTRAST):
            suspects += own
        elif covers or not clip.contains(box, 1):
            suspects += [
                glyph
                for glyph in own
                if not clip.contains_centre(glyph) or any(cover.contains_centre(glyph) for cover in covers)
            ]
    suspects = [glyph for glyph in suspects if glyph not in hidden]
    return hidden | _find_unrendered(page, text_page, suspects) if suspects else hidden


def _find_unrendered(page: PdfPage, text_page: PdfTextPage, suspects: list[Glyph]) -> set[Glyph]:
    scale = _RENDERED_SIDE / max(page.get_size())
    bitmap = page.render(scale=scale, draw_annots=False)
    styles = {glyph.style for glyph in suspects}
    for style in styles:
        pdfium.FPDFPageObj_SetIsActive(style.handle, False)
    without = page.render(scale=scale, draw_annots=False)
    for style in styles:
        pdfium.FPDFPageObj_SetIsActive(style.handle, True)
    difference = ImageChops.difference(bitmap.to_pil().convert("RGB"), without.to_pil().convert("RGB"))
    converter = bitmap.get_posconv(page)
    unrendered = set()
    left, right, bottom, top = (ctypes.c_double() for _ in range(4))
    for glyph in suspects:
        pdfium.FPDFText_GetCharBox(text_page, glyph.index, left, right, bottom, top)
        corners = converter.to_bitmap(left.value, top.value), converter.to_bitmap(right.value, bottom.value)
        (x0, x1), (y0, y1) = map(sorted, zip(*corners, strict=True))
        # The margin keeps out the ink of a neighbour that does show.
        margin = math.floor((x1 - x0) / 4)
        area = (
            max(x0 + margin, 0),
            max(y0, 0),
            min(x1 - margin + 1, bitmap.width),
            min(y1 + 1, bitmap.height),
        )
        if area[0] >= area[2] or area[1] >= area[3] or max(difference.crop(area).tobytes()) <= _MIN_CONTRAST:
            unrendered.add(glyph)
    return unrendered
