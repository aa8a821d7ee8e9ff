"""The named rules that drop an English word or substitute another gloss for it."""

from sanketvaani.engine.language.lexical.word_classes import ARTICLES, BE, DO, DURATIONS, HAVE, make_word_set
from sanketvaani.engine.language.syntax.clauses import is_auxiliary
from sanketvaani.engine.language.tokens import Token, get_token

_MOTION = make_word_set("go come walk run travel return")
# "Of" after these cannot be read the wrong way round, as "the mother of the child" could.
_PARTITIVES = make_word_set(
    """all any some most many much few none each both half quarter plenty lot number amount part piece pair
    glass cup bowl bottle packet spoon spoonful teaspoon tablespoon pinch drop dose couple kind type sort
    symptom sign cause risk loss lack out because instead"""
)
_BEFORE_LENGTH = make_word_set("for within than in after about over under wait")


def apply_drops(tokens: list[Token]) -> None:
    """Set `drop` or a substitute `gloss` on each token that a rule matches. At least one word stays
    signed.
    """
    for index, token in enumerate(tokens):
        if token.is_signed and not token.gloss:
            token.gloss = _get_substitute_gloss(tokens, index)
            token.drop = "" if token.gloss else _get_drop_rule(tokens, index)
    if not any(token.is_signed for token in tokens):
        words = [token for token in tokens if not token.is_mark]
        for token in words[1:] if len(words) > 1 and words[0].drop == "list-marker" else words:
            token.drop = ""


def _get_substitute_gloss(tokens: list[Token], index: int) -> str:
    """Return the gloss that replaces the token at `index`, such as EVERY for the "a" of "twice a day", or
    "".
    """
    token, before, after = tokens[index], get_token(tokens, index - 1), get_token(tokens, index + 1)
    if token.word in ("a", "an") and after.lemma in DURATIONS and not get_token(tokens, index + 2).is_noun:
        counted = get_token(tokens, index - 2).is_number and (before.is_noun or before.is_unit)
        if counted or before.word in ("once", "twice", "thrice", "times"):
            return "EVERY"
        return "1" if before.word in _BEFORE_LENGTH else ""
    if token.word in HAVE and token.tag == "MD":
        # "Do not have to" lifts a duty, where MUST with NOT would forbid.
        return "NEED" if {"not", "never"} & {t.word for t in tokens[max(0, index - 3) : index]} else "MUST"
    return ""


def _get_drop_rule(tokens: list[Token], index: int) -> str:
    """Return the name of the rule that drops the token at `index`, or ""."""
    token, before, after = tokens[index], get_token(tokens, index - 1), get_token(tokens, index + 1)
    word = token.word
    if word in ARTICLES:
        return "article"
    if word == "'s":
        return "copula" if token.is_verb else "possessive-ending"
    if word in BE and token.is_verb:
        return "tense-auxiliary" if is_auxiliary(tokens, index) else "copula"
    if word in DO | HAVE | {"will"} and is_auxiliary(tokens, index):
        return "do-support" if word in DO else "tense-auxiliary"
    if word == "there" and token.tag == "EX":
        return "empty-subject"
    if word == "that" and token.dep == "mark" and before.word != "so":
        return "complementiser"
    if (
        word == "to"
        and token.tag == "TO"
        and (after.is_verb or after.tag == "RB" or not after.text.isalnum())
    ):
        return "infinitive"
    if word == "to" and before.lemma in _MOTION and not after.is_number:
        return "direction"
    if (
        word == "of"
        and (before.is_number or before.is_unit or before.lemma in _PARTITIVES)
        and not after.is_number
    ):
        return "partitive"
    return ""
