"""Suggests similar signs for a word that has none. Planning uses one only after an interpreter accepts it."""

from collections.abc import Collection
from itertools import islice

import numpy as np
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.postgres.expressions import ArraySubquery
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import JSONObject
from pgvector.django import CosineDistance

from apps.core import audit
from apps.core.permissions import require_permission
from apps.dictionary import language
from apps.dictionary.models import Clip, Sense, WordVector
from sanketvaani.engine.selection.lexicon import Role
from sanketvaani.engine.selection.near_words import MIN_SIMILARITY, is_suggestible, make_definition_use
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress

MAX_SUGGESTIONS = 3  # glosses for a word
_BATCH_SIZE = 200


def find_unembedded_words(missing_words: Collection[str]) -> set[str]:
    """Return the words and glosses that a worker must embed before these words have all their suggestions."""
    words = {word for word in missing_words if len(word) <= 100 and is_suggestible(word)}
    if not words or not _get_signed_senses().exists():
        return set()
    words -= set(_get_vectors().filter(word__in=words).values_list("word", flat=True))
    new_signs = _get_signed_senses().exclude(Exists(_get_vectors().filter(word=OuterRef("gloss__name"))))
    return words | set(new_signs.order_by().values_list("gloss__name", flat=True))


def embed_words(words: Collection[str], progress: Progress) -> None:
    """Store a `WordVector` for each of `words`. It is null for a word that is excluded from suggestions."""
    model, pending, done = settings.EMBEDDING_MODEL, iter(sorted(words)), 0
    while batch := list(islice(pending, _BATCH_SIZE)):
        progress(done, len(words), "Finding near words")
        embedder = language.get_embedder(model)
        # No list has every medicine, but their names are outside the model's vocabulary, so skip those.
        usable = [
            w for w in batch if is_suggestible(w) and all(map(embedder.has_token, w.lower().split("-")))
        ]
        vectors = list(embedder.embed_words([make_definition_use(word) for word in usable])) if usable else []
        vectors_by_word = dict(zip(usable, map(_resize_vector, vectors), strict=True))
        WordVector.objects.bulk_create(
            [WordVector(word=word, model=model, vector=vectors_by_word.get(word)) for word in batch],
            update_conflicts=True,
            unique_fields=["word"],
            update_fields=["model", "vector"],
        )
        done += len(batch)


@transaction.atomic
def get_suggestions(words: Collection[str]) -> dict[str, list[Sense]]:
    """Return the suggested senses of each word, nearest first.

    It loads no model, so a word has none until a worker has embedded it.
    """
    nearest = _find_nearest_glosses([word for word in words if is_suggestible(word)]) if words else {}
    names = {name for each in nearest.values() for name in each}
    senses = list(_get_signed_senses().filter(gloss__name__in=names).select_related("gloss"))
    return {
        word: [sense for name in nearest.get(word, []) for sense in senses if sense.gloss.name == name]
        for word in words
    }


def _find_nearest_glosses(words: Collection[str]) -> dict[str, list[str]]:
    """Return the nearest gloss names for each of `words` that is embedded and has no sign."""
    with connection.cursor() as cursor:
        # Otherwise the index returns a fixed number of rows, which the filters may then all remove.
        cursor.execute("SET LOCAL hnsw.iterative_scan = strict_order")
    embedded = _get_vectors().filter(vector__isnull=False)
    signs = (
        embedded.filter(Exists(_get_signed_senses().filter(gloss__name=OuterRef("word"))))
        .annotate(distance=CosineDistance("vector", OuterRef("vector")))
        .order_by("distance")
    )
    nearest = ArraySubquery(signs.values(near=JSONObject(name="word", distance="distance"))[:MAX_SUGGESTIONS])
    unlisted = embedded.filter(
        ~Exists(_get_signed_senses().filter(words__text=OuterRef("word"))), word__in=words
    )
    names_by_word = {
        word: [
            row["name"]
            for row in rows
            if 1 - row["distance"] >= MIN_SIMILARITY and is_suggestible(row["name"])
        ]
        for word, rows in unlisted.values_list("word", nearest)
    }
    return {
        word: names for word, names in names_by_word.items() if word not in names
    }  # otherwise it has its own sign


@transaction.atomic
def accept_suggestion(user: User, word: str, sense: int) -> Sense:
    """Add `word` to the English words of a suggested sense, and return that sense.

    Raise InputError if the sense is no longer suggested.
    """
    require_permission(user, "dictionary.add_englishword")
    suggested = {near.pk: near for near in get_suggestions([word])[word]}
    if sense not in suggested:
        raise InputError("That sign is no longer suggested for this word.")
    suggested[sense].words.get_or_create(text=word)
    audit.record_action(
        user, suggested[sense], f"Accepted it as the sign for {word}.", action="sense.accept_suggestion"
    )
    return suggested[sense]


def _get_vectors() -> QuerySet[WordVector]:
    """Return the word vectors of the site's embedding model."""
    return WordVector.objects.filter(model=settings.EMBEDDING_MODEL)


def _get_signed_senses() -> QuerySet[Sense]:
    """Return the senses that have a real word clip in use."""
    return Sense.objects.filter(
        Exists(Clip.objects.filter_real().filter(sense=OuterRef("pk"), type__role=Role.WORD))
    )


def _resize_vector(vector: np.ndarray) -> np.ndarray:
    """Pad or truncate `vector` to `WordVector.WIDTH`.

    Zero padding preserves cosine similarity, and truncation approximates it.
    """
    return np.pad(vector[: WordVector.WIDTH], (0, max(0, WordVector.WIDTH - len(vector))))
