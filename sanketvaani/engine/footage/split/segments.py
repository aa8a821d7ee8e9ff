"""Segments: the intervals of a recording that probably hold one sentence each."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from sanketvaani.storage.hashing import stored_as

NO_CLAPS_WARNING = "The hands move here, but no claps were heard."
NO_SIGNING_WARNING = "No signing was seen in it."
TWO_SENTENCES_WARNING = "The hands rest in the middle, so it may be two sentences."


class SplitMethod(StrEnum):
    """The cue by which a recording is split into sentences."""

    CLAPS = "claps"
    SPEECH = "speech"
    REST = "rest"
    NONE = "none"


@stored_as("Piece", "start", "end", "text", "domain", "heard", "doubt", "dropped")
@dataclass(frozen=True)
class Segment:
    """An interval of a recording, with its text. `doubt` holds the warnings for a reviewer."""

    start: float  # seconds of the original
    end: float
    text: str = ""
    domain: str = ""
    transcript: str | None = None  # what its voice-over says, if it has been transcribed
    doubt: str = ""
    dropped: bool = False

    def add_warning(self, reason: str) -> Self:
        """Return a copy with `reason` appended to `doubt`, unless it is there already."""
        return self if reason in self.doubt else replace(self, doubt=f"{self.doubt} {reason}".strip())

    def mark_dropped(self, reason: str) -> Self:
        """Return a dropped copy, with `reason` as a warning."""
        return replace(self.add_warning(reason), dropped=True)
