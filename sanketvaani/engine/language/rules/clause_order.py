"""Reorder one clause for ISL. The English order is kept where a move could change the meaning."""

from itertools import takewhile

from sanketvaani.engine.language.lexical.word_classes import (
    BE,
    COORDINATORS,
    HAVE,
    NEGATED_IN_PLACE,
    NEGATORS,
    PREDICATE_NEGATORS,
    PREPOSITIONS,
    QUESTION_WORDS,
    SUBORDINATORS,
    make_word_set,
)
from sanketvaani.engine.language.rules.grammar_options import Grammar
from sanketvaani.engine.language.rules.modifiers import move_modifiers_after_nouns
from sanketvaani.engine.language.rules.time_expressions import find_time_expression
from sanketvaani.engine.language.syntax.clauses import Clause
from sanketvaani.engine.language.tokens import Token, get_token, is_between_conjunction

_MAX_VERB_MOVE = 10  # signs that a verb may be moved past
_NOT_AGENTS = make_word_set(
    "mouth hand injection post phone email bus train car air mistake accident law then now"
)
# "Cannot go" denies the ability, so NOT follows CAN. "Must not go" demands the denial, so MUST follows NOT.
_DENIED_MODALS = ("can", "could", "need")
_AFTER_AGENT = make_word_set(". ? ! in on at during")
_COPULAS = BE | {"'s"}


def order_clause(clause: Clause, grammar: Grammar, *, is_open: bool, inherited: list[Token]) -> list[Token]:
    """Return the tokens of `clause` in signing order.

    `is_open` means that the next clause modifies this one's last noun. `inherited` are the negators of an
    earlier clause that also cover this one.
    """
    tokens = list(clause.tokens)
    lead = _extract_connectives(tokens)
    time = find_time_expression(tokens) if not is_open else []
    if time and not (tokens[0] is time[0] and get_token(tokens, len(time)).word in BE):
        if time[0].word in ("on", "in", "at"):
            time[0].drop = "time-preposition"
        tokens = [token for token in tokens if token not in time]
        lead += time
    verbs = [verb for verb in clause.verbs if verb in tokens]
    has_one_number = sum(token.is_number for token in clause.tokens) == 1
    if not verbs:
        return lead + _order_verbless_clause(tokens, has_one_number)

    first, last = tokens.index(verbs[0]), tokens.index(verbs[-1])
    before, after = tokens[:first], tokens[last + 1 :]
    negators = _extract_negators(before) or inherited
    modals = _extract_tokens(
        before, [t for t in before if t.tag == "MD" and t.is_signed and not _has_fixed_not(before)]
    )
    if verbs[-1].word in _COPULAS and verbs[-1].drop:
        is_question = not any(token.is_signed for token in before)
        negators = negators + _extract_copular_negator(after, is_question)
        end = len(after) if is_question and clause.tokens[-1].text == "?" else _find_complement_end(after)
        predicate = [*tokens[first : last + 1], *move_modifiers_after_nouns(after[:end], move_number=False)]
        rest = move_modifiers_after_nouns(after[end:], move_number=False)
        return (
            lead
            + move_modifiers_after_nouns(before, move_number=has_one_number)
            + _attach_negators_and_modals(predicate, negators, modals, grammar)
            + rest
        )

    predicate = tokens[first : last + 1]
    predicate += _extract_tokens(
        after, [t for t in after[:4] if t.tag == "RP" and (t is after[0] or t.head is verbs[-1])]
    )
    if len(verbs) > 1 and any(token.word == "or" for token in predicate):
        predicate = [part for t in predicate for part in ([t, *negators] if t in verbs[:-1] else [t])]
    if verbs[-1].word in HAVE and get_token(after, 0).word == "not":
        negators = negators + _extract_tokens(after, after[:1])
    predicate = _attach_negators_and_modals(predicate, negators, modals, grammar)
    agent = [] if is_open else _extract_agent(verbs[-1], before, after)
    # Listed verbs stay put, since the object may belong to the last alone: "rest and drink water".
    can_move_verb = (
        not is_open
        and len(verbs) == 1
        and _can_move_verb(verbs[0], lead + before, after, is_negated=bool(negators))
    )
    agent, before, after = (
        move_modifiers_after_nouns(part, move_number=has_one_number) for part in (agent, before, after)
    )
    return lead + agent + before + (after + predicate if can_move_verb else predicate + after)


def _extract_tokens(tokens: list[Token], selected: list[Token]) -> list[Token]:
    """Remove `selected` from `tokens` in place, and return it."""
    tokens[:] = [token for token in tokens if token not in selected]
    return selected


def _extract_connectives(tokens: list[Token]) -> list[Token]:
    """Remove and return the leading conjunctions and punctuation of `tokens`."""
    end = 0
    while end < len(tokens):
        token = tokens[end]
        links = token.word in COORDINATORS | SUBORDINATORS | {"then", "so", "even"} or token.dep == "mark"
        if not (
            links or token.is_mark or token.drop == "list-marker" or get_token(tokens, end + 1).word == "if"
        ):
            break
        end += 1
    return _extract_tokens(tokens, tokens[:end])


def _is_fixed_not(tokens: list[Token], index: int) -> bool:
    """Return whether the token at `index` is a "not" that must stay before the next word, as in "not
    always".
    """
    return tokens[index].word == "not" and get_token(tokens, index + 1).word in NEGATED_IN_PLACE


def _has_fixed_not(tokens: list[Token]) -> bool:
    return any(_is_fixed_not(tokens, index) for index in range(len(tokens)))


def _extract_negators(before: list[Token]) -> list[Token]:
    """Remove and return the verb's negators: those after an auxiliary, or with only adverbs before the
    verb.
    """
    return _extract_tokens(
        before,
        [
            token
            for index, token in enumerate(before)
            if token.word in PREDICATE_NEGATORS
            and not _is_fixed_not(before, index)
            and (
                get_token(before, index - 1).is_verb
                or all(t.tag.startswith("RB") or t.drop or t.tag == "MD" for t in before[index + 1 :])
            )
        ],
    )


def _extract_copular_negator(after: list[Token], is_question: bool) -> list[Token]:
    """Remove and return the negator that follows a copula, as in "is not safe"."""
    for index, token in enumerate(after):
        if token.word in PREDICATE_NEGATORS:
            return [] if _is_fixed_not(after, index) else _extract_tokens(after, [token])
        if not token.tag.startswith("RB") and not (
            is_question and token.tag in ("PRP", "DT", "NN", "NNS", "PRP$")
        ):
            break
    return []


def _find_complement_end(after: list[Token]) -> int:
    """Return the index after the complement: "safe" in "safe for children", "a cure" in "a cure for
    colds".
    """
    has_seen_content = False
    for index, token in enumerate(after):
        if is_between_conjunction(after, index):
            continue
        links = (
            token.word in PREPOSITIONS - {"of", "per"} or token.word in COORDINATORS - {"or"} or token.is_mark
        )
        ends_adjective = token.word in ("of", "that") and get_token(after, index - 1).tag.startswith("JJ")
        if has_seen_content and (links or ends_adjective or token.word in NEGATORS):
            return index
        has_seen_content = has_seen_content or (token.is_signed and not links)
    return len(after)


def _attach_negators_and_modals(
    predicate: list[Token], negators: list[Token], modals: list[Token], grammar: Grammar
) -> list[Token]:
    """Return `predicate` with its `negators` and `modals` in the order that `grammar` specifies."""
    if grammar.modal_place == "before":
        return modals + predicate + negators
    if any((modal.gloss or modal.word).lower() in _DENIED_MODALS for modal in modals):
        return predicate + modals + negators
    return predicate + negators + modals


def _order_verbless_clause(tokens: list[Token], has_one_number: bool) -> list[Token]:
    """Reorder a fragment with no verb. One such as "not suitable for babies" still has a predicate."""
    if (
        get_token(tokens, 0).word == "not"
        and get_token(tokens, 1).tag == "JJ"
        and not get_token(tokens, 2).is_noun
        and not _has_fixed_not(tokens)
    ):
        return [tokens[1], tokens[0], *move_modifiers_after_nouns(tokens[2:], move_number=False)]
    return move_modifiers_after_nouns(tokens, move_number=has_one_number)


def _extract_agent(verb: Token, before: list[Token], after: list[Token]) -> list[Token]:
    """Remove from `after` and return the agent of the passive `verb`, which becomes the subject."""
    has_subject = any(token.dep == "nsubjpass" and token.tag not in ("WDT", "WP") for token in before)
    start = next((n for n, token in enumerate(after) if token.word == "by" and token.dep == "agent"), None)
    if verb.tag != "VBN" or not has_subject or start is None:
        return []
    agent = list(takewhile(lambda token: token.word not in _AFTER_AGENT, after[start + 1 :]))
    is_noun_phrase = all(
        token.tag.startswith(("NN", "JJ", "DT", "PRP", "POS", "CC")) or token.dep == "amod" for token in agent
    )
    if (
        not agent
        or not is_noun_phrase
        or agent[0].word in _NOT_AGENTS
        or agent[-1].is_unit
        or find_time_expression([Token((0, 0), "on"), *agent])
    ):
        return []
    after[start].drop = "passive-agent"
    return _extract_tokens(after, agent)


def _can_move_verb(verb: Token, before: list[Token], after: list[Token], *, is_negated: bool) -> bool:
    """Return whether `verb` can move behind the tokens `after` without changing the meaning."""
    signed = [token for token in after if token.is_signed]
    earlier = [token for token in before if token.is_signed]
    if not signed or len(signed) > _MAX_VERB_MOVE:
        return False
    words = {token.word for token in after}
    trailing = signed[-1].word in PREPOSITIONS | COORDINATORS | QUESTION_WORDS or after[-1].text == ":"
    previous = get_token(earlier, len(earlier) - 1)
    # In "stop taking it at once" and "before eating food", the word in front must keep its verb.
    is_gerund = verb.tag == "VBG" and (previous.word in PREPOSITIONS or verb.dep == "xcomp")
    inner_comma = any(token.text == "," for token in after[: after.index(signed[-1])])
    return not (
        trailing
        or after[0].word in COORDINATORS | {","}
        or (len(earlier) > 1 and earlier[-1].word in COORDINATORS)
        or words & (NEGATORS - {"without"})
        or (is_negated and inner_comma)
        or any(token.is_verb and token.dep != "amod" for token in after)
        or is_gerund
        or (verb.tag in ("VBN", "VBD") and previous.word in SUBORDINATORS)  # "if taken with food"
        or (verb.tag == "VBN" and "by" in {token.word for token in signed})
        or previous.is_number  # "children under 5 need 2 doses"
    )
