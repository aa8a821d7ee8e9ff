"""Rewrite idioms whose words, signed one by one, would have another meaning."""

from itertools import takewhile

from sanketvaani.engine.language.lexical.word_classes import (
    DETERMINERS,
    INSTRUCTIONS,
    PRONOUNS,
    SUBJECTS,
    make_word_set,
)
from sanketvaani.engine.language.tokens import Token, get_covering_span, get_token

_BEFORE_EXCEPT = make_word_set(
    "nothing anything everything nobody anybody everybody anyone everyone anywhere"
)
_INVERTING = make_word_set("nor neither so only never how what why when where who which")


def rewrite_idioms(tokens: list[Token]) -> None:
    """Rewrite in place "nothing but" with "except", "had better" as "should", and inverted conditions
    with "if".
    """
    words = [token for token in tokens if not token.drop]
    for index, token in enumerate(words):
        before, after = get_token(words, index - 1), get_token(words, index + 1)
        if token.word == "but" and before.word in _BEFORE_EXCEPT and after.word not in SUBJECTS:
            token.text = "except"
        elif token.word in ("had", "would") and _is_had_better(after, get_token(words, index + 2)):
            token.text, token.span, token.is_clitic = "should", get_covering_span([token, after]), False
            tokens.remove(after)
        elif token.word in ("should", "had", "were") and _is_inverted_condition(words, index):
            clause = takewhile(lambda other: not other.is_mark, words[index:])
            negator = next((other for other in clause if other.word == "not"), None)
            if negator and token.word != "were":  # the parser needs the auxiliary that it has lost
                tokens.insert(tokens.index(negator), Token(token.span, "do"))
            token.text = "if"


def _is_had_better(second: Token, third: Token) -> bool:
    """Return whether the two tokens after "had" give advice: "had better rest", but not "had better
    results".
    """
    return second.word == "better" and third.word in INSTRUCTIONS | {"not", "be"}


def _is_inverted_condition(words: list[Token], index: int) -> bool:
    """Return whether the word at `index` opens a condition: "should you feel ill, stop" or "had he come,
    we would know".
    """
    marks, after = {token.text for token in words[index:]}, get_token(words, index + 1).word
    if "?" in marks:
        return False
    if index:
        inverted = any(token.word in _INVERTING for token in words[:index])
        return words[index].word == "should" and after in SUBJECTS and not inverted
    if words[0].word == "should":
        return "," in marks and after in PRONOUNS | DETERMINERS | {"there"}
    return after in SUBJECTS | DETERMINERS and not marks.isdisjoint({"would", "could", "might"})
