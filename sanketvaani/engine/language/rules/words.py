"""Convert a token to a Word: its gloss, and the dictionary keys that may sign it."""

import re

from sanketvaani.engine.language.lexical.inflection import get_spelling_variants
from sanketvaani.engine.language.lexical.keys import make_key
from sanketvaani.engine.language.lexical.word_classes import CONDITIONS, NEGATORS, make_word_set
from sanketvaani.engine.language.records import Kind, PartOfSpeech, Word
from sanketvaani.engine.language.tokens import Token

_TAGS = [
    ("NNP", PartOfSpeech.NAME),
    ("NN", PartOfSpeech.NOUN),
    ("VB", PartOfSpeech.VERB),
    ("MD", PartOfSpeech.MODAL),
    ("JJ", PartOfSpeech.ADJECTIVE),
    ("RB", PartOfSpeech.ADVERB),
]
# Their lemma is another word, or no word.
_UNINFLECTED = make_word_set(
    """diabetes measles mumps rabies herpes scabies shingles rickets faeces feces news series species clothes
    scissors glasses spectacles goods maths mathematics physics economics data people piles hives lens pus
    better best worse worst more most less least further later longer"""
)
_SUBJECT_FORMS = {"ME": "I", "HIM": "HE", "US": "WE", "THEM": "THEY", "WHOM": "WHO"}
# Looked up as written, these would find the sign of an everyday word.
_FULL_NAMES = {
    "US": ("USA", "UNITED-STATES"),
    "WHO": ("WORLD-HEALTH-ORGANISATION", "WORLD-HEALTH-ORGANIZATION"),
    "IT": ("INFORMATION-TECHNOLOGY",),
    "PAN": ("PAN-CARD",),
    "PIN": ("PIN-CODE",),
}


def get_part_of_speech(token: Token) -> PartOfSpeech:
    if token.kind is not Kind.WORD:
        return PartOfSpeech.OTHER
    if token.gloss == "MUST":
        return PartOfSpeech.MODAL
    return next((part for prefix, part in _TAGS if token.tag.startswith(prefix)), PartOfSpeech.OTHER)


def make_word(token: Token, *, ends_clause: bool) -> Word:
    gloss, forms = _get_gloss_and_forms(token)
    parts = set(gloss.lower().split("-"))
    return Word(
        gloss=gloss,
        span=token.span,
        kind=Kind.NUMBER if token.kind is Kind.WORD and gloss.isdigit() else token.kind,
        part_of_speech=get_part_of_speech(token),
        forms=tuple(
            dict.fromkeys(spelling for form in forms for spelling in (form, *get_spelling_variants(form)))
        ),
        critical=token.is_unit
        or gloss in ("AS-LONG-AS", "IN-CASE")
        or not parts.isdisjoint(NEGATORS | CONDITIONS),
        ends_clause=ends_clause,
    )


def _get_gloss_and_forms(token: Token) -> tuple[str, tuple[str, ...]]:
    """Return the gloss of `token`, and the dictionary keys that may sign it, best first."""
    if token.kind is Kind.FOREIGN:
        return token.gloss, ()
    if token.gloss:
        return token.gloss, (token.gloss,)
    surface_form = make_key(token.text)
    lemma = make_key(token.lemma) or surface_form
    if re.fullmatch(r"[A-Z]{2,}s", token.text):
        return surface_form[:-1], (surface_form[:-1],)
    if token.is_name:
        return surface_form, _FULL_NAMES.get(surface_form, (surface_form,))
    if token.word in _UNINFLECTED or token.word.endswith(("itis", "osis")):
        return surface_form, (surface_form,)
    if token.is_verb and token.tag != "MD":
        # "Boiled water" describes, so it may have a sign of its own; "he left" must never find LEFT.
        return lemma, (surface_form, lemma) if token.dep == "amod" else (lemma,)
    if token.text.isupper():
        return surface_form, (surface_form,)
    if token.tag in ("NNS", "NNPS"):
        return lemma if token.tag == "NNS" else surface_form, (surface_form, lemma)
    if token.tag.startswith("JJ"):
        return surface_form, (surface_form, lemma)
    return surface_form, (surface_form, _SUBJECT_FORMS.get(surface_form, surface_form))
