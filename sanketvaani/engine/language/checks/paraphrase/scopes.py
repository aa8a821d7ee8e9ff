"""Compare the negations, conditions and order of events of two texts."""

from collections.abc import Iterator
from itertools import groupby

from sanketvaani.engine.language.checks.paraphrase.statements import SEPARATORS, Statement
from sanketvaani.engine.language.checks.paraphrase.terms import Term
from sanketvaani.engine.language.lexical.word_classes import INSTRUCTIONS


def compare_negations(text: Statement, wording: Statement) -> Iterator[str]:
    """Yield a message for each negation that `wording` drops or adds."""
    yield from _compare_scope("negation", text, text.negated, wording, wording.negated, "drops")
    yield from _compare_scope("negation", wording, wording.negated, text, text.negated, "adds")


def compare_conditions(text: Statement, wording: Statement) -> Iterator[str]:
    """Yield a message for each condition that `wording` drops or adds."""
    yield from _compare_scope(
        "condition", text, text.conditional, wording, wording.maybe_conditional, "drops"
    )
    yield from _compare_scope("condition", wording, wording.conditional, text, text.maybe_conditional, "adds")


def compare_sequences(text: Statement, wording: Statement) -> Iterator[str]:
    """Yield a message for each "before" or "after" relation that `wording` reverses, drops or adds."""
    for own, other, change in ((text, wording, "drops"), (wording, text, "adds")):
        sequences = list(own.find_sequences())
        own_pairs = {pair for _, pairs in sequences for pair in pairs}
        other_pairs = {pair for _, pairs in other.find_sequences() for pair in pairs}
        for clause, pairs in sequences:
            synonyms = {"before": {"before", "earlier"}, "after": {"after", "later", "following", "once"}}
            if any(pair[::-1] in other_pairs - own_pairs for pair in pairs - other_pairs):
                yield "The wording changes which thing comes first."
            elif clause.opener in synonyms and not (
                pairs & other_pairs or synonyms[clause.opener] & other.forms
            ):
                yield f"The wording {change} “{clause.terms[0].text}”."


def _compare_scope(
    name: str, own: Statement, own_scope: set[Term], other: Statement, other_scope: set[Term], change: str
) -> Iterator[str]:
    """Yield a message for each item of `own_scope` that `other` has outside `other_scope`, or not at all."""
    # A reworded item may be matched by any reworded item of the other text.
    own_items, other_items = list(_split_items(own, own_scope)), list(_split_items(other, other_scope))
    spare_count = sum(not all(own.find_matches(term) for term in item) for item in other_items)
    for item in own_items:
        matches = {term: counterparts for term in item if (counterparts := other.find_matches(term))}
        outside = [term for term, counterparts in matches.items() if other_scope.isdisjoint(counterparts)]
        inside = [term for term in matches if term not in outside]
        # A word that the text has on both sides of the scope says nothing about it.
        moved = [term for term in outside if own_scope.issuperset(own.find_matches(term))]
        if name == "negation":  # "patients with asthma must not" is "if you have asthma, do not"
            moved = [
                t for t in moved if t not in own.maybe_conditional or other.conditional.isdisjoint(matches[t])
            ]
        is_omitted = item[0] not in matches and len(own_items) > len(other_items)
        is_shared = any(own_scope.issuperset(own.find_matches(term)) for term in inside)
        if inside and (is_shared or not outside) and not is_omitted:
            is_kept = not moved or (name == "condition" and not any(t.forms & INSTRUCTIONS for t in moved))
        else:
            is_kept = not moved and spare_count > 0
            spare_count -= 1
        if not is_kept:
            yield f"The wording {change} the {name} of “{' '.join(term.text for term in moved or item)}”."


def _split_items(statement: Statement, scope: set[Term]) -> Iterator[list[Term]]:
    """Yield the content terms of each clause or list item in `scope`."""
    for clause in statement.clauses:
        for _, group in groupby(clause.terms, lambda term: term.word in SEPARATORS):
            terms = [term for term in group if term in scope]
            if item := [term for term in terms if term.is_content or term.is_number]:
                yield item
        if scope.issuperset(clause.terms) and not any(t.is_content or t.is_number for t in clause.terms):
            yield clause.terms  # "No."
