"""Formatting that changes what text says, written out as characters.

The runs that come in may also have `font`, `underline`, `shift` ("sup" or "sub") and `is_picture`.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from sanketvaani.engine.documents.legacy_fonts import is_legacy_hindi_font, is_legacy_hindi_text
from sanketvaani.engine.documents.runs import Run, clean_runs, get_plain_text
from sanketvaani.engine.documents.superscripts import CONTEXT_LENGTH, read_subscript, read_superscript
from sanketvaani.engine.documents.symbol_fonts import decode_symbols, is_symbol_font

WORD_BOUNDARY = "\u2063"  # a space between letters or digits, and else nothing
LINE_BREAK = "\u2029"  # a semicolon between numbers, so that 1 above 1/2 is not 1 1/2, and else a space
LEGACY_PLACEHOLDER = "[Hindi text]"
LEGACY_REASON = "Hindi in a legacy font was left out here. Type it in Unicode, or translate it."

_PRIVATE_USE = re.compile("[\ue000-\uf8ff]")
_SEPARATOR = re.compile(f"[{WORD_BOUNDARY}{LINE_BREAK}]")
# Digits are stored as digits, and Unicode Hindi is drawn in another font.
_SAME_IN_LEGACY_FONTS = re.compile(r"[\s\d]*+|[^\u0900-\u097f]*+[\u0900-\u097f].*", re.S)
_UNDERLINED_SIGNS = {"<": "≤", ">": "≥", "+": "±"}


def resolve_runs(runs: list[Run], notes: list[str]) -> list[Run]:
    """Return one paragraph's `runs` as clean runs, and add to `notes` what was left out."""
    runs = _drop_edge_pictures([run for run in runs if run["text"]])
    runs = list(_decode_fonts(runs, notes))
    runs = list(_resolve_separators(list(_resolve_underlines(runs))))
    runs = list(_resolve_shifts(runs))
    return clean_runs(_extend_flags(runs))


def _drop_edge_pictures(runs: list[Run]) -> list[Run]:
    """Keep an omitted picture's placeholder only within a line, where it may stand for a symbol or number."""
    indexes = [index for index, run in enumerate(runs) if run["text"].strip() and "is_picture" not in run]
    inner = range(indexes[0], indexes[-1]) if indexes else range(0)
    return [run for index, run in enumerate(runs) if index in inner or "is_picture" not in run]


def _decode_fonts(runs: list[Run], notes: list[str]) -> Iterator[Run]:
    legacy_fonts = {font for font in {run.get("font", "") for run in runs} if is_legacy_hindi_font(font)}
    is_all_legacy = not legacy_fonts and is_legacy_hindi_text(get_plain_text(runs))
    follows_placeholder = False
    for run in runs:
        text, font = run["text"], run.get("font", "")
        if (is_all_legacy or font in legacy_fonts) and not _SAME_IN_LEGACY_FONTS.fullmatch(text):
            name = "" if is_all_legacy else f" ({font[:60]})"
            notes.append(f"Left out Hindi in a legacy font{name}, which stores it as Latin letters.")
            if not follows_placeholder:
                yield {"text": f" {LEGACY_PLACEHOLDER} ", "uncertain": LEGACY_REASON}
            follows_placeholder = True
            continue
        follows_placeholder = follows_placeholder and text.isspace()
        if (font and is_symbol_font(font)) or _PRIVATE_USE.search(text):
            yield from (run | decoded for decoded in decode_symbols(text, font))
        else:
            yield run


def _resolve_underlines(runs: list[Run]) -> Iterator[Run]:
    """Read an underlined <, > or + as the sign that typists draw that way."""
    for is_underlined, group in groupby(runs, lambda run: "underline" in run and "href" not in run):
        members = list(group)
        text = get_plain_text(members).strip() if is_underlined else ""
        if text in _UNDERLINED_SIGNS:
            members = [run | {"text": run["text"].replace(text, _UNDERLINED_SIGNS[text])} for run in members]
        elif re.match(r"[<>+]\s*\d", text) or text.endswith(("<", ">")):
            reason = "This is underlined, so its sign may mean ≤, ≥ or ±."
            members = [{"uncertain": reason} | run for run in members]
        yield from members


def _iterate_contexts(runs: list[Run]) -> Iterator[tuple[str, Run, str]]:
    """Yield each run between the text just before it and the text just after it."""
    line, end = get_plain_text(runs), 0
    for run in runs:
        start, end = end, end + len(run["text"])
        yield line[max(0, start - CONTEXT_LENGTH) : start], run, line[end : end + CONTEXT_LENGTH]


def _resolve_separators(runs: list[Run]) -> Iterator[Run]:
    for before, run, after in _iterate_contexts(runs):
        context = before + run["text"] + after
        pieces, done = [], 0
        for match in _SEPARATOR.finditer(run["text"]):
            index = len(before) + match.start()
            left, right = context[max(0, index - 8) : index], context[index + 1 : index + 9]
            pieces += [run["text"][done : match.start()], _choose_separator(left, match[0], right)]
            done = match.end()
        yield run | {"text": "".join(pieces) + run["text"][done:]} if pieces else run


def _choose_separator(left: str, separator: str, right: str) -> str:
    right = right.lstrip(WORD_BOUNDARY)
    if separator == WORD_BOUNDARY:
        return " " * (left[-1:].isalnum() and right[:1].isalnum())
    left = left.rstrip(" \n\xa0" + WORD_BOUNDARY)
    return "; " if left[-1:].isnumeric() and right.lstrip()[:1].isnumeric() else " "


def _resolve_shifts(runs: list[Run]) -> Iterator[Run]:
    merged: list[Run] = []
    for shift, group in groupby(runs, lambda run: run.get("shift")):
        members = list(group)
        if shift:
            flagged = next((run for run in members if "uncertain" in run), members[0])
            members = [flagged | {"text": get_plain_text(members)}]
        merged += members
    for before, run, after in _iterate_contexts(merged):
        if "shift" in run:
            read = read_superscript if run["shift"] == "sup" else read_subscript
            run = run | read(before, run["text"], after)
        yield run


def _extend_flags(runs: list[Run]) -> list[Run]:
    """Extend a flag that begins within a word to the word's start: the editor checks "45°", not "°"."""
    extended: list[Run] = []
    for run in runs:
        previous = extended[-1] if extended else {"text": ""}
        is_joined = previous["text"][-1:].strip() and run["text"][:1].strip()
        if is_joined and "uncertain" in run and "uncertain" not in previous:
            word = previous["text"].rsplit(maxsplit=1)[-1]
            extended[-1:] = [
                previous | {"text": previous["text"].removesuffix(word)},
                previous | {"text": word, "uncertain": run["uncertain"]},
            ]
        extended.append(run)
    return extended
