"""A cluster's parent process. It runs no job: it replaces dead workers and requeues their jobs."""

import logging
import multiprocessing
import signal
import time
from contextlib import suppress
from multiprocessing.process import BaseProcess

from django.conf import settings
from django.db import connections

from apps.core.row_locks import DATABASE_CONNECTION_ERRORS
from apps.jobs import cluster_heartbeats, recovery, worker
from apps.jobs.claims import EXIT_DATABASE_LOST
from sanketvaani.runtime import database

logger = logging.getLogger(__name__)

POLL_INTERVAL_SECONDS = 0.5
_INTERRUPTION_EXIT_CODES = (EXIT_DATABASE_LOST, -signal.SIGTERM)


class Cluster:
    """Supervises the worker processes of the cluster `name` on this machine."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._workers: list[BaseProcess] = []
        self._connected_at: float | None = time.monotonic()

    def run_until_stopped(self) -> None:
        """Supervise the workers until Ctrl-C or SIGTERM, and then stop them."""
        for signal_number in signal.SIGINT, signal.SIGTERM:
            signal.signal(signal_number, signal.default_int_handler)
        try:
            with suppress(KeyboardInterrupt):
                while True:
                    try:
                        self._supervise_workers()
                    except DATABASE_CONNECTION_ERRORS as error:
                        self._handle_database_outage(error)
                    time.sleep(POLL_INTERVAL_SECONDS)
        finally:
            self._stop_workers()

    def _supervise_workers(self) -> None:
        """Replace dead workers, write the cluster's heartbeat and requeue abandoned jobs."""
        for dead_worker in [each for each in self._workers if not each.is_alive()]:
            self._reap_worker(dead_worker)
        while len(self._workers) < settings.CLUSTERS[self.name]["workers"]:
            connections.close_all()  # a forked worker must not share them
            process = multiprocessing.Process(target=worker.run_worker, args=[self.name])
            process.start()
            self._workers.append(process)
        cluster_heartbeats.write_heartbeat(self.name)
        self._connected_at = self._connected_at or time.monotonic()
        # After an outage every job looks abandoned, until its own cluster has requeued it.
        if time.monotonic() - self._connected_at > recovery.HEARTBEAT_TIMEOUT.total_seconds():
            recovery.requeue_abandoned_jobs(self.name)

    def _reap_worker(self, dead_worker: BaseProcess) -> None:
        """Requeue the job of `dead_worker` and forget the process. Only a crash counts as an attempt."""
        status = dead_worker.exitcode or 0
        if status in _INTERRUPTION_EXIT_CODES:
            recovery.requeue_interrupted(dead_worker.pid)
        else:
            cause = str(signal.strsignal(-status)) if status < 0 else f"exit status {status}"
            recovery.requeue_after_death(dead_worker.pid, cause)
            logger.warning("A worker of the %s cluster died (%s). Starting another.", self.name, cause)
        self._workers.remove(dead_worker)

    def _handle_database_outage(self, error: Exception) -> None:
        """Log the start of an outage, close the connections and restart a dead embedded database."""
        if self._connected_at:
            logger.warning("The %s cluster is waiting for the database: %s", self.name, error)
        self._connected_at = None
        connections.close_all()
        database.restart_if_stopped()

    def _stop_workers(self) -> None:
        """Kill the workers, requeue their jobs and delete the cluster's heartbeat."""
        interrupted = [
            process
            for process in self._workers
            if process.is_alive() or process.exitcode in _INTERRUPTION_EXIT_CODES
        ]
        for process in interrupted:
            process.kill()
            process.join()
        connections.close_all()  # a signal may have come in the middle of a query
        with suppress(*DATABASE_CONNECTION_ERRORS):  # then another cluster's sweep does it
            for process in interrupted:
                recovery.requeue_interrupted(process.pid)
            cluster_heartbeats.delete_heartbeat()
