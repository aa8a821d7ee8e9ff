"""Glyphs grouped into spans (one baseline and size) and fragments (a line's text between wide gaps)."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from sanketvaani.engine.documents.pdf.geometry import Box, Rule, find_components, get_bounds
from sanketvaani.engine.documents.pdf.glyphs import Glyph

BULLETS = "•◦▪▫●○‣·■□◆◇♦❖➢➤►▶➔⮚∙"
# A list marker or a section number
MARKER = re.compile(
    rf"[{BULLETS}*o§✓✔–-]|\(?(?:\d{{1,2}}|[a-zA-Z]|[ivx]{{2,4}})[.)]|\d{{1,2}}(?:\.\d{{1,2}})+\.?"
)

# In ems
SPACE_WIDTH = 0.16
_MAX_WORD_GAP = 0.8
_MAX_MARKER_GAP = 6


@dataclass(slots=True, eq=False)
class Span(Box):
    glyphs: list[Glyph]
    size: float
    baseline: float
    angle: int

    @property
    def text(self) -> str:
        return join_glyphs(self.glyphs)


@dataclass(slots=True, eq=False)
class Fragment(Box):
    spans: list[Span]  # left to right
    size: float  # of the main text, not of a superscript or a bullet
    baseline: float
    index: int  # in the order of drawing
    text: str  # as drawn, for decisions about layout
    font: str

    @property
    def is_bold(self) -> bool:
        """Return whether the letters are all bold, or the other characters if there is no letter."""
        glyphs = [glyph for span in self.spans for glyph in span.glyphs]
        if any(not glyph.style.is_bold and glyph.text.isalpha() for glyph in glyphs):
            return False
        return any(glyph.style.is_bold for glyph in glyphs)


def join_glyphs(glyphs: list[Glyph]) -> str:
    return "".join([" " + glyph.text if glyph.has_space_before else glyph.text for glyph in glyphs]).strip()


def build_spans(glyphs: list[Glyph], verticals: list[Rule]) -> list[Span]:
    """Group consecutively drawn `glyphs` into spans. No span crosses one of the sorted `verticals`."""
    groups: list[list[Glyph]] = [glyphs[:1]] if glyphs else []
    for previous, glyph in pairwise(glyphs):
        if _continues_span(previous, glyph, verticals):
            groups[-1].append(glyph)
        else:
            groups.append([glyph])
    spans = []
    for group in groups:
        first, last = group[0], group[-1]
        box = get_bounds(group) if first.style.angle else Box(first.left, first.top, last.right, first.bottom)
        if not first.style.angle:
            _insert_spaces(group)
        spans.append(Span(*box.corners, group, first.style.size, first.style.baseline, first.style.angle))
    return spans


def _continues_span(previous: Glyph, glyph: Glyph, verticals: list[Rule]) -> bool:
    before, style = previous.style, glyph.style
    size = style.size
    if style.angle or before.angle:
        steps = sorted((abs(glyph.left - previous.left), abs(glyph.top - previous.top)))
        return (
            style.angle == before.angle
            and steps[1] < 2 * size
            and (style.angle % 90 > 0 or steps[0] < size / 2)
        )
    if style is not before and (
        abs(style.baseline - before.baseline) > 0.08 * size or abs(size - before.size) > 0.08 * size
    ):
        return False
    gap = glyph.left - previous.right
    if gap > _MAX_WORD_GAP * size or glyph.right < previous.left:
        return False
    if style is before and gap < 0.1 * size:
        return True
    start = bisect_left(verticals, ((previous.left + previous.right) / 2,))
    end = bisect_left(verticals, ((glyph.left + glyph.right) / 2,))
    return not any(rule.start < glyph.top + 1 and style.baseline < rule.end for rule in verticals[start:end])


def _insert_spaces(glyphs: list[Glyph]) -> None:
    """Mark the gaps between `glyphs` that are spaces. In letter-spaced text, a space is a wider gap."""
    size = glyphs[0].style.size
    pairs = [(glyph.left - previous.right, glyph) for previous, glyph in pairwise(glyphs)]
    gaps = sorted(gap for gap, glyph in pairs if not glyph.has_space_before)
    is_tracked = len(gaps) > 3 and sum(glyph.text.isalpha() for glyph in glyphs[:8]) > 2
    threshold = SPACE_WIDTH * size + (max(0, gaps[len(gaps) // 3]) if is_tracked else 0)
    for gap, glyph in pairs:
        if gap > threshold:
            glyph.has_space_before = True


def merge_stacked_fractions(spans: list[Span], horizontals: list[Rule]) -> list[Span]:
    """Return `spans` with each number above a short rule above another number replaced by one fraction."""
    numbers = [span for span in spans if len(span.glyphs) < 4 and span.text.isdecimal()]
    replaced: dict[Span, Span | None] = {}
    for y, start, end in horizontals if numbers else []:
        if end - start > 40:
            continue
        near = [span for span in numbers if start - 1.5 < span.left and span.right < end + 1.5]
        above = [span for span in near if -0.1 < (y - span.baseline) / span.size < 0.7]
        below = [span for span in near if -0.2 < (span.top - y) / span.size < 0.7]
        if above and below and end - start < max(above[0].width, below[0].width) + above[0].size:
            first = above[0].glyphs[0]
            size = max((span.size for span in spans if span.top < y < span.bottom), default=above[0].size)
            box = Box(start, y - 0.45 * size, end, y + 0.45 * size)
            text = f"{above[0].text}/{below[0].text}"
            glyph = replace(first, text=f" {text}", uncertain="This was read as a stacked fraction.")
            replaced[above[0]], replaced[below[0]] = (
                Span(*box.corners, [glyph], size, y + 0.3 * size, 0),
                None,
            )
    return [retained for span in spans if (retained := replaced.get(span, span))]


def build_fragments(spans: list[Span]) -> list[Fragment]:
    """Group the `spans` of one cell, box or page into fragments."""
    upright = sorted((span for span in spans if not span.angle), key=lambda span: span.top)
    _shrink_drop_caps(upright)
    groups = find_components(upright, _find_neighbours(upright))
    rows = group_drawn_rows(list(map(make_fragment, groups)))
    return _attach_markers([fragment for row in rows for fragment in _merge_row(row)])


def make_fragment(spans: list[Span]) -> Fragment:
    spans = sorted(spans, key=lambda span: span.left)
    texts = [span.text for span in spans]
    worded = [span for span, text in zip(spans, texts, strict=True) if any(map(str.isalnum, text))] or spans
    largest = max(worded, key=lambda span: span.size)
    level = (
        span
        for span in worded
        if span.size > 0.9 * largest.size or abs(span.baseline - largest.baseline) < 0.5
    )
    main = max(level, key=lambda span: span.width)
    text = texts[0] + "".join(
        " " * (span.left - previous.right > SPACE_WIDTH * main.size) + own
        for (previous, span), own in zip(pairwise(spans), texts[1:], strict=True)
    )
    font = main.glyphs[len(main.glyphs) // 2].style.font
    box = Box(spans[0].left, main.top, max(span.right for span in spans), main.bottom)
    return Fragment(*box.corners, spans, main.size, main.baseline, main.glyphs[0].index, text, font)


def _shrink_drop_caps(spans: list[Span]) -> None:
    """Move each large initial letter in `spans` on to the first line beside it."""
    for cap in [span for span in spans if len(span.glyphs) == 1 and span.text.isupper()]:
        for line in spans:
            is_beside = -0.3 * cap.width < line.left - cap.right < line.size and cap.top < line.baseline
            if is_beside and cap.size > 1.6 * line.size and line.baseline < cap.baseline - line.size / 2:
                cap.size, cap.baseline, cap.top, cap.bottom = line.size, line.baseline, line.top, line.bottom
                cap.right, line.glyphs[0].has_space_before = line.left, False
                break
    spans.sort(key=lambda span: span.top)


def _find_neighbours(spans: list[Span]) -> Iterator[tuple[int, int]]:
    """Yield the index pairs of `spans`, sorted by top, that are adjacent on one line."""
    for index, span in enumerate(spans):
        for other_index in range(index + 1, len(spans)):
            if (other := spans[other_index]).top > span.bottom:
                break
            small, large = (span, other) if span.size < other.size else (other, span)
            gap = max(span.left, other.left) - min(span.right, other.right)
            rise = (large.baseline - small.baseline) / large.size
            if large.size > 2.6 * small.size:
                continue
            if abs(rise) * large.size < 0.3 * small.size:
                is_adjacent = gap < _MAX_WORD_GAP * large.size
            else:
                is_script = len(small.glyphs) < (30 if small.size < 0.9 * large.size else 3)
                is_consecutive = abs(other.glyphs[0].index - span.glyphs[-1].index) < 5
                is_consecutive |= abs(span.glyphs[0].index - other.glyphs[-1].index) < 5
                reach = _MAX_WORD_GAP if is_consecutive else 0.35
                is_adjacent = is_script and -0.4 < rise < 0.65 and -large.size < gap < reach * large.size
            if is_adjacent:
                yield index, other_index


def group_drawn_rows(fragments: list[Fragment]) -> list[list[Fragment]]:
    """Group the `fragments` that were drawn in succession along one line."""
    rows: list[list[Fragment]] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.index):
        if rows and rows[-1][-1].right < fragment.left and abs(fragment.baseline - rows[-1][-1].baseline) < 1:
            rows[-1].append(fragment)
        else:
            rows.append([fragment])
    return rows


def is_one_line(fragments: list[Fragment]) -> bool:
    return all(
        abs(first.baseline - second.baseline) < 0.5 * min(first.size, second.size)
        for first, second in pairwise(fragments)
    )


def _merge_row(row: list[Fragment]) -> list[Fragment]:
    """Join the single words in `row` that only the stretched spaces of justified text separate."""
    words = row[1:] if MARKER.fullmatch(row[0].text) else row
    gaps = [second.left - first.right for first, second in pairwise(words)]
    if (
        len(gaps) > 1
        and max(gaps) < min(1.15 * min(gaps), 5 * row[0].size)
        and all(" " not in word.text for word in words[1:])
        and 2 * sum(any(map(str.isalpha, word.text)) for word in words) > len(words)
    ):
        return [*row[: -len(words)], make_fragment([span for word in words for span in word.spans])]
    return row


def _attach_markers(fragments: list[Fragment]) -> list[Fragment]:
    """Join each list marker in `fragments` to the text on its right, so that it forms no column."""
    remaining = dict.fromkeys(fragments)
    for marker in sorted(fragments, key=lambda fragment: -fragment.left):
        if not MARKER.fullmatch(marker.text):
            continue
        row = [other for other in remaining if abs(other.baseline - marker.baseline) < 0.4 * other.size]
        is_bullet = marker.text in BULLETS
        if not is_bullet and any(0 < marker.left - other.right < 8 * marker.size for other in row):
            continue
        text = min(
            (other for other in row if other.left > marker.left), key=lambda other: other.left, default=None
        )
        is_decimal = re.fullmatch(r"\d+\.\d+|[–-]", marker.text)
        if (
            text
            and text.left - marker.right < _MAX_MARKER_GAP * text.size
            and not (is_decimal and text.text[:1].isdigit())
        ):
            del remaining[marker], remaining[text]
            remaining[make_fragment(marker.spans + text.spans)] = None
    return list(remaining)
