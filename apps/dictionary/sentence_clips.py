"""Uses a recorded sentence as one clip."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict

from django.db.models import Exists, F, OuterRef, QuerySet

from apps.core.compiled_queries import CompiledQuery, equals_any
from apps.dictionary.models import Clip, Sentence, SignType
from apps.dictionary.models.clips import MAX_SECONDS
from apps.dictionary.preparation import measure_clip
from sanketvaani.engine.footage.boundaries import find_boundaries
from sanketvaani.engine.footage.track import SAMPLE_RATE, Track
from sanketvaani.engine.selection.lexicon import Role
from sanketvaani.errors import InputError


def find_sentence_clips(texts: Sequence[str], practice: bool, signer: int | None) -> list[int | None]:
    """Return, for each text, the clip id of a recorded sentence with exactly that text, or None.

    A recording by the signer with the given id is preferred, and then the newest.
    """
    keys = [
        hashlib.md5(text.rstrip(" .!").lower().encode(), usedforsecurity=False).hexdigest() for text in texts
    ]
    if not _query_any_sentence(keys=keys):  # as for nearly every text
        return [None] * len(texts)
    out_of_use = Clip.objects.filter(extent=Clip.Extent.SENTENCE, sentence=OuterRef("pk")).exclude(
        status=Clip.Status.IN_USE
    )
    recalled = Clip.objects.filter(status=Clip.Status.WRONG).filter_cores_in_outer_range()
    usable = Sentence.objects.filter(
        ~Exists(out_of_use),
        ~Exists(recalled),
        key__in=keys,
        dropped=False,
        doubt="",
        end__lte=F("start") + MAX_SECONDS,
        recording__signer__withdrawn_at=None,
        recording__signer__is_practice=practice,
    )
    sentences = usable.select_related("recording").defer("recording__track").order_by("id")
    best = {
        sentence.key: sentence
        for sentence in sorted(sentences, key=lambda s: s.recording.signer_id == signer)
    }
    clips = {key: get_or_create_sentence_clip(sentence).pk for key, sentence in best.items()}
    return [clips.get(key) for key in keys]


@CompiledQuery
def _query_any_sentence() -> QuerySet[Sentence, tuple[int]]:
    return Sentence.objects.filter(equals_any("key", "keys")).order_by().values_list("id")[:1]


def get_or_create_sentence_clip(sentence: Sentence) -> Clip:
    """Get or create the clip of the whole `sentence`. Once created, only interpreters change its
    boundaries.
    """
    if clip := sentence.clips.filter(extent=Clip.Extent.SENTENCE).first():
        return clip
    first_frame = round(sentence.start * SAMPLE_RATE)
    track = Track.from_bytes(sentence.recording.track).select_samples(
        slice(first_frame, round(sentence.end * SAMPLE_RATE))
    )
    if not 0.2 <= track.seconds <= MAX_SECONDS:
        raise InputError(f"A sentence must lie within its recording, and last at most {MAX_SECONDS} seconds.")
    times = {
        name: round(first_frame / SAMPLE_RATE + seconds, 3)
        for name, seconds in asdict(find_boundaries(track)).items()
    }
    lexical = SignType.objects.filter(role=Role.WORD).earliest("id")
    clip = Clip(
        recording=sentence.recording, sentence=sentence, type=lexical, extent=Clip.Extent.SENTENCE, **times
    )
    measure_clip(clip)
    clip.save()
    return clip
