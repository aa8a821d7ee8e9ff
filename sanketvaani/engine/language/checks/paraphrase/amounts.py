"""Extract a text's amounts: each number with its unit, counted noun and bound."""

from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise, takewhile

from sanketvaani.engine.language.checks.paraphrase.terms import Term, collect_forms, get_term
from sanketvaani.engine.language.lexical.word_classes import PREPOSITIONS, make_word_set
from sanketvaani.engine.language.records import Kind
from sanketvaani.engine.language.tokenization.numerals import ORDINALS

# Each unit's base unit, and how many of those it holds.
_UNITS = {
    **{"microgram": ("microgram", 1), "milligram": ("microgram", 10**3), "gram": ("microgram", 10**6)},
    **{
        "kilogram": ("microgram", 10**9),
        "microlitre": ("microlitre", 1),
        "millilitre": ("microlitre", 10**3),
    },
    **{"litre": ("microlitre", 10**6), "millimetre": ("millimetre", 1), "centimetre": ("millimetre", 10)},
    **{"metre": ("millimetre", 10**3), "kilometre": ("millimetre", 10**6), "second": ("second", 1)},
    **{"minute": ("second", 60), "hour": ("second", 3600), "hourly": ("second", 3600)},
    **{"day": ("second", 86400), "week": ("second", 604800), "month": ("month", 1), "year": ("month", 12)},
} | {
    unit: (unit, 1)
    for unit in make_word_set(
        """teaspoon tablespoon spoon cup glass pinch drop puff tablet capsule dose sachet packet unit time
        percent degree rupee paisa dollar pound euro ounce inch foot mile calorie kilocalorie millimole
        decilitre"""
    )
}
# English leaves these out where the context gives them: "1 in the morning", "children under 5".
_OMISSIBLE_UNITS = make_word_set("tablet capsule dose year")
_FRACTIONS = {"half": Decimal("0.5"), "quarter": Decimal("0.25")}
_IMPLICIT_VALUES = {"a": 1, "an": 1, "single": 1, "both": 2}
_EVERY = make_word_set("every each per")
_ABOVE = make_word_set("more over above greater higher longer older bigger larger heavier exceed beyond")
_BELOW = make_word_set("less under below fewer lower shorter younger smaller lighter")
_BOUNDS = (
    dict.fromkeys(_ABOVE, "more than")
    | dict.fromkeys(_BELOW, "less than")
    | dict.fromkeys(("at-most", "or-less", "maximum", "within"), "at most")
    | dict.fromkeys(("at-least", "or-more", "minimum"), "at least")
    | dict.fromkeys(_EVERY, "every")
)
_BETWEEN_BOUND_AND_NUMBER = make_word_set("than the age of aged about for")
_MAX_COUNTED_WORDS = 3


@dataclass(eq=False)
class Amount:
    term: Term
    text: str
    value: Decimal
    unit: str = ""
    counted: list[Term] = field(default_factory=list)  # the "sugar" of "2 teaspoons of sugar"
    bound: str = ""
    bound_terms: list[Term] = field(default_factory=list)
    is_optional: bool = False  # "an egg" matches "1 egg", but needs no match itself
    is_period: bool = False  # "in 24 hours" may also be said as "a day"

    @property
    def base_unit(self) -> str:
        return _UNITS[self.unit][0] if self.unit else ""

    def has_same_size(self, other: Amount) -> bool:
        if self.unit and other.unit:
            sizes = {amount.value * _UNITS[amount.unit][1] for amount in (self, other)}
            return self.base_unit == other.base_unit and len(sizes) == 1
        unit, bare = (self.unit, other) if self.unit else (other.unit, self)
        is_omitted = not unit or (unit in _OMISSIBLE_UNITS and not bare.counted)
        return self.value == other.value and is_omitted

    def has_same_bound(self, other: Amount) -> bool:
        is_period = self.is_period or other.is_period
        return self.bound == other.bound or (
            is_period and {self.bound, other.bound} <= {"", "every", "at most"}
        )


def read_amounts(terms: list[Term]) -> list[Amount]:
    """Return the amounts in `terms`. The lower end of a range takes the unit of the upper end."""
    amounts = [amount for index in range(len(terms)) if (amount := _read_amount(terms, index))]
    for low, high in reversed(list(pairwise(amounts))):
        between = [term.word for term in terms[terms.index(low.term) + 1 : terms.index(high.term)]]
        if between in (["to"], ["or"], ["and"]) and low.term.is_number:  # "2 to 3 tablets"
            low.unit, low.counted = high.unit, high.counted
    return amounts


def _find_unit(term: Term) -> str:
    return min(term.forms & _UNITS.keys(), default="")


def _read_value(terms: list[Term], index: int) -> Decimal | None:
    """Return the numeric value of the term at `index`, including implicit ones such as "a", or None."""
    term, previous, following = terms[index], get_term(terms, index - 1), get_term(terms, index + 1)
    if term.is_number:
        return Decimal(term.word)
    if term.word in _FRACTIONS:
        return _FRACTIONS[term.word]
    if term.word in _IMPLICIT_VALUES:
        is_fraction = previous.word in _FRACTIONS or following.word in _FRACTIONS
        return None if is_fraction or following.word in ORDINALS else Decimal(_IMPLICIT_VALUES[term.word])
    if term.word == "once" or (term.word in _EVERY and _find_unit(following) not in ("", "time")):
        return Decimal(1)
    return None


def _read_amount(terms: list[Term], index: int) -> Amount | None:
    if (value := _read_value(terms, index)) is None:
        return None
    term, previous = terms[index], get_term(terms, index - 1)
    amount = Amount(term, term.text, value)
    if term.word == "once":  # "once a day" is "every day"
        amount.unit, amount.is_optional = "time", True
        return amount
    start = index + 1
    while term.word in _FRACTIONS and get_term(terms, start).word in ("of", "a", "an"):
        start += 1
    phrase = list(takewhile(lambda other: other.is_content, terms[start : start + _MAX_COUNTED_WORDS]))
    end = _read_unit_and_noun(amount, terms, start, phrase) if term.kind is not Kind.DIGITS else start
    if term.word in _IMPLICIT_VALUES:
        if not amount.unit and not amount.counted:
            return None
        amount.is_optional = amount.unit in ("", "time", "dose")
    elif term.text.lower() == "one":  # a pronoun, unless it counts something
        amount.is_optional = not amount.unit and not amount.counted
    amount.is_optional |= (amount.unit, value) == ("time", 1)
    _read_bound(amount, terms, index, end)
    is_duration = amount.base_unit in ("second", "month")
    amount.is_period = is_duration and previous.word == "in"
    is_rate = term.word in ("a", "an") and is_duration and previous.word not in PREPOSITIONS | {"wait"}
    if term.word in _EVERY or get_term(terms, end - 1).word == "hourly" or (is_rate and not amount.bound):
        amount.bound = "every"
    text_indexes = [index, end - 1, *map(terms.index, amount.bound_terms)]
    amount.text = " ".join(other.text for other in terms[min(text_indexes) : max(text_indexes) + 1])
    return amount


def _read_unit_and_noun(amount: Amount, terms: list[Term], start: int, phrase: list[Term]) -> int:
    """Fill in `amount` from `phrase`, which begins at `start`, and return the index after what it used."""
    for offset, term in enumerate(phrase):
        if unit := _find_unit(term):
            amount.unit, end = unit, start + offset + 1
            if get_term(terms, end).word == "of" and amount.base_unit not in ("second", "month"):
                amount.counted = list(takewhile(lambda other: other.is_content, terms[end + 1 : end + 3]))
            return end + len(amount.counted) + bool(amount.counted)
        if term.word.endswith("s") or term.forms & {"child", "person", "man", "woman", "tooth"}:
            amount.counted = phrase[: offset + 1]
            return start + offset + 1
    if amount.value <= 1:
        amount.counted = phrase
    return start + len(amount.counted)


def _read_bound(amount: Amount, terms: list[Term], index: int, end: int) -> None:
    """Set the bound of `amount`, such as "at most", from the words around `terms[index:end]`."""
    position = index - 1
    while get_term(terms, position).word in _BETWEEN_BOUND_AND_NUMBER:
        position -= 1
    following = [term for term in terms[index + 1 : end + 3] if term.word in ("or-more", "or-less")]
    for term in (get_term(terms, position), *following):
        if bounds := collect_forms([term]) & _BOUNDS.keys():
            amount.bound, amount.bound_terms = _BOUNDS[min(bounds)], [term]
            return
