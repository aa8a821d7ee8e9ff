"""Translates signing to English with the site's trained model."""

from functools import lru_cache
from typing import TYPE_CHECKING

from apps.recognition.models import TranslatorModel
from sanketvaani.engine.recognition.landmarks import Landmarks
from sanketvaani.engine.recognition.translation.rests import split_at_rests

if TYPE_CHECKING:
    from sanketvaani.engine.recognition.translation.translator import Translator


def translate_to_english(landmarks: Landmarks) -> str:
    """Return the English for `landmarks`, or "" if the site has no usable translator.

    This imports torch, so a web process must never call it.
    """
    translator = get_site_translator()
    return " ".join(translator.translate_landmarks(split_at_rests(landmarks))) if translator else ""


def get_site_translator() -> Translator | None:
    """Return the site's translator, or None if it has no usable one.

    It queries the database on every call, so that a withdrawal also reaches a process that has loaded the
    model.
    """
    model = TranslatorModel.objects.filter_usable().defer("weights").first()
    return _load_translator(model) if model else None


@lru_cache(maxsize=1)
def _load_translator(model: TranslatorModel) -> Translator:
    from sanketvaani.engine.recognition.translation.translator import Translator

    return Translator.from_bytes(bytes(model.weights))
