"""Locate a dictionary word in its example sentence."""

from sanketvaani.engine.language.lexical.inflection import BASES, get_spelling_variants, get_stems
from sanketvaani.engine.language.lexical.keys import make_key
from sanketvaani.engine.language.lexical.word_classes import ARTICLES, POSSESSIVES
from sanketvaani.engine.language.records import PartOfSpeech, Span
from sanketvaani.engine.language.rules.words import get_part_of_speech
from sanketvaani.engine.language.tokens import Token, get_covering_span


def find_word(word: str, tokens: list[Token]) -> tuple[Span, PartOfSpeech] | None:
    """Return the span and part of speech of `word` in the parsed `tokens`, or None.

    The parser's lemmas are tried first, then every possible stem.
    """
    parts = make_key(word).split("-")
    expected = [
        part for n, part in enumerate(parts) if part.lower() not in ARTICLES or n in (0, len(parts) - 1)
    ]
    bases = [BASES.get(part.lower(), part).upper() for part in expected]
    for target, use_stems in ((expected, False), (expected, True), (bases, True)):
        for start in range(len(tokens)):
            if matched := _match_prefix(target, tokens[start:], use_stems):
                head = matched[0] if matched[0].is_verb or not matched[-1].is_noun else matched[-1]
                return get_covering_span(matched), get_part_of_speech(head)
    return None


def _match_prefix(expected: list[str], tokens: list[Token], use_stems: bool) -> list[Token]:
    """Return the leading `tokens` that match the gloss parts `expected`, or []."""
    matched: list[Token] = []
    for token in tokens:
        forms = {token.text, token.lemma, token.gloss} | (get_stems(token.text) if use_stems else set())
        spellings = [
            s.split("-")
            for form in forms
            if form
            for s in (make_key(form), *get_spelling_variants(make_key(form)))
        ]
        matched_parts = next((parts for parts in spellings if parts == expected[: len(parts)]), None)
        if matched_parts and not token.is_mark:
            matched.append(token)
            expected = expected[len(matched_parts) :]
            if not expected:
                return matched
        elif not matched or token.word not in ARTICLES | POSSESSIVES | {"-"}:
            break
    return []
