"""Applies the site's model glosser (LLM or trained) after the rule-based glosser."""

from collections.abc import Sequence
from functools import cache

from django.conf import settings
from django.contrib.postgres.search import TrigramSimilarity

from apps.dictionary import language
from apps.dictionary.lexicon import WHOLE_SENTENCE_GLOSS
from apps.signing.models import Approval, RuleCard, SentenceVideo
from sanketvaani.engine.language.llm.prompt import EXAMPLE_COUNT, Example
from sanketvaani.engine.language.llm.proposer import Chat, LlmProposer
from sanketvaani.engine.language.llm.rule_card import build_default_card
from sanketvaani.engine.language.llm.server import ServerChat
from sanketvaani.engine.language.proposals import Proposer, apply_proposals
from sanketvaani.engine.language.records import GlossedSentence
from sanketvaani.engine.language.rules.grammar_options import Grammar
from sanketvaani.engine.problems import Code


def apply_model_glosser(
    sentences: list[GlossedSentence], edits: Sequence[object] = ()
) -> list[GlossedSentence]:
    """Return `sentences` with the glosses that the glosser named by `settings.GLOSSER` proposes.

    A sentence with a non-empty entry in `edits` is returned unchanged, and is never sent to the model.
    """
    edited_indexes = {index for index, edit in enumerate(edits) if edit}
    unedited = [sentence for index, sentence in enumerate(sentences) if index not in edited_indexes]
    if settings.GLOSSER == "rules" or not unedited:
        return sentences
    proposals = iter(apply_proposals(unedited, settings.GLOSSER, get_proposer))
    return [
        sentence if index in edited_indexes else next(proposals) for index, sentence in enumerate(sentences)
    ]


def get_proposer() -> Proposer:
    """Return the model glosser that the settings select: the trained one, or a remote or local LLM."""
    if settings.GLOSSER == "trained":
        from apps.signing.training.glosser import load_trained_glosser

        return load_trained_glosser()
    chat = (
        ServerChat(settings.LLM_URL, settings.LLM_MODEL, settings.LLM_KEY, settings.LLM_SECONDS)
        if settings.LLM_URL
        else _load_local_chat(settings.LLM_MODEL, settings.LLM_SECONDS)
    )
    return LlmProposer(chat, get_rule_card(), find_nearest_examples)


def get_rule_card() -> str:
    """Return the grammar rules for the LLM's prompt: the newest `RuleCard`, or the default text."""
    if newest := RuleCard.objects.first():
        return newest.text
    return build_default_card(Grammar(settings.MODAL_PLACE, settings.CONDITION_PLACE))  # type: ignore[arg-type]


def find_nearest_examples(text: str) -> list[Example]:
    """Return the approved wordings most similar to `text`, with their glosses, as few-shot examples.

    Only each wording's latest approval counts. Recorded sentences are excluded, and so are glosses that were
    approved despite a failed meaning check.
    """
    latest = Approval.objects.filter_active().order_by("video__wording", "-pk").distinct("video__wording")
    videos = (
        SentenceVideo.objects.filter(pk__in=latest.values("video"))
        .exclude(plan__contains={"glosses": [WHOLE_SENTENCE_GLOSS]})
        .exclude(plan__contains={"problems": [{"code": Code.MEANING}]})
        .order_by(TrigramSimilarity("wording", text).desc(), "-pk")
    )
    return list(videos.values_list("wording", "plan__glosses")[:EXAMPLE_COUNT])


@cache
@language.measure_loading()
def _load_local_chat(model: str, timeout: int) -> Chat:
    """Load the language model `model` in this process, once. `timeout` is in seconds."""
    from sanketvaani.engine.language.llm.local import LocalChat

    return LocalChat(model, timeout)
