"""Detect English constructions that the rules cannot gloss safely, so that a reviewer decides."""

from collections.abc import Iterator

from sanketvaani.engine.language.lexical.word_classes import PREDICATE_NEGATORS, REVERSIBLE, make_word_set
from sanketvaani.engine.language.rules.sentence_order import find_inherited_negators
from sanketvaani.engine.language.syntax.clauses import Clause
from sanketvaani.engine.language.tokens import Token, get_token

_PEOPLE = make_word_set(
    "i you he she we they child baby person people patient man woman girl boy student teacher doctor someone"
)


def find_doubts(clauses: list[Clause]) -> Iterator[str]:
    """Yield a review message for each ambiguous negation or token, "too ... to", or agentless passive."""
    for verb in _find_ambiguously_negated_verbs(clauses):
        yield f"It is unclear whether the negation also covers “{verb.text}”."
    tokens = [token for clause in clauses for token in clause.tokens]
    yield from (token.doubt for token in tokens if token.doubt)
    if ruled_out := _find_verb_negated_by_too(tokens):
        yield f"“Too … to {ruled_out.text}” rules that out, but the signs may seem to ask for it."
    for clause in clauses:
        if passive := _find_agentless_passive(clause):
            yield f"“{passive.text}” is passive and names no doer, so the signs may say the reverse."


def _find_ambiguously_negated_verbs(clauses: list[Clause]) -> Iterator[Token]:
    """Yield the verbs that an earlier negation may or may not cover.

    Compare "do not lie down and eat" with "do not panic and call us". Only a plain "or" is unambiguous.
    """
    for index, clause in enumerate(clauses):
        if clause.negators and len(clause.verbs) > 1:
            run = clause.tokens[len(clause.before_verb) : clause.tokens.index(clause.verbs[-1])]
            if any(token.word in (",", "and") for token in run):
                yield clause.verbs[-1]
        if index == 0 or not clause.is_bare:
            continue
        previous, link = clauses[index - 1], clause.opener.word
        runs_on = not previous.tokens[-1].is_mark
        if find_inherited_negators(clauses, index):
            is_ambiguous = link != "or"
        elif link == "and":
            is_ambiguous = (
                runs_on and bool(previous.negators) and previous.verbs[0].form == clause.verbs[0].form == "VB"
            )
        else:
            earlier = (token for other in clauses[:index] for token in other.tokens)
            is_ambiguous = (
                link == "or" and runs_on and any(token.word in PREDICATE_NEGATORS for token in earlier)
            )
        if is_ambiguous:
            yield clause.verbs[0]


def _find_verb_negated_by_too(tokens: list[Token]) -> Token | None:
    """Return the "drink" of "too hot to drink" or "too hot for a child to drink", or None."""
    for index, token in enumerate(tokens):
        quality = get_token(tokens, index + 1)
        if token.word != "too" or not quality.tag.startswith(("JJ", "RB", "VBN")):
            continue
        max_distance = 5 if get_token(tokens, index + 2).word == "for" else 1
        for to_index in range(index + 2, index + 2 + max_distance):
            if get_token(tokens, to_index).word == "to" and get_token(tokens, to_index + 1).is_verb:
                return tokens[to_index + 1]
    return None


def _find_agentless_passive(clause: Clause) -> Token | None:
    """Return a reversible passive verb of `clause` that has a person as its subject and no agent, or None."""
    if any(token.word == "by" for token in clause.tokens):
        return None
    for token in clause.tokens:
        verb = token.head
        if token.dep == "nsubjpass" and token.lemma in _PEOPLE and verb and verb.lemma in REVERSIBLE:
            return verb
    return None
