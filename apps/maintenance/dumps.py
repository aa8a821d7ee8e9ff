"""Dumps and loads the database with PostgreSQL's own programs."""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.db import connection, transaction
from psycopg.conninfo import make_conninfo

from sanketvaani.errors import InputError
from sanketvaani.runtime.database import RESTORE_MARKER_TABLE
from sanketvaani.storage.scratch import create_scratch_directory
from sanketvaani.system import downloads


@contextmanager
def dump_database(path: Path) -> Iterator[None]:
    """Dump the database to `path`. Queries inside the context see exactly the dumped rows."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        cursor.execute("SELECT pg_export_snapshot()")
        options = ["--format=custom", f"--snapshot={cursor.fetchone()[0]}", f"--file={path}"]
        _run_program("pg_dump", *options, f"--exclude-table={RESTORE_MARKER_TABLE}", _build_dbname_option())
        yield


def load_dump(path: Path) -> None:
    """Replace every table with the dump at `path`, in one transaction.

    This leaves a marker table, which keeps the site from starting until `clear_restore_marker` is called.
    """
    tables = ", ".join(map(connection.ops.quote_name, connection.introspection.table_names()))
    with create_scratch_directory(Path(settings.MEDIA_ROOT)) as directory:
        full_script, script = directory / "whole.sql", directory / "script.sql"
        # Through a file, as a pipe that broke half way would still be committed.
        _run_program(
            "pg_restore", "--no-owner", "--no-privileges", "--no-comments", f"--file={full_script}", str(path)
        )
        with full_script.open("rb") as source, script.open("wb") as target:
            # Servers before version 17 do not know this setting.
            target.write(source.read(4096).replace(b"SET transaction_timeout = 0;", b""))
            shutil.copyfileobj(source, target)
        steps = [f"--command=DROP TABLE {tables} CASCADE"] if tables else []
        steps += [f"--command=CREATE TABLE {RESTORE_MARKER_TABLE} ()", f"--file={script}"]
        _run_program(
            "psql",
            "--no-psqlrc",
            "--single-transaction",
            "--set=ON_ERROR_STOP=1",
            *steps,
            _build_dbname_option(),
        )
    connection.close()  # it caches details of the dropped tables
    ContentType.objects.clear_cache()


def clear_restore_marker() -> None:
    """Drop the marker table of an unfinished restore."""
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE {RESTORE_MARKER_TABLE}")


def has_other_connections() -> bool:
    """Return whether another client is connected to the database.

    It polls for up to a second, because a closed connection stays listed briefly.
    """
    for _ in range(10):
        if not _has_other_backends():
            return False
        time.sleep(0.1)
    return True


def _has_other_backends() -> bool:
    """Return whether `pg_stat_activity` lists another client of this database and user."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
            "AND usename = current_user AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
        )
        return bool(cursor.fetchone()[0])


def _build_dbname_option() -> str:
    """Return the `--dbname` option for the site's database, without the password."""
    parameters = connection.get_connection_params()
    scalar_parameters = {name: value for name, value in parameters.items() if isinstance(value, str | int)}
    omitted = {"password": None, "prepare_threshold": None}  # the second is psycopg's, and unknown to libpq
    return "--dbname=" + make_conninfo("", **scalar_parameters | omitted)


def _run_program(program: str, *arguments: str) -> None:
    """Run the PostgreSQL `program`. Raise InputError with its stderr if it fails."""
    # The password is not among the arguments, which other users can read.
    password = connection.settings_dict["PASSWORD"]
    result = subprocess.run(
        [downloads.fetch_postgres_binaries() / program, *arguments],
        env=os.environ | ({"PGPASSWORD": password} if password else {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if result.returncode:
        raise InputError(f"{program} failed: {result.stderr.strip()[-400:]}")
