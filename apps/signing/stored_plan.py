"""The typed form of the plan that a `SentenceVideo` stores as JSON.

Each record wraps its JSON and converts a field only when it is read. A list of thousands of sentences
therefore pays only for the fields that it shows, and `to_json` keeps the order of keys, on which
`SentenceVideo.digest` depends.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from sanketvaani.engine.language.records import Word
from sanketvaani.engine.problems import Code, Problem
from sanketvaani.engine.selection.plan import Source
from sanketvaani.storage.hashing import from_stored_json, to_stored_json

SPELL = "spell"
Choice = int | str | None  # a clip ID, SPELL, or None if the planner chooses
TimeRange = tuple[float, float]  # start and end, in seconds


@dataclass(frozen=True)
class StoredProblem:
    """A problem as it was reported when the plan was made."""

    code: Code
    message: str
    is_blocking: bool

    @classmethod
    def from_problem(cls, problem: Problem) -> Self:
        return cls(problem.code, problem.message, problem.code.blocking)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(Code(data["code"]), data["message"], data["blocking"])

    def to_json(self) -> dict[str, Any]:
        return {"code": self.code.value, "message": self.message, "blocking": self.is_blocking}


@dataclass(frozen=True)
class StoredToken:
    """One gloss of a stored plan, with its clips and its times in the video."""

    _data: Mapping[str, Any]

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(data)

    def to_json(self) -> dict[str, Any]:
        return dict(self._data)

    @property
    def gloss(self) -> str:
        return self._data["gloss"]

    @property
    def source(self) -> Source:
        return Source(self._data["source"])

    @cached_property
    def word(self) -> Word:
        """The word from which the token is planned again after a correction."""
        return from_stored_json(Word, self._data["word"])

    @property
    def is_critical(self) -> bool:
        """The same as `word.critical`, without the cost of parsing the word."""
        return self._data["word"]["critical"]

    @property
    def clip_ids(self) -> Sequence[int]:
        return self._data["clips"]

    @property
    def clip_glosses(self) -> Sequence[str]:
        """The gloss of each clip: one for a sign, or one per letter of a spelled word."""
        return self._data["signs"]

    @property
    def sense(self) -> str | None:
        return self._data.get("sense")

    @property
    def signer_names(self) -> str | None:
        """The names of the clips' signers, separated by commas."""
        return self._data["signer"]

    @property
    def choice(self) -> Choice:
        return self._data.get("choice")

    @property
    def start(self) -> float:
        return self._data["start"]

    @property
    def end(self) -> float:
        return self._data["end"]

    def replace_word(self, word: Word) -> Self:
        """Return a copy with another `word`. Its gloss and clips stay the same."""
        return self.from_json({**self._data, "word": to_stored_json(word)})

    def replace_times(self, start: float, end: float) -> Self:
        return self.from_json({**self._data, "start": start, "end": end})


@dataclass(frozen=True)
class StoredPlan:
    """A sentence's glosses, tokens and problems. Read it from `SentenceVideo.stored_plan`."""

    _data: Mapping[str, Any]

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(data)

    def to_json(self) -> dict[str, Any]:
        return dict(self._data)

    @property
    def text(self) -> str:
        """The text to which each token's `word.span` refers."""
        return self._data["text"]

    @property
    def glosses(self) -> Sequence[str]:
        return self._data["glosses"]

    @cached_property
    def tokens(self) -> tuple[StoredToken, ...]:
        return tuple(map(StoredToken.from_json, self._data["tokens"]))

    @cached_property
    def problems(self) -> tuple[StoredProblem, ...]:
        return tuple(map(StoredProblem.from_json, self._data["problems"]))

    @property
    def blocking_problems(self) -> list[StoredProblem]:
        return [problem for problem in self.problems if problem.is_blocking]

    @property
    def clip_ids(self) -> list[int]:
        """The clips of every token in playing order, including repeats."""
        return [clip_id for token in self.tokens for clip_id in token.clip_ids]

    def replace_tokens(self, tokens: Iterable[StoredToken]) -> Self:
        return self.from_json({**self._data, "tokens": [token.to_json() for token in tokens]})

    def replace_problems(self, problems: Iterable[StoredProblem]) -> Self:
        return self.from_json({**self._data, "problems": [problem.to_json() for problem in problems]})

    def replace_times(self, times: TimeRange, token_times: Sequence[TimeRange]) -> Self:
        """Return a copy with new times for the sentence and for each of its tokens."""
        start, end = times
        tokens = (token.replace_times(*span) for token, span in zip(self.tokens, token_times, strict=True))
        return self.from_json({**self._data, "start": start, "end": end}).replace_tokens(tokens)
