"""Score how well a take's recorded context matches its position in the new sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

from sanketvaani.engine.language.lexical.word_classes import PRONOUNS, make_word_set
from sanketvaani.engine.language.records import Word
from sanketvaani.engine.selection.lexicon import Take

# Their sum is smaller than the bonus for an interpreter's preferred take.
_NEIGHBOUR_COSTS = (-0.14, -0.04)  # the nearest first
_POSITION_COST = -0.12

_WRONG_TYPE_COST = 0.45
_POINTING = "*P"
_POINTED_AT = PRONOUNS | make_word_set("this that these those here there")
_POSITIONS = {(False, False): "alone", (False, True): "first", (True, True): "middle", (True, False): "last"}


@dataclass(frozen=True)
class WordContext:
    """A word's position and neighbours in the sentence that is being planned."""

    position: str
    before: tuple[str, ...]  # the glosses on each side, nearest first
    after: tuple[str, ...]
    tag: str  # of the sign type that suits its word


def build_contexts(words: Sequence[Word]) -> list[WordContext]:
    """Return the context of each of `words`."""
    glosses, window = tuple(word.gloss for word in words), len(_NEIGHBOUR_COSTS)
    contexts = []
    for index, word in enumerate(words):
        before, after = glosses[max(0, index - window) : index][::-1], glosses[index + 1 : index + 1 + window]
        contexts.append(
            WordContext(_POSITIONS[bool(before), bool(after)], before, after, _get_type_tag(word))
        )
    return contexts


def compute_context_cost(take: Take, context: WordContext) -> float:
    """Return the cost of using `take` in `context`. A matching position or neighbour lowers it."""
    cost = _POSITION_COST * (take.position == context.position)
    for gloss in context.before + context.after:
        if gloss in take.context:  # rarely true, so few contexts are parsed
            before, _, after = f" {take.context} ".partition(" _ ")
            for recorded, planned in ((before.split()[::-1], context.before), (after.split(), context.after)):
                cost += sum(
                    gain for gain, a, b in zip(_NEIGHBOUR_COSTS, recorded, planned, strict=False) if a == b
                )
            break
    return cost + _WRONG_TYPE_COST * (take.tag != context.tag and not take.preferred)


def _get_type_tag(word: Word) -> str:
    """Return the tag of the sign type that suits `word`: the pointing tag, or "" for a lexical sign."""
    return _POINTING if word.gloss.lower() in _POINTED_AT else ""
