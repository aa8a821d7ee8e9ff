"""Queries for the sentences that can be annotated, and those that are unfinished."""

from django.db.models import Q, QuerySet

from apps.dictionary import annotation_status
from apps.dictionary.models import Sentence
from sanketvaani.errors import InputError


def get_available_sentences() -> QuerySet[Sentence]:
    """Return the sentences whose signer has not withdrawn."""
    sentences = Sentence.objects.filter(recording__signer__withdrawn_at=None)
    return sentences.select_related("recording__signer").defer("recording__track")


def get_available_sentence(pk: int) -> Sentence:
    """Return sentence `pk`. Raise InputError if it is deleted or its signer has withdrawn."""
    if not (sentence := get_available_sentences().filter(pk=pk).first()):
        raise InputError(f"Sentence {pk} has been deleted, or its signer has withdrawn.")
    return sentence


def get_unfinished_sentences() -> QuerySet[Sentence]:
    """Return the dashboard's unfinished sentences, in the order that the editor opens them."""
    return annotation_status.filter_unfinished_sentences(get_available_sentences()).order_by(
        "recording_id", "start"
    )


def is_finished(sentence: Sentence) -> bool:
    """Return whether `sentence` is not dropped and needs no more annotation."""
    return not sentence.dropped and not get_unfinished_sentences().filter(pk=sentence.pk).exists()


def find_next_unfinished_sentence(sentence: Sentence) -> Sentence | None:
    """Return an unfinished sentence: later in this recording, else earlier in it, else in another."""
    others = get_unfinished_sentences().exclude(pk=sentence.pk)
    in_same_recording = Q(recording=sentence.recording_id)
    return (
        others.filter(in_same_recording, start__gte=sentence.start).first()
        or others.filter(in_same_recording).first()
        or others.first()
    )
