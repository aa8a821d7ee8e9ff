"""Check that each NOT and NEVER stays with its predicate."""

from collections.abc import Iterator
from itertools import dropwhile, takewhile

from sanketvaani.engine.language.checks.gloss_line import GlossLine, get_english_forms
from sanketvaani.engine.language.lexical.word_classes import (
    ARTICLES,
    AUXILIARIES,
    BE,
    DETERMINERS,
    DO,
    FUNCTION_WORDS,
    HAVE,
    MODALS,
    NEGATED_IN_PLACE,
    PARTICLES,
    PREDICATE_NEGATORS,
    PREPOSITIONS,
    SUBJECTS,
    SUBORDINATORS,
    make_word_set,
)
from sanketvaani.engine.language.tokens import Token, get_token, is_between_conjunction

_ADVERBS = make_word_set("even ever yet also still often then quite very too so really again to")
_LY_VERBS = make_word_set("apply reply supply rely fly comply multiply bully")
_AFTER_COMPLEMENT = (PREPOSITIONS - {"of", "per"}) | SUBJECTS | MODALS | {"that", "who", "which", "and"}
_MAX_COMPLEMENT_TOKENS = 12


def check_negations(tokens: list[Token], line: GlossLine) -> Iterator[str]:
    """Yield a message for each negation of `tokens` that `line` loses or misplaces, and for one that it
    adds.
    """
    negators = [index for index, token in enumerate(tokens) if token.word in PREDICATE_NEGATORS]
    unmatched = line.find_indexes(PREDICATE_NEGATORS)
    candidates = {index: _find_negator_candidates(tokens, index, line) for index in negators}
    for index in sorted(negators, key=lambda index: len(candidates[index])):
        gloss_index = next(
            (gloss_index for gloss_index in candidates[index] if gloss_index in unmatched), None
        )
        if gloss_index is None:
            excerpt = " ".join(token.text for token in tokens[index : index + 3] if not token.is_mark)
            yield f"The negation in “{excerpt}” is lost, or stands beside another word."
        else:
            unmatched.remove(gloss_index)
            if _misses_alternative(tokens[index + 1 :], line, gloss_index):
                yield f"The {tokens[index].word.upper()} does not reach the words after “or”."
    # A signer repeats NOT for each verb of "do not crush or chew".
    scope = tokens[negators[0] :] if negators else []
    listed = set[str]()
    if any(token.word == "or" for token in scope):
        for index, token in enumerate(scope):
            if token.word in ("or", ",") or get_token(scope, index + 1).word in ("or", ","):
                listed |= get_english_forms(get_token(scope, index + 1)) | get_english_forms(token)
    compounds = sum(part in PREDICATE_NEGATORS for t in tokens if "-" in t.text for part in t.word.split("-"))
    added = [gloss_index for gloss_index in unmatched if not _get_negated_parts(line, gloss_index) & listed]
    if len(added) > compounds:
        yield f"The glosses have a {line.parts[added[0]].upper()} that is not in the English at that place."


def _misses_alternative(following: list[Token], line: GlossLine, index: int) -> bool:
    """Return whether the negator at `index` fails to cover the verb after "or".

    CRUSH NOT OR CHEW offers chewing as the alternative, where "do not crush or chew" forbids it.
    """
    clause = list(takewhile(is_in_clause, following))
    link = next((n for n, token in enumerate(clause) if token.word == "or"), None)
    if link is None or get_token(clause, link + 1).word in SUBJECTS | AUXILIARIES | {"else"}:
        return False
    rest = list(dropwhile(lambda part: part in MODALS, line.parts[index + 1 :]))
    alternative = takewhile(lambda part: part not in SUBORDINATORS | {"but"}, rest)
    return rest[:1] == ["or"] and PREDICATE_NEGATORS.isdisjoint(alternative)


def _get_predicate_range(tokens: list[Token], predicate: Token, line: GlossLine) -> range:
    """Return the gloss indexes at which the negator of `predicate` may stand.

    If the verb occurs several times, that is from its own occurrence up to the next.
    """
    forms = get_english_forms(predicate)
    if line.get_part(0) in ("if", "unless"):  # a condition may have been moved to the front
        start = next((n for n, token in enumerate(tokens) if token.word == line.get_part(0)), 0)
        tokens = tokens[start:] + tokens[:start]
    occurrences = [token for token in tokens if get_english_forms(token) & forms]
    indexes = line.find_indexes(forms)
    if len(occurrences) != len(indexes):
        return range(len(line.parts))
    occurrence_index = occurrences.index(predicate)
    return range(indexes[occurrence_index], [*indexes, len(line.parts)][occurrence_index + 1])


def _get_negated_parts(line: GlossLine, index: int) -> frozenset[str]:
    """Return the parts of the gloss before the negator at `index`, and of the verb before a modal or
    particle.
    """
    parts = line.get_gloss_parts(index - 1)
    while line.get_part(index - 1) in MODALS | PARTICLES | {"need"}:
        index -= 1
        parts |= line.get_gloss_parts(index - 1)
    return parts


def _find_negator_candidates(tokens: list[Token], index: int, line: GlossLine) -> list[int]:
    """Return the indexes of the negators in `line` that could represent the English negator at `index`."""
    gloss_indexes = line.find_indexes(frozenset({tokens[index].word}))
    after = get_token(tokens, index + 1)
    if after.word in NEGATED_IN_PLACE:
        return [gloss_index for gloss_index in gloss_indexes if line.get_part(gloss_index + 1) == after.word]
    following = list(takewhile(is_in_clause, tokens[index + 1 : index + 1 + _MAX_COMPLEMENT_TOKENS]))
    if not following:  # "if not", "or not", "they do not"
        earlier = [t for t in tokens[:index] if not t.is_mark and t.word not in BE | DO | HAVE | {"will"}]
        return [
            p
            for p in gloss_indexes
            if not earlier or line.get_gloss_parts(p - 1) & get_english_forms(earlier[-1])
        ]
    auxiliary = next(
        (token for token in reversed(tokens[:index]) if not _is_adverb(token)), get_token(tokens, -1)
    )
    is_question = any(token.text == "?" for token in tokens[index:])
    predicates = [
        (
            _get_predicate_range(tokens, token, line),
            get_english_forms(token) | ({"need"} if token.word in HAVE else set()),
        )
        for token in _iterate_predicates(auxiliary, following, is_question=is_question)
    ]
    # With no auxiliary, as in "water, not soap", the negator may also stay in front.
    following_forms = frozenset[str]()
    if auxiliary.word not in AUXILIARIES:
        following_forms = get_english_forms(
            next((t for t in following if t.word not in ARTICLES | BE | {"to"}), after)
        )
    return [
        gloss_index
        for gloss_index in gloss_indexes
        if line.get_part(gloss_index + 1) in following_forms
        or any(
            gloss_index in index_range and forms & _get_negated_parts(line, gloss_index)
            for index_range, forms in predicates
        )
    ]


def _is_adverb(token: Token) -> bool:
    return token.word in _ADVERBS or (token.word.endswith("ly") and token.word not in _LY_VERBS)


def is_in_clause(token: Token) -> bool:
    """Return whether `token` continues a clause: it is no subordinator, "but" or separating punctuation."""
    return token.word not in SUBORDINATORS | {"but"} and (not token.is_mark or token.text in ('"', "'", "-"))


def _iterate_predicates(auxiliary: Token, following: list[Token], *, is_question: bool) -> Iterator[Token]:
    """Yield the tokens that the negator may follow in the glosses."""
    if is_question and following[0].word in SUBJECTS | DETERMINERS:
        # The subject comes between, and without a parse its end is unknown.
        yield from following[1:] or following
        return
    if auxiliary.word in HAVE and following[0].word in DETERMINERS:
        yield auxiliary
        return
    is_copular = auxiliary.word in BE or (auxiliary.word not in AUXILIARIES and following[0].word != "to")
    has_seen_content = False
    for index, token in enumerate(following):
        if is_between_conjunction(following, index):
            continue
        if has_seen_content and token.word in _AFTER_COMPLEMENT and (is_copular or token.word != "and"):
            return
        if token.word in BE:
            is_copular = True
            continue
        yield token
        after = get_token(following, index + 1)
        is_tense = (token.word, after.word) in (("going", "to"), ("have", "to")) or (
            token.word in HAVE and auxiliary.word not in DO
        )
        if _is_adverb(token) or is_tense or token.is_mark or token.word in ARTICLES | {"and"}:
            continue
        has_seen_content = has_seen_content or token.word not in FUNCTION_WORDS
        if not is_copular and after.word != "and":
            return
