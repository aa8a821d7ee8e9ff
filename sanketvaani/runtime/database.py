"""Prepares the site's database, embedded or external, for a command."""

import logging
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection, connections
from django.db.migrations.executor import MigrationExecutor

from sanketvaani.errors import InputError
from sanketvaani.runtime import environment, postgres
from sanketvaani.runtime.database_locks import Lock

logger = logging.getLogger(__name__)

MIN_PGVECTOR_VERSION = "0.8"  # the first with `hnsw.iterative_scan`
RESTORE_MARKER_TABLE = (
    "restore_unfinished"  # exists until withdrawals have been applied to a restored database
)


@contextmanager
def prepare_database(
    *, should_migrate: bool = True, should_wait: bool = False, creates_tables: bool = False
) -> Iterator[None]:
    """Keep the database running for the block, and apply pending migrations first if `should_migrate`.

    If `should_wait`, block until the database accepts connections. `creates_tables` checks pgvector for a
    command that migrates by itself.
    """
    with postgres.run_server() if environment.is_database_embedded() else nullcontext():
        try:
            if should_wait:
                _wait_for_connection()
            if should_migrate or creates_tables:
                require_pgvector()
            if should_migrate:
                if RESTORE_MARKER_TABLE in connection.introspection.table_names():
                    raise InputError("A restore has not finished. Run “sanketvaani restore” again.")
                _apply_migrations()
            yield
        finally:
            connections.close_all()


def require_pgvector() -> None:
    """Raise InputError unless the database has, or can create, a recent enough `vector` extension."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT default_version, installed_version FROM pg_available_extensions WHERE name = 'vector'"
        )
        available, installed = cursor.fetchone() or (None, None)
    requirement = f"SanketVaani needs pgvector {MIN_PGVECTOR_VERSION} or later"
    if not available:
        raise InputError(f"{requirement}, but the database server has none. Install it there.")
    if _parse_version(available) < _parse_version(MIN_PGVECTOR_VERSION):
        raise InputError(f"{requirement}, but the database server has {available}. Upgrade it there.")
    if installed and _parse_version(installed) < _parse_version(MIN_PGVECTOR_VERSION):
        raise InputError(
            f"{requirement}, but the database uses {installed}. Run in it: ALTER EXTENSION vector UPDATE"
        )


def _parse_version(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def restart_if_stopped() -> None:
    """Start the embedded database if it has died. A failure, as on a full disk, is only logged."""
    if environment.is_database_embedded():
        try:
            postgres.ensure_started()
        except (InputError, OSError) as error:
            logger.error("%s", error)


def _wait_for_connection() -> None:
    """Block until the database accepts a connection, logging each change of error."""
    last_error = ""
    while True:
        try:
            return connection.ensure_connection()
        except OperationalError as error:
            if last_error != (last_error := str(error)):
                logger.warning("Waiting for the database: %s", last_error)
            time.sleep(1)


@contextmanager
def lock_migrations() -> Iterator[None]:
    """Hold the migration lock for the block, once no other command on any machine holds it."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s, %s)", Lock.MIGRATING.value)
    try:
        yield
    finally:
        connection.close()  # releases the lock


@lock_migrations()
def _apply_migrations() -> None:
    """Apply any pending migrations. Raise InputError if the database refuses one."""
    try:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)
    except DatabaseError as error:
        raise InputError(f"Cannot set up the database: {error}") from error
