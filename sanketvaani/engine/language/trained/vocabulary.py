"""Convert between words or glosses and the network's token ids."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sanketvaani.engine.language.trained.pairs import Pair
from sanketvaani.engine.ml.data_split import split_words
from sanketvaani.engine.ml.padding import BOUNDARY, UNKNOWN
from sanketvaani.storage.hashing import stored_as

_RESERVED = ["<pad>", "<unknown>", "<edge>"]
_AFFIX_LETTERS = 4


def _get_features(word: str) -> list[str]:
    """Return `word`, its prefix and its suffix. The affixes let a rare inflection share features with
    common ones.
    """
    return [word, f"{word[:_AFFIX_LETTERS]}…", f"…{word[-_AFFIX_LETTERS:]}"]


@stored_as("Vocabulary", "features", "glosses")
@dataclass(frozen=True)
class Vocabulary:
    """The known features and glosses. Any other source word has the id `len(glosses)` plus its first
    index.
    """

    features: list[str]
    glosses: list[str]

    @classmethod
    def from_pairs(cls, pairs: Sequence[Pair]) -> Vocabulary:
        """Build the vocabulary of `pairs`. Items that occur once are omitted, so that the network learns
        to copy unknown words.
        """
        features: Counter[str] = Counter()
        glosses: Counter[str] = Counter()
        uncopied: set[str] = set()
        for pair in pairs:
            words = split_words(pair.text)
            features.update(feature for word in words for feature in _get_features(word))
            glosses.update(pair.glosses)
            uncopied.update(set(pair.glosses) - set(words))
        return cls(
            _RESERVED + [feature for feature, count in features.items() if count > 1],
            _RESERVED + [gloss for gloss, count in glosses.items() if count > 1 or gloss in uncopied],
        )

    @cached_property
    def _feature_ids(self) -> dict[str, int]:
        return {feature: number for number, feature in enumerate(self.features)}

    @cached_property
    def _gloss_ids(self) -> dict[str, int]:
        return {gloss: number for number, gloss in enumerate(self.glosses) if number > BOUNDARY}

    def encode_source(self, words: Sequence[str]) -> list[list[int]]:
        """Return one row per word, and an end row. Each has the gloss id that copying the word gives,
        then its feature ids.
        """
        rows = [
            [
                self._get_gloss_id(word, words),
                *(self._feature_ids.get(f, UNKNOWN) for f in _get_features(word)),
            ]
            for word in words
        ]
        return [*rows, [BOUNDARY] * len(rows[0])]

    def encode_target(self, glosses: Sequence[str], words: Sequence[str]) -> list[int]:
        """Return the ids of `glosses` between two BOUNDARY ids. An unknown gloss must be one of the
        source `words`.
        """
        return [BOUNDARY, *(self._get_gloss_id(gloss, words) for gloss in glosses), BOUNDARY]

    def decode_ids(self, ids: Sequence[int], words: Sequence[str]) -> list[str]:
        """Return the gloss for each of `ids`, taking copied ones from the source `words`."""
        gloss_count = len(self.glosses)
        return [
            self.glosses[number] if number < gloss_count else words[number - gloss_count] for number in ids
        ]

    def _get_gloss_id(self, gloss: str, words: Sequence[str]) -> int:
        return self._gloss_ids.get(gloss) or len(self.glosses) + words.index(gloss)
