"""The `run` command."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from sanketvaani.runtime.management.commands import web


class Command(web.Command):
    help = "Run the database, the web server and the workers together. Ctrl-C stops all."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--signs", type=Path, help="A directory of clips or a sign list, to import in the background."
        )

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        # Its job may resume after a start from another working directory.
        signs = options["signs"] and options["signs"].expanduser().resolve()
        self.serve_site(host, port, settings.CLUSTERS_TO_RUN, signs)
