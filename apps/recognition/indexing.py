"""Detects each clip's landmarks and stores them with their embedding."""

import logging
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import IntegrityError
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Now

from apps.core.storage import get_derived_store
from apps.dictionary.models import Clip
from apps.dictionary.preparation import build_recipe, prepare_missing_clips
from apps.recognition.models import ClipPose, IndexingFailure, get_recognizable_clips
from sanketvaani.engine.footage.prepare import Recipe
from sanketvaani.engine.recognition.embedding import VERSION, embed_sign
from sanketvaani.engine.recognition.landmark_detection import find_prepared_clip_landmarks
from sanketvaani.engine.recognition.landmarks import Landmarks
from sanketvaani.engine.video.clip_file import ClipFile
from sanketvaani.engine.video.splice import splice_packets
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress, map_in_threads

logger = logging.getLogger(__name__)

RETRY_DELAY = timedelta(hours=1)


def get_unindexed_clips() -> QuerySet[Clip]:
    """Return the recognisable clips that have no up-to-date `ClipPose`."""
    return get_recognizable_clips().filter(
        ~Exists(ClipPose.objects.filter_current().filter(clip=OuterRef("pk")))
    )


def get_due_clips() -> QuerySet[Clip]:
    """Return the unindexed clips, except those that failed less than RETRY_DELAY ago."""
    return get_unindexed_clips().exclude(indexing_failure__failed_at__gt=Now() - RETRY_DELAY)


def index_clips(progress: Progress, clip_ids: Iterable[int] | None = None) -> None:
    """Detect and save the pose of each of `clip_ids`, or of every unindexed clip if it is None.

    Each pose is saved separately. An unreadable clip is logged and recorded as an `IndexingFailure`.
    """
    pending_ids = list(
        get_unindexed_clips().order_by("id").values_list("pk", flat=True) if clip_ids is None else clip_ids
    )
    rows = (
        get_recognizable_clips()
        .select_related("recording__signer", "type", "sentence")
        .defer("recording__track")
    )
    prepared = ((clip, _prepare_clip(clip)) for pk in pending_ids for clip in rows.filter(pk=pk))
    for done, ((clip, _), future) in enumerate(
        map_in_threads(lambda job: _detect_core_landmarks(job[1]), prepared), 1
    ):
        try:
            save_pose(clip, future.result())
        except InputError as error:
            logger.warning("Clip %s cannot be read, so it is not indexed. %s", clip.pk, error)
            with suppress(IntegrityError):  # the clip has been deleted meanwhile
                IndexingFailure.objects.update_or_create(clip_id=clip.pk)
        progress(done, len(pending_ids), "Indexing the dictionary's signs")


def save_pose(clip: Clip, landmarks: Landmarks | None) -> None:
    """Save the clip's `landmarks` and their embedding, or an empty pose if they show no signer."""
    fields = {name: getattr(clip, name) for name in ("core_start", "core_end", "type_id")}
    fields |= {"version": VERSION, "points": b"", "vector": None}
    if landmarks and landmarks.shows_signer:
        fields |= {"points": landmarks.to_bytes(), "vector": embed_sign(landmarks)}
    else:
        logger.warning("No signer was found in clip %s, so no search will find it.", clip.pk)
    IndexingFailure.objects.filter(clip=clip.pk).delete()
    with suppress(IntegrityError):  # the clip has been deleted meanwhile
        ClipPose.objects.update_or_create(clip_id=clip.pk, defaults=fields)


def _prepare_clip(clip: Clip) -> Recipe | InputError:
    """Prepare `clip` and return its recipe.

    The InputError of a damaged original is returned, not raised, so that the other clips are still indexed.
    """
    try:
        prepare_missing_clips([recipe := build_recipe(clip)])
    except InputError as error:
        return error
    return recipe


def _detect_core_landmarks(recipe: Recipe | InputError) -> Landmarks | None:
    """Return the landmarks of the prepared clip's core. If `recipe` is an error, raise it."""
    if isinstance(recipe, InputError):
        raise recipe
    file, rendition = ClipFile(get_derived_store(), recipe.key), settings.PROFILE.full
    with tempfile.TemporaryDirectory() as directory:
        core = Path(directory, "core.mp4")
        splice_packets(
            [file.read_body(rendition)[: file.core_length]], core, rendition, settings.PROFILE.fps, {}
        )
        return find_prepared_clip_landmarks(core)
