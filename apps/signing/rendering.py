"""Renders English text as a video: gloss, plan, join, splice."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Self

from django.conf import settings

from apps.core.storage import get_derived_store
from apps.dictionary import language
from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Signer
from apps.dictionary.preparation import prepare_missing_clips
from apps.signing.glossers import apply_model_glosser
from apps.signing.join_models import apply_learned_joins
from apps.signing.planning import find_recorded_sentence_edits, plan_edited_sentences
from sanketvaani.engine.joins.edit_list import EditList, load_edit_list
from sanketvaani.engine.joins.join import make_joins
from sanketvaani.engine.joins.sequence import SequenceEntry, build_sequence
from sanketvaani.engine.language.records import GlossedSentence
from sanketvaani.engine.language.segmentation.validation import check_text
from sanketvaani.engine.selection.plan import Plan
from sanketvaani.engine.video.cards import MISSING_WORD, get_or_create_card
from sanketvaani.engine.video.packets import PacketRun
from sanketvaani.engine.video.profile import Rendition
from sanketvaani.engine.video.splice import splice_packets
from sanketvaani.system.thread_pool import Progress, ignore_progress

ASSEMBLED_NOTICE = "Assembled from recordings of single signs."
PRACTICE_NOTICE = "Practice figure: this is not sign language."

Times = tuple[float, float]  # start and end in the video, in seconds


@dataclass(frozen=True)
class RenderedSentence:
    """A sentence's plan, with the time range of the sentence and of each token in the video."""

    plan: Plan
    times: Times
    tokens: list[Times]

    @classmethod
    def from_edit_list(cls, plan: Plan, edit_list: EditList, start_frame: int) -> Self:
        """Build it from the sentence's edit list, which begins at frame `start_frame` of the video.

        The offset is in frames because a sum of seconds would accumulate rounding error.
        """
        fps = settings.PROFILE.fps
        sentence_times, *tokens = (
            ((start_frame + a) / fps, (start_frame + b) / fps)
            for a, b in [(0, edit_list.length), *edit_list.tokens]
        )
        return cls(plan, sentence_times, tokens)


@dataclass
class RenderedText:
    """The result of rendering a text."""

    sentences: list[RenderedSentence] = field(default_factory=list)
    notice: str = ""  # the statement for viewers of how the video was made
    practice: bool = False
    seconds: dict[str, float] = field(default_factory=dict)  # the duration of each stage


def gloss_text(text: str, dictionary: Dictionary) -> list[GlossedSentence]:
    """Split `text` into sentences and gloss them with the site's glosser."""
    return apply_model_glosser(_gloss_by_rules(text, dictionary))


def _gloss_by_rules(text: str, dictionary: Dictionary) -> list[GlossedSentence]:
    """Validate `text`, and gloss it with the rule-based glosser alone."""
    check_text(text)  # fail before the parser loads, which takes seconds
    return language.get_glosser().gloss_text(text, dictionary.get_phrases(text))


def sign_text(text: str, path: Path, progress: Progress = ignore_progress) -> RenderedText:
    """Render `text` as a full-size MP4 at `path`, and return its sentences and timings.

    Raise InputError if the text is invalid or the dictionary has no signs.
    """
    check_text(text)
    result, rendition = RenderedText(), settings.PROFILE.full
    with _time_stage(result, "plan"):
        dictionary = Dictionary()
        dictionary.require_signs()
        sentences = _gloss_by_rules(text, dictionary)
        recorded = find_recorded_sentence_edits(sentences, dictionary, None)
        plans = plan_edited_sentences(apply_model_glosser(sentences, recorded), recorded, dictionary)
        shot_lists = build_shot_lists(plans, dictionary)
    with _time_stage(result, "joins"):
        render_pieces(shot_lists, dictionary, [rendition], progress)
    with _time_stage(result, "splice"):
        signer_ids = {take.signer.id for plan in plans for token in plan.tokens for take in token.takes}
        result.practice = dictionary.practice
        result.notice = build_notice(
            [dictionary.signers[pk] for pk in sorted(signer_ids)], dictionary.practice
        )
        pieces = _iter_pieces(plans, shot_lists, rendition, result.sentences)
        splice_packets(pieces, path, rendition, settings.PROFILE.fps, {"comment": result.notice})
    return result


def build_shot_lists(plans: Sequence[Plan], dictionary: Dictionary) -> list[list[SequenceEntry]]:
    """Return each plan's shots in playing order, with learned joins where a signer has a model."""
    get_missing_word_card = cache(
        lambda: get_or_create_card(MISSING_WORD, get_derived_store(), settings.PROFILE, dictionary.practice)
    )
    return apply_learned_joins(
        plans, [build_sequence(plan, dictionary.load_rest_key, get_missing_word_card) for plan in plans]
    )


def render_pieces(
    shot_lists: Sequence[Sequence[SequenceEntry]],
    dictionary: Dictionary,
    renditions: Sequence[Rendition],
    progress: Progress,
) -> None:
    """Prepare the clips and generate the joins of `shot_lists` that are not in derived storage yet."""
    shots = [shot for shot_list in shot_lists for shot in shot_list]
    keys = dict.fromkeys(shot.key for shot in shots)
    prepare_missing_clips([dictionary.recipes[key] for key in keys if key in dictionary.recipes], progress)
    make_joins(
        [shot.join for shot in shots if shot.join],
        get_derived_store(),
        settings.PROFILE,
        renditions,
        progress,
    )


def build_notice(signers: Sequence[Signer], practice: bool) -> str:
    """Return the statement for viewers of how a video was made, with the credits of `signers`."""
    if practice:
        return PRACTICE_NOTICE
    credits = dict.fromkeys(signer.public_credit for signer in signers if signer.public_credit)
    return f"{ASSEMBLED_NOTICE} Footage: {'; '.join(credits)}." if credits else ASSEMBLED_NOTICE


def _iter_pieces(
    plans: Sequence[Plan],
    shot_lists: Sequence[Sequence[SequenceEntry]],
    rendition: Rendition,
    rendered_sentences: list[RenderedSentence],
) -> Iterator[PacketRun]:
    """Yield the pieces of every sentence, and append its times to `rendered_sentences`.

    Only one sentence is in memory at a time.
    """
    start_frame, store = 0, get_derived_store()
    for plan, shots in zip(plans, shot_lists, strict=True):
        edit_list = load_edit_list(shots, store, rendition)
        rendered_sentences.append(RenderedSentence.from_edit_list(plan, edit_list, start_frame))
        start_frame += edit_list.length
        yield from edit_list.packet_runs


@contextmanager
def _time_stage(result: RenderedText, stage: str) -> Iterator[None]:
    """Record the block's duration, excluding model loading, as `result.seconds[stage]`."""
    started, initial_load_seconds = time.perf_counter(), language.get_loading_seconds()
    yield
    result.seconds[stage] = round(
        time.perf_counter() - started - (language.get_loading_seconds() - initial_load_seconds), 4
    )
