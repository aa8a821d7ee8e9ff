"""Loads models when an interactive worker starts, so that its first job is fast."""

from contextlib import suppress

from django.conf import settings

from apps.dictionary import language
from apps.dictionary.models import SenseExample
from apps.signing import glossers
from sanketvaani.engine.language.proposals import GlosserError
from sanketvaani.errors import InputError


def load_models() -> None:
    """Load the parser, the model glosser if one is configured, and the embedding model if needed."""
    language.get_glosser().gloss_text("The parser is ready.")
    if settings.GLOSSER != "rules":
        with suppress(GlosserError, InputError):  # reported later as a problem of each sentence
            glossers.get_proposer()
    # A site with no ambiguous word never needs the embedding model, so skip its download.
    if SenseExample.objects.exists():
        language.get_embedder(settings.EMBEDDING_MODEL).embed_senses([("The model is ready.", (4, 9))])
