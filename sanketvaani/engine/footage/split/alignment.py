"""Align segments with a script's lines in order, allowing unmatched items on both sides."""

import numpy as np

from sanketvaani.engine.footage.track import Floats


def align_segments(costs: Floats, unmatched_costs: Floats, omission_cost: float) -> list[int | None]:
    """Return each segment's line index, or None, in the alignment of least cost.

    `costs` is [segment, line]. `unmatched_costs` is per segment, and `omission_cost` applies to each skipped
    line.
    """
    table = _build_cost_table(costs, unmatched_costs, omission_cost)
    lines: list[int | None] = [None] * len(costs)
    segment, line = costs.shape
    while segment and line:
        # On a tie the later segment wins, as the last take is the one that was meant to be kept.
        if table[segment, line] >= table[segment - 1, line - 1] + costs[segment - 1, line - 1] - 1e-6:
            segment, line = segment - 1, line - 1
            lines[segment] = line
        elif table[segment, line] >= table[segment - 1, line] + unmatched_costs[segment - 1] - 1e-6:
            segment -= 1
        else:
            line -= 1
    return lines


def compute_alignment_margins(
    costs: Floats, unmatched_costs: Floats, omission_cost: float, lines: list[int | None]
) -> list[float]:
    """Return, for each segment, the extra cost of the best alignment that assigns it differently."""
    before = _build_cost_table(costs, unmatched_costs, omission_cost)
    after = _build_cost_table(costs[::-1, ::-1], unmatched_costs[::-1], omission_cost)[::-1, ::-1]
    result = []
    for segment, line in enumerate(lines):
        alternatives = np.append(
            before[segment, :-1] + costs[segment] + after[segment + 1, 1:],
            (before[segment] + after[segment + 1]).min() + unmatched_costs[segment],
        )
        assigned = -1 if line is None else line
        result.append(float(np.delete(alternatives, assigned).min() - alternatives[assigned]))
    return result


def _build_cost_table(costs: Floats, unmatched_costs: Floats, omission_cost: float) -> Floats:
    """Return the table whose [i, j] is the least cost of aligning the first i segments and j lines."""
    skipped = omission_cost * np.arange(costs.shape[1] + 1.0)
    table = np.tile(skipped, (len(costs) + 1, 1))
    for segment, row in enumerate(costs):
        reached = table[segment] + unmatched_costs[segment]
        reached[1:] = np.minimum(reached[1:], table[segment, :-1] + row)
        table[segment + 1] = np.minimum.accumulate(reached - skipped) + skipped
    return table
