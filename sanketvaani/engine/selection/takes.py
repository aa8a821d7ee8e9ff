"""Choose one take for each slot of a sentence by Viterbi search."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from sanketvaani.engine.language.lexical.word_classes import NEGATORS
from sanketvaani.engine.language.records import GlossedSentence
from sanketvaani.engine.selection.context import build_contexts, compute_context_cost
from sanketvaani.engine.selection.lexicon import NEGATION, QUESTION, Signer, Take
from sanketvaani.engine.selection.options import Option, Slot

_MISFIT_COST = 300.0  # per unit of cosine, so the signer decides only a near tie
_OTHER_SIGNER_COST = 1.0
_SIGNER_CHANGE_COST = 2.0
_MID_WORD_CHANGE_COST = 6.0
_WRONG_FACE_COST = 12.0  # a head shake or raised brows would change the meaning
_SAME_REGION_COST = -5.5  # worth cutting to another signer and back
_OTHER_REGION_COST = 0.6
_MATCHING_FACE_COST = -1.2
_PREFERRED_COST = -0.5
_REAL_JOIN_COST = -0.7
_HAND_TRAVEL_COST = 0.2  # for each shoulder width

# (total cost, the last take's index in its slot as a tie-breaker, that take, the previous path)
_Path = tuple[float, int, Take, "_Path | None"]


def find_main_signer(options: Iterable[Option]) -> Signer | None:
    """Return the signer who has takes for the largest share of `options`, or None if there are no takes."""
    shares: Counter[Signer] = Counter()
    for option in options:
        for slot in option.slots:
            shares.update(dict.fromkeys({take.signer for take, _ in slot}, 1 / len(option.slots)))
    return min(shares, key=lambda signer: (-round(shares[signer], 6), signer.id), default=None)


def get_required_faces(sentence: GlossedSentence) -> list[set[str]]:
    """Return, for each word of `sentence`, the facial grammar that its clause requires."""
    faces: list[set[str]] = []
    for end, word in enumerate(sentence.words, 1):
        if word.ends_clause or end == len(sentence.words):
            clause = sentence.words[len(faces) : end]
            negated = any(NEGATORS.intersection(other.gloss.lower().split("-")) for other in clause)
            is_question = end == len(sentence.words) and sentence.text.rstrip("\"'”’)").endswith("?")
            faces += [
                {face for face, is_required in ((NEGATION, negated), (QUESTION, is_question)) if is_required}
            ] * len(clause)
    return faces


def choose_takes(
    options: Sequence[Option], faces: Sequence[set[str]], signer: Signer | None, region: int | None
) -> list[tuple[Take, ...]]:
    """Return the takes of each of `options`, minimising the total cost of takes and joins."""
    paths: list[_Path] = []
    contexts = build_contexts([option.word for option in options])
    for option, face, context in zip(options, faces, contexts, strict=True):
        in_context = len(option.slots) == 1
        for part, slot in enumerate(option.slots):
            transitions = _find_best_transitions(
                slot, paths, _MID_WORD_CHANGE_COST if part else _SIGNER_CHANGE_COST
            )
            paths = []
            for order, ((take, misfit), (cost, previous_path)) in enumerate(
                zip(slot, transitions, strict=True)
            ):
                take_cost = (
                    _MISFIT_COST * misfit
                    + _OTHER_SIGNER_COST * (take.signer != signer)
                    + _compute_take_cost(take, face, region)
                    + (compute_context_cost(take, context) if in_context else 0.0)
                )
                paths.append((cost + take_cost, order, take, previous_path))
    path, backwards = min(paths, default=None), []
    while path:
        backwards.append(path[2])
        path = path[3]
    return [tuple(backwards.pop() for _ in option.slots) for option in options]


def _find_best_transitions(
    slot: Slot, paths: list[_Path], signer_change_cost: float
) -> list[tuple[float, _Path | None]]:
    """Return, for each take of `slot`, the cost including the join and the cheapest of `paths` to extend."""
    if not paths:
        return [(0.0, None)] * len(slot)
    by_clip = {path[2].clip: path for path in paths}
    by_signer: dict[Signer, list[_Path]] = {}
    for path in sorted(paths):
        by_signer.setdefault(path[2].signer, []).append(path)
    # Every cut costs the same, so only the best path of another signer is worth cutting from.
    first, second, *_ = (
        *((signer_paths[0][0] + signer_change_cost, signer_paths[0]) for signer_paths in by_signer.values()),
        (math.inf, paths[0]),
    )
    leader = first[1][2].signer
    transitions: list[tuple[float, _Path | None]] = []
    for take, _ in slot:
        cost, best = second if take.signer == leader else first
        if take.previous in by_clip and (joined := by_clip[take.previous][0] + _REAL_JOIN_COST) < cost:
            cost, best = joined, by_clip[take.previous]
        for path in by_signer.get(take.signer, ()):
            if path[0] > cost:
                break  # the paths are sorted, and travel only adds cost
            joined = path[0] + _HAND_TRAVEL_COST * math.dist(path[2].exit, take.entry)
            if joined < cost or (joined == cost and path[1] < best[1]):
                cost, best = joined, path
        transitions.append((cost, best))
    return transitions


def _compute_take_cost(take: Take, faces: set[str], region: int | None) -> float:
    """Return the cost of `take` from its preference flag, region and facial grammar."""
    cost = _PREFERRED_COST * take.preferred
    if take.region is not None:
        cost += _SAME_REGION_COST if take.region == region else _OTHER_REGION_COST
    if take.face:
        cost += _MATCHING_FACE_COST if take.face in faces else _WRONG_FACE_COST
    return cost
