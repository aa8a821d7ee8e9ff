"""Distributes one job's items among idle workers. The job's own worker runs whatever they leave."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from django.db import connections
from django.db.models import QuerySet
from django_q.signing import SignedPackage

from apps.core.compiled_queries import CompiledQuery
from apps.core.row_locks import LockNamespace, release_lock, try_acquire_lock
from apps.jobs import claims
from apps.jobs.models import Job, Part
from apps.jobs.registry import get_task

logger = logging.getLogger(__name__)


_POLL_INTERVAL_SECONDS = 0.05


def distribute_subtasks[Item](
    items: Sequence[Item],
    run_locally: Callable[[Item], None],
    remote_task: str,
    report_remaining: Callable[[list[Item]], None],
) -> None:
    """Process each of `items`, with `run_locally` or with the task `remote_task` on an idle worker.

    Block until all are done. Items are pickled, and processing one twice must be harmless. `report_remaining`
    is called with the items that are not done yet.
    """
    claim = claims.current_claim.get()
    if not claim or len(items) < 2:
        for index, item in enumerate(items):
            report_remaining(list(items[index:]))
            run_locally(item)
        return report_remaining([])
    parts = Part.objects.filter(job=claim.job_id)
    parts.delete()  # left by an earlier attempt
    created_parts = Part.objects.bulk_create(
        (Part(job_id=claim.job_id, task=remote_task, item=SignedPackage.dumps(item)) for item in items), 100
    )
    items_by_id = {part.pk: item for part, item in zip(created_parts, items, strict=True)}
    parts = parts.filter(pk__in=items_by_id)
    try:
        while remaining_ids := list(parts.values_list("pk", flat=True)):
            report_remaining([items_by_id[pk] for pk in remaining_ids])
            with _lock_next_part(parts) as part:
                if part:
                    run_locally(items_by_id[part.pk])
                    part.delete()
                else:
                    time.sleep(_POLL_INTERVAL_SECONDS)
    finally:
        parts.delete()
    return report_remaining([])


def run_next_subtask(cluster: str) -> bool:
    """Run one subtask of any running job of `cluster`. Return False if none is available."""
    if not _query_any_part():  # as nearly always, and each idle worker asks many times a second
        return False
    untried_parts = Part.objects.filter(job__cluster=cluster, job__state=Job.State.RUNNING, tried=False)
    with _lock_next_part(untried_parts) as part:
        if not part:
            return False
        # If it fails or kills this worker, the job's own worker runs it, and records the error.
        Part.objects.filter(pk=part.pk).update(tried=True)
        try:
            get_task(part.task)(SignedPackage.loads(part.item))
        except Exception as error:
            logger.warning(
                "A subtask of job %s failed, so the job's own worker will run it: %r", part.job_id, error
            )
        else:
            part.delete()
    return True


@CompiledQuery
def _query_any_part() -> QuerySet[Part, tuple[int]]:
    return Part.objects.order_by().values_list("id")[:1]


@contextmanager
def _lock_next_part(parts: QuerySet[Part]) -> Iterator[Part | None]:
    """Yield the first of `parts` that no other worker holds, locked for the block, or None."""
    database = connections["default"]
    for pk in parts.values_list("pk", flat=True):
        if try_acquire_lock(database, LockNamespace.PART, pk):
            try:
                if part := parts.filter(pk=pk).first():  # unless it was finished since it was listed
                    yield part
                    return
            finally:
                release_lock(database, LockNamespace.PART, pk)
    yield None
