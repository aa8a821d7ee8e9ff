"""The `move_to_bucket` command."""

from typing import Any

from django.core.management import BaseCommand

from apps.core import audit
from apps.maintenance.bucket_migration import move_to_bucket
from sanketvaani.runtime.console import show_progress_bar


class Command(BaseCommand):
    help = "Copy the media directory into the bucket. It can be run again, and deletes nothing."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        with show_progress_bar() as progress:
            copied_count, existing_count = move_to_bucket(progress)
        if copied_count:
            audit.record_action(
                None,
                audit.get_command_user(),
                f"Copied files to the bucket: {copied_count}.",
                action="storage.move_to_bucket",
            )
        self.stdout.write(
            f"{copied_count} copied, {existing_count} there already. Check them with “sanketvaani doctor”."
        )
