"""Decide which claps start a sentence and which end one.

Pairing them in order fails from the first missed or extra clap on. This finds the least-cost segmentation of
the whole recording, in which a clap may be ignored or inferred, and signing outside sentences is penalized.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sanketvaani.engine.footage.split.activity import (
    PADDING_SECONDS,
    Flags,
    Span,
    find_signing_spans,
    find_spans,
    slice_flags,
)
from sanketvaani.engine.footage.split.claps import Clap
from sanketvaani.engine.footage.split.segments import (
    NO_CLAPS_WARNING,
    NO_SIGNING_WARNING,
    TWO_SENTENCES_WARNING,
    Segment,
)
from sanketvaani.engine.footage.track import SAMPLE_RATE

# Costs
_MISSED_CLAP_COST = 4.0
_IGNORED_CLAP_COST = 4.0  # for a loud clap, and less for a faint one
_EMPTY_COST = 5.0  # a sentence in which the hands do nothing
_STRAY_COST = 3.0  # signing between sentences; below the missed-clap cost, so regular claps prevail
_PAUSE_COST = 3.0  # the hands go to rest and start again within a sentence
_IDLE_COST = 0.1  # each second of rest in a sentence

_CLAP_RADIUS_SECONDS = 0.4  # seconds on each side of a clap, in which the hands may be making it
_MIN_SIGNING_SECONDS = 0.5  # less counts as no signing
_LONG_PAUSE_SECONDS = 1.6
_MAX_SKIPPED_EDGES = 24  # edges that a sentence, or the gap after it, may pass over
_LOUD_STRENGTH = 0.25


@dataclass(frozen=True)
class _Edge:
    """A candidate sentence boundary: a clap, or the start or end of signing."""

    time: float
    ignore_cost: float = 0.0
    opens: float = 0.0  # the cost of taking it as a sentence's start
    closes: float = 0.0


def pair_claps(claps: Sequence[Clap], signing: Flags) -> list[Segment]:
    """Return the sentence segments that `claps` delimit, given the sample mask `signing`."""
    edges = [_Edge(clap.time, _IGNORED_CLAP_COST * (0.25 + 0.75 * clap.strength)) for clap in claps]
    signing_without_claps = signing.copy()
    for clap in claps:
        slice_flags(
            signing_without_claps, clap.time - _CLAP_RADIUS_SECONDS, clap.time + _CLAP_RADIUS_SECONDS
        )[:] = False
    for start, end in find_signing_spans(signing):
        edges.append(_Edge(max(0, start - PADDING_SECONDS), opens=_MISSED_CLAP_COST, closes=np.inf))
        edges.append(
            _Edge(
                min(end + PADDING_SECONDS, len(signing) / SAMPLE_RATE), opens=np.inf, closes=_MISSED_CLAP_COST
            )
        )
    edges.sort(key=lambda edge: edge.time)
    sentence_spans = _adjust_inferred_boundaries(
        _find_least_cost_spans(edges, signing_without_claps, signing), {clap.time for clap in claps}, signing
    )
    return _build_segments(sentence_spans, claps, signing_without_claps, signing)


def _find_least_cost_spans(edges: list[_Edge], signing_without_claps: Flags, signing: Flags) -> list[Span]:
    """Return the sentence spans of least total cost, by dynamic programming over `edges`."""
    edges = [_Edge(0, opens=np.inf), *edges, _Edge(len(signing) / SAMPLE_RATE, closes=np.inf)]
    samples = np.minimum([round(edge.time * SAMPLE_RATE) for edge in edges], len(signing))
    signed, stray = (
        np.r_[0, np.cumsum(flags)][samples] / SAMPLE_RATE for flags in (signing, signing_without_claps)
    )
    ignored = np.cumsum([edge.ignore_cost for edge in edges])
    begun = np.searchsorted(
        [(start + end) / 2 for start, end in find_signing_spans(signing_without_claps)], samples / SAMPLE_RATE
    )
    # For each edge, the least cost of opening or closing a sentence there, and the edge before.
    opened, closed = [(np.inf, 0)], [(0.0, 0)]
    for index, edge in enumerate(edges[1:], 1):
        opening, closing = [], [(np.inf, 0)]
        for before in {0, *range(max(0, index - _MAX_SKIPPED_EDGES), index)}:
            passed, length = ignored[index - 1] - ignored[before], edge.time - edges[before].time
            strayed = _STRAY_COST * min(1, (stray[index] - stray[before]) / (2 * _MIN_SIGNING_SECONDS))
            # Without evidence from the hands, prefer the longer intervals as sentences.
            opening.append((closed[before][0] + passed + strayed + 0.01 * length + edge.opens, before))
            if length >= _MIN_SIGNING_SECONDS:
                empty = _EMPTY_COST * max(0, 1 - (stray[index] - stray[before]) / _MIN_SIGNING_SECONDS)
                idle = _IDLE_COST * (length - signed[index] + signed[before])
                idle += _PAUSE_COST * min(2, max(0, begun[index] - begun[before] - 1))
                closing.append((opened[before][0] + passed + empty + idle + edge.closes, before))
        closed.append(min(closing))
        if edge.ignore_cost:  # one clap may both end a sentence and start the next
            opening.append((closed[index][0] + _MISSED_CLAP_COST + 0.5, index))
        opened.append(min(opening))
    sentence_spans, index = [], opened[-1][1]
    while index:
        start = closed[index][1]
        sentence_spans.append((edges[start].time, edges[index].time))
        index = opened[start][1]
    return sentence_spans[::-1]


def _adjust_inferred_boundaries(
    sentence_spans: list[Span], clap_times: set[float], signing: Flags
) -> list[Span]:
    """Move each inferred boundary to this signer's median distance between a clap and the signing."""
    leads, tails = [], []
    for start, end in sentence_spans:
        if {start, end} <= clap_times and (
            signed := find_spans(slice_flags(signing, start, end), SAMPLE_RATE)
        ):
            leads.append(signed[0][0])
            tails.append(end - start - signed[-1][1])
    lead, tail = (max(0, float(np.median(each or [0])) - PADDING_SECONDS) for each in (leads, tails))
    moved: list[Span] = []
    for (start, end), (following, _) in pairwise([*sentence_spans, (len(signing) / SAMPLE_RATE, 0)]):
        start = start if start in clap_times else max(start - lead, moved[-1][1] if moved else 0)
        moved.append((start, end if end in clap_times else min(end + tail, following)))
    return moved


def _build_segments(
    sentence_spans: list[Span], claps: Sequence[Clap], signing_without_claps: Flags, signing: Flags
) -> list[Segment]:
    """Return segments for the spans, with warnings, and dropped segments for signing outside them."""
    used = [time for span in sentence_spans for time in span]
    clap_times = {clap.time for clap in claps}
    shared = {first for first, second in pairwise(used) if first == second}
    extra = sorted({clap.time for clap in claps if clap.strength > _LOUD_STRENGTH} - set(used))
    irregular = bool(extra or shared or set(used) - clap_times)
    gaps = list(zip([0, *used[1::2]], [*used[::2], len(signing) / SAMPLE_RATE], strict=True))
    busy = [
        slice_flags(signing_without_claps, *gap).sum() / SAMPLE_RATE > _MIN_SIGNING_SECONDS for gap in gaps
    ]
    segments = []
    for index, (start, end) in enumerate(sentence_spans):
        bounds = gaps[index][0], gaps[index + 1][1]
        faults = {
            "No clap was heard at its start.": start not in clap_times or start in shared,
            "No clap was heard at its end.": end not in clap_times or end in shared,
            "There is an extra clap in or beside it.": any(bounds[0] < time < bounds[1] for time in extra),
            NO_SIGNING_WARNING: slice_flags(signing, start, end).sum() / SAMPLE_RATE
            < _MIN_SIGNING_SECONDS / 2,
            TWO_SENTENCES_WARNING: (
                len(
                    find_spans(
                        slice_flags(signing_without_claps, start, end), SAMPLE_RATE, _LONG_PAUSE_SECONDS
                    )
                )
                > 1
            ),
            "The claps do not pair up, and the hands do not show where it lies.": (
                irregular and (busy[index] or busy[index + 1])
            ),
        }
        segments.append(
            Segment(start, end, doubt=" ".join(fault for fault, applies in faults.items() if applies))
        )
    if 2 * sum(NO_SIGNING_WARNING in segment.doubt for segment in segments) < len(
        segments
    ):  # else detection is unreliable
        segments = [
            segment.mark_dropped(NO_SIGNING_WARNING) if NO_SIGNING_WARNING in segment.doubt else segment
            for segment in segments
        ]
    for start, end in find_signing_spans(signing):
        if end - start > 2 * _MIN_SIGNING_SECONDS and any(gap[0] <= start and end <= gap[1] for gap in gaps):
            segments.append(Segment(start, end).mark_dropped(NO_CLAPS_WARNING))
    return sorted(segments, key=lambda segment: segment.start)
