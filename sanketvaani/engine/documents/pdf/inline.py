"""The runs of a line of text, with its raised and lowered parts, and the joining of lines."""

import re
from collections.abc import Iterable
from itertools import groupby

from sanketvaani.engine.documents.inline_text import LEGACY_PLACEHOLDER, LEGACY_REASON
from sanketvaani.engine.documents.pdf.spans import SPACE_WIDTH, Fragment, Span
from sanketvaani.engine.documents.runs import Run, get_plain_text
from sanketvaani.engine.documents.superscripts import read_subscript, read_superscript

SEPARATE_NUMBERS = "These numbers are apart in the PDF, and may or may not belong together."
_PUNCTUATED = re.compile(r"((?:[.,:;] ?(?![\d]))?)(.*?)([.,:;]?)$", re.S)
_LEADER = re.compile(r"(?: ?\.){5,} ?")  # its last dot could pass for a decimal point
_OVERLAP = "Other text is printed over this text."


def read_fragment(fragment: Fragment) -> list[Run]:
    """Return the text of `fragment` as runs."""
    pieces: list[tuple[int, list[Run]]] = []  # the runs of each span, with its level
    previous = None
    for span in _split_at_insertions(fragment.spans):
        runs, level = _read_span(span), _get_level(span, fragment)
        if previous:
            gap = (span.left - previous.right) / fragment.size
            is_digit_pair = previous.text[-1:].isdigit() and span.text[:1].isdigit()
            if gap > SPACE_WIDTH or (span.glyphs[0].has_space_before and gap > 0.05):
                pieces.append((level if level == pieces[-1][0] else 0, [{"text": " "}]))
            elif is_digit_pair and level == -1 and pieces[-1][0] == 1 and gap < -0.1:
                pieces[-1] = 0, mark_uncertain([{"text": f" {previous.text}/"}], "This may be a fraction.")
                level = 0
            elif gap < -0.4 and level == pieces[-1][0] and span.text.strip("_"):
                runs = mark_uncertain([{"text": " "}, *runs], _OVERLAP)
            elif is_digit_pair and level == pieces[-1][0] and abs(span.size / previous.size - 1) > 0.15:
                if re.fullmatch(r"\d[/⁄]\d", span.text):
                    runs = [{"text": " "}, *runs]
                else:
                    runs = mark_uncertain(runs, "The size of the digits changes within this number.")
        pieces.append((level, runs))
        previous = span
    groups = [
        (level, [run for _, runs in group for run in runs])
        for level, group in groupby(pieces, lambda piece: piece[0])
    ]
    result: list[Run] = []
    for index, (level, runs) in enumerate(groups):
        if level:
            after = "".join(get_plain_text(later) for _, later in groups[index + 1 : index + 8])
            doubt = next(({"uncertain": run["uncertain"]} for run in runs if "uncertain" in run), {})
            # Punctuation is often raised together with a citation.
            leading, text, trailing = _PUNCTUATED.findall(get_plain_text(runs))[0]
            result.append({"text": leading})
            read = read_superscript if level > 0 else read_subscript
            runs = [read(get_plain_text(result), text, trailing + after) | doubt, {"text": trailing}]
        result += runs
    return [
        run | {"text": _LEADER.sub(" … ", run["text"]).replace("⁄", "/")} for run in result if run["text"]
    ]


def _split_at_insertions(spans: list[Span]) -> list[Span]:
    """Split each of `spans` in whose gap another was drawn later, as a symbol from another font may be."""
    for index, span in enumerate(spans[:-1]):
        inserted = spans[index + 1]
        count = sum(glyph.left < inserted.left for glyph in span.glyphs)
        if 0 < count < len(span.glyphs):
            head, tail = span.glyphs[:count], span.glyphs[count:]
            if tail[0].left - head[-1].right > 0.6 * inserted.width:
                parts = [
                    Span(own[0].left, span.top, own[-1].right, span.bottom, own, span.size, span.baseline, 0)
                    for own in (head, tail)
                ]
                tail[0].has_space_before = False
                rest = sorted([parts[1], *spans[index + 1 :]], key=lambda part: part.left)
                return [*spans[:index], parts[0], *_split_at_insertions(rest)]
    return spans


def _get_level(span: Span, fragment: Fragment) -> int:
    """Return 1 if `span` is raised, -1 if it is lowered, or 0."""
    rise = (fragment.baseline - span.baseline) / fragment.size
    is_small = span.size < 0.9 * fragment.size
    if rise > (0.14 if is_small else 0.24):
        return 1
    return -1 if is_small and rise < -0.07 else 0


def _read_span(span: Span) -> list[Run]:
    runs: list[Run] = []
    for reason, group in groupby(span.glyphs, lambda glyph: glyph.uncertain):
        text = "".join([" " + glyph.text if glyph.has_space_before else glyph.text for glyph in group])
        if reason == LEGACY_REASON:
            text = " " * text.startswith(" ") + LEGACY_PLACEHOLDER
        if not runs and span.glyphs[0].has_space_before:
            text = text[1:]
        runs.append({"text": text, "uncertain": reason} if reason else {"text": text})
    return runs


def mark_uncertain(runs: Iterable[Run], reason: str) -> list[Run]:
    """Return `runs` flagged with `reason`. A run that is already flagged keeps its own."""
    return [{"uncertain": reason} | run for run in runs]


def join_runs(first: list[Run], second: list[Run], are_apart: bool = True) -> list[Run]:
    """Return `first` followed by `second`, from which a line break or a wide gap separates it.

    If `are_apart`, the gap may lie within one number or between two, so two numbers that meet are flagged.
    """
    before, after = get_plain_text(first[-3:]).rstrip(), get_plain_text(second[:3]).lstrip()
    if not before or not after:
        return first + second
    if before.endswith(LEGACY_PLACEHOLDER) and after.startswith(LEGACY_PLACEHOLDER):
        return first + second[1:]
    # The hyphen stays, as it may be that of "60-70%".
    if re.search(r"\w[-–]$|\d/$", before[-2:]):
        return first + second
    is_number_pair = re.search(r"\d[.,]?$", before[-2:]) and re.match(r"[\d¼-¾]|[.,/]\d", after)
    # A comma or a full stop after a number usually ends a clause.
    if is_number_pair and before[-1] == ",":
        is_number_pair = re.match(r"\d{2,3}(?:,\d|$)|00", after)
    if are_apart and is_number_pair:
        head, *rest = second
        word, space, tail = head["text"].lstrip().partition(" ")
        second = [
            *mark_uncertain([head | {"text": word}], SEPARATE_NUMBERS),
            head | {"text": space + tail},
            *rest,
        ]
    return [*first, {"text": " "}, *second]
