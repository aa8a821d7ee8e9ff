"""Checks whether this machine can serve requests. Results are booleans, and causes go to the log."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache

from django.conf import settings
from django.db import connection, connections
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from apps.core.storage import get_media_store
from apps.jobs.cluster_heartbeats import get_live_clusters

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 2
CACHE_SECONDS = 1  # the probe is public, and each run writes to storage
# Workers are not required: published pages play without them, so viewers can still be served.
REQUIRED_CHECKS = ("database", "migrations", "storage")

CheckResults = dict[str, bool]


class Check:
    """Runs a check in a thread, so that callers can time out. Concurrent probes share one run."""

    def __init__(self, function: Callable[[], CheckResults]) -> None:
        self._function = function
        self._lock = threading.Lock()
        self._future: Future[CheckResults] | None = None
        self._started_at = 0.0

    def start_run(self) -> Future[CheckResults]:
        """Start a run unless one is in progress or began within CACHE_SECONDS, and return its future."""
        with self._lock:
            if not self._future or (
                self._future.done() and time.monotonic() - self._started_at >= CACHE_SECONDS
            ):
                self._future, self._started_at = Future(), time.monotonic()
                threading.Thread(target=self._run_check, args=[self._future], daemon=True).start()
            return self._future

    def _run_check(self, future: Future[CheckResults]) -> None:
        """Call the check and resolve `future` with its results, which are empty if it raises."""
        results = {}
        try:
            results = self._function()
        except Exception as error:
            logger.warning("Not ready: %s", error)
        finally:
            connections.close_all()
            future.set_result(results)


def check_readiness() -> CheckResults:
    """Return whether each component is ready. One whose check fails or times out is not."""
    finished, timed_out = wait([check.start_run() for check in _CHECKS], TIMEOUT_SECONDS)
    if timed_out:
        logger.warning("Not ready: a check took over %s s.", TIMEOUT_SECONDS)
    results = dict.fromkeys((*REQUIRED_CHECKS, "workers"), False)
    for future in finished:
        results |= future.result()
    return results


def _check_database() -> CheckResults:
    """Check that the database answers, is fully migrated, and has heartbeats of the required clusters."""
    if not _get_latest_migrations() <= MigrationRecorder(connection).applied_migrations().keys():
        return {"database": True}
    required_clusters = {*settings.CLUSTERS_TO_RUN} - {"reading"}  # its results are only advisory
    return {"database": True, "migrations": True, "workers": get_live_clusters() >= required_clusters}


@cache
def _get_latest_migrations() -> set[tuple[str, str]]:
    """Return the app label and name of each app's newest migration on disk."""
    return set(MigrationLoader(None).graph.leaf_nodes())


def _check_storage() -> CheckResults:
    """Check that media storage accepts a write."""
    get_media_store().check_writable()
    return {"storage": True}


_CHECKS = Check(_check_database), Check(_check_storage)
