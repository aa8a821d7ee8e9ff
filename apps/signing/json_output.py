"""Builds the JSON that `gloss`, `sign` and the API return for glossed and rendered text."""

from collections.abc import Sequence
from typing import Any

from apps.dictionary.lexicon import Dictionary
from apps.signing.rendering import RenderedSentence, RenderedText, Times, gloss_text
from apps.signing.stored_plan import StoredProblem
from sanketvaani.engine.language.proposals import ProposedSentence
from sanketvaani.engine.language.records import GlossedSentence
from sanketvaani.engine.problems import Problem
from sanketvaani.engine.selection.plan import Source, Token


def gloss_text_to_json(text: str) -> dict[str, Any]:
    """Gloss `text`, and return each sentence's glosses, dropped words and problems as JSON."""
    return {
        "sentences": [
            _serialize_glossed_sentence(each, each.problems) for each in gloss_text(text, Dictionary())
        ]
    }


def _serialize_glossed_sentence(sentence: GlossedSentence, problems: Sequence[Problem]) -> dict[str, Any]:
    return {
        "paragraph": sentence.paragraph,
        "text": sentence.text,
        "glosses": [word.gloss for word in sentence.words],
        **({"glosser": sentence.glosser} if isinstance(sentence, ProposedSentence) else {}),
        "dropped": [{"word": sentence.text[slice(*drop.span)], "rule": drop.rule} for drop in sentence.drops],
        "problems": [serialize_problem(problem) for problem in problems],
    }


def serialize_problem(problem: Problem) -> dict[str, Any]:
    return StoredProblem.from_problem(problem).to_json()


def serialize_rendered_text(rendered: RenderedText) -> dict[str, Any]:
    """Return the JSON of `sign --json` for a rendered text."""
    return {
        "sentences": [serialize_rendered_sentence(sentence) for sentence in rendered.sentences],
        "notice": rendered.notice,
        "practice": rendered.practice,
        "seconds": rendered.seconds,
    }


def serialize_rendered_sentence(sentence: RenderedSentence) -> dict[str, Any]:
    """Return the JSON of one rendered sentence, with the times of its tokens in seconds."""
    plan, (start, end) = sentence.plan, sentence.times
    tokens = [
        _serialize_token(token, times) for token, times in zip(plan.tokens, sentence.tokens, strict=True)
    ]
    return _serialize_glossed_sentence(plan.sentence, plan.problems) | {
        "start": start,
        "end": end,
        "tokens": tokens,
    }


def _serialize_token(token: Token, times: Times) -> dict[str, Any]:
    return {
        "gloss": token.word.gloss,
        "source": token.source.value,
        "signs": [take.gloss for take in token.takes],
        "sense": token.takes[0].sense or None if token.source is Source.SIGN else None,
        "signer": ", ".join(dict.fromkeys(take.signer.name for take in token.takes)) or None,
        "start": times[0],
        "end": times[1],
    }


def get_caption_cues(rendered_json: dict[str, Any]) -> list[tuple[float, float, str]]:
    """Return the start, end and text of each sentence in the output of `serialize_rendered_text`."""
    return [(sentence["start"], sentence["end"], sentence["text"]) for sentence in rendered_json["sentences"]]
