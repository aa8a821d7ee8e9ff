"""Translate English text to ISL glosses by rule."""

from collections.abc import Collection, Sequence
from functools import lru_cache, reduce
from itertools import groupby

from spacy.language import Language

from sanketvaani.engine.language.checks.gloss_editing import concatenate_sentences, replace_words
from sanketvaani.engine.language.checks.unsafe_constructions import find_doubts
from sanketvaani.engine.language.records import Drop, GlossedSentence, PartOfSpeech, Span
from sanketvaani.engine.language.rules.drops import apply_drops
from sanketvaani.engine.language.rules.grammar_options import Grammar
from sanketvaani.engine.language.rules.phrases import PhraseIndex
from sanketvaani.engine.language.rules.sentence_order import order_sentence
from sanketvaani.engine.language.rules.word_location import find_word
from sanketvaani.engine.language.rules.words import make_word
from sanketvaani.engine.language.segmentation.sentences import (
    MAX_SENTENCE_LENGTH,
    Sentence,
    split_sentences,
    split_with_lead_ins,
)
from sanketvaani.engine.language.segmentation.validation import check_text
from sanketvaani.engine.language.syntax.clauses import split_clauses
from sanketvaani.engine.language.syntax.parser import parse_sentences
from sanketvaani.engine.language.syntax.prohibitions import insert_prohibition
from sanketvaani.engine.language.tokenization.tokenizer import tokenize_sentence
from sanketvaani.engine.language.tokens import Token
from sanketvaani.engine.problems import Code, Problem


class Glosser:
    """The rule-based glosser. `nlp` is a loaded spaCy pipeline."""

    def __init__(self, nlp: Language, grammar: Grammar = Grammar()) -> None:  # noqa: B008 (it is frozen)
        self._nlp = nlp
        self._grammar = grammar

    def gloss_text(self, text: str, phrases: Collection[str] = ()) -> list[GlossedSentence]:
        """Split `text` into sentences and gloss each. Raises InputError if `check_text` rejects it.

        `phrases` are the dictionary's multi-word keys; each match becomes one gloss.
        """
        check_text(text)
        tokenized = [(sentence, tokenize_sentence(sentence.text)) for sentence in split_sentences(text)]
        return self._gloss_sentences(
            [pair for pair in tokenized if not all(t.is_mark for t in pair[1])], phrases
        )

    def gloss_passages(
        self, passages: Sequence[tuple[str, str]], phrases: Collection[str] = ()
    ) -> list[GlossedSentence]:
        """Return one glossed sentence for each (wording, list lead-in) pair, even if the wording has
        several sentences.

        A wording is plain text: nothing in it is parsed as markup.
        """
        tokenized = [
            (sentence, tokenize_sentence(sentence.text))
            for number, (wording, lead_in) in enumerate(passages)
            for piece in split_with_lead_ins(wording, lead_in)
            for sentence in [Sentence(number, *piece)]
        ]
        glossed = groupby(self._gloss_sentences(tokenized, phrases), lambda sentence: sentence.paragraph)
        return [reduce(concatenate_sentences, sentences) for _, sentences in glossed]

    def _gloss_sentences(
        self, tokenized: list[tuple[Sentence, list[Token]]], phrases: Collection[str]
    ) -> list[GlossedSentence]:
        forbidden = [insert_prohibition(sentence, tokens) for sentence, tokens in tokenized]
        parse_sentences(self._nlp, [tokens for _, tokens in tokenized])
        index = _get_phrase_index(frozenset(phrases))
        return [
            self._gloss_sentence(sentence, tokens, index, is_forbidden)
            for (sentence, tokens), is_forbidden in zip(tokenized, forbidden, strict=True)
        ]

    def locate_word(self, word: str, sentence: str) -> tuple[Span, PartOfSpeech] | None:
        """Return the span and part of speech of the gloss or phrase `word`, in any inflection, in
        `sentence`, or None.
        """
        tokens = [token for token in tokenize_sentence(sentence) if not token.drop]
        parse_sentences(self._nlp, [tokens])
        return find_word(word, tokens)

    def _gloss_sentence(
        self, sentence: Sentence, tokens: list[Token], index: PhraseIndex, is_forbidden: bool
    ) -> GlossedSentence:
        clauses = split_clauses(tokens)
        doubts = list(find_doubts(clauses))
        apply_drops(tokens)
        for clause in clauses:
            index.merge_phrases(clause)
        words = tuple(
            make_word(token, ends_clause=position == len(clause))
            for clause in order_sentence(clauses, self._grammar)
            for position, token in enumerate(clause, 1)
        )
        english = sentence.text
        if sentence.is_fragment:
            doubts.append(
                f"This seems to be part of a sentence of over {MAX_SENTENCE_LENGTH:,} characters. "
                "A negation or "
                "condition in another part is not signed here. Write it as shorter sentences."
            )
        if is_forbidden:
            doubts.append(f"NOT was added because this item is listed under “{sentence.lead_in}”.")
            english = "Do not " + english[next(token for token in tokens if token.word == "not").span[0] :]
        drops = tuple(Drop(token.span, token.drop) for token in tokens if token.drop)
        doubt_problems = tuple(Problem(Code.MEANING, doubt) for doubt in doubts)
        glossed = GlossedSentence(
            sentence.paragraph, sentence.text, (), drops, doubts=doubt_problems, meaning=english
        )
        return replace_words(glossed, words)


@lru_cache(maxsize=1)
def _get_phrase_index(phrases: frozenset[str]) -> PhraseIndex:
    return PhraseIndex(phrases)
