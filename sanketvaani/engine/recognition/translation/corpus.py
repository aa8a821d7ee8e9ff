"""A translator's training data: English sentences and the poses that sign them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from sanketvaani.engine.language.records import Kind, PartOfSpeech, Span, Word
from sanketvaani.engine.ml.data_split import get_held_out_count, hash_sentence, split_words
from sanketvaani.engine.recognition.landmarks import Landmarks
from sanketvaani.engine.selection.plan import Source

PARTS = ("body", "hands", "face")
MAX_SECONDS = 60  # of one sentence
MAX_CHARACTERS = 300
STITCHED = "stitched video of known clips, not natural ISL"

_MAX_CLIPS = 100
_OPEN_CLASSES = set(PartOfSpeech) - {PartOfSpeech.MODAL, PartOfSpeech.OTHER}
_INFLECTED = {PartOfSpeech.NOUN, PartOfSpeech.VERB}


@dataclass(frozen=True)
class Poses:
    """The landmarks of a clip's core, or of a whole recorded sentence."""

    landmarks: Landmarks
    signer: int
    sense: int | None  # None for a sentence


class Token(NamedTuple):
    """One gloss of an example, with its span in the English text and the clips that sign it."""

    gloss: str
    span: Span
    clips: tuple[int, ...]  # keys of `Poses`
    written: str = ""  # the English of its span
    spelled: bool = False
    ends_clause: bool = False
    slot: str = ""  # tokens with the same slot can take each other's place; blank if none can

    @classmethod
    def from_word(cls, text: str, word: Word, source: Source, clips: Iterable[int]) -> Self:
        written, spelled = text[slice(*word.span)].lower(), source is Source.SPELLED
        slot = _get_swap_slot(written.upper().replace(" ", "-"), word)
        return cls(word.gloss, word.span, tuple(clips), written, spelled, word.ends_clause, slot)

    @property
    def plain(self) -> str:
        return self.gloss.lower().replace("-", " ")


@dataclass(frozen=True)
class Example:
    """An English sentence and its tokens in signing order."""

    text: str
    tokens: tuple[Token, ...]

    @classmethod
    def from_recording(cls, text: str, key: int) -> Self:
        """Return an example for a recorded sentence, whose poses have the key `key`."""
        return cls(text, (Token("", (0, len(text)), (key,)),))

    @classmethod
    def from_sign(cls, gloss: str, clip: int) -> Self:
        """Return a one-sign example, so that a sign which no sentence uses can still be translated."""
        text = gloss.lower().replace("-", " ")
        word = Word(gloss, (0, len(text)), part_of_speech=PartOfSpeech.NOUN)
        return cls(text, (Token.from_word(text, word, Source.SIGN, [clip]),))

    @property
    def glosses(self) -> tuple[str, ...]:
        """The glosses in signing order; empty for a recorded sentence."""
        return tuple(token.gloss for token in self.tokens if token.gloss)

    @property
    def clips(self) -> list[int]:
        return [clip for token in self.tokens for clip in token.clips]

    def is_usable(self, poses: Mapping[int, Poses]) -> bool:
        """Return whether the example is within the size limits and `poses` has all of its signs.

        A sentence with a missing sign would teach the model to hallucinate words.
        """
        is_complete = all(token.clips for token in self.tokens) and all(clip in poses for clip in self.clips)
        return is_complete and 0 < len(self.clips) <= _MAX_CLIPS and 0 < len(self.text) <= MAX_CHARACTERS


def extract_scored_words(text: str) -> list[str]:
    """Return the words of `text` without case or punctuation, which signing does not show."""
    return [word for word in split_words(text) if word[0].isalnum()]


def select_held_out(examples: Sequence[Example]) -> list[Example]:
    """Return the test split of `examples`, chosen deterministically by sentence key."""
    keys = [hash_sentence(example.text) for example in examples]
    test_keys = set(sorted(set(keys))[: get_held_out_count(len(set(keys)))])
    return [example for example, key in zip(examples, keys, strict=True) if key in test_keys]


def exclude_overlapping(test_examples: Iterable[Example], examples: Iterable[Example]) -> list[Example]:
    """Return the `examples` that share neither their words nor their glosses with a test example."""

    def get_keys(example: Example) -> set[Sequence[str]]:
        return {" ".join(extract_scored_words(example.text)), example.glosses} - {()}

    excluded_keys = {key for example in test_examples for key in get_keys(example)}
    return [example for example in examples if excluded_keys.isdisjoint(get_keys(example))]


def _get_swap_slot(written: str, word: Word) -> str:
    """Return the class of words that can replace `word` grammatically, or "" if it must not be swapped."""
    if word.kind is Kind.NUMBER and written == word.gloss:
        return word.kind
    if word.part_of_speech not in _OPEN_CLASSES or word.critical or not written.replace("-", "").isalpha():
        return ""
    if written == word.gloss:
        return f"{word.part_of_speech} plain"
    ending = next((ending for ending in ("ING", "S") if written.endswith(ending)), "changed")
    return f"{word.part_of_speech} {ending}" if word.part_of_speech in _INFLECTED else ""
