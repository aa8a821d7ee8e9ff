"""The `clean_up` command."""

from typing import Any

from django.core.management import BaseCommand

from apps.core import audit
from apps.maintenance.clean_up import clean_up_storage
from sanketvaani.runtime.console import show_progress_bar


class Command(BaseCommand):
    help = "Remove abandoned and stale files. A running site does this once a day."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        with show_progress_bar() as progress:
            removed = clean_up_storage(progress)
        summary = "Removed: " + ", ".join(f"{count} {name}" for name, count in removed.items()) + "."
        if any(removed.values()):
            audit.record_action(None, audit.get_command_user(), summary, action="storage.clean_up")
        self.stdout.write(summary)
