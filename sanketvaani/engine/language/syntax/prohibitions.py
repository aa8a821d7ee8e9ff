"""Negate the items listed under "Don't". Each is signed separately, so each needs its own NOT."""

from sanketvaani.engine.language.lexical.word_classes import NEGATORS, PREDICATE_NEGATORS
from sanketvaani.engine.language.segmentation.sentences import Sentence
from sanketvaani.engine.language.tokenization.tokenizer import tokenize_sentence
from sanketvaani.engine.language.tokens import Token

_LEAD_IN_SUFFIX_LENGTH = 80  # characters


def insert_prohibition(sentence: Sentence, tokens: list[Token]) -> bool:
    """Insert "Do not" into `tokens` if the lead-in of `sentence` is a prohibition, and return whether it
    did.
    """
    words = [token for token in tokens if token.is_signed]
    if (
        not words
        or not is_prohibition(sentence.lead_in)
        or any(token.word in NEGATORS for token in words[:3])
    ):
        return False
    first = words[0]
    index = tokens.index(first)
    tokens[index:index] = [Token(first.span, "Do"), Token(first.span, "not")]
    first.text = first.word
    return True


def is_prohibition(lead_in: str) -> bool:
    """Return whether `lead_in` negates its list, as "Do not:", "You must never", "What not to do" and
    "Don'ts" do.
    """
    words = [
        token.word for token in tokenize_sentence(lead_in[-_LEAD_IN_SUFFIX_LENGTH:]) if not token.is_mark
    ]
    if lead_in.endswith((".", "?")) or ("dos" in words or words[:2] == ["do", "'s"]):
        return False
    while words and words[-1] in ("to", "do", "the", "following", "these", "this"):
        words.pop()
    return bool(words) and words[-1] in PREDICATE_NEGATORS | {"donts"}
