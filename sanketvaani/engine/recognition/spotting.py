"""Spot known signs in continuous signing.

One Viterbi pass assigns each sample either to a state of some sign or to the background.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sanketvaani.engine.footage.track import Floats
from sanketvaani.engine.recognition.features import extract_features
from sanketvaani.engine.recognition.landmarks import LANDMARK_RATE, Landmarks, resample_linear
from sanketvaani.engine.recognition.matching import compute_pairwise_distances

# A sign has two states for each of its samples, so at its own pace it moves on by two.
_STEP_COSTS = (0.5, 0.15, 0, 0.15, 0.5)
_BACKGROUND_COST = 1.2  # the cost of a sample that no sign explains
_ENTRY_COST = 1.4
_MAX_SAMPLE_COST = 2.0  # a hand that the model lost for a moment should not cost a whole sign
_BLOCK_SIZE = 64  # samples whose distances are held at once


@dataclass(frozen=True)
class Detection:
    """An occurrence of a known sign."""

    sign: int  # index into the spotter's signs
    start: float  # seconds
    end: float
    distance: float  # the mean cost of its samples


class Spotter:
    """A detector of the template `signs` in continuous signing."""

    def __init__(self, signs: Sequence[Landmarks]) -> None:
        states = [
            resample_linear(extract_features(sign), np.arange(0, len(sign) - 0.5, 0.5)) for sign in signs
        ]
        # Separator states of infinite cost prevent a step from one sign into the next.
        separator = np.zeros((len(_STEP_COSTS) - 1, states[0].shape[1]), np.float32)
        lengths = np.array([len(each) for each in states])
        self._states = np.concatenate([part for each in states for part in (separator, each)])
        last = np.cumsum(lengths + len(separator)) - 1
        first = last - lengths + 1
        self._separators = (first[:, None] - 1 - np.arange(len(separator))).ravel()
        self._entries = np.stack([first, np.minimum(first + 1, last)]).ravel()
        self._exits = np.stack([last, np.maximum(last - 1, first)], axis=1).ravel()

    def spot_signs(self, signing: Landmarks) -> list[Detection]:
        """Return the signs in `signing` in time order, from it or its mirror image, whichever fits better."""
        return min(
            map(self._decode_sequence, (signing, signing.mirror_horizontally())), key=lambda result: result[0]
        )[1]

    def _decode_sequence(self, signing: Landmarks) -> tuple[float, list[Detection]]:
        """Return the least total cost of `signing`, and the detections on that path."""
        samples = extract_features(signing)
        scores, start_indices = np.full(len(self._states), np.inf), np.zeros(len(self._states), np.int32)
        totals = [0.0]  # [i] is the least cost of the first i samples
        endings: list[tuple[int, int] | None] = []  # that path's last sign and its start index
        for sample_index, (costs, background_cost) in enumerate(self._iter_sample_costs(samples)):
            scores, start_indices = _advance_states(scores, start_indices)
            entries = self._entries[scores[self._entries] > totals[-1] + _ENTRY_COST]
            scores[entries], start_indices[entries] = totals[-1] + _ENTRY_COST, sample_index
            scores += costs
            index = int(scores[self._exits].argmin())
            state = self._exits[index]
            endings.append(
                (index // 2, int(start_indices[state]))
                if scores[state] < totals[-1] + background_cost
                else None
            )
            totals.append(min(float(scores[state]), totals[-1] + background_cost))
        spots, end = [], len(samples)
        while end:
            sign, start = endings[end - 1] or (None, end - 1)
            if sign is not None:
                distance = (totals[end] - totals[start] - _ENTRY_COST) / (end - start)
                spots.append(Detection(sign, start / LANDMARK_RATE, end / LANDMARK_RATE, distance))
            end = start
        return totals[-1], spots[::-1]

    def _iter_sample_costs(self, samples: Floats) -> Iterator[tuple[Floats, float]]:
        """Yield each sample's cost in every state, and as background.

        Resting hands have zero features, so they cost nothing as background.
        """
        for first in range(0, len(samples), _BLOCK_SIZE):
            block = samples[first : first + _BLOCK_SIZE]
            costs = compute_pairwise_distances(block, self._states).clip(max=_MAX_SAMPLE_COST)
            costs[:, self._separators] = np.inf
            yield from zip(
                costs, np.linalg.norm(block, axis=1).clip(max=_BACKGROUND_COST).tolist(), strict=True
            )


def _advance_states(scores: Floats, start_indices: np.ndarray) -> tuple[Floats, np.ndarray]:
    """Return each state's best score and start index after one transition."""
    best, origin = scores + _STEP_COSTS[0], start_indices.copy()
    for step, cost in enumerate(_STEP_COSTS[1:], 1):
        candidates = scores[:-step] + cost
        np.copyto(origin[step:], start_indices[:-step], where=candidates < best[step:])
        np.minimum(best[step:], candidates, out=best[step:])
    return best, origin
