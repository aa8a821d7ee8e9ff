"""How commands share the embedded database, and how they report bad settings."""

import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tests.support.sites import MANAGE, build_site_env, list_site_processes, run_command

COUNT_JOBS = ["shell", "-v0", "-c", "print(Job.objects.count())"]


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    # Inside a private directory, and too deep for a socket.
    return build_site_env(tmp_path_factory.mktemp("commands") / ("long name " * 12).strip())


@contextmanager
def run_slow_command(env):
    code = "import time; print('ready', flush=True); time.sleep(60)"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*MANAGE, "shell", "-v0", "-c", code], env=env, text=True, **pipes) as process:
        try:
            assert process.stdout.readline() == "ready\n"
            yield process
        finally:
            process.terminate()


def assert_refused(result, expected_message):
    assert (result.returncode, result.stdout) == (1, "")
    assert len(result.stderr.splitlines()) == 1, result.stderr
    assert expected_message in result.stderr


def test_first_commands_share_one_private_database_and_the_last_stops_it(env):
    with ThreadPoolExecutor() as threads:
        results = list(threads.map(lambda _: run_command(env, *COUNT_JOBS), range(3)))
    assert [(result.returncode, result.stdout) for result in results] == [(0, "0\n")] * 3
    assert list_site_processes(env) == []
    data = Path(env["SANKETVAANI_DATA"])
    for name in ".", "media", ".state", ".state/database", ".state/secret-key":
        assert (data / name).stat().st_mode & 0o077 == 0


def test_the_database_stays_for_other_commands_has_vectors_and_no_tcp(env):
    query = "CREATE EXTENSION IF NOT EXISTS vector; SHOW listen_addresses"
    code = f"c = connection.cursor(); c.execute({query!r}); c.nextset(); print(c.fetchone())"
    with run_slow_command(env) as slow:
        result = run_command(env, "shell", "-v0", "-c", f"from django.db import connection; {code}")
        assert result.stdout == "('',)\n"
        assert "postgres" in {process.name() for process in list_site_processes(env)}
        slow.send_signal(signal.SIGTERM)
        assert slow.communicate()[1] == "Interrupted.\n"
    assert list_site_processes(env) == []


def test_the_database_recovers_after_everything_is_killed(env):
    with run_slow_command(env):
        for process in list_site_processes(env):
            with suppress(psutil.NoSuchProcess):
                process.kill()
    assert run_command(env, *COUNT_JOBS).stdout == "0\n"
    assert list_site_processes(env) == []


def test_help_needs_no_database(tmp_path):
    assert "--signs" in run_command(build_site_env(tmp_path), "run", "--help").stdout
    assert not (tmp_path / ".state/database").exists()


def test_a_port_in_use_is_one_line(env):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_refused(run_command(env, "run", "--port", taken.getsockname()[1]), "already in use")


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [
        ("DATABASE_URL", "postgres:///site?host={directory}", "Cannot use the database"),
        ("DATABASE_URL", "nonsense", "DATABASE_URL must look like"),
        ("SANKETVAANI_DATA", os.devnull, "Cannot keep data"),
        ("SANKETVAANI_CACHE", os.devnull, "Cannot keep PostgreSQL"),
        ("SANKETVAANI_CPU_WORKERS", "0", "whole number"),
    ],
)
def test_a_bad_setting_is_one_line(env, tmp_path, variable, value, words):
    assert_refused(run_command(env | {variable: value.format(directory=tmp_path)}, *COUNT_JOBS), words)


def test_a_failed_download_is_explained_and_leaves_nothing(env, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        offline = {name: value for name, value in env.items() if not name.lower().endswith("_proxy")}
        result = run_command(
            offline | {"HTTPS_PROXY": proxy, "SANKETVAANI_CACHE": str(tmp_path)}, *COUNT_JOBS
        )
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("Could not download PostgreSQL")
    assert [path.name for path in tmp_path.iterdir()] == ["postgresql-18.lock"]
