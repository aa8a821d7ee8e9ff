"""Runs each machine's periodic tasks.

Every web and worker process has a scheduler thread. A file lock lets one at a time run each task.
"""

import logging
import threading
import time
from collections.abc import Callable
from datetime import timedelta

from django.db import connections
from django.db.models import Q
from django.db.models.functions import Now

from apps.consent.leftover_files import apply_latest_erasure
from apps.consent.withdrawal_records import record_withdrawals
from apps.core.record_files import copy_to_backup_directories
from apps.core.storage import get_media_store
from apps.jobs.queue import enqueue_unique
from apps.jobs.task_names import TaskName
from apps.maintenance.decisions.recording import record_decisions
from apps.pages.actions.publish import publish_ready_pages
from apps.recognition.background import enqueue_recognition
from sanketvaani.storage.scratch import remove_abandoned_directories
from sanketvaani.system import file_locks, paths

logger = logging.getLogger(__name__)

POLL_INTERVAL_SECONDS = 5
CLEAN_UP_INTERVAL = timedelta(days=1)


def start_scheduler() -> None:
    """Start the scheduler thread. Call it only in a process that will not fork."""
    threading.Thread(target=_run_scheduler_loop, name="scheduler", daemon=True).start()


def clean_up_local_files() -> None:
    """Delete abandoned temporary files, and trim this machine's cache to its size limit."""
    remove_abandoned_directories(get_media_store().root)
    get_media_store().trim_cache()


def request_clean_up() -> None:
    """Enqueue a clean-up job, unless one is active or was created within `CLEAN_UP_INTERVAL`."""
    is_recent = Q(created_at__gt=Now() - CLEAN_UP_INTERVAL)
    enqueue_unique(TaskName.CLEAN_UP, title="Clean up storage", also_reuse=is_recent)


def _record_decisions() -> None:
    if record_decisions():
        copy_to_backup_directories()


# Each task's function, and its interval in seconds.
_PERIODIC_TASKS: dict[str, tuple[Callable[[], None], float]] = {
    "notices": (lambda: get_media_store().process_invalidations(), POLL_INTERVAL_SECONDS),
    "decisions": (_record_decisions, 60),
    "withdrawals": (record_withdrawals, 60),
    "erasure": (apply_latest_erasure, 60),
    "publications": (publish_ready_pages, 60),
    "reading": (enqueue_recognition, 15),
    "tidying": (clean_up_local_files, 5 * 60),
    "clean-up": (request_clean_up, 60 * 60),
}


def run_periodic_tasks() -> None:
    """Run each periodic task that is due and not locked by another process. Failures are logged."""
    for name, (task, interval) in _PERIODIC_TASKS.items():
        try:
            # The file's modification time is when the task last started.
            timestamp_path = paths.create_private_directory(paths.get_state_directory()) / f"chore-{name}"
            with timestamp_path.open("a") as lock:
                if (
                    file_locks.try_lock_exclusively(lock)
                    and abs(time.time() - timestamp_path.stat().st_mtime) >= interval
                ):
                    timestamp_path.touch()
                    task()
        except Exception as error:
            logger.warning("The periodic task “%s” failed, and will be retried: %s", name, error)


def _run_scheduler_loop() -> None:
    while True:
        run_periodic_tasks()
        connections.close_all()
        time.sleep(POLL_INTERVAL_SECONDS)
