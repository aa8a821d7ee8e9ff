"""Convert a text to terms: tokens with phrases and synonyms in canonical form."""

from dataclasses import dataclass

from sanketvaani.engine.language.checks.paraphrase.vocabulary import COMPLEMENTS, PHRASES, SYNONYMS
from sanketvaani.engine.language.lexical.inflection import get_spelling_variants, get_stems
from sanketvaani.engine.language.lexical.medicines import is_medicine
from sanketvaani.engine.language.lexical.word_classes import FUNCTION_WORDS
from sanketvaani.engine.language.records import Kind
from sanketvaani.engine.language.segmentation.sentences import Sentence, split_with_lead_ins
from sanketvaani.engine.language.syntax.prohibitions import insert_prohibition
from sanketvaani.engine.language.tokenization.tokenizer import tokenize_sentence
from sanketvaani.engine.language.tokens import Token

_MAX_PHRASE_WORDS = max(map(len, PHRASES))
_NEGATIVE_PREFIXES = ("un", "non", "in", "im", "dis")
_NOT_CONTENT = FUNCTION_WORDS | {"'s", "only", "also", "at-most", "at-least", "or-more", "or-less"}


@dataclass(eq=False)
class Term:
    text: str  # as written, for messages
    word: str  # in lower case; a number in digits
    forms: frozenset[str]  # its possible stems, with their canonical synonyms
    kind: Kind = Kind.WORD
    is_name: bool = False

    @property
    def is_number(self) -> bool:
        return self.kind in (Kind.NUMBER, Kind.DIGITS)

    @property
    def is_content(self) -> bool:
        return self.is_name or (self.word[:1].isalpha() and self.word not in _NOT_CONTENT)


def make_term(word: str, text: str = "") -> Term:
    forms = {word} if word in FUNCTION_WORDS or word == "evening" else get_stems(word)
    forms |= {other.lower() for form in forms for other in get_spelling_variants(form.upper())}
    forms |= {SYNONYMS[form] for form in forms if form in SYNONYMS}
    return Term(text or word, word, frozenset(forms), Kind.NUMBER if word.isdecimal() else Kind.WORD)


def get_term(terms: list[Term], index: int) -> Term:
    """Return the term at `index`, or a blank one beyond either end."""
    return terms[index] if 0 <= index < len(terms) else Term("", "", frozenset())


def collect_forms(terms: list[Term]) -> frozenset[str]:
    return frozenset(form for term in terms for form in term.forms)


def read_terms(text: str, lead_in: str) -> list[Term]:
    """Return the terms of `text`. `lead_in` introduces the list of which it is an item, and may negate it."""
    terms: list[Term] = []
    for sentence, own_lead_in in split_with_lead_ins(text, lead_in):
        tokens = [token for token in tokenize_sentence(sentence) if not token.drop]
        insert_prohibition(Sentence(0, sentence, own_lead_in), tokens)
        terms += [_convert_token(token, tokens[n - 1] if n else None) for n, token in enumerate(tokens)]
    return _replace_phrases(terms)


def expand_negative_words(terms: list[Term], other_forms: frozenset[str]) -> list[Term]:
    """Read "unsafe" as "not safe" and "sugar-free" as "without sugar", if `other_forms` has only the stem."""
    expanded = []
    for term in terms:
        if term.is_content and not term.forms & other_forms:
            candidates = [("not", COMPLEMENTS[form]) for form in sorted(term.forms) if form in COMPLEMENTS]
            candidates += [
                ("not", term.word.removeprefix(prefix).lstrip("-")) for prefix in _NEGATIVE_PREFIXES
            ]
            candidates += [("without", term.word.removesuffix(suffix)) for suffix in ("-free", "less")]
            for negator, stem in candidates:
                positive = make_term(stem, term.text)
                if len(stem) > 3 and positive.is_content and positive.forms & other_forms:
                    expanded += [make_term(negator, term.text), positive]
                    break
            else:
                expanded.append(term)
        else:
            expanded.append(term)
    return expanded


def _convert_token(token: Token, previous: Token | None) -> Term:
    if token.kind is not Kind.WORD:
        is_letter = token.kind is Kind.LETTER
        return Term(token.text, token.gloss, frozenset({token.gloss}), token.kind, is_letter)
    word = token.text.lower()
    if token.is_name and word in FUNCTION_WORDS:  # May, WHO
        return Term(token.text, token.word, frozenset({token.word}), is_name=True)
    term = make_term(word, token.text)
    is_capitalised = token.text[0].isupper() and previous is not None and not previous.is_mark
    is_acronym = token.text.isupper() and len(word) > 1
    term.is_name = term.is_content and (token.is_name or is_capitalised or is_acronym or is_medicine(word))
    return term


def _replace_phrases(terms: list[Term]) -> list[Term]:
    replaced, index = [], 0
    while index < len(terms):
        words = tuple(term.word for term in terms[index : index + _MAX_PHRASE_WORDS])
        length = next((n for n in range(len(words), 0, -1) if words[:n] in PHRASES), 0)
        if length:
            text = " ".join(term.text for term in terms[index : index + length])
            replacement = PHRASES[words[:length]]
            replaced += [make_term(word, text if len(replacement) == 1 else word) for word in replacement]
        else:
            replaced.append(terms[index])
        index += length or 1
    return replaced
