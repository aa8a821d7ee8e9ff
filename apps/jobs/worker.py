"""One worker process: django-q's worker loop, fed by a queue consumer of its own."""

import multiprocessing
import os
import signal
import sys
import time
from threading import Thread
from typing import Any

from django.conf import settings
from django.db import connections
from django_q.worker import worker

from apps.core.row_locks import DATABASE_CONNECTION_ERRORS
from apps.jobs.messages import QueueConsumer
from apps.jobs.subtasks import run_next_subtask
from sanketvaani.runtime import environment, postgres
from sanketvaani.runtime.startup_hooks import run_worker_hooks
from sanketvaani.system import thread_pool

_POLL_SECONDS = 0.08
_RECONNECT_SECONDS = 0.5


def run_worker(cluster: str) -> None:
    """Set this process's priority, run its start-up hooks, and run the tasks of `cluster` forever."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the cluster stops its workers, and requeues their jobs
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_exit_with_parent, daemon=True).start()
    os.nice(settings.CLUSTERS[cluster]["nice"])
    if settings.CLUSTERS[cluster].get("idle"):
        # Whatever its nice value, a thread can keep a core to itself while two others share one.
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    thread_pool.set_thread_count(settings.WORKER_THREADS)
    # After the fork, because torch hangs in a process that was forked after using it.
    run_worker_hooks(cluster)
    adapter = _QueueAdapter(cluster)
    worker(adapter, adapter, multiprocessing.Value("f", -1), timeout=None)


class _QueueAdapter:
    """Replaces django-q's task and result queues, whose locks a killed worker would never release."""

    def __init__(self, cluster: str) -> None:
        self._cluster = cluster
        self._consumer = QueueConsumer(cluster)

    def get(self) -> dict[str, Any]:
        """Block until a message is due and return it. Meanwhile, run subtasks of other workers' jobs."""
        while True:
            try:
                if message := self._consumer.receive_message():
                    return message
                if not run_next_subtask(self._cluster):
                    time.sleep(_POLL_SECONDS)
            except DATABASE_CONNECTION_ERRORS:
                self._reset_connections()

    def put(self, message: dict[str, Any]) -> None:
        """Acknowledge `message`, to which django-q has added its task's outcome."""
        try:
            self._consumer.acknowledge_message(message)
        except DATABASE_CONNECTION_ERRORS:
            self._reset_connections()

    def _reset_connections(self) -> None:
        """Close every database connection, and sleep before the next attempt to connect."""
        self._consumer.close()
        connections.close_all()
        time.sleep(_RECONNECT_SECONDS)


def _exit_with_parent() -> None:
    """Block until the cluster's process dies. Then exit, stopping the embedded database if it is unused."""
    cluster = multiprocessing.parent_process()
    assert cluster
    cluster.join()
    if environment.is_database_embedded():
        os.execv(sys.executable, [sys.executable, "-P", "-m", postgres.__name__])
    os._exit(1)
