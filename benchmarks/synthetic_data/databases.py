"""Additional databases on the benchmarks' Postgres server."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, connections


@contextmanager
def use_database(name: str) -> Iterator[Any]:
    """Make the database `name` Django's default, and yield its connection."""
    previous_connection, new_connection = connections["default"], connection.copy()
    new_connection.settings_dict["NAME"] = name
    connections["default"] = new_connection
    try:
        yield new_connection
    finally:
        new_connection.close()
        connections["default"] = previous_connection


@contextmanager
def create_database(name: str, template: str) -> Iterator[Any]:
    """Recreate the database `name` from `template`, use it as the default, and analyse it on exit."""
    with connection.cursor() as cursor:
        cursor.execute(f"DROP DATABASE IF EXISTS {name}")
        cursor.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    with use_database(name) as new_connection:
        yield new_connection
        with new_connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")  # as autovacuum eventually would
