"""Queries for the public dictionary: the glosses that have a public clip."""

from dataclasses import dataclass
from itertools import groupby
from string import ascii_uppercase

from django.db.models import Case, Exists, Min, OuterRef, QuerySet, Subquery, When
from django.db.models.functions import Left

from apps.dictionary.models import Clip, EnglishWord, Gloss, Sense
from apps.dictionary.models.glosses import NUMBERS_LAST

NON_LETTER_INITIAL = "123"  # the index entry for glosses that do not begin with A to Z
INITIALS = [*ascii_uppercase, NON_LETTER_INITIAL]


@dataclass(frozen=True)
class Take:
    clip: Clip
    credit: str


def get_public_glosses(initial: str = "", query_text: str = "") -> QuerySet[Gloss]:
    """Return the glosses that have a public clip, filtered by `initial` and the search text `query_text`.

    Each is annotated with `clip`, the id of the clip for its thumbnail.
    """
    clips = Clip.objects.filter_public().filter(sense__gloss=OuterRef("pk")).order_by("sense__label", "pk")
    glosses = Gloss.objects.filter(Exists(clips)).annotate(clip=Subquery(clips.values("pk")[:1]))
    if initial:
        glosses = glosses.filter(name__regex="^[^A-Z]" if initial == NON_LETTER_INITIAL else f"^{initial}")
    if not query_text:
        return glosses.order_by(NUMBERS_LAST, "name")
    key = "-".join(query_text.upper().split())
    name_matches = Gloss.objects.filter(name__contains=key).order_by().values("pk")
    word_matches = EnglishWord.objects.filter(
        text__startswith=key, sense__in=Clip.objects.filter_public().values("sense")
    )
    match_rank = Case(When(name=key, then=0), When(name__startswith=key, then=1), default=2)
    matches = glosses.filter(pk__in=name_matches.union(word_matches.values("sense__gloss")))
    return matches.order_by(match_rank, "name")


def get_public_initials() -> set[str]:
    """Return the INITIALS that have a public gloss.

    From each initial of any gloss, one index scan finds the next public name, so not every clip is read.
    """
    samples = Gloss.objects.order_by().values(initial=Left("name", 1)).annotate(one=Min("pk")).values("one")
    following_names = (
        get_public_glosses().filter(name__gte=Left(OuterRef("name"), 1)).order_by("name").values("name")
    )
    names = Gloss.objects.filter(pk__in=samples).values_list(Subquery(following_names[:1]), flat=True)
    return {name[0] if name[0] in ascii_uppercase else NON_LETTER_INITIAL for name in names if name}


def get_public_senses(gloss: Gloss) -> list[tuple[Sense | None, list[Take]]]:
    """Return each sense of `gloss` with its public takes."""
    clips = (
        Clip.objects.filter_public()
        .filter(sense__gloss=gloss)
        .select_related("sense", "recording__signer")
        .defer("recording__track")
        .prefetch_related("sense__words")
        .order_by("sense__label", "pk")
    )
    return [
        (sense, [Take(clip, clip.recording.signer.public_credit) for clip in takes])
        for sense, takes in groupby(clips, lambda clip: clip.sense)
    ]
