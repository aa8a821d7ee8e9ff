"""Loads the language models on first use. They are large, so a web process must never load them."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings

from sanketvaani.engine.language.rules.grammar_options import Grammar
from sanketvaani.system import downloads

if TYPE_CHECKING:
    from sanketvaani.engine.language.glosser import Glosser
    from sanketvaani.engine.selection.embedding import Embedder

_load_durations: list[float] = []


def get_loading_seconds() -> float:
    """Return the time that this process has spent loading models, which timings exclude."""
    return sum(_load_durations)


@contextmanager
def measure_loading() -> Iterator[None]:
    """Add the duration of the context to the model loading time."""
    started = time.perf_counter()
    yield
    _load_durations.append(time.perf_counter() - started)


@contextmanager
def _block_import(module: str) -> Iterator[None]:
    """Make importing `module` fail within the context, unless it is imported already.

    spaCy imports torch if it can. That doubles its start-up time, and the parser does not use torch.
    """
    sys.modules.setdefault(module, None)  # type: ignore[arg-type]
    try:
        yield
    finally:
        if sys.modules[module] is None:
            del sys.modules[module]


@cache
@measure_loading()
def get_glosser() -> Glosser:
    """Return the rule-based glosser, loading spaCy on the first call."""
    with _block_import("torch"):
        import spacy

    from sanketvaani.engine.language.glosser import Glosser

    grammar = Grammar(settings.MODAL_PLACE, settings.CONDITION_PLACE)  # type: ignore[arg-type]
    return Glosser(spacy.load(downloads.fetch_english_parser()), grammar)


@cache
@measure_loading()
def get_embedder(model: str) -> Embedder:
    """Return the embedder for `model`, loading it on the first call."""
    from sanketvaani.engine.selection.embedding import Embedder

    return Embedder(model)
