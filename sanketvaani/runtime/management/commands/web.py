"""The `web` command."""

import signal
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser
from django.db import connections

from sanketvaani.runtime.first_start import set_up_site
from sanketvaani.runtime.supervisor import Supervisor


class Command(BaseCommand):
    help = "Run the web server without workers, which `work` runs. Ctrl-C stops it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="An IP address; 127.0.0.1 by default.")
        parser.add_argument("--port", type=int, default=8000, help="8000 by default; 0 takes any free port.")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        self.serve_site(host, port, clusters=[], signs=None)

    def serve_site(self, host: str, port: int, clusters: Sequence[str], signs: Path | None) -> None:
        """Start the web server and `clusters`, run the setup hooks with `signs`, and supervise until
        Ctrl-C.
        """
        # A shell starts background commands with Ctrl-C ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with suppress(KeyboardInterrupt), Supervisor(host, port) as supervisor:
            supervisor.start_processes(clusters)
            for line in f"SanketVaani is running at {supervisor.url} (Ctrl-C stops it).", *set_up_site(signs):
                self.stdout.write(line)
            self.stdout.flush()
            connections.close_all()
            supervisor.supervise_processes()
