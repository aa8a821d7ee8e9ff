"""Inline text: a list of runs, each with `text` and optionally `bold`, `italic`, `href` and `uncertain`."""

import re
from collections.abc import Iterable
from typing import Any

from sanketvaani.errors import InputError

Run = dict[str, Any]

MAX_REASON_LENGTH = 300  # of the reason in `uncertain`

# Postgres refuses NUL and lone surrogates, and direction overrides could show a dose backwards.
_FORBIDDEN_CHARACTERS = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u202a-\u202e\ud800-\udfff\ufeff\ufffe\uffff]"
)
_LINK = re.compile(r"(?:https?://[^/\s\\]|mailto:|tel:|#|/(?![/\\]))[^\s\\]{0,2000}", re.I)


def clean_text(text: str) -> str:
    """Return `text` with whitespace collapsed and control characters removed."""
    return " ".join(_FORBIDDEN_CHARACTERS.sub("", text).split())


def sanitize_link(url: str) -> str:
    """Return `url` in its stored form, or "" if a page may not link to it."""
    url = clean_text(url).replace(" ", "%20")
    return url if _LINK.fullmatch(url) else ""


def get_plain_text(runs: Iterable[Run]) -> str:
    """Return the text of `runs` without formatting."""
    return "".join(run["text"] for run in runs)


def clean_runs(data: Any) -> list[Run]:
    """Validate `data`, a string or a list of runs, and return it as runs. Raises InputError if it is
    invalid.

    Whitespace collapses as in a browser, and adjacent runs with the same formatting are merged.
    """
    if not isinstance(data, str | list):
        raise InputError("Text must be a string or a list of runs.")
    pieces: list[tuple[Run, list[str]]] = []
    space = False
    for run in [data] if isinstance(data, str) else data:
        text, marks = _read_run(run)
        space = space or text[:1].isspace()
        if not (words := " ".join(text.split())):
            continue
        if pieces and pieces[-1][0] == marks:
            pieces[-1][1].append(" " * space + words)
        elif space and pieces and pieces[-1][0].items() <= marks.items():
            pieces[-1][1].append(" ")
            pieces.append((marks, [words]))
        else:
            pieces.append((marks, [" " * (space and bool(pieces)) + words]))
        space = text[-1].isspace()
    return [{"text": "".join(texts), **marks} for marks, texts in pieces]


def _read_run(run: Any) -> tuple[str, Run]:
    """Return the text and the validated formatting of `run`."""
    if isinstance(run, str):
        run = {"text": run}
    if not isinstance(run, dict) or not isinstance(run.get("text"), str):
        raise InputError("Each run needs a “text” that is a string.")
    marks: Run = {mark: True for mark in ("bold", "italic") if run.get(mark)}
    if url := run.get("href"):
        marks["href"] = sanitize_link(str(url))
        if not marks["href"]:
            excerpt = clean_text(str(url))[:60]
            raise InputError(
                f"The link “{excerpt}” must start with https://, http://, mailto:, tel:, / or #."
            )
    if not isinstance(reason := run.get("uncertain") or "", str):
        raise InputError("A run's “uncertain” must be a string that gives the reason.")
    if reason := clean_text(reason)[:MAX_REASON_LENGTH].rstrip():
        marks["uncertain"] = reason
    return _FORBIDDEN_CHARACTERS.sub("", run["text"]), marks
