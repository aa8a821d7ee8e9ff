"""Match the time ranges of a file's annotations to stored ones."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Protocol

from sanketvaani.engine.formats.marks import Mark
from sanketvaani.engine.formats.tiers import Utterance


class Timed(Protocol):
    @property
    def start(self) -> float: ...

    @property
    def end(self) -> float: ...


def compute_overlap(first: Timed, second: Timed) -> float:
    """Return the seconds that both ranges cover. If they are disjoint, it is the negative gap."""
    return min(first.end, second.end) - max(first.start, second.start)


def compute_overlap_ratio(first: Timed, second: Timed) -> float:
    """Return the intersection over union of the two time ranges."""
    return compute_overlap(first, second) / (max(first.end, second.end) - min(first.start, second.start))


def score_sentences(sentence: Utterance, stored: Utterance) -> float:
    """Return how likely two overlapping sentences are the same one. 0 means that they are not."""
    overlap_ratio, has_same_text = compute_overlap_ratio(sentence, stored), sentence.text == stored.text
    is_mostly_inside = (
        compute_overlap(sentence, stored) > min(sentence.end - sentence.start, stored.end - stored.start) / 2
    )
    return (
        overlap_ratio + has_same_text
        if overlap_ratio >= 0.5 or (is_mostly_inside and (has_same_text or not stored.text))
        else 0
    )


def score_marks(mark: Mark, stored: Mark) -> float:
    """Return how likely two overlapping marks are the same one. 0 means that they are not."""
    overlap_ratio, has_same_gloss = compute_overlap_ratio(mark, stored), mark.gloss == stored.gloss
    if overlap_ratio > 0.999:
        return 3 + has_same_gloss + (mark.combined == stored.combined) / 2 + (mark.face == stored.face) / 4
    if mark.combined != stored.combined:
        return 0
    return overlap_ratio + has_same_gloss if overlap_ratio >= (0.2 if has_same_gloss else 0.5) else 0


def match_by_overlap[New: Timed, Old: Timed](
    new: Sequence[New], old: Sequence[Old], score: Callable[[New, Old], float]
) -> dict[int, Old]:
    """Return the item of `old` that matches each index of `new`, assigned greedily by descending `score`.

    A match must overlap and score above 0. Unmatched indexes are absent.
    """
    old = sorted(old, key=lambda each: each.start)
    max_duration = max((each.end - each.start for each in old), default=0)
    candidates = []
    for index, item in enumerate(new):
        bounds = (
            bisect_left(old, time, key=lambda each: each.start)
            for time in (item.start - max_duration, item.end)
        )
        candidates += [
            (-score(item, old[old_index]), index, old_index)
            for old_index in range(*bounds)
            if compute_overlap(item, old[old_index]) > 1e-6
        ]
    matches: dict[int, Old] = {}
    matched_indexes = set()
    for cost, index, old_index in sorted(candidates):
        if cost < 0 and index not in matches and old_index not in matched_indexes:
            matches[index] = old[old_index]
            matched_indexes.add(old_index)
    return matches
