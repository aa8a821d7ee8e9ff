"""Collects the site's text and gloss pairs, and trains and loads its glosser."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from apps.core import audit
from apps.core.storage import get_media_store
from apps.dictionary.lexicon import WHOLE_SENTENCE_GLOSS
from apps.dictionary.models import Clip, Sentence
from apps.signing.models import Approval
from apps.signing.stored_plan import StoredPlan
from sanketvaani.engine.language.trained.pairs import Pair, Score, score_proposals, split_pairs
from sanketvaani.errors import InputError
from sanketvaani.storage.store import StoredFile
from sanketvaani.system.thread_pool import Progress, ignore_progress

if TYPE_CHECKING:
    from sanketvaani.engine.language.trained.glosser import TrainedGlosser


@dataclass(frozen=True)
class TrainingResult:
    training_count: int
    held_out_count: int
    score: Score
    better_existing_score: (
        Score | None
    )  # the existing model's score, if it was higher and that model was kept


def get_model_path() -> Path:
    return get_media_store().root / "glosser" / "trained.safetensors"


def load_trained_glosser() -> TrainedGlosser:
    """Return the site's trained glosser, reloading it if its file changed. Raise InputError if there is
    none.

    This imports torch, so a web process must never call it.
    """
    path = get_model_path()
    if not (files := [file for file in get_media_store().list_files(path.parent) if file.path == path]):
        raise InputError("No glosser has been trained yet. Run “sanketvaani train_glosser”.")
    return _load_glosser_file(files[0])


@lru_cache(maxsize=1)
def _load_glosser_file(file: StoredFile) -> TrainedGlosser:
    from sanketvaani.engine.language.trained.glosser import TrainedGlosser

    return TrainedGlosser.load(get_media_store().get_local_path(file.path, refresh=True))


def train_glosser(
    extra_pairs: Sequence[Pair], progress: Progress = ignore_progress, replace: bool = False
) -> TrainingResult:
    """Train a glosser on the site's pairs and `extra_pairs`, and save it.

    Where both gloss one sentence, the site's pair takes precedence. Unless `replace` is true, the existing
    model is kept if it scores higher on the held-out sentences.
    """
    pairs, held_out = split_pairs([*extra_pairs, *iter_annotated_pairs(), *iter_approved_pairs()])

    from sanketvaani.engine.language.trained.training import train_model

    glosser = train_model(pairs, held_out, progress)
    new_score = score_proposals(glosser.propose([pair.text for pair in held_out]), held_out)
    existing_score = None if replace else _score_existing_model(held_out)
    better = existing_score if existing_score and existing_score.in_order > new_score.in_order else None
    if not better:
        with get_media_store().write_file(get_model_path()) as temporary_path:
            glosser.save(temporary_path)
        # The model is a file and has no row, so the command account is the entry's subject.
        message = f"Trained the glosser on {len(pairs):,} sentences."
        audit.record_action(None, audit.get_command_user(), message, action="glosser.train")
    return TrainingResult(len(pairs), len(held_out), new_score, better)


def _score_existing_model(held_out: Sequence[Pair]) -> Score | None:
    """Return the existing model's score on `held_out`, or None if no model can be loaded."""
    try:
        existing = load_trained_glosser()
    except InputError:  # the model file is missing or unreadable
        return None
    return score_proposals(existing.propose([pair.text for pair in held_out]), held_out)


def iter_approved_pairs() -> Iterator[Pair]:
    """Yield the wording and glosses of each active approval, except recorded sentences.

    List items with a lead-in such as "Do not:" are excluded, because their glosses have a NOT that their text
    lacks.
    """
    approvals = Approval.objects.filter_active().filter(video__lead_in="").order_by("id")
    for wording, plan in approvals.values_list("video__wording", "video__plan").iterator():
        if WHOLE_SENTENCE_GLOSS not in (glosses := StoredPlan.from_json(plan).glosses):
            yield Pair(wording, tuple(glosses))


def iter_annotated_pairs() -> Iterator[Pair]:
    """Yield the text and glosses of each recorded sentence whose marks are all approved."""
    marks = Clip.objects.exclude(extent=Clip.Extent.SENTENCE).filter(sentence__isnull=False)
    unapproved = marks.filter(status__in=[Clip.Status.DRAFT, Clip.Status.WRONG]) | marks.filter(sense=None)
    sentences = Sentence.objects.filter(dropped=False, doubt="", recording__signer__withdrawn_at=None)
    signs = (
        marks.filter(sentence__in=sentences.exclude(pk__in=unapproved.values("sentence")))
        .exclude(type__role="")
        .order_by("sentence_id", "core_start", "-core_end", "extent")
        .values_list("sentence_id", "sentence__text", "sense__gloss__name", "extent", "core_end")
    )
    for (_, text), rows in groupby(signs.iterator(), lambda row: row[:2]):
        glosses, combined_until = [], 0.0
        for _, _, gloss, extent, end in rows:
            if end > combined_until:  # a combined sign replaces its parts
                glosses.append(gloss)
                combined_until = end if extent == Clip.Extent.COMBINED else combined_until
        yield Pair(text, tuple(glosses))
