"""Compare the signs recognized in a video with its plan."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from sanketvaani.engine.recognition.glosses import RecognizedSign, Sign
from sanketvaani.storage.hashing import stored_as

_MIN_DURATION_RATIO = 0.85  # fraction of its clip's length below which a sign is cut short
_EARLY_END_TOLERANCE = (
    0.06  # seconds; a detection usually ends late, as it includes the start of the lead-out
)


class DiscrepancyKind(StrEnum):
    WRONG = "wrong"
    MISSING = "missing"
    SHORT = "short"
    EXTRA = "extra"


@dataclass(frozen=True)
class PlannedSign:
    """A sign that the video should show, with the index and time range of its token."""

    sign: Sign
    token: int
    start: float  # of its token, in seconds
    end: float


@stored_as("Doubt", "kind", "message", "token", "start", "end")
@dataclass(frozen=True)
class Discrepancy:
    """A difference between the plan and the recognized signs, from `start` to `end` seconds."""

    kind: DiscrepancyKind
    message: str
    token: int | None
    start: float
    end: float


def find_discrepancies(
    plan: Sequence[PlannedSign], recognized: Sequence[RecognizedSign]
) -> list[Discrepancy]:
    """Align `recognized` with `plan` by edit distance, and return the discrepancies in time order."""
    discrepancies, matches = [], []
    for block in Levenshtein.opcodes(
        [each.sign.sense for each in plan], [each.sign.sense for each in recognized]
    ):
        expected, actual = (
            plan[block.src_start : block.src_end],
            recognized[block.dest_start : block.dest_end],
        )
        if not actual:
            for each in expected:
                message = f"Could not make out {each.sign}. It may be cut short, or be another sign."
                discrepancies.append(
                    Discrepancy(DiscrepancyKind.MISSING, message, each.token, each.start, each.end)
                )
        elif not expected:
            for extra in actual:
                discrepancies.append(
                    Discrepancy(
                        DiscrepancyKind.EXTRA,
                        f"A join looks like {extra.sign}.",
                        None,
                        extra.start,
                        extra.end,
                    )
                )
        else:
            for pair in zip(expected, actual, strict=True):
                if discrepancy := _compare_signs(*pair):
                    discrepancies.append(discrepancy)
                else:
                    matches.append(pair)
    discrepancies += _find_early_end(matches, discrepancies)
    return sorted(discrepancies, key=lambda discrepancy: discrepancy.start)


def _find_early_end(
    matches: Sequence[tuple[PlannedSign, RecognizedSign]], discrepancies: Sequence[Discrepancy]
) -> list[Discrepancy]:
    """Return a discrepancy for the first token that ends earlier than planned, if there is one.

    A lead-in resembles its held handshape, so truncation can show in the end time and not in the duration. It
    shifts all later tokens, so only the first is reported.
    """
    lost = [
        discrepancy.token
        for discrepancy in discrepancies
        if discrepancy.kind != DiscrepancyKind.WRONG and discrepancy.token is not None
    ]
    for token, group in groupby(matches, lambda pair: pair[0].token):
        pairs = list(group)
        (expected, first), (_, last) = pairs[0], pairs[-1]
        if lost and token >= min(lost):
            break
        if last.end < expected.end - _EARLY_END_TOLERANCE and token not in {
            discrepancy.token for discrepancy in discrepancies
        }:
            word = "-".join(each.sign.gloss for each, _ in pairs)
            return [
                Discrepancy(
                    DiscrepancyKind.SHORT, f"{word} ends sooner than planned.", token, first.start, last.end
                )
            ]
    return []


def _compare_signs(expected: PlannedSign, actual: RecognizedSign) -> Discrepancy | None:
    """Return a discrepancy if `actual` has another sense than `expected`, or is too short."""
    if expected.sign.sense != actual.sign.sense:
        other = "another sense of it" if str(expected.sign) == str(actual.sign) else actual.sign
        message = f"What should be {expected.sign} looks like {other}."
        return Discrepancy(DiscrepancyKind.WRONG, message, expected.token, actual.start, actual.end)
    if actual.end - actual.start < _MIN_DURATION_RATIO * expected.sign.seconds:
        return Discrepancy(
            DiscrepancyKind.SHORT,
            f"The video seems to cut {expected.sign} short.",
            expected.token,
            actual.start,
            actual.end,
        )
    return None
