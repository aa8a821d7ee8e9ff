"""Assign each mark to a sentence, and plan new sentences for marks that lie outside all."""

from collections import defaultdict
from collections.abc import Sequence

from apps.studio.exchange.pairing import compute_overlap
from apps.studio.exchange.planning import MIN_SENTENCE_SECONDS
from apps.studio.exchange.plans import Plan, SentenceStep
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.engine.formats.tiers import Utterance

_MAX_GAP_SECONDS = 1.5  # a longer gap between marks starts a new sentence
_PADDING_SECONDS = (
    0.6  # before a new sentence's first mark and after its last, for the hands to rise and fall
)
_MAX_GROUP_SECONDS = 30


def create_sentences_for_unassigned_marks(plan: Plan) -> None:
    """Add to `plan` a sentence with no text for each group of marks that overlaps no sentence."""
    sentences = [step.after for step in plan.sentences]
    marks = [step.after for step in plan.marks if step.outcome != "removed"]
    unassigned_marks = [
        mark for mark in marks if not any(compute_overlap(mark, sentence) > 0 for sentence in sentences)
    ]
    groups = _group_marks(unassigned_marks, sentences)
    for index, (start, end) in enumerate(groups):
        earliest_start = max([0, *(sentence.end for sentence in sentences if sentence.end <= start)])
        later_starts = [
            *(sentence.start for sentence in sentences),
            *(run[0] for run in groups[index + 1 : index + 2]),
        ]
        latest_end = min([plan.recording.seconds, *(time for time in later_starts if time >= end)])
        sentence = Utterance(
            round(max(earliest_start, start - _PADDING_SECONDS), 2),
            round(min(latest_end, end + _PADDING_SECONDS), 2),
        )
        if sentence.end - sentence.start >= MIN_SENTENCE_SECONDS or not sentences:
            sentences.append(sentence)
            plan.sentences.append(SentenceStep(None, sentence, "added"))
    plan.sentences.sort(key=lambda step: step.after.start)


def find_sentence_index(mark: Mark, sentences: Sequence[SentenceStep]) -> int:
    """Return the index of the sentence that overlaps `mark` most, or else the nearest.

    In a tie, a sentence that is not dropped or removed wins.
    """
    return max(
        range(len(sentences)),
        key=lambda at: (
            compute_overlap(mark, sentences[at].after),
            sentences[at].outcome != "removed" and not getattr(sentences[at].stored, "dropped", False),
        ),
    )


def _group_marks(marks: Sequence[Mark], sentences: Sequence[Utterance]) -> list[tuple[float, float]]:
    """Return the (start, end) of each group of consecutive `marks`. No group spans one of `sentences`."""
    groups_by_gap: dict[int, list[tuple[float, float]]] = defaultdict(list)
    for mark in marks:
        groups = groups_by_gap[sum(said.start < mark.start for said in sentences)]
        start, end = groups[-1] if groups else (0, 0)
        if groups and (
            mark.start < end or (mark.start - end < _MAX_GAP_SECONDS and end - start < _MAX_GROUP_SECONDS)
        ):
            groups[-1] = start, max(end, mark.end)
        else:
            groups.append((mark.start, mark.end))
    return sorted(run for groups in groups_by_gap.values() for run in groups)
