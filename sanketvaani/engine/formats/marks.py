"""One annotated sign, as the editor and every annotation format give it."""

from dataclasses import dataclass

from sanketvaani.storage.hashing import stored_as


@stored_as("Mark", "start", "end", "gloss", "sense", "type", "combined", "face", "id")
@dataclass(frozen=True)
class Mark:
    start: float  # its core, in seconds of the original
    end: float
    gloss: str = ""  # blank for a boundary with no label yet
    sense: str = ""
    type: str = ""  # a sign type's name or tag; if blank, it follows from the gloss
    combined: bool = False  # whether it spans the marks of its parts
    face: str = ""  # "question", "negation" or blank
    id: int | None = None  # the id of its clip, once stored
