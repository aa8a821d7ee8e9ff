"""Advisory locks on rows. Each ends with its connection, which tells a dead worker from a slow one."""

from enum import IntEnum

from django.db import InterfaceError, OperationalError
from django.db.backends.base.base import BaseDatabaseWrapper

DATABASE_CONNECTION_ERRORS = (OperationalError, InterfaceError)

# Without keepalives, the server would keep the locks of a machine that has dropped off the network for hours.
_KEEPALIVE_SQL = (
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4; "
    "SET tcp_user_timeout = 30000"
)


class LockNamespace(IntEnum):
    """The top bits of a lock's key, above the row's id."""

    JOB = 0
    MESSAGE = 1 << 56
    PART = 2 << 56


def try_acquire_lock(database: BaseDatabaseWrapper, namespace: LockNamespace, pk: int) -> bool:
    """Lock row `pk` until it is released or the connection ends. Return False if another holds it."""
    with database.cursor() as cursor:
        cursor.execute(_KEEPALIVE_SQL)
    return _call_lock_function(database, "pg_try_advisory_lock", namespace + pk)


def try_acquire_transaction_lock(database: BaseDatabaseWrapper, namespace: LockNamespace, pk: int) -> bool:
    """Lock row `pk` until the transaction ends. Return False if another connection holds it."""
    return _call_lock_function(database, "pg_try_advisory_xact_lock", namespace + pk)


def release_lock(database: BaseDatabaseWrapper, namespace: LockNamespace, pk: int) -> None:
    """Release a lock that `try_acquire_lock` took on the same connection."""
    _call_lock_function(database, "pg_advisory_unlock", namespace + pk)


def _call_lock_function(database: BaseDatabaseWrapper, function: str, key: int) -> bool:
    """Call the PostgreSQL advisory lock `function` with `key`, and return its result."""
    with database.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s::bigint)", [key])
        return cursor.fetchone()[0]
