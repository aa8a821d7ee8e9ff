"""The planner's interface to the dictionary."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db.models import Exists, F, Func, OuterRef, QuerySet, TextField, Value
from django.db.models.functions import Cast

from apps.core.compiled_queries import BindParameter, CompiledQuery, equals_any
from apps.dictionary import language
from apps.dictionary.clip_queries import load_clips, load_rest_clip
from apps.dictionary.examples import embed_examples, get_example_vectors
from apps.dictionary.models import Clip, EnglishWord, Gloss, Sense, SenseExample, Signer
from apps.dictionary.models.glosses import extract_word
from apps.dictionary.preparation import build_recipe, build_rest_recipe
from apps.dictionary.takes import WHOLE_SENTENCE_GLOSS, get_usable_clips, load_sense_takes, load_takes_by_id
from sanketvaani.engine.footage.prepare import Recipe
from sanketvaani.engine.selection import lexicon
from sanketvaani.engine.selection.ambiguity import filter_candidates
from sanketvaani.engine.selection.fit import compute_sense_fit
from sanketvaani.engine.selection.phrase_words import collect_phrase_words
from sanketvaani.errors import InputError

__all__ = ["WHOLE_SENTENCE_GLOSS", "Dictionary"]


class Dictionary:
    """Looks up signs for one job, and caches the recipes of the takes that its plans choose."""

    def __init__(self) -> None:
        # The practice figure serves only until there is a real sign, so the two are never mixed.
        self.practice = not _query_any_clip(practice=False)
        self.recipes: dict[str, Recipe] = {}
        self.signers: dict[int, Signer] = {}
        self._rest_keys: dict[int, str | None] = {}

    @property
    def clips(self) -> QuerySet[Clip]:
        return Clip.objects.filter_in_use().filter(recording__signer__is_practice=self.practice)

    def require_signs(self) -> None:
        """Raise InputError if no clip is usable."""
        if self.practice and not _query_any_clip(practice=True):
            raise InputError("The dictionary has no signs yet. Add some with import_signs.")

    def get_phrases(self, *texts: str) -> set[str]:
        """Return the keys of recorded phrases.

        With `texts`, return only those that could occur in them, at a cost independent of the dictionary's
        size.
        """
        rows = (
            _query_phrases_of_words(words=sorted(collect_phrase_words(texts)))
            if texts
            else _query_all_phrases()
        )
        return self.filter_recorded_words({key for (key,) in rows})

    def filter_recorded_words(self, keys: Collection[str]) -> set[str]:
        """Return the `keys` that have a usable sign other than a letter. It loads no model."""
        return (
            {key for (key,) in _query_recorded_keys(keys=list(keys), practice=self.practice)}
            if keys
            else set()
        )

    def get_senses(self, keys: Collection[str]) -> Mapping[str, Sequence[lexicon.Sense]]:
        """Return the candidate senses of each of `keys`, with their takes. New examples are embedded
        first.
        """
        rows = sorted(_query_senses(keys=list(keys))) if keys else []
        if not rows:
            return {}
        if pending_ids := [row[1] for row in rows if row[-1]]:
            embed_examples(SenseExample.objects.filter(sense__in=pending_ids, model=""))
            return self.get_senses(keys)
        takes: dict[int | None, list[lexicon.Take]] = defaultdict(list)
        for sense, take in load_sense_takes({row[1]: row[2:4] for row in rows}, self.practice):
            takes[sense].append(take)
        senses_by_key: dict[str, list[lexicon.Sense]] = defaultdict(list)
        for key, pk, gloss, label, part, has_examples, _ in rows:
            if takes[pk] or has_examples:
                senses_by_key[key].append(
                    lexicon.Sense(pk, gloss, label, part, has_examples, tuple(takes[pk]))
                )
        return {key: filter_candidates(key, group) for key, group in senses_by_key.items()}

    def compute_fits(
        self, questions: Sequence[tuple[lexicon.WordUse, Sequence[lexicon.Sense]]]
    ) -> list[list[float]]:
        """Return, for each use of a word, how well it matches the examples of each of its senses."""
        vectors = get_example_vectors({sense.id for _, senses in questions for sense in senses})
        uses = language.get_embedder(settings.EMBEDDING_MODEL).embed_senses([use for use, _ in questions])
        # An example may have been deleted since its sense was loaded.
        return [
            [compute_sense_fit(use, vectors[sense.id]) if sense.id in vectors else 0.0 for sense in senses]
            for use, (_, senses) in zip(uses, questions, strict=True)
        ]

    def load_rest_key(self, signer: lexicon.Signer) -> str | None:
        """Return the recipe key of the signer's rest pose, or None if no clip of theirs starts at rest."""
        if signer.id not in self._rest_keys:
            clip = load_rest_clip(self.signers[signer.id], self.practice)
            self._rest_keys[signer.id] = self._cache_recipe(build_rest_recipe(clip)) if clip else None
        return self._rest_keys[signer.id]

    def get_takes(self, ids: Collection[int]) -> dict[int, lexicon.Take]:
        """Return a take for each usable clip among `ids`, by clip id."""
        return load_takes_by_id(ids, self.practice) if ids else {}

    def load_recipe_keys(self, clips: Collection[int]) -> dict[int, str]:
        """Load these clips, cache their recipes and signers, and return each recipe's key by clip id.

        Raise InputError if a clip has been deleted.
        """
        loaded = load_clips(clips)
        if len(loaded) < len(clips):
            raise InputError("A clip was deleted while the video was being planned. Try again.")
        self.signers |= {clip.recording.signer_id: clip.recording.signer for clip in loaded}
        return {clip.pk: self._cache_recipe(build_recipe(clip)) for clip in loaded}

    def get_signer(self, pk: int | None) -> lexicon.Signer | None:
        """Return the signer with id `pk`, or None unless they have a usable clip."""
        if not pk or not self.clips.filter(recording__signer=pk).exists():
            return None
        return lexicon.Signer(pk, str(Signer.objects.get(pk=pk)))

    def _cache_recipe(self, recipe: Recipe) -> str:
        """Add `recipe` to `recipes`, and return its key."""
        self.recipes[recipe.key] = recipe
        return recipe.key


@CompiledQuery
def _query_any_clip() -> QuerySet[Any, Any]:
    return get_usable_clips().values_list("id")[:1]


def _select_keys(filter_rows: Callable[[QuerySet[Any], str, str], QuerySet[Any]]) -> QuerySet[Any, Any]:
    """Return the union of matching gloss names and English words.

    `filter_rows` is called with a queryset and the names of its key field and sense field.
    """
    names = filter_rows(Gloss.objects.order_by(), "name", "senses").values_list("name")
    return names.union(filter_rows(EnglishWord.objects.all(), "text", "sense").values_list("text"))


@CompiledQuery
def _query_all_phrases() -> QuerySet[Any, Any]:
    return _select_keys(lambda rows, key, _: rows.filter(**{f"{key}__contains": "-"}))


@CompiledQuery
def _query_phrases_of_words() -> QuerySet[Any, Any]:
    """Select the phrases that consist only of words in the bind parameter `words`."""

    def filter_phrases(rows: QuerySet[Any], key: str, _: str) -> QuerySet[Any]:
        words: ArrayField[Any, Any] = ArrayField(TextField())
        parts = Func(key, Value("-"), function="string_to_array", output_field=words)
        opening = rows.filter(
            equals_any(extract_word(key, 1), "words"), equals_any(extract_word(key, 2), "words")
        )
        return opening.alias(parts=parts).filter(
            parts__contained_by=Cast(BindParameter("words", words), words)
        )

    return _select_keys(filter_phrases)


@CompiledQuery
def _query_recorded_keys() -> QuerySet[Any, Any]:
    """Select those of the bind parameter `keys` that have a usable sign other than a letter."""
    signed = get_usable_clips().exclude(type__role=lexicon.Role.LETTER).values("sense")
    return _select_keys(
        lambda rows, key, sense: rows.filter(equals_any(key, "keys"), **{f"{sense}__in": signed})
    )


@CompiledQuery
def _query_senses() -> QuerySet[Any, Any]:
    """Select the senses of the bind parameter `keys`, and whether each has embedded and pending examples."""
    examples = SenseExample.objects.filter(sense=OuterRef("pk"))
    senses = Sense.objects.order_by().annotate(
        shown=Exists(examples.filter(vector__isnull=False)), unread=Exists(examples.filter(model=""))
    )
    named, listed = (
        senses.annotate(key=F(key))
        .filter(equals_any("key", "keys"))
        .values_list("key", "id", "gloss__name", "label", "part_of_speech", "shown", "unread")
        for key in ("gloss__name", "words__text")
    )
    return named.union(listed)
