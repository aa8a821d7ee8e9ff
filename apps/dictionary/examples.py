"""Embeds sense examples: locates the word in each, and embeds it in its context."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np
from django.conf import settings
from django.db.models import QuerySet

from apps.dictionary import language
from apps.dictionary.models import Sense, SenseExample
from sanketvaani.engine.language.records import Span


def embed_examples(examples: QuerySet[SenseExample]) -> None:
    """Embed each of `examples` that the site's embedding model has not embedded yet."""
    pending = examples.exclude(model=settings.EMBEDDING_MODEL).select_related("sense__gloss")
    for example in pending.prefetch_related("sense__words").order_by("id"):
        _embed_example(example)


def get_example_vectors(senses: Collection[int]) -> dict[int, np.ndarray]:
    """Return the example vectors of each sense, by sense id.

    All come from this process's model, even while workers with another model write to the same rows.
    """
    vectors_by_sense = defaultdict(list)
    for example in SenseExample.objects.filter(sense__in=senses):
        vector = example.vector if example.model == settings.EMBEDDING_MODEL else _embed_example(example)
        if vector is not None:
            vectors_by_sense[example.sense_id].append(vector)
    return {sense: np.array(vectors, np.float32) for sense, vectors in vectors_by_sense.items()}


def _embed_example(example: SenseExample) -> np.ndarray | None:
    """Embed `example`, save its span and vector, and return the vector, or None if the word is not in it."""
    model, span = settings.EMBEDDING_MODEL, _locate_word(example)
    vector = language.get_embedder(model).embed_senses([(example.text, span)])[0] if span else None
    start, end = span or (None, None)
    # Filter by text too, because an interpreter may have edited it during the embedding.
    unchanged = SenseExample.objects.filter(pk=example.pk, text=example.text)
    unchanged.update(start=start, end=end, vector=vector, model=model)
    return vector


def _locate_word(example: SenseExample) -> Span | None:
    """Return the span of the sense's word in `example`, and fill in a blank part of speech."""
    sense, locate = example.sense, language.get_glosser().locate_word
    names = [sense.gloss.name, *(word.text for word in sense.words.all())]
    if example.start is not None and example.end is not None:
        # A sentence may use the word twice, in two senses, so a span that still holds it is kept.
        marked = example.text[example.start : example.end]
        locations = filter(None, (locate(name, marked) for name in names if marked.strip()))
        if any(span == (0, len(marked)) for span, _ in locations):
            return example.start, example.end
    location = next(filter(None, (locate(name, example.text) for name in names)), None)
    if location:
        Sense.objects.filter(pk=sense.pk, part_of_speech="").update(part_of_speech=location[1])
    return location[0] if location else None
