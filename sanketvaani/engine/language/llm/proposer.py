"""Gloss sentences with a language model, one request per sentence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from sanketvaani.engine.language.llm.prompt import (
    Example,
    Message,
    build_messages,
    estimate_answer_tokens,
    parse_glosses,
)
from sanketvaani.engine.language.proposals import GlosserError

MAX_CONSECUTIVE_FAILURES = 3  # sentences


class Chat(Protocol):
    def generate_answer(self, messages: list[Message], max_tokens: int) -> str:
        """Return the model's reply to `messages`. Raises GlosserError on timeout or failure."""


@dataclass
class LlmProposer:
    """Proposes glosses through `chat`. `nearest` returns the approved examples most similar to a sentence."""

    chat: Chat
    card: str
    nearest: Callable[[str], Sequence[Example]]
    failures: dict[str, str] = field(default_factory=dict)

    def propose(self, texts: Sequence[str]) -> list[list[str] | None]:
        """Return the glosses of each of `texts`, or None with the reason in `failures`.

        No more requests are made after MAX_CONSECUTIVE_FAILURES errors in a row.
        """
        glosses: dict[str, list[str] | None] = {}
        self.failures, recent_errors = {}, list[GlosserError]()
        for text in dict.fromkeys(texts):
            if len(recent_errors) >= MAX_CONSECUTIVE_FAILURES:
                self.failures[text] = (
                    f"It was not asked after {MAX_CONSECUTIVE_FAILURES} failures. {recent_errors[-1]}"
                )
                continue
            try:
                answer = self.chat.generate_answer(
                    build_messages(self.card, self.nearest(text), text), estimate_answer_tokens(text)
                )
            except GlosserError as error:
                recent_errors.append(error)
                self.failures[text] = str(error)
                continue
            recent_errors.clear()
            glosses[text] = parse_glosses(answer)
            if not glosses[text]:
                self.failures[text] = "Its answer was not a list of glosses."
        return [glosses.get(text) for text in texts]
