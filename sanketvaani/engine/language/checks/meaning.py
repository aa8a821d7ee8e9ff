"""The meaning check: verify that glosses preserve the meaning of their English sentence.

It reads only the English and the gloss strings, never a parse, so it can check any glosser or edit.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from sanketvaani.engine.language.checks.gloss_line import GlossLine, get_english_forms
from sanketvaani.engine.language.checks.negation import check_negations, is_in_clause
from sanketvaani.engine.language.checks.roles import check_roles
from sanketvaani.engine.language.lexical.inflection import split_degree
from sanketvaani.engine.language.lexical.word_classes import (
    CONDITIONS,
    FUNCTION_WORDS,
    MODALS,
    NEGATORS,
    PREDICATE_NEGATORS,
    make_word_set,
)
from sanketvaani.engine.language.records import Kind
from sanketvaani.engine.language.tokenization.tokenizer import tokenize_sentence
from sanketvaani.engine.language.tokens import Token, get_token
from sanketvaani.engine.problems import Code, Problem

# Each of these modifies the words that follow it.
_RELATIONS = make_word_set("before after until since during under over above below within without")
_COMPARISONS = make_word_set("more less fewer most least than better worse")
_MARKERS = (
    (NEGATORS - PREDICATE_NEGATORS) | CONDITIONS | MODALS | _RELATIONS | _COMPARISONS
) | make_word_set("or but only minus")
_MAX_DISTANCE = 4  # glosses between a word and its object


def check_meaning(english: str, glosses: Sequence[str]) -> list[Problem]:
    """Return a `meaning` problem for each fault found in `glosses` as a translation of the sentence
    `english`.
    """
    tokens = [token for token in tokenize_sentence(english) if not token.drop]
    line = GlossLine(glosses)
    faults = [
        *check_negations(tokens, line),
        *_check_markers(tokens, line),
        *_check_numbers(tokens, line),
        *_check_units(tokens, line),
        *_check_relations(tokens, line),
        *_check_order(tokens, line, [n for n, token in enumerate(tokens) if token.is_number]),
        *_check_order(
            tokens,
            line,
            [n for n, token in enumerate(tokens) if token.word in _RELATIONS | _COMPARISONS - {"than"}],
        ),
        *_check_names(tokens, line),
        *_check_degrees(tokens, line),
        *check_roles(tokens, line),
    ]
    return [Problem(Code.MEANING, fault) for fault in dict.fromkeys(faults)]


def _is_content(token: Token) -> bool:
    return not token.is_mark and token.word not in FUNCTION_WORDS and token.word != "'s"


def _check_markers(tokens: list[Token], line: GlossLine) -> Iterator[str]:
    """Yield a message for each negator, condition, modal, relation or comparison that is lost or added."""
    english_counts = Counter(
        part for token in tokens for part in (token.gloss or token.text).lower().split("-")
    )
    gloss_counts = Counter(line.parts)
    have_to_count = sum(
        token.word in ("have", "has", "had", "having") and after.word == "to"
        for token, after in pairwise(tokens)
    )
    ambiguous_would_count = sum(token.is_clitic and token.word == "would" for token in tokens)
    # OLDER may be signed as OLD MORE, and "have to" as MUST.
    degrees = (split_degree(token.word) for token in tokens if token.word not in line.parts)
    implied = Counter(degree[1] for degree in degrees if degree) + Counter(must=have_to_count)
    for word in sorted(_MARKERS):
        if gloss_counts[word] < english_counts[word] - ambiguous_would_count * (word == "would"):
            yield f"“{word}” is lost."
        elif gloss_counts[word] > english_counts[word] + implied[word]:
            yield f"The glosses have {word.upper()}, which the English does not say."


def _check_degrees(tokens: list[Token], line: GlossLine) -> Iterator[str]:
    """Yield a message for each comparative or superlative that is lost."""
    for token in tokens:
        if (degree := split_degree(token.word)) and not line.find_indexes(get_english_forms(token)):
            base, degree_gloss = degree
            if not any(
                degree_gloss in (line.get_part(p - 1), line.get_part(p + 1))
                for p in line.find_indexes(frozenset({base}))
            ):
                yield f"The comparison in “{token.text}” is lost."


def _check_numbers(tokens: list[Token], line: GlossLine) -> Iterator[str]:
    """Yield a message for each number that is lost or added."""
    english_counts = Counter(token.gloss for token in tokens if token.is_number)
    gloss_counts = Counter(part for part in line.parts if part.replace(".", "", 1).isdecimal())
    for number in english_counts - gloss_counts:
        yield f"The number {number} is lost."
    ones = sum(token.word in ("a", "an", "one") for token in tokens)
    for number in gloss_counts - english_counts - Counter({"1": ones}):
        yield f"The number {number} is not in the English."


def _check_units(tokens: list[Token], line: GlossLine) -> Iterator[str]:
    """Yield a message for each unit that is lost, and each number that is separated from what it counts."""
    for token, unit in pairwise(tokens):
        if token.kind is not Kind.NUMBER or not _is_content(unit) or unit.is_number:
            continue
        # A plural after a number is what it counts; any other word may have nothing to do with it.
        is_counted = (
            unit.is_unit
            or (
                unit.text.islower()
                and unit.text.endswith("s")
                and not unit.text.endswith(("wards", "us", "ss"))
            )
            or (token.gloss == "1" and not unit.text.endswith(("ing", "ed")))
        )
        forms = get_english_forms(unit)
        indexes = line.find_indexes(frozenset({token.gloss}))
        offsets = (-1, 1) if unit.is_unit or token.gloss != "1" else (-1, 1, 2, 3)
        if (
            is_counted
            and indexes
            and not any(line.get_part(index + step) in forms for index in indexes for step in offsets)
        ):
            yield f"{token.gloss} is parted from “{unit.text}”."
    for unit in tokens:
        if unit.is_unit and not line.find_indexes(get_english_forms(unit)):
            yield f"The unit “{unit.text}” is lost."


def _check_relations(tokens: list[Token], line: GlossLine) -> Iterator[str]:
    """Yield a message for each word such as "before" or "no" that is separated from its object."""
    for index, token in enumerate(tokens):
        if token.word not in _RELATIONS and token.word != "no":
            continue
        object_forms: set[str] = set()
        for following in tokens[index + 1 : index + 1 + _MAX_DISTANCE + 2]:
            if following.is_mark:
                break
            object_forms |= get_english_forms(following)
        is_adverb = not any(_is_content(following) for following in tokens[index + 1 : index + 3])
        indexes = [p for p in line.find_indexes(frozenset({token.word})) if len(line.get_gloss_parts(p)) == 1]
        adjacent_parts = [line.get_part(position + step) for position in indexes for step in (-1, 1, 2)]
        if object_forms and indexes and not is_adverb and object_forms.isdisjoint(adjacent_parts):
            yield f"“{token.word}” is parted from the words after it."


def _check_order(tokens: list[Token], line: GlossLine, indices: list[int]) -> Iterator[str]:
    """Yield a message for each pair of the tokens at `indices` that the glosses swap.

    Two numbers, or BEFORE and AFTER, may be swapped only if the words around them are too.
    """
    forms = [get_english_forms(token) for token in tokens]
    counts = Counter(form for token_forms in forms for form in token_forms)

    def find_unique_index(index: int) -> int | None:
        gloss_indexes = line.find_indexes(forms[index])
        return (
            gloss_indexes[0]
            if len(gloss_indexes) == 1 and counts[line.parts[gloss_indexes[0]]] == 1
            else None
        )

    def find_anchor_index(index: int) -> int | None:
        """Return the gloss index of the word that token `index` modifies: the next that occurs only once."""
        ahead = list(
            takewhile(lambda n: n not in indices and is_in_clause(tokens[n]), range(index + 1, len(tokens)))
        )
        ends_phrase = not ahead or not _is_content(tokens[ahead[0]])
        behind = takewhile(lambda n: n not in indices, range(index - 1, -1, -1)) if ends_phrase else ()
        gloss_indexes = (find_unique_index(n) for n in (*ahead, *behind) if _is_content(tokens[n]))
        return next((gloss_index for gloss_index in gloss_indexes if gloss_index is not None), None)

    def has_other_predecessor(gloss_index: int, other: int, own: int) -> bool:
        """Return whether the gloss at `gloss_index` follows the predecessor of token `other`, not of
        token `own`.
        """
        return other > 0 and line.get_part(gloss_index - 1) in forms[other - 1] - get_english_forms(
            get_token(tokens, own - 1)
        )

    # The nth use of a word is taken to be its nth gloss.
    occurrence_counts: Counter[frozenset[str]] = Counter()
    index_pairs = []
    for index in indices:
        gloss_indexes = line.find_indexes(frozenset({(tokens[index].gloss or tokens[index].word).lower()}))
        index_pairs += [
            (index, gloss_index) for gloss_index in gloss_indexes[occurrence_counts[forms[index]] :][:1]
        ]
        occurrence_counts[forms[index]] += 1
    for (first, first_gloss_index), (second, second_gloss_index) in pairwise(index_pairs):
        if first_gloss_index < second_gloss_index:
            continue
        one, other = find_anchor_index(first), find_anchor_index(second)
        displaced = has_other_predecessor(first_gloss_index, second, first) or has_other_predecessor(
            second_gloss_index, first, second
        )
        if displaced or one is None or other is None or one < other:
            yield f"“{tokens[first].text}” and “{tokens[second].text}” have changed places."


def _check_names(tokens: list[Token], line: GlossLine) -> Iterator[str]:
    """Yield a message for each name or letter that is lost."""
    for before, token in pairwise(tokens):
        capitalised = token.text[0].isupper() and not before.is_mark and _is_content(token)
        if (capitalised or token.is_name or token.kind is Kind.LETTER) and not line.find_indexes(
            get_english_forms(token)
        ):
            yield f"The name “{token.text}” is lost."
