"""The `import_annotations` command."""

from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from apps.studio.exchange.importing import build_preview, import_file
from apps.studio.exchange.recording_matching import find_recording
from sanketvaani.engine.formats.annotation_files import read_annotation_file


class Command(BaseCommand):
    help = "Import an ELAN file, a VIA 3 project or a VIA CSV onto existing recordings."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--recording", help="Its name or id, if the file calls it something else.")
        parser.add_argument("--video", default="", help="Which of the file's videos to take.")
        parser.add_argument(
            "--tier", nargs=2, action="append", default=[], metavar=("NAME", "USE"), help="Map a tier."
        )
        parser.add_argument("--preview", action="store_true", help="Print the changes without storing them.")
        parser.add_argument("--partly", action="store_true", help="Leave out what cannot be placed.")
        parser.add_argument(
            "--prefer-file", action="store_true", help="In a conflict, take the file's value."
        )

    def handle(self, *args: Any, path: Path, video: str, **options: Any) -> None:
        recording = find_recording(options["recording"]) if options["recording"] else None
        tier_mapping = dict(options["tier"])
        if options["preview"]:
            result = build_preview(
                read_annotation_file(path), recording, video, tier_mapping, options["prefer_file"]
            )
        else:
            result = import_file(
                None,
                path,
                recording,
                video,
                tier_mapping,
                partly=options["partly"],
                prefer_file=options["prefer_file"],
            )
        for plan in result.plans:
            self.stdout.write(f"{plan.recording}: {plan.describe_changes()}.")
            for line in [*plan.describe_details(), *(f"Not placed. {fault}" for fault in plan.unplaced)]:
                self.stdout.write(f"  {line}")
        for note in result.notes:
            self.stdout.write(note)
        if result.conflicts and not options["prefer_file"]:
            self.stdout.write("To take the file's value in these conflicts, import it with --prefer-file.")
