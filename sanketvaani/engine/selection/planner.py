"""Plan glossed sentences against a dictionary."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sanketvaani.engine.language.records import GlossedSentence
from sanketvaani.engine.problems import Code, Problem
from sanketvaani.engine.selection.lexicon import Lexicon, Signer, Take
from sanketvaani.engine.selection.options import Option, SpellingSigns, get_part_keys
from sanketvaani.engine.selection.plan import Plan, Token
from sanketvaani.engine.selection.senses import SenseSelection, select_senses
from sanketvaani.engine.selection.takes import choose_takes, find_main_signer, get_required_faces


def plan_sentences(
    sentences: Sequence[GlossedSentence],
    lexicon: Lexicon,
    signer: Signer | None = None,
    choices: Mapping[int, Take | None] | None = None,
    region: int | None = None,
) -> list[Plan]:
    """Return a plan for each of `sentences`.

    All plans prefer `signer`, or else the signer who has recorded the most words. `choices` are a reviewer's
    overrides, by index among the words of all sentences: a take, or None to fingerspell the word.
    """
    words = [(sentence.text, word) for sentence in sentences for word in sentence.words]
    selections = select_senses(
        words, lexicon.get_senses({form for _, word in words for form in word.forms}), lexicon
    )
    for index, take in (choices or {}).items():
        selections[index] = SenseSelection(((take, 0.0),) if take else (), chosen=True)
    word_selections = [(word, selection) for (_, word), selection in zip(words, selections, strict=True)]
    parts = SpellingSigns(
        lexicon.get_senses(
            {key for word, selection in word_selections if not selection.takes for key in get_part_keys(word)}
        )
    )
    options = [parts.build_option(word, selection) for word, selection in word_selections]
    signer = signer or find_main_signer(options)
    plans, start = [], 0
    for sentence in sentences:
        word_range = slice(start, start := start + len(sentence.words))
        plans.append(_build_plan(sentence, selections[word_range], options[word_range], signer, region))
    return _fill_take_keys(plans, lexicon)


def _fill_take_keys(plans: list[Plan], lexicon: Lexicon) -> list[Plan]:
    """Return `plans` with each blank take key loaded from `lexicon`."""
    clips_without_key = {
        take.clip for plan in plans for token in plan.tokens for take in token.takes if take.key == ""
    }
    keys = lexicon.load_recipe_keys(clips_without_key) if clips_without_key else {}

    def fill_token_keys(token: Token) -> Token:
        return replace(token, takes=tuple(t._replace(key=keys.get(t.clip, t.key)) for t in token.takes))

    return [replace(plan, tokens=tuple(map(fill_token_keys, plan.tokens))) for plan in plans]


def _build_plan(
    sentence: GlossedSentence,
    selections: list[SenseSelection],
    options: list[Option],
    signer: Signer | None,
    region: int | None,
) -> Plan:
    faces = get_required_faces(sentence)
    chosen = choose_takes(options, faces, signer, region)
    tokens = tuple(
        Token(option.word, option.source, takes, selection.chosen)
        for option, selection, takes in zip(options, selections, chosen, strict=True)
    )
    problems = [
        *sentence.problems,
        *(selection.problem for selection in selections),
        *(o.problem for o in options),
    ]
    for token, needed in zip(tokens, faces, strict=True):
        for face in sorted({take.face for take in token.takes} - {"", *needed}):
            problems.append(
                Problem(Code.MEANING, f"The take of {token.word.gloss} shows {face} on the face.")
            )
        if others := " and ".join(dict.fromkeys(t.signer.name for t in token.takes if t.signer != signer)):
            problems.append(
                Problem(Code.SIGNER_CHANGE, f"The video cuts to {others} for {token.word.gloss}.")
            )
    return Plan(
        sentence, tokens, tuple(problem for problem in dict.fromkeys(problems) if problem), signer, region
    )
