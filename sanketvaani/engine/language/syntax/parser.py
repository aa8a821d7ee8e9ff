"""Tag and parse tokens with spaCy, correcting known errors of its small model."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from spacy.language import Language
from spacy.tokens import Doc

from sanketvaani.engine.language.lexical.word_classes import (
    DETERMINERS,
    INSTRUCTIONS,
    PRONOUNS,
    SUBORDINATORS,
)
from sanketvaani.engine.language.records import Kind
from sanketvaani.engine.language.syntax.tag_repairs import repair_token
from sanketvaani.engine.language.tokens import Token, get_token

_FINITE = ("VBZ", "VBP", "VBD", "MD")
# The parser tags an imperative correctly once it has a subject.
_SUBJECT = ["You", "should"]
_MAX_WORD_LENGTH = 40
_BATCH_SIZE = 64


def parse_sentences(nlp: Language, sentences: list[list[Token]]) -> None:
    """Set `tag`, `lemma`, `dep` and `head` on each token of `sentences` that is not dropped."""
    unused = [name for name in ("ner", "senter") if name in nlp.pipe_names]
    inputs_to_parse = [[token for token in tokens if not token.drop] for tokens in sentences]
    inputs_to_parse = [tokens for tokens in inputs_to_parse if tokens]

    def parse_batch(batch: list[list[Token]], subject_indexes: Iterable[set[int]]) -> None:
        inputs = [
            list(_insert_subjects(tokens, indexes))
            for tokens, indexes in zip(batch, subject_indexes, strict=True)
        ]
        docs = nlp.pipe(
            (_build_doc(nlp, tokens) for tokens in inputs), disable=unused, batch_size=_BATCH_SIZE
        )
        for tokens, doc in zip(inputs, docs, strict=True):
            for token, parsed in zip(tokens, doc, strict=True):
                token.tag, token.dep = parsed.tag_, parsed.dep_
                token.lemma = parsed.lemma_.lower() if len(token.text) <= _MAX_WORD_LENGTH else token.word
                token.head = None if parsed.head.i == parsed.i else tokens[parsed.head.i]

    parse_batch(inputs_to_parse, [set()] * len(inputs_to_parse))
    misparsed = [
        (tokens, indexes) for tokens in inputs_to_parse if (indexes := _find_misparsed_imperatives(tokens))
    ]
    parse_batch([tokens for tokens, _ in misparsed], [indexes for _, indexes in misparsed])
    for tokens in inputs_to_parse:
        for index in range(len(tokens)):
            repair_token(tokens, index)


def _insert_subjects(tokens: list[Token], indexes: set[int]) -> Iterator[Token]:
    """Yield `tokens`, with "You should" inserted before each of `indexes`."""
    for index, token in enumerate(tokens):
        if index in indexes:
            yield from (Token((0, 0), word) for word in _SUBJECT)
            token.text = token.word
        yield token


def _build_doc(nlp: Language, tokens: list[Token]) -> Doc:
    # The parser would take the A of "vitamin A" for an article.
    words = ["B" if token.kind is Kind.LETTER else token.text[:_MAX_WORD_LENGTH] for token in tokens]
    starts: list[bool | int | None] = [index == 0 for index in range(len(tokens))]
    return Doc(nlp.vocab, words=words, sent_starts=starts)


def _find_misparsed_imperatives(tokens: list[Token]) -> set[int]:
    """Return the indexes of the imperative verbs that the parser did not tag as such."""
    indexes = set()
    for index, token in enumerate(tokens):
        before, after = get_token(tokens, index - 1), get_token(tokens, index + 1)
        if token.word not in INSTRUCTIONS or token.tag == "VB":
            continue
        takes_object = after.word in (DETERMINERS | PRONOUNS) - {"that"} or after.is_number
        if before.word in ("", '"', ":", ";", "(", "–", "-", "please", "always"):
            clause = takewhile(
                lambda t: t.tag not in ("IN", "WRB", "WDT") or t.dep == "prep", tokens[index + 1 :]
            )
            is_subject = any(other.tag in _FINITE for other in clause) or after.word in ("of", ":")
            if takes_object or (not is_subject and after.text.isalpha() and after.word not in ("and", "or")):
                indexes.add(index)
        elif _follows_condition(tokens, index) or (
            before.word in (",", "then") and takes_object and not token.is_verb
        ):
            indexes.add(index)
    return indexes


def _follows_condition(tokens: list[Token], index: int) -> bool:
    """Return whether the token at `index` must be the main verb after a condition: "if you feel ill,
    stop."
    """
    rest = tokens[index + 1 :]
    return (
        tokens[0].word in SUBORDINATORS
        and get_token(tokens, index - 1).text == ","
        and get_token(rest, len(rest) - 1).text in (".", "!")
        and not any(token.text == "," or token.is_verb for token in rest)
    )
