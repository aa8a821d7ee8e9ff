"""Posts django-q messages, and lets each worker consume them one at a time.

django-q's own pusher prefetches messages, so a busy machine would keep work from idle ones.
"""

import logging
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.db import connections
from django.db.models import Expression
from django_q.brokers.orm import ORM
from django_q.models import OrmQ
from django_q.signing import BadSignature, SignedPackage
from django_q.tasks import async_task

from apps.core.row_locks import LockNamespace, release_lock, try_acquire_lock
from apps.jobs.registry import get_task
from apps.jobs.task_names import TaskName

logger = logging.getLogger(__name__)

_TABLE = OrmQ._meta.db_table
_DUE_MESSAGES_SQL = f"FROM {_TABLE} WHERE key = %s AND lock <= now()"
_MAX_WORKER_COUNT = 1000
_RETRY_DELAY = timedelta(seconds=10)


def post_message(task: TaskName, argument: int | str, cluster: str, due_at: datetime | Expression) -> None:
    """Queue a call of `task(argument)` on `cluster`, to run from `due_at`.

    The broker is a table, so the message appears when the caller's transaction commits.
    """
    async_task(task.value, argument, cluster=cluster, broker=_DelayedBroker(cluster, due_at))


def _run_task(name: str, argument: int | str) -> None:
    """Call the task that is registered as `name` with `argument`."""
    get_task(name)(argument)


class _DelayedBroker(ORM):
    """django-q's ORM broker, with messages that stay invisible until `due_at`."""

    def __init__(self, cluster: str, due_at: datetime | Expression) -> None:
        super().__init__(cluster)
        self._due_at = due_at

    def enqueue(self, task: str) -> int:
        return OrmQ.objects.create(key=self.list_key, payload=task, lock=self._due_at).pk


class QueueConsumer:
    """Consumes one cluster's messages.

    A message stays in the table until it is acknowledged, locked by a connection that no task can close.
    """

    def __init__(self, cluster: str) -> None:
        self._cluster = cluster
        self._database = connections.create_connection("default")

    def receive_message(self) -> dict[str, Any] | None:
        """Lock and return the oldest due message that no other worker holds, or None."""
        for (pk,) in self._fetch_rows(
            f"SELECT id {_DUE_MESSAGES_SQL} ORDER BY id LIMIT {_MAX_WORKER_COUNT}", self._cluster
        ):
            if not try_acquire_lock(self._database, LockNamespace.MESSAGE, pk):
                continue
            try:
                # Another worker may have finished it since it was listed.
                for (payload,) in self._fetch_rows(
                    f"SELECT payload {_DUE_MESSAGES_SQL} AND id = %s", self._cluster, pk
                ):
                    message = SignedPackage.loads(payload)
                    # django-q would import `func` as a dotted path, but it is a task name.
                    return message | {"ack_id": pk, "func": partial(_run_task, message["func"])}
            except BadSignature:
                logger.error("Message %s was signed with another secret key than this machine's.", pk)
                self._reschedule_message(pk)
            release_lock(self._database, LockNamespace.MESSAGE, pk)
        return None

    def acknowledge_message(self, message: dict[str, Any]) -> None:
        """Delete `message` if its task succeeded, or reschedule it if not, and release its lock."""
        pk = message["ack_id"]
        if message["success"]:
            self._fetch_rows(f"DELETE FROM {_TABLE} WHERE id = %s RETURNING id", pk)
        else:
            logger.error("Message %s failed, and will be retried: %s", pk, message["result"])
            self._reschedule_message(pk)
        release_lock(self._database, LockNamespace.MESSAGE, pk)

    def close(self) -> None:
        self._database.close()

    def _reschedule_message(self, pk: int) -> None:
        """Make message `pk` due again after _RETRY_DELAY."""
        self._fetch_rows(
            f"UPDATE {_TABLE} SET lock = now() + %s WHERE id = %s RETURNING id", _RETRY_DELAY, pk
        )

    def _fetch_rows(self, query: str, *values: Any) -> list[Any]:
        """Run `query` with `values` on the consumer's own connection, and return all rows."""
        with self._database.cursor() as cursor:
            cursor.execute(query, values)
            return cursor.fetchall()
