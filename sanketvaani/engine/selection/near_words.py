"""Select the words that synonym suggestions may involve. Similarity cannot separate TWO from THREE."""

from sanketvaani.engine.language.checks.gloss_editing import make_typed_word
from sanketvaani.engine.language.lexical.medicines import is_medicine
from sanketvaani.engine.language.lexical.word_classes import FUNCTION_WORDS, MONTHS, WEEKDAYS, make_word_set
from sanketvaani.engine.language.tokenization.numerals import NUMBER_WORDS, ORDINALS, SCALES
from sanketvaani.engine.selection.lexicon import WordUse

MIN_SIMILARITY = 0.65  # cosine

_AMOUNTS = make_word_set(
    """half third quarter dozen double triple once twice thrice single pair couple billion crore plus minus
    paisa euro acre hectare ton tonne quintal gallon pint yard volt watt decade century dose dosage hourly
    daily weekly monthly yearly more less fewer most least many few maximum minimum"""
)
_NEGATIONS = make_word_set("cannot non nil hardly barely rarely seldom scarcely")
_ORDER = make_word_set(
    """next last previous prior earlier later early late afterwards afterward beforehand following finally
    meanwhile only provided else today tomorrow yesterday"""
)
_EXACT_ONLY_WORDS = (
    (FUNCTION_WORDS | _AMOUNTS | _NEGATIONS | _ORDER)
    | {*NUMBER_WORDS, *ORDINALS, *SCALES}
    | {*MONTHS, *WEEKDAYS}
)


def is_suggestible(gloss: str) -> bool:
    """Return whether `gloss` may be suggested as, or be given, a synonym. Numbers, negators, medicines
    and the like may not.
    """
    parts = gloss.lower().split("-")
    return not any(
        len(part) < 2
        or not (part.isascii() and part.isalpha())
        or not _EXACT_ONLY_WORDS.isdisjoint({part, part.removesuffix("s")})
        or is_medicine(part)
        or make_typed_word(part, (0, 0)).critical
        for part in parts
    )


def make_definition_use(gloss: str) -> WordUse:
    """Return `gloss` inside the template 'The word "..." means', for embedding.

    The template places a word near its synonyms. Without it, most nouns are near each other.
    """
    opening, words = 'The word "', gloss.lower().replace("-", " ")
    return f'{opening}{words}" means', (len(opening), len(opening) + len(words))
