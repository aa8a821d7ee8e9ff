"""Collects the site's sentences and poses as training examples for its translator."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import batched

from django.db import IntegrityError
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Length

from apps.core.storage import get_media_store
from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Sentence
from apps.recognition.models import ClipPose, SentencePose
from apps.signing.models import SentenceVideo
from apps.signing.planning import Wording, plan_wordings
from sanketvaani.engine.recognition.embedding import VERSION
from sanketvaani.engine.recognition.landmark_detection import find_landmarks
from sanketvaani.engine.recognition.landmarks import Landmarks
from sanketvaani.engine.recognition.translation.corpus import (
    MAX_CHARACTERS,
    MAX_SECONDS,
    Example,
    Poses,
    Token,
)
from sanketvaani.engine.selection.lexicon import Role
from sanketvaani.engine.selection.plan import Plan
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress

_PLANNING_BATCH_SIZE = 200


def load_clip_poses() -> dict[int, Poses]:
    """Return the usable pose of each clip, by clip ID."""
    rows = ClipPose.objects.filter_usable().order_by("pk")
    values = rows.values_list("pk", "points", "clip__recording__signer", "clip__sense")
    return {pk: Poses(Landmarks.from_bytes(points), signer, sense) for pk, points, signer, sense in values}


def get_single_sign_examples() -> list[Example]:
    """Return a one-word example for each indexed clip that is not a letter."""
    rows = ClipPose.objects.filter_usable().exclude(clip__type__role=Role.LETTER).order_by("pk")
    return [Example.from_sign(gloss, pk) for gloss, pk in rows.values_list("clip__sense__gloss__name", "pk")]


def iter_stitched_examples() -> Iterator[Example]:
    """Yield an example from the stored plan of each valid sentence video.

    List items with a lead-in such as "Do not:" are excluded, because they sign a NOT that their text lacks.
    """
    for video in (
        SentenceVideo.objects.filter_valid().filter(lead_in="").only("plan").order_by("id").iterator()
    ):
        plan = video.stored_plan
        tokens = (
            Token.from_word(plan.text, token.word, token.source, token.clip_ids) for token in plan.tokens
        )
        yield Example(plan.text, tuple(tokens))


def iter_planned_examples(texts: Sequence[str], progress: Progress) -> Iterator[Example]:
    """Plan each of `texts` from single signs, and yield it as an example."""
    for batch_index, batch in enumerate(batched(texts, _PLANNING_BATCH_SIZE, strict=False)):
        progress(batch_index * _PLANNING_BATCH_SIZE, len(texts), "Planning sentences")
        yield from map(
            build_example, plan_wordings(list(map(Wording, batch)), Dictionary(), None, None, False)
        )


def build_example(plan: Plan) -> Example:
    text = plan.sentence.text
    return Example(
        text, tuple(Token.from_word(text, t.word, t.source, (k.clip for k in t.takes)) for t in plan.tokens)
    )


def get_trainable_sentences() -> QuerySet[Sentence]:
    """Return the recorded sentences that may be trained on.

    They are within the length limits, not dropped or in doubt, and by a real signer who has not withdrawn.
    """
    return Sentence.objects.alias(characters=Length("text")).filter(
        characters__gt=0,
        characters__lte=MAX_CHARACTERS,
        end__lte=F("start") + MAX_SECONDS,
        dropped=False,
        doubt="",
        recording__signer__withdrawn_at=None,
        recording__signer__is_practice=False,
    )


def index_sentences(progress: Progress) -> None:
    """Detect and save the pose of each trainable sentence that has no up-to-date one, one at a time."""
    missing = get_trainable_sentences().filter(
        ~Exists(SentencePose.objects.filter_current().filter(sentence=OuterRef("pk")))
    )
    pending = list(missing.select_related("recording").defer("recording__track"))
    for index, sentence in enumerate(pending):
        progress(index, len(pending), "Detecting poses in recorded sentences")
        times = {"start": sentence.start, "end": sentence.end}
        # A damaged original, which `doctor` reports, or a deleted sentence must not block the others.
        with (
            suppress(InputError, IntegrityError),
            get_media_store().lease_files([sentence.recording.path]) as (original,),
        ):
            landmarks = find_landmarks(original, MAX_SECONDS + 1, start=sentence.start, end=sentence.end)
            fields = {"points": landmarks.to_bytes(), "version": VERSION, **times}
            SentencePose.objects.update_or_create(sentence_id=sentence.pk, defaults=fields)


def iter_recorded_examples() -> Iterator[tuple[Example, Poses]]:
    """Yield each trainable recorded sentence with its pose.

    The pose's key is the negated sentence ID, which cannot collide with a clip ID.
    """
    rows = SentencePose.objects.filter_current().filter(sentence__in=get_trainable_sentences()).order_by("pk")
    for pk, text, points, signer in rows.values_list(
        "pk", "sentence__text", "points", "sentence__recording__signer"
    ):
        if (landmarks := Landmarks.from_bytes(points)).shows_signer:
            yield Example.from_recording(text, -pk), Poses(landmarks, signer, None)
