"""The `export_annotations` command."""

from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from apps.core import audit
from apps.studio.exchange.exporting import export_annotations
from apps.studio.exchange.recording_matching import find_recording
from sanketvaani.errors import InputError


class Command(BaseCommand):
    help = "Write a recording's annotation as ELAN (.eaf), a VIA 3 project (.json) or a VIA CSV (.csv)."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("recording", help="Its name or id.")
        parser.add_argument("path", type=Path, help="Its suffix selects the format.")

    def handle(self, *args: Any, recording: str, path: Path, **_: Any) -> None:
        source = find_recording(recording)
        data = export_annotations(source, path.suffix.lower()[1:])
        try:
            path.write_bytes(data)
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from error
        audit.record_action(None, source, "Exported its annotations.", action="recording.export_annotations")
