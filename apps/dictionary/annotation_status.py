"""Queries for what still needs an interpreter, shared by the list filters and the dashboard."""

from typing import Any

from django.db.models import Case, Exists, OuterRef, QuerySet, TextChoices, Value, When

from apps.dictionary.models import Clip, Sense, SenseExample, Sentence


class AnnotationStatus(TextChoices):
    NOT = "not", "Not begun"
    PARTLY = "partly", "Unfinished"
    FULLY = "fully", "Finished"


def annotate_progress(sentences: QuerySet[Sentence]) -> QuerySet[Any]:
    """Annotate each sentence with `progress`, a value of `Annotated`.

    A sentence is finished if it has a reviewed mark and no labelled draft. Unlabelled drafts do not count,
    because finishing leaves them as drafts.
    """
    marks = Clip.objects.filter(sentence=OuterRef("pk")).exclude(extent=Clip.Extent.SENTENCE)
    has_reviewed_mark = Exists(marks.exclude(status=Clip.Status.DRAFT))
    has_labelled_draft = Exists(marks.filter(status=Clip.Status.DRAFT, sense__isnull=False))
    return sentences.annotate(
        progress=Case(
            When(has_reviewed_mark & ~has_labelled_draft, then=Value(AnnotationStatus.FULLY.value)),
            When(Exists(marks), then=Value(AnnotationStatus.PARTLY.value)),
            default=Value(AnnotationStatus.NOT.value),
        )
    )


def filter_usable_sentences(sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
    """Exclude dropped sentences and those of withdrawn signers."""
    return sentences.filter(dropped=False, recording__signer__withdrawn_at=None)


def filter_unfinished_sentences(sentences: QuerySet[Sentence]) -> QuerySet[Any]:
    """Return the usable `sentences` whose annotation is not finished."""
    return annotate_progress(filter_usable_sentences(sentences)).exclude(progress=AnnotationStatus.FULLY)


def filter_senses_without_example(senses: QuerySet[Sense]) -> QuerySet[Sense]:
    """Return the `senses` that share their gloss with another sense and have no usable example."""
    others = Sense.objects.filter(gloss=OuterRef("gloss")).exclude(pk=OuterRef("pk"))
    usable = SenseExample.objects.filter(sense=OuterRef("pk")).exclude(model__gt="", vector=None)
    ambiguous = senses.exclude(label=Sense.LETTER).filter(Exists(others.exclude(label=Sense.LETTER)))
    return ambiguous.filter(~Exists(usable))
