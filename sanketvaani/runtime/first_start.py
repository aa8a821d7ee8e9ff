"""Gives a new site its first administrator and content."""

from pathlib import Path

from django.db import transaction

from sanketvaani.runtime.database_locks import Lock, lock_until_commit
from sanketvaani.runtime.startup_hooks import run_setup_hooks


@transaction.atomic
def set_up_site(signs: Path | None) -> list[str]:
    """Run the apps' setup hooks, and return their lines of output. Concurrent starts run one at a time."""
    lock_until_commit(Lock.SETTING_UP)
    return run_setup_hooks(signs)
