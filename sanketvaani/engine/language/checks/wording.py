"""The wording check: verify that a simplified wording preserves its text's meaning. It loads no model."""

from collections.abc import Iterator

from sanketvaani.engine.language.checks.gloss_line import GlossLine
from sanketvaani.engine.language.checks.paraphrase.amounts import Amount, read_amounts
from sanketvaani.engine.language.checks.paraphrase.scopes import (
    compare_conditions,
    compare_negations,
    compare_sequences,
)
from sanketvaani.engine.language.checks.paraphrase.statements import Statement
from sanketvaani.engine.language.checks.paraphrase.swaps import find_swaps, match_unique_terms
from sanketvaani.engine.language.checks.paraphrase.terms import (
    Term,
    collect_forms,
    expand_negative_words,
    get_term,
    read_terms,
)
from sanketvaani.engine.language.checks.paraphrase.vocabulary import CONTRAST_GROUPS, CRITICAL_GROUPS, IMPLIED
from sanketvaani.engine.language.checks.roles import check_roles
from sanketvaani.engine.language.lexical.inflection import split_degree
from sanketvaani.engine.language.records import Kind
from sanketvaani.engine.language.tokenization.tokenizer import tokenize_sentence
from sanketvaani.engine.problems import Code, Problem

_CRITICAL_WORDS = frozenset[str]().union(*CRITICAL_GROUPS)


def check_wording(original: str, wording: str, lead_in: str = "") -> list[Problem]:
    """Return a blocking `meaning` problem for each critical thing that `wording` drops, adds or changes.

    `lead_in` introduces the list of which `original` is an item. An empty list means that no fault was found.
    """
    if original == wording:
        return []
    old_terms, new_terms = read_terms(original, lead_in), read_terms(wording, lead_in)
    kinds = [term.kind for term in old_terms if term.is_content]
    if kinds.count(Kind.FOREIGN) > kinds.count(Kind.WORD):
        faults = list(_compare_translated_numbers(old_terms, new_terms))
    else:
        old = Statement(expand_negative_words(old_terms, collect_forms(new_terms)))
        new = Statement(expand_negative_words(new_terms, collect_forms(old_terms)))
        faults = [
            *_compare_amounts(old, new),
            *compare_negations(old, new),
            *compare_conditions(old, new),
            *compare_sequences(old, new),
            *_compare_critical_terms(old, new),
            *_compare_contrasts(old, new),
            *_compare_conjunctions(old, new),
            *_find_exchanged_terms(old, new),
            *_compare_roles(original, new),
        ]
    return [Problem(Code.MEANING, fault) for fault in dict.fromkeys(faults)]


def _describe_change(dropped: list[str], added: list[str]) -> Iterator[str]:
    old, new = (" and ".join(f"“{text}”" for text in dict.fromkeys(texts)) for texts in (dropped, added))
    if old and new:
        yield f"The wording has {new} where the text has {old}."
    elif old or new:
        yield f"The wording drops {old}." if old else f"The wording adds {new}."


def _compare_translated_numbers(old_terms: list[Term], new_terms: list[Term]) -> Iterator[str]:
    """Yield a message for the numbers that a translation drops. Only digits can be compared across
    scripts.
    """
    values = {amount.value for amount in read_amounts(new_terms)}
    figures = (amount for amount in read_amounts(old_terms) if amount.term.is_number)
    yield from _describe_change([amount.term.text for amount in figures if amount.value not in values], [])


def _compare_amounts(old: Statement, new: Statement) -> Iterator[str]:
    """Yield a message for the amounts that `new` drops, adds, changes or swaps."""

    def is_equivalent(before: Amount, after: Amount) -> bool:
        # What is counted may be moved or omitted, but not replaced.
        is_replaced = all(
            amount.counted and amount.counted[-1].forms.isdisjoint(other.forms)
            for amount, other in ((before, new), (after, old))
        )
        return before.has_same_size(after) and before.has_same_bound(after) and not is_replaced

    pairs = [
        (before, after) for before in old.amounts for after in new.amounts if is_equivalent(before, after)
    ]
    paired = [amount for pair in pairs for amount in pair]
    dropped, added = (
        [amount.text for amount in statement.amounts if amount not in paired and not amount.is_optional]
        for statement in (old, new)
    )
    yield from _describe_change(dropped, added)
    unique = [pair for pair in pairs if paired.count(pair[0]) == paired.count(pair[1]) == 1]
    for unit in sorted({before.base_unit or after.base_unit for before, after in unique}):
        matches = [(a.term, b.term) for a, b in unique if (a.base_unit or b.base_unit) == unit]
        yield from find_swaps(old, new, matches)


def _compare_critical_terms(old: Statement, new: Statement) -> Iterator[str]:
    yield from _describe_change(_find_unmatched_terms(old, new), _find_unmatched_terms(new, old))


def _find_unmatched_terms(own: Statement, other: Statement) -> list[str]:
    """Return the names, medicines and critical words of `own` that `other` lacks."""
    bounds = [
        term for statement in (own, other) for amount in statement.amounts for term in amount.bound_terms
    ]
    free_terms = [term for term in other.terms if term not in bounds]
    forms = collect_forms(free_terms).union(*(IMPLIED.get(term.word, ()) for term in free_terms))
    if any(split_degree(term.word) for term in free_terms):  # "quicker" for "more quickly"
        forms |= {"more"}
    spelled_out = _find_spelled_out_terms(own, other)
    return [
        term.text
        for term in own.terms
        if (term.is_name or term.forms & _CRITICAL_WORDS)
        and term.forms.isdisjoint(forms)
        and term not in bounds
        and term not in spelled_out
    ]


def _find_spelled_out_terms(own: Statement, other: Statement) -> set[Term]:
    """Return the acronyms of either text that the other spells out, and the terms that spell them."""
    result = set()
    for short, long in ((own, other), (other, own)):
        words = [term for term in long.terms if term.is_content]
        initials = "".join(term.word[0].lower() for term in words)
        for term in short.terms:
            if (
                term.text.isupper()
                and len(term.text) > 1
                and (start := initials.find(term.text.lower())) >= 0
            ):
                result |= {term, *words[start : start + len(term.text)]}
    return result


def _compare_contrasts(old: Statement, new: Statement) -> Iterator[str]:
    """Yield a message for each word that `new` replaces with a contrasting one, such as "hot" for "cold"."""
    in_amounts = {amount.unit for statement in (old, new) for amount in statement.amounts}
    for group in CONTRAST_GROUPS:
        dropped, added = (
            [
                term.text
                for term in own.terms
                if term.forms & group - in_amounts and term.forms.isdisjoint(other.forms)
            ]
            for own, other in ((old, new), (new, old))
        )
        if dropped and added:
            yield from _describe_change(dropped, added)


def _compare_conjunctions(old: Statement, new: Statement) -> Iterator[str]:
    """Find an "and" that became "or", or the reverse. Under a negation both forbid each item."""

    def find_links(statement: Statement) -> Iterator[tuple[str, frozenset[str], frozenset[str]]]:
        terms = [term for term in statement.terms if term.is_content or term.word in ("and", "or")]
        for index, term in enumerate(terms):
            if term.word in ("and", "or") and term not in statement.negated:
                yield term.word, get_term(terms, index - 1).forms, get_term(terms, index + 1).forms

    new_links = list(find_links(new))
    for word, left, right in find_links(old):
        words = {other for other, new_left, new_right in new_links if left & new_left and right & new_right}
        if words and word not in words:
            yield from _describe_change([word], sorted(words))


def _find_exchanged_terms(old: Statement, new: Statement) -> Iterator[str]:
    matches = match_unique_terms(old, new)
    yield from find_swaps(old, new, [match for match in matches if match[0].is_name])
    for group in (*CRITICAL_GROUPS, *CONTRAST_GROUPS):
        if len(members := [match for match in matches if match[0].forms & group]) > 1:
            yield from find_swaps(old, new, members)


def _compare_roles(original: str, new: Statement) -> Iterator[str]:
    """Yield a message for each swapped subject and object. A passive wording is skipped, as `check_roles`
    compares only order.
    """
    line = GlossLine([term.word for term in new.terms if term.word[:1].isalnum()])
    if "by" not in new.forms:
        for fault in check_roles(tokenize_sentence(original), line):
            yield f"In the wording, {fault}"
