"""Trains, evaluates and saves the site's translator."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import Q
from rapidfuzz.distance import Levenshtein

from apps.core import audit
from apps.dictionary.models import Clip, Recording, Sentence, Signer
from apps.recognition import translator_examples as site
from apps.recognition.indexing import index_clips
from apps.recognition.models import TranslatorModel
from apps.recognition.translation import get_site_translator
from sanketvaani.engine.language.segmentation.sentences import split_sentences
from sanketvaani.engine.language.segmentation.validation import check_text
from sanketvaani.engine.ml.data_split import MIN_SENTENCES, hash_sentence
from sanketvaani.engine.recognition.embedding import VERSION
from sanketvaani.engine.recognition.translation.corpus import (
    Example,
    Poses,
    exclude_overlapping,
    extract_scored_words,
    select_held_out,
)
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress

if TYPE_CHECKING:
    from sanketvaani.engine.recognition.translation.translator import Translator

MAX_CHARACTERS = 3_000_000


@dataclass(frozen=True)
class Score:
    """Word error counts on a set of held-out sentences."""

    sentence_count: int
    word_count: int
    error_count: int  # words that are wrong, missing or extra


@dataclass(frozen=True)
class TrainingResult:
    training_count: int
    stitched: Score
    recorded: Score
    is_saved: bool  # False if the existing model is better


def train_translator(
    text: str | None, progress: Progress, steps: int | None, replace: bool
) -> TrainingResult:
    """Train a translator on the site's sentences and on `text`, which is extra English to plan.

    It is saved unless the existing model makes fewer errors on the held-out sentences and `replace` is false.
    """
    examples, poses = _collect_examples(text, progress)
    held_out_examples = select_held_out(examples)
    training_sentences, signs = (
        exclude_overlapping(held_out_examples, examples),
        exclude_overlapping(held_out_examples, site.get_single_sign_examples()),
    )
    if not training_sentences:
        raise InputError("All of the sentences are signed like the few that are held out. Add other ones.")
    training_examples = training_sentences + [sign for sign in signs if sign.is_usable(poses)]
    pose_keys = {key for example in training_examples for key in example.clips}
    recordings = _get_recording_ids(pose_keys)

    import torch

    from sanketvaani.engine.recognition.translation.training import train_translator

    try:
        translator = train_translator(training_examples, poses, steps, progress)
    except torch.OutOfMemoryError as error:
        raise InputError("The GPU ran out of memory.") from error
    scores = _evaluate_translator(translator, held_out_examples, poses)
    existing = None if replace else get_site_translator()
    is_saved = not existing or _count_errors(scores) <= _count_errors(
        _evaluate_translator(existing, held_out_examples, poses)
    )
    if is_saved:
        save_translator(translator.to_bytes(), recordings, {poses[key].signer for key in pose_keys})
    return TrainingResult(len(training_sentences), *scores, is_saved)


@transaction.atomic
def save_translator(weights: bytes, recording_ids: set[int], signer_ids: set[int]) -> None:
    """Save `weights` as the site's translator, replacing any other, and write an audit entry.

    Raise InputError if training footage was withdrawn or deleted meanwhile.
    """
    existing_recordings = Recording.objects.filter(pk__in=recording_ids)
    affected_signers = Signer.objects.filter(
        Q(pk__in=signer_ids) | Q(pk__in=existing_recordings.values("signer"))
    ).order_by("pk")
    # With these rows locked, a withdrawal is either visible here, or commits later and finds the model.
    locked = list(affected_signers.select_for_update(no_key=True))
    if any(signer.withdrawn_at for signer in locked) or existing_recordings.count() < len(recording_ids):
        raise InputError("Footage was withdrawn or deleted during the training, so no model was saved.")
    TranslatorModel.objects.defer("weights").delete()
    model = TranslatorModel.objects.create(weights=weights, version=VERSION)
    model.recordings.set(recording_ids)
    model.signers.set(locked)
    audit.record_action(None, model, "Trained the translator.", action="translator.train")


def _collect_examples(text: str | None, progress: Progress) -> tuple[list[Example], dict[int, Poses]]:
    """Return the distinct examples that footage can show in full, and their poses by key."""
    if text is not None:
        check_text(text, MAX_CHARACTERS)
    extra_texts = list(dict.fromkeys(sentence.text for sentence in split_sentences(text or "")))
    examples = list(site.iter_stitched_examples())
    # Fail before the slow pose detection. The count is checked again on the usable examples.
    _check_sentence_count(
        [
            *extra_texts,
            *(e.text for e in examples),
            *site.get_trainable_sentences().values_list("text", flat=True),
        ]
    )
    index_clips(progress)
    site.index_sentences(progress)
    examples += site.iter_planned_examples(extra_texts, progress)
    poses = site.load_clip_poses()
    for example, pose in site.iter_recorded_examples():
        examples.append(example)
        poses[example.clips[0]] = pose
    usable = [example for example in dict.fromkeys(examples) if example.is_usable(poses)]
    _check_sentence_count(example.text for example in usable)
    return usable, poses


def _check_sentence_count(texts: Iterable[str]) -> None:
    """Raise InputError if `texts` has too few distinct sentences to train on."""
    if (count := len(set(map(hash_sentence, texts)))) < MIN_SENTENCES:
        raise InputError(
            f"Training needs at least {MIN_SENTENCES} different sentences that real footage shows "
            f"in full, and found {count}. Record or render more, add signs, or give more English with --text."
        )


def _get_recording_ids(keys: set[int]) -> set[int]:
    """Return the recording IDs for pose `keys`, which are clip IDs and negated sentence IDs."""
    clips = Clip.objects.filter(pk__in=keys).values_list("recording", flat=True)
    return {
        *clips,
        *Sentence.objects.filter(pk__in=[-key for key in keys]).values_list("recording", flat=True),
    }


def _evaluate_translator(
    translator: Translator, examples: Sequence[Example], poses: Mapping[int, Poses]
) -> tuple[Score, Score]:
    """Return the translator's scores on the stitched and on the recorded held-out examples."""
    from sanketvaani.engine.recognition.translation.training import translate_stitched

    stitched, recorded = (
        [each for each in examples if each.glosses],
        [each for each in examples if not each.glosses],
    )
    return (
        _score_translations(stitched, translate_stitched(translator, stitched, poses) if stitched else []),
        _score_translations(
            recorded, translator.translate_landmarks([poses[each.clips[0]].landmarks for each in recorded])
        ),
    )


def _score_translations(examples: Sequence[Example], translations: Sequence[str]) -> Score:
    """Count the word errors of `translations` against the texts of `examples`."""
    expected = [extract_scored_words(example.text) for example in examples]
    errors = sum(map(Levenshtein.distance, expected, map(extract_scored_words, translations), strict=True))
    return Score(len(examples), sum(map(len, expected)), errors)


def _count_errors(scores: Iterable[Score]) -> int:
    return sum(score.error_count for score in scores)
