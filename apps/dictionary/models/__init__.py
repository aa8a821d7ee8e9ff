"""The dictionary's models."""

from apps.dictionary.models.clips import Clip, Region, SignType
from apps.dictionary.models.glosses import EnglishWord, Gloss, Sense, SenseExample, WordVector
from apps.dictionary.models.recordings import Recording, Sentence
from apps.dictionary.models.signers import Signer

__all__ = [
    "Clip",
    "EnglishWord",
    "Gloss",
    "Recording",
    "Region",
    "Sense",
    "SenseExample",
    "Sentence",
    "SignType",
    "Signer",
    "WordVector",
]
