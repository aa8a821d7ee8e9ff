"""Split text into sentences by punctuation, since the parser splits imperatives incorrectly."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sanketvaani.engine.language.lexical.word_classes import FUNCTION_WORDS, LABELLED, make_word_set
from sanketvaani.engine.language.segmentation.markup import LIST_NUMBER, read_blocks

MAX_SENTENCE_LENGTH = 1200  # characters; bounds the work on any one sentence

_CONTINUED = " […]"  # ends the lead-in of a later part of a sentence that was cut

_END = re.compile(r"""(?<![.!?…।])([.!?…।]++)(["'”’)\]]*+) |(?<=[a-z]{2})[.!?](?=[A-Z][a-z]* )""")
_NEVER_FINAL = make_word_set("dr mr mrs ms prof smt shri sh st mt e.g i.e eg ie vs viz approx govt dept")
_BEFORE_NUMBER = make_word_set(
    """rs re no nos fig p pp ch std max min ph tel mob vol
    jan feb mar apr jun jul aug sep sept oct nov dec"""
)
_MAYBE_FINAL = make_word_set("etc a.m p.m mg ml kg hr hrs min mins tab tabs tsp tbsp yrs ltd max rs")


@dataclass(frozen=True)
class Sentence:
    paragraph: int
    text: str
    lead_in: str = ""  # for an item's first sentence, the one that introduces the list

    @property
    def is_fragment(self) -> bool:
        """Whether this is part of a sentence that was split for exceeding MAX_SENTENCE_LENGTH.

        Each part is a separate passage on a page, so this is inferred from `text` and `lead_in` alone.
        """
        is_unfinished = len(self.text) >= MAX_SENTENCE_LENGTH // 2 and not _END.search(self.text[-4:] + " ")
        return is_unfinished or self.lead_in.endswith(_CONTINUED)


def split_sentences(text: str) -> list[Sentence]:
    """Return the sentences of `text`, which may have markup. A list item gets the sentence that
    introduces its list.
    """
    sentences: list[Sentence] = []
    lead_in = ""
    for block in read_blocks(text):
        pieces = split_with_lead_ins(block.text, lead_in if block.is_item else "")
        sentences += [Sentence(block.paragraph, *piece) for piece in pieces]
        if not block.is_item or block.text.endswith(":"):
            lead_in = sentences[-1].text
    return sentences


def split_with_lead_ins(block: str, lead_in: str) -> Iterator[tuple[str, str]]:
    """Yield each sentence of `block` with its lead-in, which is `lead_in` for the first.

    A sentence over MAX_SENTENCE_LENGTH comes in parts, the later ones with its opening as their lead-in.
    """
    for sentence in _split_at_punctuation(block):
        for part in _split_long_sentence(sentence):
            yield part, lead_in
            lead_in = sentence[:60] + _CONTINUED
        lead_in = ""


def _split_at_punctuation(block: str) -> Iterator[str]:
    start = 0
    marker = LIST_NUMBER.match(block)
    for end in _END.finditer(block, marker.end() if marker else 0):
        if _is_sentence_end(block, end):
            yield block[start : end.end()].strip()
            start = end.end()
    yield block[start:]


def _is_sentence_end(block: str, end: re.Match[str]) -> bool:
    """Return whether the punctuation `end` ends a sentence, and not an abbreviation, initial or quotation."""
    before = re.findall(r"[\w.°]+", block[max(0, end.start() - 40) : end.start()])
    earlier, last = ["", "", *before][-2:]
    following = block[end.end() : end.end() + 30].split(" ")[0]
    runs_on = following[:1].islower()
    if end[0].strip() != ".":
        return not (runs_on and (end[2] or end[1][-1] in ".…"))
    if last.lower() in _NEVER_FINAL or (last.lower() in _BEFORE_NUMBER and following[:1].isdigit()):
        return False
    if last.lower().lstrip("0123456789") in _MAYBE_FINAL:
        return following[:1].isupper()
    is_initial = re.fullmatch(r"(?:[A-Z]\.)*[A-Z]", last) and not earlier.isdigit()
    if is_initial and earlier.lower() not in LABELLED:
        return not runs_on and following.lower() in FUNCTION_WORDS
    return True


def _split_long_sentence(sentence: str) -> Iterator[str]:
    """Yield `sentence` in parts of at most MAX_SENTENCE_LENGTH characters, split at punctuation or a
    space.
    """
    start = 0
    while len(sentence) - start > MAX_SENTENCE_LENGTH:
        cuts = (
            sentence.rfind(mark, start + MAX_SENTENCE_LENGTH // 2, start + MAX_SENTENCE_LENGTH)
            for mark in (";", ", ", " ")
        )
        cut = next((index + 1 for index in cuts if index > 0), start + MAX_SENTENCE_LENGTH)
        yield sentence[start:cut].strip()
        start = cut
    if rest := sentence[start:].strip():
        yield rest
