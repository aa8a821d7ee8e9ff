"""The `export_corpus` command."""

from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from apps.core import audit
from apps.studio.exchange.archives import write_archive
from sanketvaani.runtime.console import show_progress_bar


class Command(BaseCommand):
    help = "Write a zip of the videos, their annotations, credits, and train, dev and test splits."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, help="The zip file to write.")
        parser.add_argument("--signs", action="store_true", help="A sign list with its clips instead.")
        parser.add_argument("--with-sound", action="store_true", help="Keep the videos' sound.")
        parser.add_argument(
            "--with-dropped-takes", action="store_true", help="Keep footage outside the kept sentences."
        )

    def handle(
        self, *args: Any, path: Path, signs: bool, with_sound: bool, with_dropped_takes: bool, **_: Any
    ) -> None:
        with show_progress_bar() as progress:
            summary = write_archive(
                "signs" if signs else "corpus",
                path,
                progress,
                with_sound=with_sound,
                with_dropped_takes=with_dropped_takes,
            )
        # The archive is not stored on the site, so no row but the acting account can be the subject.
        audit.record_action(
            None, audit.get_command_user(), " ".join(summary.report_lines), action="export.write"
        )
        self.stdout.write("\n".join(summary.report_lines))
