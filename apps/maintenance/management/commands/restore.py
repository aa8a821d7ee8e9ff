"""The `restore` command."""

from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from apps.maintenance.backup_format import Backup
from apps.maintenance.restoration import restore_backup
from sanketvaani.runtime.console import show_progress_bar


class Command(BaseCommand):
    help = "Restore a stopped site from a backup. Later withdrawals and revocations are re-applied."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, help="One backup, or a directory with the newest in it.")
        parser.add_argument("--replace", action="store_true", help="Restore even if this site has data.")
        parser.add_argument(
            "--withdrawals", type=Path, metavar="FOLDER", help="More withdrawal and decision records."
        )

    def handle(self, *args: Any, folder: Path, replace: bool, withdrawals: Path | None, **_: Any) -> None:
        backup = Backup.find_latest(folder)
        with show_progress_bar() as progress:
            result = restore_backup(backup, replace, withdrawals, progress)
        self.stdout.write(f"Restored {backup.directory}. Files: {result.file_count}.")
        self.stdout.write(f"Withdrawn again: {'; '.join(result.withdrawn) or 'nobody'}.")
        self.stdout.write(f"Erased again: {'; '.join(result.erased) or 'nobody'}.")
        for label, names in result.reapplied.items():
            self.stdout.write(f"{label}: {'; '.join(names)}.")
        for fault in backup.manifest.faults:
            self.stdout.write(fault)
