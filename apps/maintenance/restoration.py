"""Restores a site from a backup, without undoing a withdrawal or any other restriction."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import cast

from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import ProgrammingError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import QuerySet
from django_q.models import OrmQ

from apps.api.models import Delivery
from apps.api.webhooks.queueing import schedule_delivery
from apps.consent.actions.erase_signer import erase_recordings
from apps.consent.actions.withdraw_signer import apply_withdrawal
from apps.consent.withdrawal_records import record_withdrawals
from apps.core import audit, record_files
from apps.core.file_registry import (
    get_directory,
    get_optional_files,
    get_required_files,
)
from apps.core.storage import get_media_store, get_store_name
from apps.dictionary.models import Recording, Signer
from apps.dictionary.originals import delete_originals, record_owner
from apps.dictionary.withdrawn_footage import WITHDRAWAL_FILES, WithdrawalRecord
from apps.jobs import queue
from apps.jobs.models import Job
from apps.maintenance import dumps
from apps.maintenance.backup_format import DUMP_NAME, Backup
from apps.maintenance.decisions.files import DECISION_FILES
from apps.maintenance.decisions.reapplying import reapply_decisions
from apps.maintenance.decisions.recording import KINDS, record_decisions
from sanketvaani.errors import InputError
from sanketvaani.runtime.database import RESTORE_MARKER_TABLE
from sanketvaani.storage.shared_store import map_concurrently
from sanketvaani.system.thread_pool import Progress, ignore_progress


@dataclass(frozen=True)
class RestoreResult:
    file_count: int
    withdrawn: list[str]  # since the backup
    erased: list[str]
    reapplied: dict[str, list[str]]  # the names of rows, by the label of each kind of decision


def restore_backup(
    backup: Backup, replace: bool, records_directory: Path | None, progress: Progress
) -> RestoreResult:
    """Replace the site's database and files with `backup`, and re-apply later withdrawals and decisions.

    `replace` allows a site that has data. `records_directory` holds records besides those beside the backup.
    Nothing changes until every check has passed. An interrupted restore can be run again.
    """
    default_directory = backup.directory.parent / record_files.DIRECTORY
    directories = [
        directory for directory in (default_directory, records_directory) if directory and directory.is_dir()
    ]
    if (records_directory or default_directory) not in directories:
        raise InputError(
            f"The record of withdrawals is not at {records_directory or default_directory}. "
            "Give its directory with --withdrawals."
        )
    copied_withdrawals = [
        record for directory in directories for record in WITHDRAWAL_FILES.load_copies(directory)
    ]
    copied_decisions = [
        record for directory in directories for record in DECISION_FILES.load_copies(directory)
    ]
    _require_replaceable_database(replace)
    progress(0, 3, "Checking the backup")
    _require_intact_backup(backup)
    get_media_store().check_writable()
    _record_current_site(backup)
    WITHDRAWAL_FILES.save(copied_withdrawals)
    DECISION_FILES.save(copied_decisions)
    withdrawals, decisions = WITHDRAWAL_FILES.load(), DECISION_FILES.load()

    progress(1, 3, "Restoring the database")
    dumps.load_dump(backup.directory / DUMP_NAME)
    call_command("migrate", verbosity=0, interactive=False)
    _requeue_messages()
    Session.objects.all().delete()  # any of them may have been ended since
    backup_time, actor = backup.manifest.get_time(), _get_actor()
    record_decisions(as_of=backup_time)  # a backup may predate the records of its decisions
    withdrawn, erased = _reapply_withdrawals(withdrawals, cast(User, actor))
    reapplied = reapply_decisions(decisions, backup_time, actor)
    # Files come last, so that erased footage is never restored.
    progress(2, 3, "Restoring files")
    for path in get_optional_files():
        if get_directory(path).is_stored_in_parts:
            get_media_store().delete_files(part.path for part in get_media_store().list_parts(path))
    paths = [
        path
        for path in (*get_required_files(), *get_optional_files())
        if get_store_name(path) in backup.manifest.checksums
    ]
    map_concurrently(partial(restore_file, backup), paths)
    with suppress(OSError):  # a backup may be on a disk that cannot be written
        record_files.register_backup_directory(default_directory)
    message = f"Restored the backup {backup.manifest.made_at}."
    audit.record_action(None, audit.get_command_user(), message, action="backup.restore")
    dumps.clear_restore_marker()
    return RestoreResult(len(paths), withdrawn, erased, reapplied)


def restore_file(backup: Backup, path: Path) -> None:
    """Copy the file for the store path `path` from `backup` into the store."""
    with get_media_store().write_file(path) as temporary_path:
        shutil.copyfile(backup.directory / get_store_name(path), temporary_path)


def _require_replaceable_database(replace: bool) -> None:
    """Raise InputError if the database is in use, or if it has data and `replace` is false."""
    if dumps.has_other_connections():
        raise InputError(
            "Another client is connected to the database. Stop the web server and every worker first."
        )
    tables = connection.introspection.table_names()
    querysets: list[QuerySet] = [User.objects.exclude(username=audit.COMMAND_USERNAME), Signer.objects.all()]
    has_rows = (rows.exists() for rows in querysets if rows.model._meta.db_table in tables)
    is_foreign = tables and "django_migrations" not in tables
    if not (replace or RESTORE_MARKER_TABLE in tables) and (is_foreign or any(has_rows)):
        raise InputError("This site has data. To overwrite it with the backup, add --replace.")


def _require_intact_backup(backup: Backup) -> None:
    """Raise InputError if `backup` is from a newer version or fails a checksum."""
    if set(map(tuple, backup.manifest.migrations)) - MigrationLoader(None).disk_migrations.keys():
        raise InputError("A newer version of SanketVaani made this backup. Upgrade first.")
    names = list(dict.fromkeys([DUMP_NAME, *backup.manifest.checksums]))
    intact = map_concurrently(backup.is_intact, names)
    if damaged := [name for name, is_intact in zip(names, intact, strict=True) if not is_intact]:
        raise InputError(
            "The backup is damaged, so nothing was changed. "
            f"{len(damaged)} of its files are missing or do not "
            f"match their checksums. First: {damaged[0]}"
        )


def _record_current_site(backup: Backup) -> None:
    """Write the records that are still missing for the database about to be replaced."""
    steps: list[Callable[[], object]] = [record_withdrawals, partial(_record_newer_owners, backup)]
    if (
        RESTORE_MARKER_TABLE not in connection.introspection.table_names()
    ):  # an interrupted restore decided nothing
        steps += [partial(record_decisions, [kind]) for kind in KINDS]
    for step in steps:
        with suppress(ProgrammingError):  # a new database has no tables, and a damaged one may lack some
            step()


def _record_newer_owners(backup: Backup) -> None:
    """Write owner files for the originals that lose their rows, so that erasing another signer spares
    them.
    """
    for recording in Recording.objects.select_related("signer").only("digest", "signer__name"):
        if get_store_name(recording.path) not in backup.manifest.checksums:
            record_owner(recording)


@transaction.atomic
def _requeue_messages() -> None:
    """Replace all queue messages, because the backup's may be signed with another secret key."""
    OrmQ.objects.all().delete()
    for job in Job.objects.filter(state=Job.State.QUEUED).order_by("id"):
        queue.post_job_message(job)
    for delivery in Delivery.objects.filter(state=Delivery.State.PENDING):
        schedule_delivery(delivery)


def _get_actor() -> User | None:
    """Return the user in whose name decisions are re-applied. A site with no user has no page."""
    actor = User.objects.order_by("-is_superuser", "-is_active", "pk").first()
    if actor:
        actor.is_superuser = actor.is_active = True  # never saved; the actions check permissions
    return actor


def _reapply_withdrawals(records: Iterable[WithdrawalRecord], user: User) -> tuple[list[str], list[str]]:
    """Re-apply each withdrawal and erasure. Return the names of the withdrawn and of the erased signers."""
    withdrawn, to_erase = [], set()
    for record in records:
        with transaction.atomic():
            signer = _resolve_signer(record)
            moved = signer and _get_withdrawn_recordings(record).exclude(signer=signer).update(signer=signer)
            if signer and (moved or not signer.withdrawn_at):
                apply_withdrawal(user, signer, datetime.fromisoformat(record.withdrawn_at))
                withdrawn.append(str(signer))
        if record.erase:
            referenced = Recording.objects.filter(digest__in=record.recordings).values_list(
                "digest", flat=True
            )
            delete_originals({*record.recordings} - {*referenced})  # newer than the backup
            to_erase |= {signer} if signer and signer.recordings.exists() else set()
    for signer in to_erase:
        erase_recordings(ignore_progress, signer)
    return sorted(set(withdrawn)), sorted(map(str, to_erase))


def _get_withdrawn_recordings(record: WithdrawalRecord) -> QuerySet[Recording]:
    """Return the recordings in `record`, except any imported again after the withdrawal."""
    return Recording.objects.filter(digest__in=record.recordings, created_at__lt=record.withdrawn_at)


def _resolve_signer(record: WithdrawalRecord) -> Signer | None:
    """Return the signer to withdraw for `record`, or None if the database has neither them nor their
    footage.

    The id alone is not enough: an earlier restore may have freed it for someone else. If the footage belongs
    to a signer who has not withdrawn, an unnamed signer is created for it.
    """
    owners = Signer.objects.filter(pk__in=_get_withdrawn_recordings(record).values("signer"))
    signer = Signer.objects.filter(pk=record.signer).first()
    if signer and (signer in owners or signer.name_hash == record.name_hash != ""):
        return signer
    if not owners.exists():
        return None
    # The backup has their footage under another signer, who has not withdrawn.
    return owners.exclude(withdrawn_at=None).first() or Signer.objects.create()
