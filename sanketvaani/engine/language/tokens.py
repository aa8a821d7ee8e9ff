"""The mutable token that the glosser's stages share."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sanketvaani.engine.language.records import Kind, Span


@dataclass(eq=False)
class Token:
    """A piece of a sentence that gives at most one gloss."""

    span: Span
    text: str  # as the parser reads it: "not" for n't, "milligrams" for mg
    gloss: str = ""  # set where the gloss does not follow from the lemma
    kind: Kind = Kind.WORD
    is_unit: bool = False
    is_name: bool = False
    is_clitic: bool = False  # the 'd of "she'd"
    drop: str = ""  # the name of the rule that drops it
    doubt: str = ""  # the review message, if its interpretation is ambiguous
    tag: str = ""  # Penn Treebank
    lemma: str = ""
    dep: str = ""
    head: Token | None = field(default=None, repr=False)

    @property
    def word(self) -> str:
        """The text for word-list lookups. It is upper case for a name or letter, so that WHO and vitamin
        A match no list.
        """
        return self.text.upper() if self.is_name or self.kind is Kind.LETTER else self.text.lower()

    @property
    def is_mark(self) -> bool:
        """Whether it is punctuation."""
        return not self.gloss and bool(self.text) and not any(map(str.isalnum, self.text))

    @property
    def is_signed(self) -> bool:
        return not self.drop and not self.is_mark

    @property
    def is_number(self) -> bool:
        return self.kind in (Kind.NUMBER, Kind.DIGITS)

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB") or self.tag == "MD"

    @property
    def form(self) -> str:
        """The tag, with VBP ("they go") reported as the identical-looking VB ("to go")."""
        return "VB" if self.tag == "VBP" else self.tag

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")


def get_token(tokens: Sequence[Token], index: int) -> Token:
    """Return the token at `index`, or a blank token if `index` is negative or past the end."""
    return tokens[index] if 0 <= index < len(tokens) else Token((0, 0), "")


def make_tokens(span: Span, english: str, *, is_unit: bool = False) -> list[Token]:
    """Return one token per word of `english`, the expansion of the symbol or abbreviation at `span`."""
    return [Token(span, word, is_unit=is_unit) for word in english.split()]


def get_covering_span(tokens: Sequence[Token]) -> Span:
    return min(token.span[0] for token in tokens), max(token.span[1] for token in tokens)


def is_between_conjunction(tokens: Sequence[Token], index: int) -> bool:
    """Return whether the token at `index` is the "and" of "between 5 and 10", which ends no phrase."""
    links = [token.word for token in tokens[: index + 1] if token.word in ("between", "and")]
    return tokens[index].word == "and" and links[-2:] == ["between", "and"]
