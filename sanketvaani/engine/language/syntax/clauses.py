"""Split a parsed sentence into clauses. Each is contiguous, which limits the effect of a parse error."""

from dataclasses import dataclass, field
from itertools import pairwise

from sanketvaani.engine.language.lexical.word_classes import (
    AUXILIARIES,
    BE,
    COORDINATORS,
    DO,
    HAVE,
    PREDICATE_NEGATORS,
    SUBORDINATORS,
)
from sanketvaani.engine.language.tokens import Token, get_token

BREAKS = frozenset([";", ":", "(", ")", "[", "]", "–", "-", "--", "...", "…", "!", "?"])
_LINKS = COORDINATORS | {"then", "before", "after", "until", "since"}
_LEAD_INS = ("even", "only", "especially", "except", "as")


@dataclass(eq=False)
class Clause:
    tokens: list[Token]
    verbs: list[Token] = field(default_factory=list)  # more than one only in "crush, chew or break"

    @property
    def opener(self) -> Token:
        """The first word, skipping the "even" of "even if"."""
        words = [token for token in self.tokens if not token.is_mark and token.drop != "list-marker"]
        return get_token(
            words, int(get_token(words, 0).word in _LEAD_INS and get_token(words, 1).word in SUBORDINATORS)
        )

    @property
    def before_verb(self) -> list[Token]:
        return self.tokens[: self.tokens.index(self.verbs[0])] if self.verbs else []

    @property
    def negators(self) -> list[Token]:
        return [token for token in self.before_verb if token.word in PREDICATE_NEGATORS]

    @property
    def is_bare(self) -> bool:
        """Whether it has no subject or auxiliary, and so depends on the previous clause: "or use
        machines".
        """
        return bool(self.verbs) and all(t.is_mark or t.word in ("or", "and") for t in self.before_verb)


def split_clauses(tokens: list[Token]) -> list[Clause]:
    """Partition the parsed `tokens` of one sentence into consecutive clauses."""
    verbs = [index for index in range(len(tokens)) if _is_main_verb(tokens, index)]
    cuts = {0, len(tokens)}
    for index, token in enumerate(tokens):
        before = get_token(tokens, index - 1)
        joins_words = before.text == "-" and get_token(tokens, index - 2).span[1] + 1 == token.span[0]
        if (before.text in BREAKS and not joins_words and not token.is_mark) or _ends_quotation(
            tokens, index
        ):
            cuts.add(index)
        if token.word in SUBORDINATORS or token.word == "but":
            start = index - (before.word in _LEAD_INS)
            cuts.add(start - (get_token(tokens, start - 1).word in COORDINATORS))
    listed = False
    for left, right in reversed(list(pairwise(verbs))):
        listed = _are_coordinated(tokens, left, right, list_continues=listed)
        if not listed:
            cuts.add(_find_clause_boundary(tokens, left, right, cuts))
    if verbs and tokens[verbs[0]].dep in ("relcl", "acl"):
        cuts.add(_find_subtree_start(tokens, -1, verbs[0]))
    main = {tokens[index] for index in verbs}
    runs = (tokens[start:end] for start, end in pairwise(sorted(cuts)))
    return [Clause(run, [token for token in run if token in main]) for run in runs]


def _ends_quotation(tokens: list[Token], index: int) -> bool:
    return {get_token(tokens, index - 1).text, get_token(tokens, index - 2).text} == {'"', ","}


def is_auxiliary(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    if token.tag == "MD":
        return True
    if token.word not in AUXILIARIES or not token.is_verb:
        return False
    following = next((t for t in tokens[index + 1 :] if not t.tag.startswith("RB")), get_token(tokens, -1))
    if token.word in DO:
        return get_token(tokens, index + 1).word == "not" or token.dep == "aux"
    if token.word in HAVE and following.word in BE:
        return following.word == "been"
    return token.dep in ("aux", "auxpass") and token.head is not None and token.head.is_verb


def _is_main_verb(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    modifies = token.dep in ("amod", "compound", "prep") and token.tag != "VB"
    return token.is_verb and not modifies and not is_auxiliary(tokens, index)


def _are_coordinated(tokens: list[Token], left: int, right: int, *, list_continues: bool) -> bool:
    """Return whether the verbs at `left` and `right` form one predicate, with only "and", "or" or a comma
    between.
    """
    between = [token.word for token in tokens[left + 1 : right]]
    if tokens[left].form != tokens[right].form:
        return False
    if between == ["and"] and get_token(tokens, left - 1).word in PREDICATE_NEGATORS:
        # A NOT at the end of "do not smoke and eat well" would forbid the eating.
        return not get_token(tokens, right + 1).text.isalnum()
    return between in (["and"], ["or"], [",", "or"]) or (between == [","] and list_continues)


def _is_ancestor(verb: Token, token: Token) -> bool:
    """Return whether `verb` is `token` or one of its ancestors in the dependency tree."""
    seen = set()
    ancestor: Token | None = token
    while ancestor is not None and ancestor is not verb and ancestor not in seen:
        seen.add(ancestor)
        ancestor = ancestor.head
    return ancestor is verb


def _find_clause_boundary(tokens: list[Token], left: int, right: int, cuts: set[int]) -> int:
    """Return the index at which the clause of the verb at `right` starts. Punctuation or a conjunction
    overrides the parse.
    """
    start = _find_subtree_start(tokens, left, right)
    if _is_ancestor(tokens[right], tokens[left]):
        start = left + 1
        while start < right and _is_ancestor(tokens[left], tokens[start]):
            start += 1
        commas = [n for n in range(left + 1, right) if tokens[n].text == ","]
        if commas and not any(abs(start - comma) <= 1 for comma in commas):
            start = commas[-1]
    # A verb's own auxiliaries and NOT stay with it, whatever the parser attached them to.
    verb_group_start = right
    while verb_group_start - 1 > left and (
        tokens[verb_group_start - 1].word in PREDICATE_NEGATORS
        or tokens[verb_group_start - 1].tag == "TO"
        or is_auxiliary(tokens, verb_group_start - 1)
    ):
        verb_group_start -= 1
    if (
        tokens[left].word in BE
        and tokens[verb_group_start].word in PREDICATE_NEGATORS
        and verb_group_start == left + 1
    ):
        verb_group_start += 1
    start = min(start, verb_group_start)
    if start - 1 > left and tokens[start - 1].tag == "IN" and tokens[start].tag in ("VBG", "PRP"):
        start -= 1
    while start - 1 > left and tokens[start - 1].word in _LINKS:
        start -= 1
    while start < right and tokens[start].is_mark:
        start += 1
    earlier = [cut for cut in cuts if left < cut <= right]
    is_relative = tokens[right].dep in ("relcl", "acl")
    if not earlier or (start > max(earlier) and (is_relative or tokens[start - 1].is_mark)):
        return start
    return max(earlier)


def _find_subtree_start(tokens: list[Token], left: int, right: int) -> int:
    """Return the start of the run of tokens that depend on the verb at `right`, searching back to `left`."""
    start = right
    while start - 1 > left and _is_ancestor(tokens[right], tokens[start - 1]):
        start -= 1
    return start
