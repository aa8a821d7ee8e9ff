"""Keeps sentences' annotations consistent with labels that change outside the annotation editor."""

from django.db.models import F, QuerySet

from apps.dictionary.models import Clip, Sentence


def invalidate_annotations(clips: QuerySet[Clip]) -> None:
    """Increment the version of the sentences of `clips`, so that an open editor cannot save old labels."""
    Sentence.objects.filter(pk__in=clips.values("sentence")).update(version=F("version") + 1)


def rename_in_contexts(clips: QuerySet[Clip], old: str, new: str) -> None:
    """Replace the gloss `old` with `new` in the `context` of every clip in the sentences of `clips`."""
    matching_clips = Clip.objects.filter(sentence__in=clips.values("sentence"), context__contains=old)
    neighbours = list(matching_clips.only("context"))
    for clip in neighbours:
        clip.context = " ".join(new if name == old else name for name in clip.context.split())
    Clip.objects.bulk_update(neighbours, ["context"], batch_size=500)
