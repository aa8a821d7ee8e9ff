"""A web server that fails to start is reported with the cause."""

import pytest

from sanketvaani.errors import InputError
from sanketvaani.runtime import supervisor

UNAVAILABLE = """
import socket, sys
listener = socket.socket(fileno=int(sys.argv[2].removeprefix("--bind=fd://")))
while connection := listener.accept()[0]:
    connection.sendall(b"HTTP/1.0 503 Service Unavailable\\r\\n\\r\\n")
"""


@pytest.mark.parametrize(
    ("program", "timeout", "cause"),
    [
        ("raise SystemExit(3)", 60, "stopped 2 times, and the last time it exited with status 3"),
        ("import os; os.kill(os.getpid(), 9)", 60, r"was terminated by signal 9 \(Killed\)"),
        ("import time; time.sleep(60)", 1, "GET /health/live at .* got no answer within 1 seconds"),
        (UNAVAILABLE, 60, "GET /health/live answered with HTTP status 503"),
    ],
    ids=["exit", "signal", "timeout", "status"],
)
def test_a_failed_start_names_its_cause(tmp_path, monkeypatch, program, timeout, cause):
    (tmp_path / "gunicorn.py").write_text(program)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("DATABASE_URL", f"postgres:///unused?host={tmp_path}")
    monkeypatch.setattr(supervisor, "START_TIMEOUT_SECONDS", timeout)
    monkeypatch.setattr(supervisor, "PROBE_TIMEOUT_SECONDS", 0.2)
    monkeypatch.setattr(supervisor, "MAX_EXITS_AT_START", 2)
    with pytest.raises(InputError, match=cause), supervisor.Supervisor("127.0.0.1", 0) as site:
        site.start_processes([])
