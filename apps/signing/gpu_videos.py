"""The GPU version of a sentence's video: the same clips in the same order, joined by FramePack."""

from django.conf import settings

from apps.core.storage import get_derived_store
from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Clip
from apps.signing.models import SentenceVideo
from apps.signing.planning import Wording, extract_edit
from apps.signing.rendering import build_shot_lists, render_pieces
from apps.signing.sentence_videos import save_video
from sanketvaani.engine.joins.framepack import FramePack, Weights
from sanketvaani.engine.joins.sequence import replace_join_engine
from sanketvaani.engine.language.records import GlossedSentence
from sanketvaani.engine.selection.lexicon import Signer
from sanketvaani.engine.selection.plan import Plan, Token
from sanketvaani.system.thread_pool import Progress, ignore_progress


def build_framepack_engine() -> FramePack:
    """Return a FramePack join engine configured from the settings."""
    weights = Weights(**settings.FRAMEPACK_WEIGHTS)
    return FramePack(weights, settings.FRAMEPACK_HEIGHT, settings.FRAMEPACK_STEPS, settings.FRAMEPACK_DEVICE)


def render_gpu_version(
    earlier: SentenceVideo, dictionary: Dictionary, progress: Progress
) -> SentenceVideo | None:
    """Render and save the FramePack version of the video `earlier`.

    Return None if it has no join, or shows a clip that is no longer in use.
    """
    if not (plan := _rebuild_plan(earlier, dictionary)):
        return None
    shots = replace_join_engine(build_framepack_engine(), *build_shot_lists([plan], dictionary))
    if not (joins := [shot.join for shot in shots if shot.join]):
        return None
    try:
        # One shot at a time, so that a cancellation or a failure waits for only one join.
        for index, shot in enumerate(shots):
            progress(index, len(shots), "Generating joins")
            render_pieces([[shot]], dictionary, settings.PROFILE.renditions, ignore_progress)
    finally:
        # A join takes so long that its file can be written after its signer has been erased.
        withdrawn = Clip.objects.filter(recording__signer__withdrawn_at__isnull=False)
        if withdrawn.filter(videos=earlier).exists() or not SentenceVideo.objects.contains(earlier):
            renditions = settings.PROFILE.renditions
            get_derived_store().delete_files(
                join.get_path(get_derived_store(), each) for join in joins for each in renditions
            )
    wording = Wording(earlier.wording, earlier.lead_in, extract_edit(earlier) if earlier.corrected else ())
    return save_video(wording, plan, shots, earlier.practice, earlier)


def _rebuild_plan(video: SentenceVideo, dictionary: Dictionary) -> Plan | None:
    """Rebuild the `Plan` of `video` from its stored plan. Return None if a clip is no longer in use.

    The sentence is not planned again, because the dictionary may have gained signs since.
    """
    stored = video.stored_plan
    clips = set(stored.clip_ids)
    if len(takes := dictionary.get_takes(clips)) < len(clips):
        return None
    keys = dictionary.load_recipe_keys(clips)
    tokens = tuple(
        Token(
            token.word,
            token.source,
            tuple(takes[clip]._replace(key=keys[clip]) for clip in token.clip_ids),
            chosen=token.choice is not None,
        )
        for token in stored.tokens
    )
    sentence = GlossedSentence(0, video.wording, tuple(token.word for token in tokens))
    signer = Signer(video.signer.pk, str(video.signer)) if video.signer else None
    return Plan(sentence, tokens, (), signer, video.region_id)
