"""Erases a withdrawn signer's originals and everything derived from them. Erasure is idempotent."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models.functions import Now

from apps.consent.leftover_files import announce_erasure
from apps.consent.withdrawal_records import record_withdrawals
from apps.core import audit
from apps.core.file_registry import find_stale_files, get_declarations
from apps.core.permissions import require_permission
from apps.core.storage import get_derived_store, get_media_store
from apps.dictionary.models import Signer
from apps.dictionary.originals import find_erasable_orphans
from apps.jobs.models import Job
from apps.jobs.queue import enqueue_job
from apps.jobs.task_names import TaskName
from apps.signing.pinned import delete_unused_pieces
from sanketvaani.errors import InputError
from sanketvaani.storage.scratch import remove_abandoned_directories
from sanketvaani.system.thread_pool import Progress


@transaction.atomic
def request_erasure(user: User, signer: Signer) -> Job:
    """Record the request and enqueue the erasure. Raise InputError unless `signer` has withdrawn."""
    require_permission(user, "dictionary.delete_signer")
    if not signer.withdrawn_at:
        raise InputError("Record the signer's withdrawal first.")
    _mark_erasure_requested(signer)
    audit.record_action(
        user, signer, "Asked for all of their footage to be erased.", action="signer.request_erasure"
    )
    transaction.on_commit(record_withdrawals, robust=True)
    return enqueue_job(TaskName.ERASE_SIGNER, title=f"Erase {signer}", user=user, pk=signer.pk)


def erase_signer(progress: Progress, pk: int) -> dict[str, int]:
    """Erase the signer's footage, and every original without a row that may be theirs."""
    signer = Signer.objects.get(pk=pk, withdrawn_at__isnull=False)
    orphans = find_erasable_orphans(get_media_store(), [signer])
    get_media_store().delete_files(orphans)
    return erase_recordings(progress, signer) | {"originals with no recording": len(orphans)}


def erase_recordings(progress: Progress, signer: Signer) -> dict[str, int]:
    """Erase the recordings of `signer` and everything derived from them, and return the row counts."""
    store = get_media_store()
    progress(0, 3, "Erasing originals")
    _mark_erasure_requested(signer)  # `restore` erases without a request
    record_withdrawals()
    # Files are deleted before their rows, or an interruption would leave files that no row references.
    for app in get_declarations():
        store.delete_files(app.find_footage_files(signer))
    counts: dict[str, int] = {}
    with transaction.atomic():
        for app in reversed(get_declarations()):
            counts.update(app.delete_footage_rows(signer))
    progress(1, 3, "Erasing video")
    delete_unused_pieces()
    progress(2, 3, "Emptying caches")
    # Any stale file may show this signer. Files that other renders use have live keys, and stay.
    store.delete_files(file.path for file in find_stale_files())
    store.invalidate_caches([get_derived_store().root, store.root / "pinned"])
    remove_abandoned_directories(store.root)
    announce_erasure()
    return counts


def _mark_erasure_requested(signer: Signer) -> None:
    Signer.objects.filter(pk=signer.pk, erasure_requested_at=None).update(erasure_requested_at=Now())
