"""Match segments to script lines without speech: by order, duration and retake detection."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from sanketvaani.engine.footage.split.activity import Flags, sample_hand_trajectory
from sanketvaani.engine.footage.split.alignment import align_segments, compute_alignment_margins
from sanketvaani.engine.footage.split.segments import (
    NO_CLAPS_WARNING,
    NO_SIGNING_WARNING,
    TWO_SENTENCES_WARNING,
    Segment,
)
from sanketvaani.engine.footage.track import Floats, Track
from sanketvaani.engine.formats.script import Prompt

# Costs, as negative log odds
_UNMATCHED_COST, _RETAKE_COST, _OMISSION_COST = 5.0, -3.0, 5.0
_MAX_DURATION_COST = 3.0
_LOW_MARGIN, _MEDIUM_MARGIN, _HIGH_MARGIN = 2.0, 4.0, 7.0

_LOG_DURATION_STD = 0.25  # of the log of a sentence's length, about what its text predicts
_RETAKE_DISTANCE = 0.12  # shoulder widths between the hands' paths in two takes of one sentence
_POSSIBLE_RETAKE_DISTANCE = 0.18  # 2 of 820 pairs of different real sentences are closer
_DISTINCT_DISTANCE = 0.25  # nearly all pairs of different sentences lie further apart

_POSSIBLE_RETAKE_WARNING = (
    "It resembles the piece before it. If it is a retake, a sentence was left out and texts have shifted."
)


def match_by_order(
    segments: Sequence[Segment], script: Sequence[Prompt], track: Track, signing: Flags
) -> list[Segment]:
    """Return `segments` with texts from `script`. Retakes are dropped, and uncertain matches get warnings."""
    if sum(not segment.dropped for segment in segments) < len(
        script
    ):  # the missing ones may be signing without claps
        segments = [
            replace(segment, dropped=segment.dropped and NO_SIGNING_WARNING in segment.doubt)
            for segment in segments
        ]
    active, matched = (
        [segment for segment in segments if segment.dropped == is_dropped] for is_dropped in (False, True)
    )
    if not active:
        return matched
    paths = [sample_hand_trajectory(track, signing, segment) for segment in active]
    distances = [*(_compute_dtw_distance(*pair) for pair in pairwise(paths)), _DISTINCT_DISTANCE]
    has_retake = min(distances) < _RETAKE_DISTANCE
    unmatched_costs = np.interp(
        distances, [_RETAKE_DISTANCE, _DISTINCT_DISTANCE], [_RETAKE_COST, _UNMATCHED_COST]
    )
    unmatched_costs = np.minimum(
        unmatched_costs, [_UNMATCHED_COST - 2 * bool(segment.doubt) for segment in active]
    )
    costs, counts_match = _compute_duration_costs(active, script), len(active) == len(script)
    # Two splitting errors can cancel out, so a matching count is weaker evidence if there are warnings.
    warnings = " ".join(segment.doubt for segment in active).strip()
    has_split_error = (
        TWO_SENTENCES_WARNING in warnings or NO_CLAPS_WARNING in warnings or (counts_match and has_retake)
    )
    omission_cost = 0.0 if has_split_error else _OMISSION_COST
    required_margin = (
        _HIGH_MARGIN if has_split_error or not counts_match else _MEDIUM_MARGIN if warnings else _LOW_MARGIN
    )
    lines: list[int | None] = (
        [*range(len(active))]
        if counts_match and not has_retake
        else align_segments(costs, unmatched_costs, _OMISSION_COST)
    )
    counts = f"{len(active)} segments were found for {len(script)} sentences"
    reason = "One sentence may have been repeated and another left out" if counts_match else counts
    margins = compute_alignment_margins(costs, unmatched_costs, omission_cost, lines)
    previous_distances = [_DISTINCT_DISTANCE, *distances[:-1]]
    for segment, line, margin, previous_distance in zip(
        active, lines, margins, previous_distances, strict=True
    ):
        if line is None:
            matched.append(segment.mark_dropped(f"{counts}, and this one seems to be a retake or a stray."))
            continue
        segment = replace(segment, text=script[line].text, domain=script[line].domain)
        if counts_match and _RETAKE_DISTANCE <= previous_distance < _POSSIBLE_RETAKE_DISTANCE:
            segment = segment.add_warning(_POSSIBLE_RETAKE_WARNING)
        is_confident = margin >= required_margin
        matched.append(
            segment if is_confident else segment.add_warning(f"{reason}, so its text may be a neighbour's.")
        )
    return sorted(matched, key=lambda segment: segment.start)


def _compute_duration_costs(segments: Sequence[Segment], script: Sequence[Prompt]) -> Floats:
    """Return the [segment, line] cost of the mismatch between duration and text length.

    Text length has a constant added, as the hands must rise and fall in even the shortest sentence.
    """
    lengths = np.log([segment.end - segment.start for segment in segments])
    expected = np.log([len(prompt.text) + 15 for prompt in script])
    errors = (lengths - np.median(lengths))[:, None] - (expected - np.median(expected))
    return np.minimum((errors / _LOG_DURATION_STD) ** 2 / 2, _MAX_DURATION_COST)


def _compute_dtw_distance(first: Floats, second: Floats) -> float:
    """Return the mean distance between two trajectories after dynamic time warping."""
    gaps = np.linalg.norm(first[:, None] - second, axis=2)
    row = np.cumsum(gaps[0])
    for step in gaps[1:]:
        reached, along = step + np.minimum(row, np.r_[np.inf, row[:-1]]), np.cumsum(step)
        row = np.minimum.accumulate(reached - along) + along
    return float(row[-1]) / len(first)
