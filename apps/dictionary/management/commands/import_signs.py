"""The `import_signs` command."""

import json
import sys
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from apps.core import audit
from apps.dictionary.importing import sources
from sanketvaani.errors import InputError
from sanketvaani.runtime.console import show_progress_bar


class Command(BaseCommand):
    help = "Import a directory of clips named by gloss, or a sign list. Existing clips are skipped."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "path", nargs="?", type=Path, help="A directory, one clip, or a sign list (CSV or .xlsx)."
        )
        source = parser.add_mutually_exclusive_group()
        source.add_argument(
            "--signer", default="", metavar="NAME", help="The signer of clips that name none."
        )
        source.add_argument(
            "--starter",
            action="store_true",
            help="The open starter dictionary: downloaded, or its shards at PATH.",
        )
        source.add_argument("--practice", action="store_true", help="The drawn practice figure.")
        parser.add_argument("--json", action="store_true", dest="as_json", help="Print the result as JSON.")

    def handle(
        self,
        *args: Any,
        path: Path | None,
        signer: str,
        starter: bool,
        practice: bool,
        as_json: bool,
        **_: Any,
    ) -> None:
        with show_progress_bar() as progress:
            if starter:
                report = sources.import_starter(path, progress)
            elif practice and not path:
                report = sources.import_practice(progress)
            elif path and not practice:
                report = sources.import_path(path, signer, progress)
            else:
                raise InputError("Give one of: a folder or sign list, --starter, or --practice.")
        if report.imported:
            message = f"Imported clips from the command line: {report.imported}."
            audit.record_action(None, audit.get_command_user(), message, action="clip.import")
        if report.unnamed_count:
            self.stderr.write(
                f"No signer is named for {report.unnamed_count} of the clips, "
                "so each counts as a different person "
                "and is never joined smoothly. To name them, import again with --signer NAME."
            )
        if as_json:
            self.stdout.write(json.dumps(report.to_json(), ensure_ascii=False))
        else:
            for failure in report.failed:
                self.stdout.write("{file}: {reason}".format(**failure))
            self.stdout.write(
                f"{report.imported} imported, {report.unchanged} unchanged, {len(report.failed)} failed."
            )
        if report.failed:
            sys.exit(1)
