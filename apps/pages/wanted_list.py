"""The wanted-signs list: words that pages fingerspell, and the pages that a new sign would improve."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Count, Max, OuterRef, Q, QuerySet, Subquery, Sum

from apps.dictionary import suggestions
from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Sense
from apps.jobs.queue import enqueue_unique
from apps.jobs.task_names import TaskName
from apps.pages.models import Line, Page, Request, SpelledWord
from apps.pages.planning import UNSIGNED_SOURCES
from apps.pages.review_status import get_current_keys
from sanketvaani.engine.language.records import Kind, PartOfSpeech
from sanketvaani.engine.selection.plan import Plan
from sanketvaani.system.thread_pool import Progress


def record_spelled_words(planned: Sequence[tuple[Line, Plan]], dictionary: Dictionary) -> None:
    """Replace the SpelledWord rows of the `planned` lines with the unsigned words of their plans."""
    words = Counter(
        (line, token.word.gloss, token.word.forms, token.word.part_of_speech is PartOfSpeech.NAME)
        for line, plan in planned
        for token in plan.tokens
        if token.source in UNSIGNED_SOURCES and token.word.kind is Kind.WORD
    )
    recorded_forms = dictionary.filter_recorded_words({form for _, _, forms, _ in words for form in forms})
    SpelledWord.objects.filter(line__in=[line for line, _ in planned]).delete()
    SpelledWord.objects.bulk_create(
        SpelledWord(
            line=line,
            gloss=gloss,
            forms=[form for form in forms if form not in recorded_forms],
            uses=uses,
            is_name=is_name,
        )
        for (line, gloss, forms, is_name), uses in words.items()
    )
    queue_word_embedding([gloss for _, gloss, _, is_name in words if not is_name])


def queue_word_embedding(words: Collection[str]) -> None:
    """Queue the embedding of all spelled words, if any of `words` lacks one and no such job is queued."""
    if suggestions.find_unembedded_words(words):
        # A running job has already read its list of words.
        enqueue_unique(
            TaskName.FIND_NEAR_WORDS, title="Find near words for the wanted signs", reuse_running=False
        )


def embed_spelled_words(progress: Progress) -> None:
    """Task: embed each spelled word that has no embedding, so that similar signs can be suggested."""
    suggestions.embed_words(
        suggestions.find_unembedded_words(_get_glosses_except_names(SpelledWord.objects.all())), progress
    )


def get_sense_suggestions(glosses: Collection[str]) -> dict[str, list[Sense]]:
    """Map each of `glosses` that a page spells to similar senses, and queue any missing embeddings."""
    words = _get_glosses_except_names(SpelledWord.objects.filter(gloss__in=glosses))
    queue_word_embedding(words)  # the embedding model or the dictionary may have changed
    return suggestions.get_suggestions(words)


def _get_glosses_except_names(words: QuerySet[SpelledWord]) -> set[str]:
    """Return the distinct glosses of `words`, except names (such as a brand), which have no synonyms."""
    return set(words.filter(is_name=False).values_list("gloss", flat=True).distinct())


def delete_stale_spelled_words(page: Page) -> None:
    """Delete the page's SpelledWord rows whose line is in neither its draft nor its live revision."""
    SpelledWord.objects.filter(line__page=page).exclude(line__key__in=get_current_keys(page)).delete()


def get_wanted_signs() -> QuerySet[SpelledWord, Any]:
    """Return a row for each spelled gloss that still has no sign, most used first.

    Its keys are `gloss`, `total` (uses), `pages`, `held` (pages where it has no video yet) and `example`.
    """
    held_page_count = Count("line__page", distinct=True, filter=Q(line__video=None))
    return (
        SpelledWord.objects.exclude(forms__overlap=_get_newly_recorded_forms())
        .values("gloss")
        .annotate(
            total=Sum("uses"),
            pages=Count("line__page", distinct=True),
            held=held_page_count,
            example=Max("line__text"),
        )
        .order_by("-total", "gloss")
    )


def get_held_pages() -> QuerySet[Page]:
    """Return the pages whose draft's latest request is held for too much fingerspelling."""
    latest = Request.objects.filter(revision=OuterRef("draft"), gpu=False).values("held")[:1]
    return Page.objects.select_titles().annotate(held=Subquery(latest)).filter(held=True).order_by("pk")


def get_words_with_new_signs() -> QuerySet[SpelledWord]:
    """Return the spelled words for which a sign has been recorded since."""
    return SpelledWord.objects.filter(forms__overlap=_get_newly_recorded_forms())


def get_pages_with_new_signs() -> QuerySet[Any]:
    """Return the pages that spell a word which now has a sign.

    Each is annotated with those `glosses`, and with `sentences`, the number of lines that contain them.
    """
    return (
        Page.objects.select_titles()
        .filter(lines__spelled__in=get_words_with_new_signs())
        .annotate(
            glosses=ArrayAgg("lines__spelled__gloss", distinct=True, order_by="lines__spelled__gloss"),
            sentences=Count("lines", distinct=True),
        )
        .order_by("pk")
    )


def _get_newly_recorded_forms() -> list[str]:
    """Return the forms of spelled words that the dictionary now has."""
    forms = {
        form for forms in SpelledWord.objects.values_list("forms", flat=True).distinct() for form in forms
    }
    return list(Dictionary().filter_recorded_words(forms))
