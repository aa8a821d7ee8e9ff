"""Records withdrawals outside the database, so that restoring an older database cannot undo one."""

from django.db import connection

from apps.core.record_files import copy_to_backup_directories
from apps.dictionary.models import Signer
from apps.dictionary.withdrawn_footage import WITHDRAWAL_FILES, WithdrawalRecord
from apps.jobs.models import Job
from apps.jobs.task_names import TaskName


def record_withdrawals() -> None:
    """Write each missing withdrawal record, and copy it to the backup directories.

    `restore` also calls this on the database that it replaces, which may not be migrated.
    """
    signers = list(Signer.objects.exclude(withdrawn_at=None).only("name", "withdrawn_at"))
    erasure_ids = _get_erasure_signer_ids() if signers else set()
    WITHDRAWAL_FILES.save(
        WithdrawalRecord(
            signer.pk,
            signer.name_hash,
            str(signer.withdrawn_at),
            sorted(signer.recordings.values_list("digest", flat=True)),
            signer.pk in erasure_ids,
        )
        for signer in signers
    )
    copy_to_backup_directories()


def _get_erasure_signer_ids() -> set[int]:
    """Return the ids of the signers whose erasure has been requested."""
    with connection.cursor() as cursor:
        columns = connection.introspection.get_table_description(cursor, Signer._meta.db_table)
    if any(column.name == "erasure_requested_at" for column in columns):
        return set(Signer.objects.exclude(erasure_requested_at=None).values_list("pk", flat=True))
    # A version 1 database has a request only as a job row.
    return set(Job.objects.filter(task=TaskName.ERASE_SIGNER).values_list("arguments__pk", flat=True))
