"""Detect amounts, names or critical words that a wording has swapped."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby

from sanketvaani.engine.language.checks.paraphrase.statements import SEPARATORS, Statement
from sanketvaani.engine.language.checks.paraphrase.terms import Term

Match = tuple[Term, Term]  # a term of the text, and its counterpart in the wording


def find_swaps(text: Statement, wording: Statement, matches: Sequence[Match]) -> Iterator[str]:
    """Yield a message for each pair of `matches` that have exchanged their neighbouring words.

    `matches` must be of one kind, such as volumes or times of day.
    """
    matched = {term for match in matches for term in match}
    anchors = [match for match in match_unique_terms(text, wording) if matched.isdisjoint(match)]
    text_owners = _find_owners(text, matched)
    wording_owners = _find_owners(wording, matched)
    moves = {(text_owners.get(before), wording_owners.get(after)) for before, after in anchors}
    positions = [wording.terms.index(after) for _, after in anchors]
    for (first, new_first), (second, new_second) in combinations(matches, 2):
        have_traded = {(first, new_second), (second, new_first)} <= moves
        # Their order has changed and no other word's has, though some lie between them.
        between = text.terms[text.terms.index(first) : text.terms.index(second)]
        have_moved_alone = (
            wording.terms.index(new_first) > wording.terms.index(new_second)
            and positions == sorted(positions)
            and any(before in between for before, _ in anchors if not before.forms & {"tablet"})
        )
        if have_traded or have_moved_alone:
            yield f"The wording exchanges “{first.text}” and “{second.text}”."


def match_unique_terms(text: Statement, wording: Statement) -> list[Match]:
    """Pair the content terms and numbers that occur exactly once in each text, in the order of `text`."""
    return [
        (term, counterparts[0])
        for term in text.terms
        if (term.is_content or term.is_number)
        and len(counterparts := wording.find_matches(term)) == len(text.find_matches(term)) == 1
    ]


def _find_owners(statement: Statement, owners: set[Term]) -> dict[Term, Term]:
    """Map each term to the last of `owners` before it in its list item, or else to the item's first."""
    owner_by_term = {}
    for clause in statement.clauses:
        for _, group in groupby(clause.terms, lambda term: term.word in SEPARATORS):
            item = list(group)
            if owner := next((term for term in item if term in owners), None):
                for term in item:
                    owner_by_term[term] = owner = term if term in owners else owner
    return owner_by_term
