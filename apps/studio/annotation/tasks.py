"""The annotation editor's background tasks."""

from typing import Any

from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Clip
from apps.dictionary.preparation import build_recipe, prepare_missing_clips
from apps.signing.rendering import gloss_text
from apps.studio.annotation.editor_state import load_sentence_track, propose_sentence_cores
from apps.studio.annotation.sentences import get_available_sentence, get_available_sentences
from apps.studio.annotation.video import get_or_render_video
from sanketvaani.engine.language.records import Kind, Word
from sanketvaani.system.thread_pool import Progress


def render_annotation_video(progress: Progress, sentence: int) -> None:
    """Render the editor's video for the sentence with the id `sentence`, if it is still available."""
    for row in get_available_sentences().filter(pk=sentence):
        get_or_render_video(row, progress)


def propose_marks(progress: Progress, sentence: int) -> dict[str, Any]:
    """Return glosses for the sentence's text, and cores biased towards the same count. Stores nothing."""
    row, dictionary = get_available_sentence(sentence), Dictionary()
    words = [word for glossed in gloss_text(row.text, dictionary) for word in glossed.words]
    recorded_words = dictionary.filter_recorded_words({form for word in words for form in word.forms})
    labels = [_build_label(word, recorded_words) for word in words if word.kind is not Kind.FOREIGN]
    return {"glosses": labels, "cores": propose_sentence_cores(row, load_sentence_track(row), len(labels))}


def prepare_clips(progress: Progress, sentence: int) -> None:
    """Prepare the in-use clips of the sentence with the id `sentence`."""
    clips = Clip.objects.filter_in_use().filter(sentence=sentence).defer("recording__track")
    prepare_missing_clips(
        map(build_recipe, clips.select_related("recording__signer", "sentence", "type")), progress
    )


def _build_label(word: Word, recorded_words: set[str]) -> dict[str, Any]:
    """Return the editor's label for `word`, preferring a form that is in `recorded_words`."""
    gloss = next((form for form in word.forms if form in recorded_words), word.gloss)
    return {"gloss": gloss, "letter": word.kind is Kind.LETTER}
