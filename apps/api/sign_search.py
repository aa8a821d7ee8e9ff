"""Searches the dictionary's clips for the API."""

from typing import Any

from django.db.models import Case, OuterRef, QuerySet, Subquery, When

from apps.dictionary.models import Clip, EnglishWord, Sense
from sanketvaani.engine.formats.entries import normalize_gloss


def find_signs(user: Any, query: str) -> QuerySet[Any]:
    """Return the clips that `user` may list and that match `query`, exact and prefix matches first.

    An empty `query` matches all. Each clip is annotated with `is_shown`, which is true if it is public.
    """
    public = Clip.objects.filter_public()
    clips = (
        Clip.objects.filter_in_use().exclude(sense=None) if user.has_perm("dictionary.view_clip") else public
    )
    order: list[Any] = ["sense__gloss__name", "sense__label", "pk"]
    if query:
        key = normalize_gloss(query) or query
        senses_by_word = EnglishWord.objects.filter(text__startswith=key).values("sense")
        senses_by_gloss = Sense.objects.filter(gloss__name__contains=key).order_by().values("pk")
        clips = clips.filter(sense__in=senses_by_gloss.union(senses_by_word))
        exact, prefix = When(sense__gloss__name=key, then=0), When(sense__gloss__name__startswith=key, then=1)
        order.insert(0, Case(exact, prefix, default=2))
    return (
        clips.annotate(is_shown=Subquery(public.filter(pk=OuterRef("pk")).values("is_public")))
        .select_related("sense__gloss", "type", "recording__signer")
        .defer("recording__track")
        .prefetch_related("sense__words")
        .order_by(*order)
    )
