"""Reorder a sentence's clauses for ISL: conditions, questions, and a NOT that covers several verbs."""

from itertools import takewhile

from sanketvaani.engine.language.lexical.word_classes import (
    AUXILIARIES,
    COORDINATORS,
    NEGATORS,
    QUESTION_WORDS,
    SUBORDINATORS,
    make_word_set,
)
from sanketvaani.engine.language.rules.clause_order import order_clause
from sanketvaani.engine.language.rules.grammar_options import Grammar
from sanketvaani.engine.language.rules.tense import find_tense_markers
from sanketvaani.engine.language.syntax.clauses import BREAKS, Clause
from sanketvaani.engine.language.tokens import Token, get_token

# After these, "if" means "whether".
_INDIRECT_QUESTION_WORDS = make_word_set("""check ask know wonder decide determine
    confirm show find FIND-OUT sure unsure test learn
    doubt matter""")
_LINKS = COORDINATORS | SUBORDINATORS | make_word_set("then so even only especially except who which that")


def order_sentence(clauses: list[Clause], grammar: Grammar) -> list[list[Token]]:
    """Return the signed tokens of each clause, with both tokens and clauses in signing order."""
    is_question = any(token.text == "?" for clause in clauses for token in clause.tokens)
    inherited = [find_inherited_negators(clauses, index) for index in range(len(clauses))]
    markers = find_tense_markers(clauses)
    endings = _extract_question_signs(clauses, is_question)
    ordered: list[list[Token]] = []
    for index, clause in enumerate(clauses):
        following = clauses[index + 1] if index + 1 < len(clauses) else None
        tokens = order_clause(
            clause,
            grammar,
            is_open=following is not None and _is_modified_by(clause, following),
            inherited=inherited[index],
        )
        signed = [token for token in tokens + endings.get(clause, []) if token.is_signed]
        if clause in markers:
            links = takewhile(lambda token: token.word in _LINKS and token.tag != "DT", signed)
            signed.insert(len(list(links)), markers[clause])
        if index and _is_complement(clauses[index - 1], clause):
            signed, ordered[-1] = ordered[-1] + signed, []
        ordered.append(signed)
    if grammar.condition_place == "first":
        start = _find_trailing_condition(clauses)
        # IF YOU IMPROVE NOT, STOP could be seen as NOT STOP.
        if (
            start
            and ordered[-1]
            and not (ordered[-1][-1].word in NEGATORS and _get_first_token(ordered).is_verb)
        ):
            ordered = ordered[start:] + ordered[:start]
    return [tokens for tokens in ordered if tokens]


def _get_first_token(ordered: list[list[Token]]) -> Token:
    return next(token for tokens in ordered for token in tokens)


def _is_complement(previous: Clause, clause: Clause) -> bool:
    """Return whether `clause` completes a verb of `previous`, and must be signed with it without a pause.

    A pause in "stop taking it" or "do not try to take it" would leave an instruction to take it.
    """
    completes = any(
        verb.dep == "xcomp" and (verb.tag == "VBG" or previous.negators) and verb.head in previous.verbs
        for verb in clause.verbs
    )
    return completes and not previous.tokens[-1].is_mark


def _is_modified_by(clause: Clause, following: Clause) -> bool:
    """Return whether `following` modifies a noun or adjective of `clause`, so that the verb must not
    separate them.
    """
    if clause.tokens and clause.tokens[-1].text == "(":
        return True
    return any(
        verb.dep in ("relcl", "acl")
        or (verb.head is not None and verb.head in clause.tokens and not verb.head.is_verb)
        for verb in following.verbs[:1]
    )


def find_inherited_negators(clauses: list[Clause], index: int) -> list[Token]:
    """Return the negators of an earlier clause that also cover the clause at `index`.

    In "do not drive a car, ride a bicycle or use machines" the NOT covers all three.
    """
    chain = list(takewhile(lambda clause: clause.is_bare, clauses[index:]))
    link = next((clause.opener.word for clause in chain if clause.opener.word in COORDINATORS), "")
    if link != "or":
        return []
    for clause in reversed(clauses[:index]):
        if clause.tokens[-1].text in BREAKS:
            break
        if clause.negators and clause.verbs[0].form == clauses[index].verbs[0].form:
            return clause.negators
        # "Do not give it to a child who is ill or store it warm" has two readings, and is left to a reviewer.
        if not clause.is_bare:
            break
    return []


def _extract_question_signs(clauses: list[Clause], is_question: bool) -> dict[Clause, list[Token]]:
    """Remove each leading question word, and return the question signs by the clause that they should end."""
    endings: dict[Clause, list[Token]] = {}
    has_question_sign = False
    for index, clause in enumerate(clauses):
        previous = clauses[index - 1].tokens[-1:] if index else []
        opens = not previous or previous[0].is_mark or clause.opener.word in COORDINATORS
        if opens and (sign := _extract_question_word(clause, is_question, is_first=index == 0)):
            last = index
            while last + 1 < len(clauses) and _is_continued_by(clauses[last], clauses[last + 1]):
                last += 1
            endings[clauses[last]] = sign
            has_question_sign = True
        has_question_sign = has_question_sign or any(
            token.word.split("-")[0] in QUESTION_WORDS - {"when"} and token.dep != "nsubj"
            for token in clause.tokens[-2:]
        )
        mark = next((token for token in clause.tokens if token.text == "?"), None)
        if mark and not has_question_sign:
            # Signers ask these with the eyebrows, which a dictionary clip cannot do.
            endings[clause] = [Token(mark.span, "question", gloss="QUESTION", tag="UH")]
        has_question_sign = has_question_sign and mark is None
    return endings


def _is_continued_by(clause: Clause, following: Clause) -> bool:
    """Return whether `following` continues `clause` with no punctuation or conjunction between them."""
    is_separated = bool(clause.tokens) and clause.tokens[-1].is_mark
    return not is_separated and following.opener.word not in SUBORDINATORS | COORDINATORS


def _extract_question_word(clause: Clause, is_question: bool, *, is_first: bool) -> list[Token]:
    """Return the question word that opens `clause`, if any. It is removed unless it is the subject of a
    verb with an object.
    """
    tokens = clause.tokens
    start = next((n for n, t in enumerate(tokens) if t.is_signed and t.word not in COORDINATORS | {"so"}), 0)
    word = get_token(tokens, start).word.split("-")[0]
    if word not in QUESTION_WORDS:
        return []
    end = start + 1
    after = get_token(tokens, end)
    if (tokens[start].word == "how" and after.tag.startswith(("JJ", "RB"))) or (word, after.word) == (
        "what",
        "time",
    ):
        end += 1
    after = get_token(tokens, end)
    inverted = after.word in AUXILIARIES
    if not (is_question or (is_first and (after.word == "to" or inverted))):
        return []
    if word in ("when", "where") and not inverted and after.word != "to":
        return []
    if not is_first and word in ("who", "which") and any(verb.dep == "relcl" for verb in clause.verbs):
        return []
    sign = tokens[start:end]
    # Without the first WHO, "who bit the dog" and "who did the dog bite" would be signed alike.
    is_subject = sign[0].dep == "nsubj" and any(t.dep == "dobj" and t.head is sign[0].head for t in tokens)
    if not is_subject:
        del tokens[start:end]
        clause.verbs[:] = [verb for verb in clause.verbs if verb in tokens]
    return sign


def _find_trailing_condition(clauses: list[Clause]) -> int:
    """Return the index of the clause that starts a final condition, if that clearly covers all before it;
    else 0.
    """
    starts = [n for n, clause in enumerate(clauses) if clause.opener.word in ("if", "unless")]
    if len(starts) != 1 or starts[0] == 0:
        return 0
    start = starts[0]
    main = [token for clause in clauses[:start] for token in clause.tokens]
    condition = [token for clause in clauses[start:] for token in clause.tokens]
    last_word = next((token for token in reversed(main) if token.is_signed), get_token(main, -1))
    if last_word.lemma == "see" or any(
        (token.gloss or token.lemma) in _INDIRECT_QUESTION_WORDS for token in main
    ):
        return 0
    has_other_conjunctions = any(
        clause.opener.word in COORDINATORS | SUBORDINATORS
        for clause in clauses[:start] + clauses[start + 1 :]
    )
    has_punctuation = any(token.text in BREAKS | {'"'} for token in main) or any(
        t.is_mark for t in condition[:-1]
    )
    is_bound = condition[-1].text == ":" or condition[0].word in ("as", "except", "especially")
    return 0 if has_other_conjunctions or has_punctuation or is_bound or not clauses[0].verbs else start
