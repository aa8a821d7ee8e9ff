"""Builds each clip's recipe, and prepares its video file."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from django.conf import settings

from apps.core.storage import get_derived_store, get_media_store, get_original_path
from apps.dictionary.models import Clip, Recording
from sanketvaani.engine.footage.boundaries import Boundaries, detect_rest_samples
from sanketvaani.engine.footage.colour import ColourProfile
from sanketvaani.engine.footage.pace import NATURAL_PACE, SIGN_PACE, get_letter_pace
from sanketvaani.engine.footage.prepare import Recipe, compute_hand_positions, prepare_clip
from sanketvaani.engine.footage.scene import Scene
from sanketvaani.engine.footage.track import SAMPLE_RATE, Track
from sanketvaani.engine.selection.lexicon import Role
from sanketvaani.engine.video.clip_file import get_clip_path
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress, ignore_progress, map_in_threads


def get_scene(clip: Clip) -> Scene:
    """Return the scene of the clip's sentence, or else of its recording."""
    return Scene.from_json((clip.sentence and clip.sentence.scene) or clip.recording.scene)


def build_recipe(clip: Clip) -> Recipe:
    """Return the recipe that determines the prepared video of `clip`."""
    signer, scene = clip.recording.signer, get_scene(clip)
    pace = get_letter_pace(settings.LETTERS_PER_MINUTE / 60) if clip.type.role == Role.LETTER else SIGN_PACE
    return Recipe(
        original=clip.recording.digest,
        scene=scene,
        target_colours=ColourProfile.from_json(signer.look) if signer.look else scene.look,
        boundaries=Boundaries(clip.start, clip.core_start, clip.core_end, clip.end),
        pace=NATURAL_PACE if clip.sentence_id else pace,
        practice=signer.is_practice,
        profile=settings.PROFILE,
    )


def build_rest_recipe(clip: Clip) -> Recipe:
    """Return the recipe of the rest pose with which `clip` starts."""
    return replace(build_recipe(clip), rest=True)


def measure_clip(clip: Clip, *others: Clip) -> None:
    """Set the entry and exit hand positions and the rest flags from the pose track, without saving.

    `others` must be clips of the same sentence as `clip`.
    """
    track, clips, offset = Track.from_bytes(clip.recording.track), (clip, *others), 0.0
    if clip.sentence:
        offset = min(clip.sentence.start, *(each.start for each in clips))
        track = track.slice_by_time(offset, max(clip.sentence.end, *(each.end for each in clips)))
    hands, resting = (
        compute_hand_positions(track, get_scene(clip)).reshape(-1, 4).astype(float).round(3),
        detect_rest_samples(track),
    )
    for each in clips:
        times = np.array(
            [each.start, each.core_start, each.core_end - 1 / SAMPLE_RATE, each.end - 1 / SAMPLE_RATE]
        )
        first, entering, leaving, last = track.get_sample_indices(times - offset)
        each.entry, each.exit = hands[entering].tolist(), hands[leaving].tolist()
        each.rests_before, each.rests_after = resting[[first, last]].tolist()


def is_prepared(recipe: Recipe) -> bool:
    """Return whether the recipe's clip file exists, and fetch it to this machine if so."""
    return get_derived_store().fetch_file(get_clip_path(get_derived_store(), recipe.key))


def prepare_missing_clips(recipes: Iterable[Recipe], progress: Progress = ignore_progress) -> None:
    """Create each missing clip file of `recipes`, as after a change of boundaries or of the video profile."""
    store = get_derived_store()
    paths = {get_clip_path(store, recipe.key): recipe for recipe in recipes}
    missing = [paths[path] for path in sorted(store.prefetch_and_get_missing(paths))]
    recordings = ((recipe, Recording.objects.get(digest=recipe.original)) for recipe in missing)
    for done, ((_, recording), outcome) in enumerate(
        map_in_threads(lambda job: prepare_from_recording(*job), recordings), 1
    ):
        try:
            outcome.result()
        except InputError as error:
            raise InputError(f"The stored original of {recording} cannot be read. {error}") from error
        progress(done, len(missing), "Preparing clips")


def prepare_from_recording(recipe: Recipe, recording: Recording) -> None:
    """Create the recipe's clip file from the original of `recording`, and publish it to the store."""
    with get_media_store().lease_files([get_original_path(recipe.original)]) as (original,):
        prepare_clip(recipe, original, Track.from_bytes(recording.track), get_derived_store())
    get_derived_store().publish_files([get_clip_path(get_derived_store(), recipe.key)])
