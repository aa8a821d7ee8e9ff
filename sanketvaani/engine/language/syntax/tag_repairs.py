"""Correct the parser's tags where the neighbouring words are unambiguous."""

import re

from sanketvaani.engine.language.lexical.inflection import BASES, get_stems
from sanketvaani.engine.language.lexical.word_classes import (
    AUXILIARIES,
    BE,
    DETERMINERS,
    DO,
    FUNCTION_WORDS,
    HAVE,
    INSTRUCTIONS,
    LABELLED,
    MODALS,
    PARTICLES,
    PREDICATE_NEGATORS,
    make_word_set,
)
from sanketvaani.engine.language.records import Kind
from sanketvaani.engine.language.tokens import Token, get_covering_span, get_token

_STATES = make_word_set(
    """tired bored born worried interested excited confused drunk married scared frightened surprised
    dehydrated constipated exhausted disabled swollen ashamed pleased"""
)
_LINKING = BE | make_word_set(
    "feel feels felt feeling get gets got getting look looks seem seems become very too"
)
_SINGULARS = {"leaves": "leaf", "lives": "life", "halves": "half"}  # the parser gives LEAVE, LIVE and HALVE
_PLACES = make_word_set("work sleep school bed class")  # "going to work" is a journey, not a future


def repair_token(tokens: list[Token], index: int) -> None:
    """Correct the tag and lemma of the token at `index`, in place."""
    token = tokens[index]
    if tag := _get_known_tag(tokens, index):
        token.tag = tag
    elif not _repair_auxiliary(tokens, index):
        _repair_content_word(tokens, index)
    token.lemma = _get_lemma(token, get_token(tokens, index - 1))


def _get_known_tag(tokens: list[Token], index: int) -> str:
    """Return the tag of a number, name, unit, punctuation mark or modal, which needs no parse; else ""."""
    token = tokens[index]
    if token.is_number:
        return "CD"
    if token.is_name or token.kind in (Kind.LETTER, Kind.FOREIGN):
        return "NNP"
    if token.is_unit or (token.word in LABELLED and get_token(tokens, index + 1).kind is Kind.LETTER):
        return "NNS" if token.word.endswith("s") else "NN"
    if token.is_mark:
        return "."
    is_container = token.word == "can" and get_token(tokens, index - 1).word in (
        "a",
        "the",
        "tin",
        "watering",
    )
    return "MD" if token.word in MODALS and not is_container and not token.is_clitic else ""


def _repair_auxiliary(tokens: list[Token], index: int) -> bool:
    """Retag "have to", "going to", "used to", "need not" and "she'd gone" as auxiliaries. Return whether
    one matched.
    """
    token, after, verb = tokens[index], get_token(tokens, index + 1), get_token(tokens, index + 2)
    takes_infinitive = after.word == "to" and verb.tag == "VB"
    if token.word == "would" and _is_past_form(after.word):
        token.text, token.tag, token.lemma, after.tag = "had", "VBD", "have", "VBN"
        return True
    if token.word == "going" and takes_infinitive and verb.word not in _PLACES:
        token.text = "will"
    elif token.word == "used" and token.tag == "VBD" and takes_infinitive:
        token.gloss, token.span = "USED-TO", get_covering_span([token, after])
    elif not ((token.word, after.word) == ("need", "not") or (token.word in HAVE and takes_infinitive)):
        return False
    token.tag = "MD"
    return True


def _repair_content_word(tokens: list[Token], index: int) -> None:
    token, before, after = tokens[index], get_token(tokens, index - 1), get_token(tokens, index + 1)
    word = token.word
    is_described = before.word in _LINKING or (before.word == "not" and word != "drunk")
    opens_noun = after.is_noun and (before.word in DETERMINERS or before.tag in ("", "IN", "POS", "CC"))
    if word in _STATES and (is_described or after.is_noun):
        token.tag, token.lemma = "JJ", word
    elif word in ("left", "right") and opens_noun:
        token.tag, token.lemma, token.dep, token.head = "JJ", word, "amod", after
    elif _must_be_verb(tokens, index):
        token.tag, token.lemma, token.dep = "VB", word, "ROOT"
    elif re.fullmatch(r"[a-z]-[a-z]+s", word):  # X-rays, T-shirts
        token.tag, token.lemma = "NNS", word[:-1]
    elif word == "glasses" and after.word == "of":
        token.text = token.lemma = "glass"  # not spectacles
    elif word in PARTICLES and before.is_verb and token.tag == "RB":
        token.tag = "RP"


def _get_lemma(token: Token, before: Token) -> str:
    word = token.text.lower()
    if token.tag == "NNS" and word in _SINGULARS:
        return _SINGULARS[word]
    is_past = word in ("saw", "left") and before.tag == "PRP" and token.is_verb
    if word in BASES and (is_past or token.tag in ("VBD", "VBN", "VBG", "VBZ", "NNS")):
        return BASES[word]
    is_bare_verb = token.tag == "VB" and word not in AUXILIARIES and not word.endswith(("ing", "ed"))
    # "Canned" must not find CAN, nor "well-known" become WELL-KNOW.
    if token.is_name or is_bare_verb or token.lemma in MODALS or (token.is_verb and "-" in word):
        return word
    # Comparative suffixes are not stripped, so "older" never finds OLD.
    return token.lemma if token.lemma in get_stems(word) else word


def _is_past_form(word: str) -> bool:
    return word in BASES or (word.endswith("ed") and not word.endswith("eed"))


def _must_be_verb(tokens: list[Token], index: int) -> bool:
    """Return whether the token at `index` is mistagged where a verb is required, as after "do not" or
    "should".
    """
    token, before = tokens[index], get_token(tokens, index - 1)
    if token.is_verb or token.word in FUNCTION_WORDS or token.tag.startswith("RB"):
        return False
    if before.word in PREDICATE_NEGATORS:
        earlier = get_token(tokens, index - 2)
        opens = index == 1 and before.word == "never"
        return tokens[-1].text != "?" and (opens or earlier.word in DO or earlier.tag == "MD")
    if before.word in ("or", ",") and token.word in INSTRUCTIONS:
        return get_token(tokens, index - 2).tag == "VB"
    return before.word in MODALS and token.word in INSTRUCTIONS and tokens[-1].text != "?"
