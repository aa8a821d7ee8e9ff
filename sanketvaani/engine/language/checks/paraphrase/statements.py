"""Split a text into clauses, and find the scope of its negations, conditions and words of order."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product, takewhile

from sanketvaani.engine.language.checks.paraphrase.amounts import Amount, read_amounts
from sanketvaani.engine.language.checks.paraphrase.terms import Term, collect_forms, get_term, make_term
from sanketvaani.engine.language.lexical.word_classes import (
    AUXILIARIES,
    BE,
    INSTRUCTIONS,
    NEGATORS,
    PREPOSITIONS,
    SUBJECTS,
    SUBORDINATORS,
    make_word_set,
)

SEPARATORS = make_word_set(", and or nor")
_SENTENCE_ENDS = make_word_set(". ! ? ;")
_OPENERS = (SUBORDINATORS | make_word_set("but then so until till before after ( ) – otherwise")) - {
    "whereas"
}
_VERBS = (
    INSTRUCTIONS | AUXILIARIES | SUBJECTS | make_word_set("never always please seek consult continue inform")
)
_NEGATIVE_VERBS = make_word_set("avoid stop prevent prohibit forbid ban")
# These may state a condition or not: "patients with asthma", "for fever", "when it rains".
_CONDITIONAL_WORDS = make_word_set("when whenever while during with for who whose on once having whether")
_OPPOSITE_BOUNDS = {"more than": "at most", "less than": "at least"}


@dataclass(eq=False)
class Clause:
    terms: list[Term]
    sentence_index: int
    negated: set[Term] = field(default_factory=set)

    @property
    def opener(self) -> str:
        return self.terms[0].word

    @property
    def is_condition(self) -> bool:
        return self.opener in ("if", "unless")


class Statement:
    """One text, read for comparison with another."""

    def __init__(self, terms: list[Term]) -> None:
        self.terms = terms
        self.amounts = read_amounts(terms)
        self.clauses = list(_split_clauses(terms))
        for clause in self.clauses:
            clause.negated = _find_negated(clause)
            _read_negated_bound(clause, self.amounts)
        self._read_unless_as_only_if()
        self.forms = collect_forms(self.terms)
        self.negated = {term for clause in self.clauses for term in clause.negated}
        self.conditional = {term for clause in self.clauses if clause.is_condition for term in clause.terms}
        self.maybe_conditional = self.conditional | {
            term for clause in self.clauses for term in _find_maybe_conditional(clause)
        }

    def find_matches(self, term: Term) -> list[Term]:
        """Return the terms of this statement that share a form with `term`."""
        return [own for own in self.terms if own.forms & term.forms and own.is_content == term.is_content]

    def find_sequences(self) -> Iterator[tuple[Clause, set[tuple[str, str]]]]:
        """Yield each clause that opens with a word of order, and its (earlier, later) pairs of word forms."""
        for index, clause in enumerate(self.clauses):
            if clause.opener not in ("before", "after", "then"):
                continue
            is_fronted = index == 0 or self.clauses[index - 1].sentence_index != clause.sentence_index
            main_index = index + 1 if is_fronted and clause.opener != "then" else index - 1
            main = self.clauses[main_index].terms if 0 <= main_index < len(self.clauses) else []
            # In "A before food and B after food", B belongs to the second clause of order.
            if not is_fronted and self.clauses[main_index].opener in ("before", "after"):
                main = list(takewhile(lambda term: term.word not in SEPARATORS, reversed(main)))
            own = list(takewhile(lambda term: term.word not in SEPARATORS, clause.terms))
            sides = [collect_forms([term for term in side if term.is_content]) for side in (main, own)]
            earlier, later = reversed(sides) if clause.opener == "after" else sides
            yield clause, set(product(earlier, later))

    def _read_unless_as_only_if(self) -> None:
        """Read "do not A unless B" as "A only if B"."""
        for condition in [clause for clause in self.clauses if clause.opener == "unless"]:
            for clause in self.clauses:
                is_main = clause.sentence_index == condition.sentence_index and not clause.is_condition
                if is_main and clause.negated:
                    clause.negated = set()
                    condition.negated = set(condition.terms) - condition.negated
                    self.terms = [*self.terms, make_term("only", "unless")]
                    break


def _split_clauses(terms: list[Term]) -> Iterator[Clause]:
    current: list[Term] = []
    sentence_index = 0
    for index, term in enumerate(terms):
        if current and _starts_clause(terms, index, current):
            yield Clause(current, sentence_index)
            sentence_index += current[-1].word in _SENTENCE_ENDS
            current = []
        if current or term.word not in SEPARATORS:
            current.append(term)
    if current:
        yield Clause(current, sentence_index)


def _starts_clause(terms: list[Term], index: int, current: list[Term]) -> bool:
    word, following = terms[index].word, get_term(terms, index + 1)
    if word in _OPENERS or current[-1].word in _SENTENCE_ENDS:
        return True
    if word not in (",", "and", ":"):
        return False
    # "Do not cut, crush or chew" is one prohibition.
    rest = [
        term.word
        for term in takewhile(lambda term: term.word not in _OPENERS | _SENTENCE_ENDS, terms[index:])
    ]
    is_dependent = current[0].word in _OPENERS - {"but", "then", "so"}
    if word == "," and "or" in rest and not is_dependent and following.word not in AUXILIARIES | SUBJECTS:
        return False
    is_last_comma = word == "," and "," not in rest[1:] and "or" not in rest
    starts_predicate = following.word in _VERBS | {"not"} and following.word != "water"
    has_own_verb = bool(AUXILIARIES & set(rest)) and any(term.word in AUXILIARIES for term in current)
    return starts_predicate or (is_dependent and is_last_comma) or (word == "and" and has_own_verb)


def _find_negated(clause: Clause) -> set[Term]:
    """Return the terms that an odd number of the clause's negators cover."""
    terms = clause.terms
    negated = set(terms) if clause.opener == "unless" else set()
    for index, term in enumerate(terms):
        is_repeat = terms[index - 1].word in SEPARATORS or term.word == "nor"
        if term.word == "without" or (term.word == "no" and index and terms[index - 1].word in PREPOSITIONS):
            negated ^= set(takewhile(lambda other: other.word not in PREPOSITIONS, terms[index + 1 :]))
        elif term.word in NEGATORS and is_repeat and index:
            negated |= set(terms[index:])
        elif term.word in NEGATORS:
            negated ^= set(terms)
        elif term.forms & _NEGATIVE_VERBS:
            # "Wash to prevent infection" allows washing, but "smoking is banned" forbids its subject.
            covers_subject = get_term(terms, index - 1).word in BE | NEGATORS
            negated ^= set(terms if covers_subject else terms[index:])
    return negated


def _read_negated_bound(clause: Clause, amounts: list[Amount]) -> None:
    """Read "do not take more than 4" as "take at most 4"."""
    if clause.is_condition:
        return
    for amount in amounts:
        is_limit = collect_forms(amount.bound_terms) & {"more", "less", "exceed", "longer"}
        if amount.term in clause.negated and is_limit and amount.bound in _OPPOSITE_BOUNDS:
            amount.bound, amount.text = _OPPOSITE_BOUNDS[amount.bound], f"not {amount.text}"
            clause.negated = set(clause.terms) - clause.negated


def _find_maybe_conditional(clause: Clause) -> list[Term]:
    """Return the terms of `clause` that may state a condition: a question, or those from "when", "with"
    and the like.
    """
    if clause.terms[-1].word == "?":
        return clause.terms
    starts = (index for index, term in enumerate(clause.terms) if term.word in _CONDITIONAL_WORDS)
    return clause.terms[next(starts, len(clause.terms)) :]
