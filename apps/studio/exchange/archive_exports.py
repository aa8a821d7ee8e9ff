"""Request, write and serve the archives that administrators export."""

import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from apps.core import audit
from apps.core.permissions import require_permission
from apps.core.storage import get_derived_store
from apps.jobs.models import Job
from apps.jobs.queue import enqueue_unique
from apps.jobs.task_names import TaskName
from apps.studio.exchange.archives import PERMISSION, compute_consent_hash, write_archive
from apps.studio.models import Export
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress


@transaction.atomic
def request_export(user: User, kind: str, **options: bool) -> Export:
    """Queue an export, or return the active one that has the same `kind` and `options`.

    `options` are `with_sound` and `with_dropped_takes`.
    """
    require_permission(user, PERMISSION)
    enabled: dict[str, Any] = {name: True for name, is_enabled in options.items() if is_enabled}
    title = ", ".join([f"Export {Export.Kind(kind).label}", *(name.replace("_", " ") for name in enabled)])
    job, _ = enqueue_unique(TaskName.EXPORT_ARCHIVE, title=title, user=user, kind=kind, **enabled)
    export, is_new = Export.objects.get_or_create(job=job, defaults={"kind": kind, **enabled})
    if is_new:
        audit.record_action(user, job, "Asked for an export of originals.", action="export.request")
    return export


def write_export(export: Export, progress: Progress) -> list[str]:
    """Write the archive of `export` to storage, and return the lines of its report.

    Older archives of the same kind are deleted, as each is as large as the originals.
    """
    older_paths = [file.path for file in get_derived_store().list_files(get_derived_store().root / "exports")]
    export.storage_key = secrets.token_hex(20)
    with get_derived_store().write_file(export.path) as scratch:
        summary = write_archive(
            export.kind,
            scratch,
            progress,
            with_sound=export.with_sound,
            with_dropped_takes=export.with_dropped_takes,
        )
    export.recording_ids, export.consent_hash = summary.recording_ids, summary.consent_hash
    export.save(update_fields=["storage_key", "recording_ids", "consent_hash"])
    get_derived_store().delete_files(
        path for path in older_paths if path.name.endswith(f".{export.kind}.zip")
    )
    return summary.report_lines


def fetch_archive(export: Export) -> Path:
    """Return the local path of the archive of a finished `export`.

    Raises InputError if the file is missing. If consent has changed, deletes the file and raises InputError.
    """
    if not _has_current_consent(export):
        get_derived_store().delete_files([export.path])
        raise InputError(
            "A permission or credit has changed since this export, or a sign was recalled. Export again."
        )
    if not get_derived_store().fetch_file(export.path):
        raise InputError("This export has been replaced or removed. Export again.")
    return export.path


def get_valid_export_keys() -> Iterator[str]:
    """Yield the storage key of each finished export whose consent is unchanged."""
    for export in Export.objects.filter(job__state=Job.State.DONE).exclude(storage_key=""):
        if _has_current_consent(export):
            yield export.storage_key


def _has_current_consent(export: Export) -> bool:
    return compute_consent_hash(export.recording_ids) == export.consent_hash
