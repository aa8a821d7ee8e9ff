"""The `backup` command."""

from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from apps.maintenance.backup_creation import create_backup
from sanketvaani.errors import InputError
from sanketvaani.runtime.console import show_progress_bar


class Command(BaseCommand):
    help = "Back up the database and every file that cannot be rebuilt. The site may be running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, help="Each backup is a new subdirectory of it.")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        with show_progress_bar() as progress:
            backup = create_backup(folder, progress)
        self.stdout.write(f"Backed up to {backup.directory}. Files: {len(backup.manifest.checksums) - 1}.")
        for fault in backup.manifest.faults:
            self.stdout.write(fault)
        if backup.manifest.faults:
            raise InputError(
                "The site has lost files, so the backup lacks them too. Run “sanketvaani doctor”."
            )
