"""Find the closest signs, each by its closest take. Jobs store clip ids, which views resolve on each
request.
"""

from collections.abc import Collection

from django.db.models import Q

from apps.dictionary.admin.previews import select_display_fields
from apps.dictionary.models import Clip
from apps.jobs.cluster_heartbeats import get_live_clusters
from apps.recognition.background import CLUSTER
from apps.recognition.indexing import get_unindexed_clips
from apps.recognition.models import ClipPose, get_recognizable_clips
from apps.recognition.search import find_closest_clips
from sanketvaani.engine.recognition.landmarks import Landmarks
from sanketvaani.errors import InputError

MAX_RESULTS = 10
_BATCH_SIZE = 50  # takes per nearest-neighbour query


def find_closest_signs(sign: Landmarks, condition: Q | None = None) -> list[int]:
    """Return the ids of up to `MAX_RESULTS` clips that match `condition`, nearest first, one for each
    sense.
    """
    clip_by_sense: dict[int | None, int] = {}
    # A common word can have so many takes that they fill a whole batch.
    while len(clip_by_sense) < MAX_RESULTS:
        matches = find_closest_clips(
            sign, _BATCH_SIZE, (condition or Q()) & ~Q(clip__sense__in=list(clip_by_sense))
        )
        clips = [match.clip for match in matches]
        for clip in load_visible_clips(clips).values():
            clip_by_sense.setdefault(clip.sense_id, clip.pk)
        if len(clips) < _BATCH_SIZE:
            break
    return list(clip_by_sense.values())[:MAX_RESULTS]


def load_visible_clips(ids: Collection[int]) -> dict[int, Clip]:
    """Return the clips for `ids` in that order, without those out of use or whose signer has withdrawn."""
    clips = select_display_fields(get_recognizable_clips()).select_related("type").in_bulk(ids)
    return {pk: clips[pk] for pk in ids if pk in clips}


def require_index() -> None:
    """Raise InputError if no clip is indexed for search."""
    if not ClipPose.objects.filter_usable().exists():
        raise InputError(describe_index_gap() or "The dictionary has no signs by real signers to search.")


def describe_index_gap() -> str:
    """Return a warning about the clips that are not indexed, or "" if all are."""
    if not (unindexed_count := get_unindexed_clips().count()):
        return ""
    explanation = (
        "A worker is indexing them." if CLUSTER in get_live_clusters() else "No worker is running to do it."
    )
    if failed_count := get_unindexed_clips().filter(indexing_failure__isnull=False).count():
        failures = f"The video of {failed_count:,} cannot be read: the worker's log names them."
        explanation = failures if failed_count == unindexed_count else f"{explanation} {failures}"
    return (
        "Not indexed yet, and so left out: "
        f"{unindexed_count:,} of {get_recognizable_clips().count():,} clips. {explanation}"
    )
