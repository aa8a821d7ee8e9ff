"""Named PostgreSQL advisory locks, which exclude processes on other machines too."""

import zlib
from enum import Enum

from django.db import connection


class Lock(Enum):
    """Each key is a pair of integers, so it never collides with a row lock, whose key is a single one."""

    MIGRATING = (1, 0)
    SETTING_UP = (1, 1)
    ADMINISTRATORS = (1, 2)
    PINNING = (2, 0)
    IMPORTING = (3, 0)
    REPORTING = (4, 0)
    ENQUEUING = (5, 0)


def lock_until_commit(lock: Lock, shared: bool = False, scope: str = "") -> None:
    """Block until the advisory lock is acquired, and hold it until the transaction ends.

    A `shared` lock excludes only exclusive holders. Each `scope` of `lock` is a separate lock.
    """
    assert connection.in_atomic_block, "lock_until_commit requires an open transaction."
    function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
    namespace, key = lock.value
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s, %s)", (namespace, key ^ (zlib.crc32(scope.encode()) >> 1)))
