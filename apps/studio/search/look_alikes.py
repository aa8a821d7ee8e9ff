"""Find pairs of clips that are much closer to each other than different signs usually are."""

from dataclasses import dataclass
from statistics import median
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from apps.core.audit import record_action
from apps.core.permissions import require_permission
from apps.jobs.cluster_heartbeats import get_live_clusters
from apps.jobs.models import Job
from apps.jobs.queue import enqueue_unique
from apps.jobs.task_names import TaskName
from apps.recognition.background import CLUSTER
from apps.recognition.models import ClipPose
from apps.recognition.search import find_closest_clips
from apps.studio.search.closest import require_index
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress

# A fraction of the median distance from a clip to the nearest of another sense, which ignores duplicates.
# Copies of one clip measured about 0.15, and the closest two different signs, 1 and 11, 0.5.
MAX_DISTANCE_RATIO = 0.4
MIN_SENSE_COUNT = 10  # with fewer, the median distance is unreliable
_NEIGHBOUR_COUNT, _MAX_PAIRS_PER_CLIP = 50, 5

Pair = tuple[int, int]


@dataclass(frozen=True)
class LookAlikes:
    """Pairs of clip ids, nearest first, with the same sense (`duplicates`) or different ones
    (`mislabelled`).
    """

    duplicates: list[Pair]
    mislabelled: list[Pair]
    newer: int  # the number of clips indexed since the comparison


def get_comparison_jobs() -> QuerySet[Job]:
    """Return the look-alike jobs, newest first."""
    return Job.objects.filter(task=TaskName.FIND_LOOK_ALIKES)


@transaction.atomic
def request_comparison(user: User) -> Job:
    """Queue a comparison of all indexed clips, or return the one that is active."""
    require_permission(user, "dictionary.change_clip")
    cluster = CLUSTER if CLUSTER in get_live_clusters() else "cpu"  # "cpu" is a fallback: it delays rendering
    job, is_new = enqueue_unique(
        TaskName.FIND_LOOK_ALIKES, title="Find look-alike clips", cluster=cluster, user=user
    )
    if is_new:
        require_index()  # an InputError rolls back the new job
        record_action(
            user, job, "Asked for the dictionary's clips to be compared.", action="search.compare_clips"
        )
    return job


def compare_clips(progress: Progress) -> dict[str, Any]:
    """Compare each indexed clip with its nearest neighbours, and return the close pairs as a job result."""
    started_at, senses = timezone.now(), _get_sense_ids(ClipPose.objects.filter_usable())
    if len(set(senses.values())) < MIN_SENSE_COUNT:
        raise InputError(f"Comparing needs indexed clips of at least {MIN_SENSE_COUNT} senses.")
    pair_distances: dict[Pair, float] = {}
    other_sense_distances: list[float] = []
    for index, (pk, sense) in enumerate(senses.items()):
        progress(index, len(senses), "Comparing clips")
        for pose in ClipPose.objects.filter_usable().filter(pk=pk):
            matches = [
                m for m in find_closest_clips(pose.landmarks, _NEIGHBOUR_COUNT, ~Q(pk=pk)) if m.clip in senses
            ]
            other_sense_distances += [m.distance for m in matches if senses[m.clip] != sense][:1]
            pair_distances |= {
                (min(pk, m.clip), max(pk, m.clip)): m.distance for m in matches[:_MAX_PAIRS_PER_CLIP]
            }
    max_distance = MAX_DISTANCE_RATIO * median(other_sense_distances or [0])
    pairs = sorted(
        (pair for pair in pair_distances if pair_distances[pair] <= max_distance),
        key=pair_distances.__getitem__,
    )
    return {"began": started_at.isoformat(), "clips": len(senses), "pairs": pairs}


def classify_pairs(result: dict[str, Any]) -> LookAlikes:
    """Group the pairs of a `compare_clips` result by their current senses, without changed or unused
    clips.
    """
    usable, is_newer = ClipPose.objects.filter_usable(), Q(made_at__gt=result["began"])
    senses = _get_sense_ids(usable.filter(~is_newer, pk__in={pk for pair in result["pairs"] for pk in pair}))
    pairs = [(first, second) for first, second in result["pairs"] if first in senses and second in senses]
    return LookAlikes(
        duplicates=[pair for pair in pairs if senses[pair[0]] == senses[pair[1]]],
        mislabelled=[pair for pair in pairs if senses[pair[0]] != senses[pair[1]]],
        newer=usable.filter(is_newer).count(),
    )


def _get_sense_ids(poses: QuerySet[ClipPose]) -> dict[int, int]:
    """Return the sense id of each of `poses`, by clip id."""
    return dict(poses.order_by("pk").values_list("pk", "clip__sense"))
