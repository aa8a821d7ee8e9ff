"""Search the dictionary with a mark from the annotation editor."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q

from apps.core.permissions import require_permission
from apps.core.storage import get_media_store
from apps.dictionary.models import Sentence, SignType
from apps.jobs.models import Job
from apps.jobs.queue import enqueue_job
from apps.jobs.task_names import TaskName
from apps.recognition.search import MAX_SECONDS, detect_sign_between
from apps.studio.annotation.editor_state import get_explicit_type
from apps.studio.annotation.sentences import get_available_sentence
from apps.studio.search.closest import (
    describe_index_gap,
    find_closest_signs,
    load_visible_clips,
    require_index,
)
from sanketvaani.engine.footage.chunks import check_duration
from sanketvaani.engine.footage.track import SAMPLE_RATE
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress


def request_search(user: User, sentence: Sentence, start: int, end: int) -> Job:
    """Queue a search with the frames `start` to `end` of the recording of `sentence`."""
    require_permission(user, "dictionary.change_clip")
    end = min(end, round(sentence.recording.seconds * SAMPLE_RATE))
    if not 0 <= start < end:
        raise InputError(f"The mark's frames, {start} to {end}, do not lie within the recording.")
    check_duration((end - start) / SAMPLE_RATE, MAX_SECONDS)
    require_index()
    return enqueue_job(
        TaskName.SEARCH_BY_MARK,
        title=f"Find the closest signs to a mark of sentence {sentence.pk}",
        cluster="interactive",
        user=user,
        sentence=sentence.pk,
        start=start / SAMPLE_RATE,
        end=end / SAMPLE_RATE,
    )


def search_by_mark(progress: Progress, sentence: int, start: float, end: float) -> list[int]:
    """Return the ids of the clips closest to the recording's `start` to `end` seconds, except its own."""
    recording = get_available_sentence(sentence).recording
    with get_media_store().lease_files([recording.path]) as (original,):
        sign = detect_sign_between(original, start, end)
    # Excluded by time range, not by id: the mark may be unsaved, or split from an indexed clip.
    overlaps_mark = Q(clip__recording=recording, clip__core_start__lt=end, clip__core_end__gt=start)
    return find_closest_signs(sign, ~overlaps_mark)


def describe_matches(clip_ids: list[int]) -> dict[str, Any]:
    """Return the editor's JSON for those of `clip_ids` that are still in use, and any index warning."""
    types = list(SignType.objects.all())
    signs = [
        {
            "gloss": sense.gloss.name,
            "sense": sense.label,
            "type": get_explicit_type(sense.gloss.name, sense.label, clip.type.name, types),
            "clip": clip.pk,
        }
        for clip in load_visible_clips(clip_ids).values()
        if (sense := clip.sense)
    ]
    return {"signs": signs, "gap": describe_index_gap()}
