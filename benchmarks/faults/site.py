"""Start `manage.py run`, find its processes, and receive its webhooks."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import IO, Any

import psutil

from sanketvaani.runtime import postgres
from sanketvaani.system import paths

_IDLE_FACTOR = 6  # idle workers use no CPU


@dataclass
class Site:
    url: str
    supervisor: psutil.Process

    def find_processes(self, *arguments: str) -> list[psutil.Process]:
        """Return the site's Python processes whose arguments start with `arguments`, parents first."""
        processes = []
        for child in self.supervisor.children(recursive=True):
            with suppress(psutil.Error):
                if tuple(child.cmdline()[3 : 3 + len(arguments)]) == arguments and "-m" in child.cmdline():
                    processes.append(child)
        return processes

    def wait_for_cpu_time(self, seconds: float) -> None:
        """Wait until the CPU workers have used `seconds` of CPU time, or have been idle for long.

        Counting CPU time gives the same amount of work between faults on a busy machine.
        """
        first: dict[int, float] = {}
        last: dict[int, float] = {}
        deadline = time.monotonic() + _IDLE_FACTOR * seconds
        while sum(last.values()) - sum(first.values()) < seconds and time.monotonic() < deadline:
            for worker in self.find_processes("django", "work", "cpu")[1:]:
                with suppress(psutil.Error):
                    last[worker.pid] = sum(worker.cpu_times()[:2])
                    first.setdefault(worker.pid, last[worker.pid])
            time.sleep(0.25)

    def find_database_processes(self) -> list[psutil.Process]:
        """Return the Postgres server process and then its children, or nothing if the pid file is stale."""
        with suppress(OSError, IndexError, psutil.Error):
            server = psutil.Process(postgres.read_server_pid())
            if Path(server.cwd()).is_relative_to(paths.get_state_directory()):
                return [server, *server.children()]
        return []


@contextmanager
def run_site(log: Path) -> Iterator[Site]:
    """Run the site on a free port until exit, copying its stderr to `log`."""
    command = [sys.executable, str(paths.PROJECT_ROOT / "manage.py"), "run", "--port", "0"]
    # The log goes through a pipe, to which the file size limit does not apply.
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout
        copying = Thread(target=_copy_log, args=[process.stderr, log], daemon=True)
        copying.start()
        try:
            lines = "".join(process.stdout.readline() for _ in range(3))
            if not (address := re.search(r"http://[^/\s]+", lines)):
                raise SystemExit(f"The site did not start. See {log}.")
            yield Site(address[0], psutil.Process(process.pid))
        finally:
            process.terminate()
            copying.join(30)


def _copy_log(lines: IO[str], log: Path) -> None:
    with log.open("w", buffering=1) as file:
        file.writelines(lines)


@contextmanager
def run_webhook_receiver() -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """Run an HTTP server on loopback. Yield its URL and the list of JSON bodies that it receives."""
    received: list[dict[str, Any]] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            with suppress(ValueError, OSError):  # the sender was killed
                received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response_only(200)
                self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", received
        finally:
            server.shutdown()
