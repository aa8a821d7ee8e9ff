"""Training pairs of a sentence and its glosses: splitting and scoring."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from statistics import fmean

from sanketvaani.engine.ml.data_split import MIN_SENTENCES, get_held_out_count, hash_sentence, split_words
from sanketvaani.errors import InputError

MAX_WORDS = 80


@dataclass(frozen=True)
class Pair:
    text: str
    glosses: tuple[str, ...]

    @property
    def is_usable(self) -> bool:
        return 0 < len(split_words(self.text)) <= MAX_WORDS and 0 < len(self.glosses) <= MAX_WORDS


@dataclass(frozen=True)
class Score:
    exact: float  # the fraction of sentences with exactly the expected glosses
    in_order: float  # the mean fraction of expected and proposed glosses that match in order


def split_pairs(pairs: Iterable[Pair]) -> tuple[list[Pair], list[Pair]]:
    """Return the training pairs and the held-out pairs. A repeated sentence counts once, with its last
    glosses.

    Raises InputError if there are fewer than MIN_SENTENCES distinct sentences.
    """
    by_sentence = {hash_sentence(pair.text): pair for pair in pairs if pair.is_usable}
    if len(by_sentence) < MIN_SENTENCES:
        raise InputError(
            f"Training needs at least {MIN_SENTENCES} different sentences with glosses, "
            f"and found {len(by_sentence)}. Approve or annotate more, or add a file of pairs."
        )
    held_out_size = get_held_out_count(len(by_sentence))
    shuffled = [by_sentence[digest] for digest in sorted(by_sentence)]
    return shuffled[held_out_size:], shuffled[:held_out_size]


def score_proposals(proposals: Sequence[list[str] | None], pairs: Sequence[Pair]) -> Score:
    """Compare each of `proposals` with the glosses of its pair, and return the mean scores."""
    matches = [
        SequenceMatcher(None, proposal or (), pair.glosses).ratio()
        for proposal, pair in zip(proposals, pairs, strict=True)
    ]
    return Score(fmean(match == 1 for match in matches), fmean(matches))
