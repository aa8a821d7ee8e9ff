"""Find the words that a dictionary phrase must consist of to match in a text."""

from collections.abc import Iterable

from sanketvaani.engine.language.lexical.inflection import get_spelling_variants, get_stems
from sanketvaani.engine.language.lexical.word_classes import ARTICLES
from sanketvaani.engine.language.tokenization.tokenizer import tokenize_sentence

# Lemmas and glosses that no ending or irregular verb leads to.
_OTHER_LEMMAS = {"I", "HE", "SHE", "WE", "THEY", "BE", "HAVE", "WILL", "WOULD", "MUST"}


def collect_phrase_words(texts: Iterable[str]) -> set[str]:
    """Return a superset of the upper-case words that a phrase matching in `texts` could contain. It needs
    no parse.
    """
    surface_forms = {
        form.lower()
        for text in texts
        for token in tokenize_sentence(text)
        for form in (token.text, token.gloss)
    }
    forms = {stem.upper() for word in surface_forms | ARTICLES for stem in get_stems(word)} | _OTHER_LEMMAS
    spellings = {spelling for form in forms for spelling in (form, *get_spelling_variants(form))}
    return {part for spelling in spellings for part in spelling.split("-") if part and "\0" not in part}
