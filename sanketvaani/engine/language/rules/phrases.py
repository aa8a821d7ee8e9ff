"""Merge multi-word phrases into one gloss: dictionary phrases, and idioms whose parts would mislead."""

from collections.abc import Collection

from sanketvaani.engine.language.lexical.inflection import get_spelling_variants
from sanketvaani.engine.language.lexical.word_classes import (
    ARTICLES,
    AUXILIARIES,
    POSSESSIVES,
    PREDICATE_NEGATORS,
    make_word_set,
)
from sanketvaani.engine.language.records import Kind
from sanketvaani.engine.language.syntax.clauses import Clause
from sanketvaani.engine.language.tokens import Token, get_covering_span, get_token

_PHRASAL_VERBS = make_word_set(
    """THROW-UP PASS-OUT PASS-AWAY GIVE-UP LOOK-AFTER LOOK-FOR FIND-OUT CARRY-OUT CARRY-ON PUT-OFF PUT-OUT
    TURN-OFF TURN-ON TAKE-OFF CUT-DOWN BREAK-OUT BREAK-DOWN CALL-OFF BRING-UP GET-RID-OF TAKE-CARE TAKE-PLACE
    TAKE-PART CLEAR-UP WEAR-OFF BLACK-OUT FLARE-UP RULE-OUT WORK-OUT MAKE-SURE SET-UP"""
)
_IDIOMS = make_word_set(
    """AT-LEAST AT-MOST AS-SOON-AS AS-LONG-AS AS-WELL-AS SUCH-AS IN-CASE NO-LONGER RIGHT-AWAY STRAIGHT-AWAY
    AT-ONCE AT-A-TIME UP-TO OF-COURSE SO-THAT"""
)
_OWNERS = {"my": "i", "your": "you", "his": "he", "her": "she", "our": "we", "their": "they"}


class PhraseIndex:
    """Phrases by their words, without articles, so that "take bath" finds TAKE-A-BATH."""

    def __init__(self, phrases: Collection[str]) -> None:
        self._keys: dict[tuple[str, ...], str] = {}
        for phrase in (*_IDIOMS, *_PHRASAL_VERBS, *sorted(phrases)):
            parts = tuple(part for part in phrase.split("-") if part.lower() not in ARTICLES)
            # VITAMIN-A ends in a letter, not an article.
            parts += ("A",) * phrase.endswith("-A")
            if len(parts) > 1:
                self._keys[parts] = phrase
        self._prefixes = {parts[:n] for parts in self._keys for n in range(1, len(parts) + 1)}

    def merge_phrases(self, clause: Clause) -> None:
        """Replace each phrase in `clause` with one token, preferring the longest match."""
        index = 0
        while index < len(clause.tokens):
            if match := self._find_longest_match(clause, index):
                _merge_tokens(clause, *match)
            index += 1

    def _find_longest_match(self, clause: Clause, start: int) -> tuple[str, list[Token], list[Token]] | None:
        """Return (gloss, matched tokens, skipped tokens) for the longest phrase at `start`, or None."""
        tokens, first = clause.tokens, clause.tokens[start]
        paths = self._extend_prefixes([()], first)
        parts, best = [first], None
        skipped: list[Token] = []
        for index in range(start + 1, len(tokens)):
            token = tokens[index]
            if not paths:
                break
            if longer := self._extend_prefixes(paths, token):
                paths = longer
                parts.append(token)
                gloss = next((self._keys[path] for path in paths if path in self._keys), "")
                if gloss and _is_safe_to_merge(clause, parts, index):
                    best = gloss, list(parts), list(skipped)
            elif (token.word in ARTICLES and parts[-1].tag in ("IN", "TO")) or (
                first.is_verb and (token.word in ARTICLES or _is_subject_possessive(token, tokens[:start]))
            ):
                skipped.append(token)
            elif not (token.text == "-" and parts[-1].span[1] == token.span[0]):
                break
        return best or self._find_separated_match(tokens, start)

    def _find_separated_match(
        self, tokens: list[Token], start: int
    ) -> tuple[str, list[Token], list[Token]] | None:
        """Match a phrasal verb whose object precedes its particle: "wake the baby up"."""
        verb = tokens[start]
        for particle in tokens[start + 2 : start + 6]:
            if verb.is_verb and particle.dep == "prt" and particle.head is verb:
                gloss = self._keys.get((verb.lemma.upper(), particle.word.upper()))
                return (gloss, [verb, particle], []) if gloss else None
        return None

    def _extend_prefixes(self, paths: list[tuple[str, ...]], token: Token) -> list[tuple[str, ...]]:
        """Return the phrase prefixes that result from appending a form of `token` to one of `paths`."""
        # NOT must stay free to follow its verb.
        if token.is_mark or token.word in PREDICATE_NEGATORS or token.word in ARTICLES:
            return []
        inflected = token.is_verb and token.tag != "VBG" and token.dep != "amod"
        forms = [token.gloss] if token.gloss else [token.lemma] if inflected else [token.text, token.lemma]
        spellings = [
            spelling for form in forms for spelling in (form.upper(), *get_spelling_variants(form.upper()))
        ]
        longer = ((*path, *spelling.split("-")) for path in paths for spelling in dict.fromkeys(spellings))
        return [path for path in longer if path in self._prefixes]


def _merge_tokens(clause: Clause, gloss: str, parts: list[Token], skipped: list[Token]) -> None:
    """Replace `parts` and `skipped` in `clause` with one token that has `gloss`."""
    head, last = parts[0], parts[-1]
    for token in parts:
        token.drop = ""
    for token in skipped:
        token.drop = "article" if token.word in ARTICLES else "own-possessive"
    head.span, head.gloss, head.kind = get_covering_span(parts), gloss, Kind.WORD
    if head not in clause.verbs:
        head.text, head.dep, head.is_unit = "-".join(part.text for part in parts), last.dep, last.is_unit
        head.tag = "RB" if gloss in _IDIOMS else last.tag if last.is_noun else head.tag
    clause.tokens = [token for token in clause.tokens if token not in parts[1:] + skipped]
    clause.verbs = [verb for verb in clause.verbs if verb in clause.tokens]


def _is_subject_possessive(token: Token, earlier: list[Token]) -> bool:
    """Return whether `token` is a possessive that refers to the subject: "wash your hands", but not "wash
    his hands".
    """
    if token.word not in POSSESSIVES:
        return False
    subjects = (
        "they" if t.tag == "NNS" else t.word for t in reversed(earlier) if t.tag == "PRP" or t.is_noun
    )
    subject = next(subjects, "you")
    return _OWNERS.get(token.word) == subject


def _is_safe_to_merge(clause: Clause, parts: list[Token], end: int) -> bool:
    """Return whether `parts`, whose last token is at index `end`, form a phrase in this context."""
    first, last = parts[0], parts[-1]
    after, next_after = get_token(clause.tokens, end + 1), get_token(clause.tokens, end + 2)
    if (
        any(part in clause.verbs and part.tag != "VBG" for part in parts[1:])
        and first.word not in AUXILIARIES
    ):
        return False  # a subject and its verb: "the water falls"
    if any(part.kind is Kind.NUMBER for part in parts) and after.is_unit:
        return False
    if (first.word, last.word) == ("up", "to"):
        return after.is_number
    if first not in clause.verbs:
        return not (last.word in ("least", "most") and after.tag.startswith(("NN", "JJ")))
    if last.is_noun:  # "wash hand towels", "wash your hands and face"
        listed = after.word in (",", "and", "or") and (next_after.is_noun or next_after.word in POSSESSIVES)
        return not ((after.is_noun and after.dep != "npadvmod") or after.word == "'s" or listed)
    return not (last.word in ("after", "for", "on") and (after.is_number or next_after.is_unit))
