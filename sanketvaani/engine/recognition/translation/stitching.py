"""Synthesize a sentence's features from those of its clips, with random variation.

Detecting poses in rendered video is slower than real time, and so too slow for training. This simulates the
result: the renderer's joins and rests, and the pose model's errors.
"""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum

import numpy as np
import torch
from torch import Tensor

from sanketvaani.engine.recognition.features import extract_feature_groups, extract_features
from sanketvaani.engine.recognition.landmarks import HANDS, LANDMARK_RATE, Landmarks
from sanketvaani.engine.recognition.translation.corpus import Example, Poses


class _Move(IntEnum):
    CORE, FLOW, SPELL, APART, PAUSE, RISE, FALL, REST = range(8)


# For each move: its fewest and most seconds, and the least and most that the hands dip on the way, as a
# fraction of their height above rest. Past 1, they linger there.
_MOVES = np.array(
    [
        (0, 0, 0, 0),
        (0.16, 0.7, 0, 0.5),
        (0.2, 0.45, 0, 0.25),
        (0.3, 0.6, 0.1, 0.6),
        (0.5, 1.0, 0.2, 1.6),
        (0.2, 0.8, 0, 0),
        (0.2, 0.8, 0, 0),
        (0, 0.7, 0, 0),
    ]
)
_SENTENCE_TEMPO_RANGE, _SIGN_TEMPO_RANGE = 0.2, 0.15  # maximum change of speed, as natural logs
_MIRROR_PROBABILITY = 0.15
_LOST_IN_CORE, _LOST_IN_JOIN = 0.05, 0.3  # the probability that a hand is not found
_MISDETECTION_PROBABILITY = 0.03  # of a sample getting another sample's hands, as partly occurs in joins
_NOISE, _DRIFT = 0.25, 0.2  # of a sample, and of a whole sign, as a fraction of each feature's spread
_FADE_HEIGHT = 0.33  # the fraction of their height below which hands count for less and less


class Stitcher:
    """Synthesizes sentence features from `poses`, on `device`."""

    def __init__(self, poses: Mapping[int, Poses], device: torch.device, seed: int) -> None:
        self._poses, self._device = poses, device
        self._rng, self._noise = np.random.default_rng(seed), torch.Generator(device).manual_seed(seed)
        ends = np.cumsum([len(each.landmarks) for each in poses.values()]).tolist()
        self._rows = dict(zip(poses, zip([0, *ends], [end - 1 for end in ends], strict=False), strict=True))
        views = [
            [extract_features(view).astype(np.float16) for view in _iter_variants(p.landmarks)]
            for p in poses.values()
        ]
        self._table = torch.from_numpy(np.concatenate(views, axis=1)).to(device)  # [view, row, feature]
        unmasked = self._table[[0, 4]].flatten(0, 1).float()
        self.mean, self.std = unmasked.mean(0), unmasked.std(0).clamp(min=0.01)
        named = extract_feature_groups(next(iter(poses.values())).landmarks)
        names = np.repeat(list(named), [part.shape[1] for part in named.values()])
        self.columns = {name: torch.from_numpy(names == name).to(device) for name in named}

    def stitch_examples(self, examples: Sequence[Example]) -> list[Tensor]:
        """Return randomized features, as [sample, feature], for each of `examples`."""
        rng, listed = self._rng, [list(self._iter_moves(example)) for example in examples]
        move, first, last = np.array([each for moves in listed for each in moves]).T
        owner = np.repeat(np.arange(len(listed)), [len(moves) for moves in listed])
        min_seconds, max_seconds, min_dip, max_dip = _MOVES[move].T
        in_core = move == _Move.CORE

        lengths = np.where(in_core, last - first, rng.uniform(min_seconds, max_seconds) * LANDMARK_RATE)
        lengths *= np.exp(rng.uniform(-_SENTENCE_TEMPO_RANGE, _SENTENCE_TEMPO_RANGE, len(listed))[owner])
        lengths *= np.exp(rng.uniform(-_SIGN_TEMPO_RANGE, _SIGN_TEMPO_RANGE, len(move)))
        ends = np.cumsum(lengths)
        times = np.arange(ends[-1])
        move_indices = np.searchsorted(ends, times, side="right")  # each sample's move
        phase = 1 - (ends[move_indices] - times) / lengths[move_indices]

        core, eased = in_core[move_indices], phase**2 * (3 - 2 * phase)
        position = first[move_indices] + phase * (last - first)[move_indices]
        before = np.where(core, position.astype(np.intp), first[move_indices])
        after = np.where(core, np.minimum(before + 1, last[move_indices]), last[move_indices])
        midway = np.where(core, 0, np.sin(np.pi * phase))
        height = np.select(
            [move[move_indices] == each for each in (_Move.RISE, _Move.FALL, _Move.REST)],
            [eased, 1 - eased, 0],
            (1 - rng.uniform(min_dip, max_dip)[move_indices] * midway).clip(min=0),
        )
        lost = rng.random((len(move), 2)) < np.where(in_core, _LOST_IN_CORE, _LOST_IN_JOIN)[:, None]
        view = (4 * (rng.random(len(listed)) < _MIRROR_PROBABILITY)[owner] + lost @ (1, 2))[move_indices]
        misread = np.maximum(
            midway * rng.random(len(move))[move_indices],
            rng.random(len(move_indices)) < _MISDETECTION_PROBABILITY,
        )
        rows = (
            view,
            before,
            after,
            rng.integers(self._table.shape[1], size=len(move))[move_indices],
            move_indices,
        )
        shares = (
            np.where(core, position - before, eased),
            misread,
            height,
            rng.random(len(listed))[owner][move_indices],
        )
        samples = self._synthesize_samples(
            self._stack_on_device(rows), self._stack_on_device(shares).float()[..., None], len(move)
        )
        return list(samples.split(np.bincount(owner[move_indices]).tolist()))

    def _synthesize_samples(self, rows: Tensor, shares: Tensor, moves: int) -> Tensor:
        """Return interpolated rows of the feature table, with misdetections, noise and hand height
        applied.
        """
        (view, before, after, other, move), (fraction, misread, height, noisiness) = rows, shares
        first, second, wrong = (self._table[view, row].float() for row in (before, after, other))
        samples = first.lerp(second, fraction).lerp(wrong, misread * self.columns["hands"])
        noise, drift = (
            torch.randn(count, len(self.std), generator=self._noise, device=self._device)
            for count in (len(samples), moves)
        )
        samples += (_NOISE * noise + _DRIFT * drift[move]) * self.std * 2 * noisiness
        counted = (height / _FADE_HEIGHT).clamp(max=1)
        return samples * torch.where(self.columns["face"], 1, counted * height.where(self.columns["body"], 1))

    def _stack_on_device(self, arrays: Sequence[np.ndarray]) -> Tensor:
        return torch.from_numpy(np.stack(arrays)).to(self._device, non_blocking=True)

    def _iter_moves(self, example: Example) -> Iterator[tuple[_Move, int, int]]:
        """Yield each move of `example`, with its first and last row in the feature table."""
        previous: Poses | None = None
        left, link = 0, _Move.FLOW
        for token in example.tokens:
            for clip in token.clips:
                poses, (first, last) = self._poses[clip], self._rows[clip]
                if previous and previous.signer == poses.signer:
                    doubled = previous.sense == poses.sense and link is not _Move.PAUSE
                    yield _Move.APART if doubled else link, left, first
                else:
                    if previous:
                        yield _Move.FALL, left, left
                    yield from ((_Move.REST, first, first), (_Move.RISE, first, first))
                yield _Move.CORE, first, last
                previous, left, link = poses, last, _Move.SPELL
            link = _Move.PAUSE if token.spelled or token.ends_clause else _Move.FLOW
        yield from ((_Move.FALL, left, left), (_Move.REST, left, left))


def _iter_variants(landmarks: Landmarks) -> Iterator[Landmarks]:
    """Yield `landmarks` with no hand, the left, the right and both missing; then the same four mirrored."""
    for shown in landmarks, landmarks.mirror_horizontally():
        for lost in [], [0], [1], [0, 1]:
            points = shown.points.copy()
            points[:, np.arange(HANDS.start, HANDS.stop).reshape(2, -1)[lost]] = np.nan
            yield Landmarks(points)
