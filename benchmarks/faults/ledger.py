"""The record of a run's faults and acknowledged writes, and retries during outages."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

import requests
from django.db import connections

from apps.core.row_locks import DATABASE_CONNECTION_ERRORS
from sanketvaani.errors import StorageUnavailable

TIMEOUT_SECONDS = 300


@dataclass
class Ledger:
    """What a run did and what the site acknowledged, for comparison with the database at the end."""

    faults: Counter[str] = field(default_factory=Counter)
    during_work: Counter[str] = field(default_factory=Counter)
    retried: Counter[str] = field(default_factory=Counter)  # counts of failed jobs by error
    approvals: list[tuple[int, int]] = field(default_factory=list)  # acknowledged: line and video
    marks: list[tuple[int, str]] = field(default_factory=list)  # acknowledged: sentence and gloss
    downloads: int = 0
    violations: list[str] = field(default_factory=list)


def retry_during_outage[Result](step: Callable[[], Result]) -> Result:
    """Call `step` until it raises no outage error, or the timeout passes. `step` must be idempotent."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while True:
        try:
            return step()
        except (*DATABASE_CONNECTION_ERRORS, StorageUnavailable, requests.RequestException):
            if time.monotonic() > deadline:
                raise
            connections.close_all()
            time.sleep(0.3)


def wait_until(condition: Callable[[], object], description: str, timeout: float = TIMEOUT_SECONDS) -> None:
    """Poll `condition` until it is truthy. Raise `TimeoutError` after `timeout` seconds."""
    deadline = time.monotonic() + timeout
    while not retry_during_outage(condition):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Timed out after {timeout} s waiting for {description}.")
        time.sleep(0.2)
