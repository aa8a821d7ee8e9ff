"""Compiles and prepares frequent queries once, because building and planning take longer than running."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import psycopg
from django.db import connection
from django.db.models import BooleanField, Expression, Field, Func, QuerySet


class BindParameter(Expression):
    """A named placeholder, whose value is passed each time the compiled query runs."""

    def __init__(self, name: str, output_field: Field) -> None:
        super().__init__(output_field)
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


def equals_any(column: str | Expression, name: str) -> Func:
    """Return the condition that `column` equals an item of the list parameter called `name`."""
    parts = column, BindParameter(name, Field())
    return Func(*parts, template="%(expressions)s)", arg_joiner=" = ANY(", output_field=BooleanField())


class CompiledQuery:
    """Decorates a function that builds a queryset, and caches its SQL."""

    def __init__(self, build_queryset: Callable[[], QuerySet[Any, Any]]) -> None:
        self._build_queryset = build_queryset

    @cached_property
    def _statement(self) -> tuple[str, tuple[Any, ...]]:
        return self._build_queryset().query.sql_with_params()

    def __call__(self, **values: Any) -> list[tuple[Any, ...]]:
        """Run the query with `values` for its bind parameters. Return raw rows, with JSON as text."""
        sql, params = self._statement
        with connection.cursor() as cursor:
            # psycopg prepares a statement only if the server binds its parameters.
            cursor.cursor = psycopg.Cursor(connection.connection)
            cursor.execute(
                sql, [values[param.name] if isinstance(param, BindParameter) else param for param in params]
            )
            return cursor.fetchall()
