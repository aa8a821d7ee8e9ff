"""The `doctor` command."""

from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from apps.core import audit
from apps.core.storage import get_store_name
from apps.maintenance import doctor
from apps.maintenance.backup_format import Backup
from sanketvaani.errors import InputError
from sanketvaani.runtime.console import show_progress_bar


class Command(BaseCommand):
    help = "Check the database against storage, and rebuild derived files. The site may be running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--check", action="store_true", help="Only report; change nothing.")
        parser.add_argument("--quick", action="store_true", help="Do not read files to look for damage.")
        parser.add_argument("--from", type=Path, dest="backup", help="A backup to restore lost files from.")
        parser.add_argument(
            "--remove-orphans", action="store_true", help="Delete files that no row references."
        )

    def handle(
        self, *args: Any, check: bool, quick: bool, backup: Path | None, remove_orphans: bool, **_: Any
    ) -> None:
        if check and (backup or remove_orphans):
            raise InputError("--check changes nothing, so it cannot be used with --from or --remove-orphans.")
        source, repair_messages = backup and Backup.find_latest(backup), []
        failures: list[str] = []
        with show_progress_bar() as progress:
            findings = doctor.check_storage(progress, quick)
            if source:
                repair_messages.append(
                    f"Files taken from the backup: {doctor.repair_from_backup(source, findings)}."
                )
            if remove_orphans:
                repair_messages.append(f"Orphans removed: {doctor.remove_orphans()}.")
                findings.orphaned = []
            if not check:
                count, failures = doctor.rebuild_derived_files(findings, progress)
                repair_messages.append(f"Clips rebuilt: {count}.")
        if not check:
            audit.record_action(
                None,
                audit.get_command_user(),
                f"Ran doctor. {' '.join(repair_messages)}",
                action="storage.repair",
            )
        for state, files in (("missing", findings.missing), ("corrupt", findings.corrupt)):
            for path, description in sorted(files.items()):
                self.stdout.write(f"{get_store_name(path)} is {state}: {description}.")
        for path in findings.orphaned:
            self.stdout.write(f"{get_store_name(path)} is orphaned.")
        summary = [
            f"Files: {findings.checked}. Missing: {len(findings.missing)}. Corrupt: {len(findings.corrupt)}. "
            f"Orphaned: {len(findings.orphaned)}.",
            f"Corrupt derived files: {len(findings.corrupt_derived)}. "
            f"Clips not prepared: {len(findings.unprepared)}.",
        ]
        self.stdout.write("\n".join([*failures, *summary, *repair_messages]))
        if findings.missing or findings.corrupt:
            raise InputError("Some files cannot be rebuilt. Restore them from a backup with --from FOLDER.")
        if failures or (check and findings.corrupt_derived):
            raise InputError("Some derived files still need to be rebuilt.")
