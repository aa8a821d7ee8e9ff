"""Keeps the web server, the clusters of workers and the embedded database running."""

import http.client
import logging
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from ipaddress import ip_address
from typing import Self

from django.conf import settings

from sanketvaani.errors import InputError
from sanketvaani.runtime import concurrency_limit, database
from sanketvaani.runtime.exit_status import describe_exit_status

logger = logging.getLogger(__name__)

LIVENESS_ROUTE = "health/live"  # apps.health serves it
POLL_INTERVAL_SECONDS = 0.5
START_TIMEOUT_SECONDS = 90
PROBE_TIMEOUT_SECONDS = 2
MAX_EXITS_AT_START = 3
MIN_UPTIME_SECONDS = 10
MAX_RESTART_DELAY_SECONDS = 30
RUN_MODULE = [sys.executable, "-P", "-m"]  # -P: nothing in the working directory may shadow our packages


class ChildProcess:
    """A Python module run under a guard, in a process group of its own."""

    def __init__(self, name: str, module: list[str], pass_fds: Sequence[int] = ()) -> None:
        self.name = name
        self.exit_count = 0
        self.last_exit = ""
        self._command = [*RUN_MODULE, "sanketvaani.runtime.process_guard", *RUN_MODULE, *module]
        self._pass_fds = pass_fds
        self._restart_delay = POLL_INTERVAL_SECONDS
        self._start_process()

    def restart_if_exited(self) -> None:
        """Restart the process if it has exited. Each exit within MIN_UPTIME_SECONDS doubles the delay."""
        if self._guard.returncode is None and self._guard.poll() is not None:
            self.exit_count += 1
            self.last_exit = describe_exit_status(self._read_return_code())
            logger.warning("The %s %s. Starting it again.", self.name, self.last_exit)
            self.reap_process()
            is_early_exit = time.monotonic() - self._started_at < MIN_UPTIME_SECONDS
            self._restart_at = time.monotonic() + (self._restart_delay if is_early_exit else 0)
            self._restart_delay = (
                min(2 * self._restart_delay, MAX_RESTART_DELAY_SECONDS)
                if is_early_exit
                else POLL_INTERVAL_SECONDS
            )
        if self._guard.returncode is not None and time.monotonic() >= self._restart_at:
            self._start_process()

    def request_stop(self) -> None:
        """Close the guard's standard input, upon which it terminates the program."""
        assert self._guard.stdin
        self._guard.stdin.close()

    def reap_process(self) -> None:
        """Stop the guard, wait for it to exit, and kill whatever remains of its process group."""
        self.request_stop()
        self._guard.wait()
        # The guard empties its own group, unless it was the one killed.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._guard.pid, signal.SIGKILL)
        assert self._guard.stdout
        self._guard.stdout.close()

    def _read_return_code(self) -> int:
        """Return the program's return code, or the guard's own if that ended before reporting one."""
        assert self._guard.stdout
        os.set_blocking(self._guard.stdout.fileno(), False)  # a surviving descendant may hold the pipe open
        report = (self._guard.stdout.read() or b"").split()
        return int(report[-1]) if report else self._guard.returncode

    def _start_process(self) -> None:
        self._started_at = time.monotonic()
        # A group, not a session: Linux shares the CPU equally between sessions, whatever their nice values.
        self._guard = subprocess.Popen(
            self._command,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=self._pass_fds,
            process_group=0,
        )


class Supervisor:
    """Owns the listening socket and the child processes, which it stops when its `with` block ends."""

    def __init__(self, host: str, port: int) -> None:
        if not 0 <= port <= 65535:
            raise InputError(f"There is no port {port}: --port must be from 0 to 65535.")
        try:
            family = socket.AF_INET6 if ip_address(host).version == 6 else socket.AF_INET
            # Held here, so that visitors wait instead of being refused while the web server restarts.
            self._listener = socket.create_server((host, port), family=family)
        except ValueError as error:
            raise InputError(f"--host takes an IP address, such as 0.0.0.0, not {host!r}.") from error
        except OSError as error:
            reason = os.strerror(error.errno or 0)
            raise InputError(
                f"Cannot listen on {host}, port {port}: {reason}. Change --host or --port."
            ) from error
        self._host, self._port = host, self._listener.getsockname()[1]
        self._children: list[ChildProcess] = []
        name = f"[{host}]" if family == socket.AF_INET6 else host
        self.url = f"http://{name}:{self._port}/"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for child in self._children:
            child.request_stop()
        for child in self._children:
            child.reap_process()
        self._listener.close()

    def start_processes(self, clusters: Sequence[str]) -> None:
        """Start the web server and `clusters`, and block until the site answers."""
        listener = self._listener.fileno()
        web = ["gunicorn", "sanketvaani.wsgi", f"--bind=fd://{listener}"]
        web += ["--config=python:sanketvaani.runtime.gunicorn_hooks"]
        web += [f"--workers={settings.WEB_PROCESSES}", f"--threads={concurrency_limit.CONNECTION_THREADS}"]
        # Outlasts a proxy's idle connections, and keeps within the usual limit of 1,024 open files.
        web += ["--keep-alive=75", "--worker-connections=700"]
        web += ["--preload", "--graceful-timeout=2", "--log-level=warning", "--no-control-socket"]
        web_server = ChildProcess("web server", web, [listener])
        self._children.append(web_server)
        for name in clusters:
            self._children.append(ChildProcess(f"{name} cluster", ["django", "work", name]))
        self._wait_until_live(web_server)

    def supervise_processes(self) -> None:
        """Restart each process that exits, until interrupted."""
        while True:
            time.sleep(POLL_INTERVAL_SECONDS)
            self._restart_exited_processes()

    def _restart_exited_processes(self) -> None:
        database.restart_if_stopped()
        for child in self._children:
            child.restart_if_exited()

    def _wait_until_live(self, web_server: ChildProcess) -> None:
        """Block until the liveness probe answers 200. Otherwise raise InputError with the cause."""
        path, deadline = f"/{LIVENESS_ROUTE}", time.monotonic() + START_TIMEOUT_SECONDS
        while (status := self._get_status(path)) is None:
            self._restart_exited_processes()
            if web_server.exit_count >= MAX_EXITS_AT_START:
                raise InputError(
                    f"The web server did not start: it stopped {web_server.exit_count} times, "
                    f"and the last time it {web_server.last_exit}."
                )
            if time.monotonic() >= deadline:
                raise InputError(
                    f"The web server did not start: GET {path} at {self.url} got no answer "
                    f"within {START_TIMEOUT_SECONDS} seconds."
                    + (f" Its last process {web_server.last_exit}." if web_server.last_exit else "")
                )
        if status != http.HTTPStatus.OK:
            raise InputError(f"The web server did not start: GET {path} answered with HTTP status {status}.")

    def _get_status(self, path: str) -> int | None:
        """Return the HTTP status of a GET of `path` from the web server, or None if it does not answer."""
        connection = http.client.HTTPConnection(self._host, self._port, timeout=PROBE_TIMEOUT_SECONDS)
        with suppress(OSError, http.client.HTTPException), closing(connection):
            connection.request("GET", path)
            return connection.getresponse().status
        return None
