"""A page's characters, from PDFium, with their positions and styles."""

import ctypes
import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix, PdfTextPage

from sanketvaani.engine.documents.pdf.geometry import Box

type Colour = tuple[int, int, int, int]  # red, green, blue and alpha

_BOLD_FONT = re.compile(r"bold|black|demi|heavy", re.I)
_LINE_END_HYPHEN = 2  # PDFium's code for a hyphen at the end of a line
_SOFT_HYPHEN = 0xAD


@dataclass(slots=True, eq=False)
class TextObject:
    """One text-showing operator. Its glyphs share a style and a baseline."""

    handle: Any
    font: str
    size: float
    baseline: float
    angle: int  # degrees from the page's main direction
    is_bold: bool
    is_painted: bool
    colour: Colour


@dataclass(slots=True, eq=False)
class Glyph(Box):
    text: str  # several letters for a ligature
    style: TextObject
    index: int  # in the order of drawing
    has_space_before: bool
    is_unmapped: bool  # the font gives no Unicode value, so `text` is the raw code
    uncertain: str = ""


def get_address(handle: Any) -> int:
    return ctypes.addressof(handle.contents)


def get_colour(getter: Any, handle: Any) -> Colour:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    getter(handle, red, green, blue, alpha)
    return red.value, green.value, blue.value, alpha.value


def find_upright_matrix(text_page: PdfTextPage) -> PdfMatrix:
    """Return the matrix from page space to a space in which most text runs left to right."""
    count, matrix = text_page.count_chars(), pdfium.FS_MATRIX()
    angles: Counter[int] = Counter()
    for index in range(0, count, 1 + count // 60):
        if not pdfium.FPDFText_IsGenerated(text_page, index):
            pdfium.FPDFText_GetMatrix(text_page, index, matrix)
            angles[round(math.degrees(math.atan2(matrix.b, matrix.a))) % 360] += 1
    angle = math.radians(max((0, 90, 180, 270), key=lambda angle: angles[angle]))
    cosine, sine = round(math.cos(angle)), round(math.sin(angle))
    return PdfMatrix(cosine, sine, sine, -cosine)


def transform_box(matrix: PdfMatrix, left: float, bottom: float, right: float, top: float) -> Box:
    return Box(*matrix.on_rect(left, bottom, right, top))


def read_glyphs(text_page: PdfTextPage, upright: PdfMatrix) -> list[Glyph]:
    """Return the glyphs of `text_page` in drawing order, without white space."""
    handle, rect = text_page.raw, pdfium.FS_RECTF()
    a, b, c, d, _, _ = upright.get()
    styles: dict[int, TextObject] = {}
    map_errors: dict[tuple[str, int], bool] = {}
    glyphs: list[Glyph] = []
    has_space = False
    for index in range(text_page.count_chars()):
        code = pdfium.FPDFText_GetUnicode(handle, index)
        if code in (0x20, 0x0D, 0x0A) and pdfium.FPDFText_IsGenerated(handle, index):
            # Generated spaces are guesses, and can fall inside a number. Only rotated text needs them.
            has_space = has_space or bool(glyphs and glyphs[-1].style.angle)
            continue
        if code in (0x20, 0xA0, 0xF020) or 0x2000 <= code <= 0x200A:
            has_space = True
            continue
        text_object = pdfium.FPDFText_GetTextObject(handle, index)
        pdfium.FPDFText_GetLooseCharBox(handle, index, rect)
        if (style := styles.get(address := get_address(text_object))) is None:
            style = styles[address] = _read_style(handle, index, text_object, upright, rect)
        if (is_unmapped := map_errors.get((style.font, code))) is None:
            is_unmapped = map_errors[style.font, code] = bool(
                pdfium.FPDFText_HasUnicodeMapError(handle, index)
            )
        left, right = a * rect.left + c * rect.top, a * rect.right + c * rect.bottom
        if left > right:
            left, right = right, left
        if style.angle:
            top, bottom = sorted((b * rect.left + d * rect.top, b * rect.right + d * rect.bottom))
        else:
            top, bottom = style.baseline - 0.75 * style.size, style.baseline + 0.15 * style.size
        text = "-" if code in (_LINE_END_HYPHEN, _SOFT_HYPHEN) and not is_unmapped else chr(code)
        last = glyphs[-1] if glyphs else None
        if last and last.left == left and last.right == right and last.top == top and last.style is style:
            # PDFium gives each letter of a ligature, and each half of a surrogate pair, the same box.
            last.text = (last.text + text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        elif not (text.isspace() and not is_unmapped):
            glyphs.append(Glyph(left, top, right, bottom, text, style, index, has_space, is_unmapped))
        has_space = text.isspace() and not is_unmapped
    return glyphs


def _read_style(text_page: Any, index: int, handle: Any, upright: PdfMatrix, rect: Any) -> TextObject:
    name, matrix = ctypes.create_string_buffer(256), pdfium.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    pdfium.FPDFText_GetCharOrigin(text_page, index, x, y)
    along_x, along_y = upright.on_point(matrix.a, matrix.b)
    angle = round(math.degrees(math.atan2(along_y, along_x)))
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = abs(pdfium.FPDFText_GetFontSize(text_page, index)) * scale
    # A Type 3 font has a scale of its own, so its nominal size can be far from what is drawn.
    if size < 0.2 * (extent := max(abs(rect.top - rect.bottom), abs(rect.right - rect.left), 0.1)):
        size = extent
    font, mode = name.value.decode(errors="replace"), pdfium.FPDFTextObj_GetTextRenderMode(handle)
    colour = get_colour(pdfium.FPDFPageObj_GetFillColor, handle)
    return TextObject(
        handle,
        font,
        size,
        baseline=upright.on_point(x.value, y.value)[1],
        angle=angle if abs(angle) > 2 else 0,
        is_bold=bool(_BOLD_FONT.search(font)) or mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE,
        is_painted=mode != pdfium.FPDF_TEXTRENDERMODE_INVISIBLE and colour[3] > 0,
        colour=colour,
    )


def remove_overprints(glyphs: list[Glyph]) -> list[Glyph]:
    """Return `glyphs` without the slightly offset copies that imitate bold type or a shadow."""
    by_text: defaultdict[str, list[Glyph]] = defaultdict(list)
    for glyph in glyphs:
        by_text[glyph.text].append(glyph)
    copies = set()
    for similar in by_text.values():
        similar.sort(key=lambda glyph: glyph.left)
        for index, glyph in enumerate(similar):
            size = glyph.style.size
            reach = glyph.left + min(0.2 * size, 0.5 * (glyph.right - glyph.left))
            while (index := index + 1) < len(similar) and (other := similar[index]).left <= reach:
                if abs(other.top - glyph.top) < 0.15 * size and abs(other.style.size - size) < 0.1 * size:
                    original, copy = (glyph, other) if glyph.index < other.index else (other, glyph)
                    copies.add(copy)
                    original.style.is_bold = True
    return [glyph for glyph in glyphs if glyph not in copies]
