"""The `reading` cluster's background job, which pauses while any other job runs on its host."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import connections
from django.db.models import Q
from django.db.models.functions import Now

from apps.core.row_locks import DATABASE_CONNECTION_ERRORS
from apps.jobs.cluster_heartbeats import get_live_clusters
from apps.jobs.models import Job
from apps.jobs.queue import enqueue_unique
from apps.jobs.task_names import TaskName
from apps.recognition.indexing import get_due_clips, index_clips
from apps.recognition.read_back import get_unread_videos, read_back_video
from sanketvaani.engine.recognition.landmark_detection import detection_enabled
from sanketvaani.system.thread_pool import Progress

CLUSTER = "reading"
_RETRY_DELAY = timedelta(hours=1)
_POLL_SECONDS = 0.3


def enqueue_recognition() -> None:
    """Enqueue the recognition job if there is pending work and the cluster has a live worker.

    Nothing is enqueued while one is active, or within `_RETRY_DELAY` of a failure or cancellation.
    """
    if CLUSTER in get_live_clusters() and (get_due_clips().exists() or get_unread_videos().exists()):
        stopped = Q(state__in=[Job.State.FAILED, Job.State.CANCELLED], finished_at__gt=Now() - _RETRY_DELAY)
        enqueue_unique(
            TaskName.RUN_RECOGNITION, title="Read new signs and video", cluster=CLUSTER, also_reuse=stopped
        )


def run_recognition(progress: Progress) -> dict[str, int]:
    """Task: index new clips and read back new videos until none is left. Return the video count."""
    count = 0
    with _pause_while_host_busy():
        while True:
            detection_enabled.wait()
            # Selected before indexing, so that all of its clips are indexed when it is read back.
            video = get_unread_videos().first()
            index_clips(progress, get_due_clips().order_by("id").values_list("pk", flat=True))
            if not video:
                return {"read": count}
            read_back_video(video, progress)
            count += 1


@contextmanager
def _pause_while_host_busy() -> Iterator[None]:
    """Run a thread that pauses landmark detection while another job runs on this host.

    Even at the lowest priority, detection slowed a concurrent render by 10%.
    """
    done = threading.Event()

    def poll_host_load() -> None:
        try:
            with suppress(*DATABASE_CONNECTION_ERRORS):  # the job's own thread gets the same error
                while not done.wait(_POLL_SECONDS):
                    (detection_enabled.clear if _is_host_busy() else detection_enabled.set)()
        finally:
            detection_enabled.set()
            connections.close_all()

    (monitor := threading.Thread(target=poll_host_load, name="host load monitor")).start()
    try:
        yield
    finally:
        done.set()
        monitor.join()


def _is_host_busy() -> bool:
    """Return whether an interactive, CPU or GPU job is running on this host."""
    running = Job.objects.filter(state=Job.State.RUNNING, worker__startswith=f"{socket.gethostname()}/")
    return running.filter(cluster__in=["interactive", "cpu", "gpu"]).exists()
