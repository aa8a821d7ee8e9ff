"""Edit and combine glossed sentences. Glosses from any source get the same meaning check."""

from collections.abc import Sequence
from dataclasses import replace

from sanketvaani.engine.language.checks.meaning import check_meaning
from sanketvaani.engine.language.lexical.keys import make_key
from sanketvaani.engine.language.lexical.word_classes import CONDITIONS, MODALS, NEGATORS
from sanketvaani.engine.language.records import GlossedSentence, Kind, PartOfSpeech, Span, Word
from sanketvaani.engine.language.tokenization.tokenizer import tokenize_sentence
from sanketvaani.engine.problems import Code, Problem


def replace_words(sentence: GlossedSentence, words: Sequence[Word]) -> GlossedSentence:
    """Return `sentence` with `words` as its glosses, and with its problems recomputed."""
    problems = [
        *(_make_unreadable_problem(sentence.text, word) for word in words if word.kind is Kind.FOREIGN),
        *sentence.doubts,
        *check_meaning(sentence.meaning, [word.gloss for word in words]),
    ]
    return replace(sentence, words=tuple(words), problems=tuple(dict.fromkeys(problems)))


def make_typed_word(gloss: str, span: Span) -> Word:
    """Return the Word for a `gloss` that an interpreter typed, inferring its kind and whether it is
    critical.
    """
    gloss, lower = make_key(gloss), gloss.lower()
    tokens = tokenize_sentence(f"2 {lower}")  # a unit is known as one only after a number
    return Word(
        gloss,
        span,
        Kind.NUMBER
        if gloss.isascii() and gloss.replace(".", "", 1).isdigit() and gloss[0] != "."
        else Kind.WORD,
        PartOfSpeech.MODAL if lower in MODALS else PartOfSpeech.OTHER,
        forms=(gloss,),
        critical=lower in NEGATORS | CONDITIONS or any(token.is_unit for token in tokens),
    )


def concatenate_sentences(first: GlossedSentence, second: GlossedSentence) -> GlossedSentence:
    """Return one sentence with the text, words, drops and problems of `first` and then of `second`."""

    def shift_span(span: Span) -> Span:
        return span[0] + len(first.text) + 1, span[1] + len(first.text) + 1

    return GlossedSentence(
        first.paragraph,
        f"{first.text} {second.text}",
        (*first.words, *(replace(word, span=shift_span(word.span)) for word in second.words)),
        (*first.drops, *(replace(drop, span=shift_span(drop.span)) for drop in second.drops)),
        tuple(dict.fromkeys(first.problems + second.problems)),
        first.doubts + second.doubts,
        f"{first.meaning} {second.meaning}",
    )


def _make_unreadable_problem(text: str, word: Word) -> Problem:
    source_text = text[slice(*word.span)]
    return Problem(
        Code.MISSING, f"“{source_text}” has no English reading, so it can be neither signed nor spelled."
    )
