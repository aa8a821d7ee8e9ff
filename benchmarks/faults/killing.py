"""Select one of the site's own processes, and kill it while a job is running."""

import random
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

import psutil
from django.db.models.functions import Now

from apps.jobs.models import Job
from benchmarks.faults.ledger import Ledger, retry_during_outage
from benchmarks.faults.site import Site

# Kills of each kind per 200. Processes that take seconds to restart are killed less often.
KILL_WEIGHTS = {
    "cpu worker": 90,
    "web worker": 40,
    "database server": 22,
    "database connection": 22,
    "webhook worker": 12,
    "web server": 10,
    "cpu cluster": 4,
}
_JOB_TIMEOUT_SECONDS = 20


def generate_process_kinds(rng: random.Random) -> Iterator[str]:
    """Yield process kinds in proportion to `KILL_WEIGHTS`.

    One of each kind that restarts quickly comes first, so that a short run covers them all.
    """
    first = ["cpu worker", "database server", "web worker", "database connection", "web server"]
    yield from first
    while True:
        weighted_kinds = [
            kind for kind, count in KILL_WEIGHTS.items() for _ in range(count - (kind in first))
        ]
        yield from rng.sample(weighted_kinds, len(weighted_kinds))


def kill_process(kind: str, site: Site, ledger: Ledger, selector: float) -> None:
    """Kill one process of `kind`, waiting for a running job first.

    `selector`, from 0 to 1, selects among the processes of that kind.
    """
    deadline = time.monotonic() + _JOB_TIMEOUT_SECONDS
    while True:
        workers, candidates = site.find_processes("django", "work", "cpu"), _find_candidates(kind, site)
        busy = retry_during_outage(_get_busy_pids) & {process.pid for process in workers}
        if busy and kind == "cpu worker":
            candidates = [process for process in candidates if process.pid in busy]
        if candidates and (busy or time.monotonic() > deadline):
            with suppress(psutil.NoSuchProcess):
                candidates[int(selector * len(candidates))].kill()
                ledger.faults[kind] += 1
                ledger.during_work[kind] += bool(busy)
                return
        if time.monotonic() > deadline + 120:
            raise TimeoutError(f"No {kind} restarted before the timeout.")
        time.sleep(0.15)


def _find_candidates(kind: str, site: Site) -> list[psutil.Process]:
    if kind == "database server":
        return site.find_database_processes()[:1]
    if kind == "database connection":  # PostgreSQL then ends all the others, and recovers
        return site.find_database_processes()[1:]
    arguments = {
        "cpu": ("django", "work", "cpu"),
        "webhook": ("django", "work", "webhooks"),
        "web": ("gunicorn",),
    }[kind.split()[0]]
    processes = site.find_processes(*arguments)
    return processes[1:] if kind.endswith("worker") else processes[:1]


def _get_busy_pids() -> set[int]:
    """Return the pids of workers that are running an import or a render."""
    running_jobs = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__gt=Now() - timedelta(seconds=1))
    names = running_jobs.filter(task__regex="import_|render_request").values_list("worker", flat=True)
    return {int(name.rpartition(":")[2]) for name in names}
