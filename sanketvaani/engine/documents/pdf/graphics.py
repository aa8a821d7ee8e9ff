"""A page's rules, fills, pictures and clipping."""

import ctypes
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix, PdfPage

from sanketvaani.engine.documents.pdf.geometry import Box, Rule, merge_rules
from sanketvaani.engine.documents.pdf.glyphs import Colour, get_address, get_colour, transform_box

type Point = tuple[float, float]
type Segment = tuple[Point, Point]

WHITE = (255, 255, 255, 255)
_MAX_RULE_THICKNESS = 3.5
_MAX_DOT_SIZE = 8
_MAX_IRREGULAR_POINTS = 6  # in succession: a rounded corner has 3 or 6, and an illustration more


@dataclass(slots=True, eq=False)
class Fill(Box):
    z_index: int
    colour: Colour | None  # None for a picture
    is_opaque: bool


@dataclass
class Graphics:
    horizontals: list[Rule] = field(default_factory=list)
    verticals: list[Rule] = field(default_factory=list)
    fills: list[Fill] = field(default_factory=list)  # in drawing order
    dots: list[Box] = field(default_factory=list)  # small shapes, which may be bullets
    # The z-index and the clipping box of each text object, by its address
    text_layers: dict[int, tuple[int, Box]] = field(default_factory=dict)


def read_graphics(page: PdfPage, upright: PdfMatrix) -> Graphics:
    reader = _GraphicsReader()
    count = pdfium.FPDFPage_CountObjects(page)
    handles = (pdfium.FPDFPage_GetObject(page.raw, index) for index in range(count))
    reader.read_objects(handles, upright, transform_box(upright, *page.get_bbox()))
    reader.read_strikeouts(page, upright)
    graphics = reader.graphics
    covers = [fill for fill in graphics.fills if fill.is_opaque]
    graphics.horizontals = _remove_covered(reader.horizontals, covers, is_vertical=False)
    graphics.verticals = _remove_covered(reader.verticals, covers, is_vertical=True)
    return graphics


def iterate_annotations(page: PdfPage) -> Iterator[tuple[int, Any]]:
    """Yield the subtype and the handle of each annotation. A handle is valid until the next is yielded."""
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        handle = pdfium.FPDFPage_GetAnnot(page, index)
        try:
            yield pdfium.FPDFAnnot_GetSubtype(handle), handle
        finally:
            pdfium.FPDFPage_CloseAnnot(handle)


def is_similar_colour(first: Colour, second: Colour, tolerance: int) -> bool:
    return all(abs(one - other) <= tolerance for one, other in zip(first[:3], second[:3], strict=True))


class _GraphicsReader:
    def __init__(self) -> None:
        self.graphics = Graphics()
        self.horizontals: list[tuple[Rule, int]] = []  # each with its z-index
        self.verticals: list[tuple[Rule, int]] = []
        self.z_index = 0
        self.floats = [ctypes.c_float() for _ in range(4)]

    def read_objects(self, handles: Iterator[Any], matrix: PdfMatrix, clip: Box) -> None:
        for handle in handles:
            self.z_index += 1
            match pdfium.FPDFPageObj_GetType(handle):
                case pdfium.FPDF_PAGEOBJ_TEXT:
                    layer = self.z_index, self._read_clip(handle, matrix, clip)
                    self.graphics.text_layers[get_address(handle)] = layer
                case pdfium.FPDF_PAGEOBJ_PATH:
                    self._read_path(handle, matrix, clip)
                case pdfium.FPDF_PAGEOBJ_IMAGE:
                    box = self._read_bounds(handle, matrix).get_intersection(clip)
                    if min(box.width, box.height) > _MAX_RULE_THICKNESS:
                        self.graphics.fills.append(Fill(*box.corners, self.z_index, None, is_opaque=False))
                    else:
                        self._add_thin_box(box)
                case pdfium.FPDF_PAGEOBJ_FORM:
                    count = pdfium.FPDFFormObj_CountObjects(handle)
                    self.read_objects(
                        (pdfium.FPDFFormObj_GetObject(handle, index) for index in range(count)),
                        _read_matrix(handle).multiply(matrix),
                        self._read_clip(handle, matrix, clip),
                    )

    def read_strikeouts(self, page: PdfPage, matrix: PdfMatrix) -> None:
        """Add a rule through the middle of each area that a reviewer has struck out."""
        quad = pdfium.FS_QUADPOINTSF()
        for subtype, handle in iterate_annotations(page):
            if subtype == pdfium.FPDF_ANNOT_STRIKEOUT:
                for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(handle)):
                    pdfium.FPDFAnnot_GetAttachmentPoints(handle, index, quad)
                    xs, ys = (quad.x1, quad.x2, quad.x3), (quad.y1, quad.y2, quad.y3)
                    box = transform_box(matrix, min(xs), min(ys), max(xs), max(ys))
                    self.horizontals.append(
                        (Rule((box.top + box.bottom) / 2, box.left, box.right), self.z_index)
                    )

    def _read_bounds(self, handle: Any, matrix: PdfMatrix) -> Box:
        pdfium.FPDFPageObj_GetBounds(handle, *self.floats)
        return transform_box(matrix, *(number.value for number in self.floats))

    def _read_point(self, segment: Any, matrix: PdfMatrix) -> Point:
        x, y = self.floats[:2]
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        return matrix.on_point(x.value, y.value)

    def _read_clip(self, handle: Any, matrix: PdfMatrix, clip: Box) -> Box:
        """Return `clip` narrowed by the rectangular clipping paths of the object `handle`."""
        paths = pdfium.FPDFPageObj_GetClipPath(handle)
        for path_index in range(pdfium.FPDFClipPath_CountPaths(paths)):
            if 4 <= pdfium.FPDFClipPath_CountPathSegments(paths, path_index) <= 5:
                segments = (
                    pdfium.FPDFClipPath_GetPathSegment(paths, path_index, index) for index in range(4)
                )
                clip = clip.get_intersection(
                    _bound_points([self._read_point(part, matrix) for part in segments])
                )
        return clip

    def _read_path(self, handle: Any, matrix: PdfMatrix, clip: Box) -> None:
        bounds = self._read_bounds(handle, matrix)
        short_side, long_side = sorted((bounds.width, bounds.height))
        if long_side < _MAX_DOT_SIZE and long_side < 1.7 * short_side:
            if short_side > 1.5:
                self.graphics.dots.append(bounds)
            return
        if not (subpaths := self._read_subpaths(handle, matrix)):
            return
        fill_mode, is_stroked = ctypes.c_int(), ctypes.c_int()
        pdfium.FPDFPath_GetDrawMode(handle, fill_mode, is_stroked)
        colour = get_colour(pdfium.FPDFPageObj_GetFillColor, handle)
        clip = self._read_clip(handle, matrix, clip)
        for points, segments in subpaths:
            box = _bound_points(points)
            straight = [_bound_points(list(segment)) for segment in segments]
            is_rectangle = _is_rectangle(box, straight)
            if is_stroked.value:
                for line in _get_sides(box) if is_rectangle and len(straight) > 3 else straight:
                    self._add_thin_box(line.get_intersection(clip))
            if fill_mode.value and colour[3]:
                box = box.get_intersection(clip)
                if straight and min(box.width, box.height) <= _MAX_RULE_THICKNESS:
                    self._add_thin_box(box)
                elif is_rectangle:
                    is_opaque = len(subpaths) == 1 and not pdfium.FPDFPageObj_HasTransparency(handle)
                    self._add_fill(Fill(*box.corners, self.z_index, colour, is_opaque), colour)

    def _read_subpaths(self, handle: Any, matrix: PdfMatrix) -> list[tuple[list[Point], list[Segment]]]:
        """Return each subpath's points and upright segments, or nothing for an illustration."""
        matrix = _read_matrix(handle).multiply(matrix)
        subpaths: list[tuple[list[Point], list[Segment]]] = []
        balance = _MAX_IRREGULAR_POINTS
        for index in range(pdfium.FPDFPath_CountSegments(handle)):
            segment = pdfium.FPDFPath_GetPathSegment(handle, index)
            kind, (x, y) = pdfium.FPDFPathSegment_GetType(segment), self._read_point(segment, matrix)
            if kind == pdfium.FPDF_SEGMENT_MOVETO or not subpaths:
                subpaths.append(([(x, y)], []))
                continue
            points, segments = subpaths[-1]
            drift, length = sorted((abs(x - points[-1][0]), abs(y - points[-1][1])))
            if kind == pdfium.FPDF_SEGMENT_LINETO and length > 2 and drift < min(1, length / 20):
                segments.append((points[-1], (x, y)))
                balance = _MAX_IRREGULAR_POINTS
            elif (balance := balance - 1) < 0:
                return []
            points.append((x, y))
        return subpaths

    def _add_fill(self, fill: Fill, colour: Colour) -> None:
        """Add `fill`, and its sides as rules if they show against what lies behind it."""
        behind = (other.colour for other in reversed(self.graphics.fills) if other.contains(fill, 1))
        if not is_similar_colour(next(behind, None) or WHITE, colour, 4):
            for side in _get_sides(fill):
                self._add_thin_box(side)
        self.graphics.fills.append(fill)

    def _add_thin_box(self, box: Box) -> None:
        if box.width >= box.height >= 0:
            self.horizontals.append((Rule((box.top + box.bottom) / 2, box.left, box.right), self.z_index))
        elif box.height > box.width >= 0:
            self.verticals.append((Rule((box.left + box.right) / 2, box.top, box.bottom), self.z_index))


def _read_matrix(handle: Any) -> PdfMatrix:
    pdfium.FPDFPageObj_GetMatrix(handle, matrix := pdfium.FS_MATRIX())
    return PdfMatrix.from_raw(matrix)


def _bound_points(points: list[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _is_rectangle(box: Box, lines: list[Box]) -> bool:
    """Return whether `lines` run along most of the sides of `box`. Its corners may be rounded."""
    on_sides = [
        line
        for line in lines
        if min(line.top - box.top, box.bottom - line.bottom) < 1 > line.height
        or min(line.left - box.left, box.right - line.right) < 1 > line.width
    ]
    length = sum(line.width + line.height for line in on_sides)
    return len(on_sides) == len(lines) > 2 and length > 1.2 * (box.width + box.height)


def _get_sides(box: Box) -> list[Box]:
    left, top, right, bottom = box.corners
    corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    return [_bound_points(list(pair)) for pair in pairwise(corners)]


def _remove_covered(rules: list[tuple[Rule, int]], covers: list[Fill], is_vertical: bool) -> list[Rule]:
    """Return the parts of `rules` that no later fill in `covers` paints over."""
    rules.sort()
    positions = [rule.position for rule, _ in rules]
    parts = [[rule] for rule, _ in rules]
    for cover in covers:
        left, top, right, bottom = cover.corners
        low, high, start, end = (left, right, top, bottom) if is_vertical else (top, bottom, left, right)
        for index in range(bisect_left(positions, low + 2), bisect_left(positions, high - 2)):
            rule, z_index = rules[index]
            if z_index < cover.z_index and rule.start < end and start < rule.end:
                parts[index] = [
                    piece
                    for part in parts[index]
                    for piece in (
                        part._replace(end=min(part.end, start)),
                        part._replace(start=max(part.start, end)),
                    )
                    if piece.start < piece.end
                ]
    return merge_rules((part for pieces in parts for part in pieces), 0.4)
