"""The uid of the embedded database under root, and the pgvector version of any database."""

import os
import pwd
import subprocess
from pathlib import Path

import psutil
import pytest
from django.db import connection

from sanketvaani.errors import InputError
from sanketvaani.runtime import database, postgres
from sanketvaani.system import downloads, paths

NOBODY = pwd.getpwnam("nobody")
requires_root = pytest.mark.skipif(not paths.is_root(), reason="Only root's site changes the server's uid.")


def run_query(sql, **credentials):
    command = [downloads.fetch_postgres_binaries() / "psql", "--no-psqlrc", "-Atc", sql, postgres.get_url()]
    return subprocess.run(command, cwd="/", capture_output=True, text=True, **credentials)


def assert_closed_to_nobody():
    server = psutil.Process(postgres.read_server_pid())
    uid = server.uids().real
    assert uid not in {account.pw_uid for account in pwd.getpwall()}
    assert Path(server.cwd()).stat().st_uid == Path(server.cwd(), "global/pg_control").stat().st_uid == uid
    result = run_query("SELECT 1", user=NOBODY.pw_uid, group=NOBODY.pw_gid, extra_groups=[])
    assert (result.stdout, "Permission denied" in result.stderr) == ("", True)


@requires_root
def test_nobody_cannot_use_a_new_database_or_one_that_it_used_to_own(tmp_path, monkeypatch):
    monkeypatch.setenv("SANKETVAANI_DATA", str(tmp_path))
    with postgres.run_server():
        assert_closed_to_nobody()
        run_query("CREATE TABLE example AS SELECT 42")

    # The state after a crash of an earlier version, which ran the server as `nobody`.
    data_directory, socket_directory = tmp_path / ".state/database", postgres._get_socket_directory()
    socket_directory.mkdir(mode=0o700)
    for path in (socket_directory, data_directory, *data_directory.rglob("*")):
        os.chown(path, NOBODY.pw_uid, NOBODY.pw_gid)
    (tmp_path / "outside").touch()
    (data_directory / "link").symlink_to(tmp_path / "outside")

    with postgres.run_server():
        assert_closed_to_nobody()
        assert run_query("TABLE example").stdout == "42\n"
        assert NOBODY.pw_uid not in {path.lstat().st_uid for path in data_directory.rglob("*")}
    assert (tmp_path / "outside").stat().st_uid == 0


def test_a_database_that_cannot_start_gives_its_exit_status_and_logged_error(tmp_path, monkeypatch):
    monkeypatch.setenv("SANKETVAANI_DATA", str(tmp_path))
    (tmp_path / ".state/database").mkdir(parents=True, mode=0o700)
    (tmp_path / ".state/database/postgresql.conf").write_text("no_such_parameter = 1\n")
    expected = r"could not start: postgres exited with status 1\. .*postgresql.conf\" contains errors"
    with pytest.raises(InputError, match=expected), postgres.run_server():
        pass


@pytest.mark.parametrize(
    ("versions", "message"),
    [
        ("'vector', '0.7.4', NULL", r"needs pgvector 0\.8 or later, but the database server has 0\.7\.4"),
        ("'vector', '0.8.1', '0.7.4'", "ALTER EXTENSION vector UPDATE"),
        ("'pg_trgm', '1.6', NULL", "the database server has none"),
        ("'vector', '0.10.0', '0.8.0'", None),
    ],
)
def test_pgvector_before_0_8_is_refused(db, versions, message):
    with connection.cursor() as cursor:
        # A temporary view hides the catalog's view of the same name.
        columns = "name, default_version, installed_version"
        cursor.execute(f"CREATE TEMP VIEW pg_available_extensions ({columns}) AS VALUES ({versions})")
    if message:
        with pytest.raises(InputError, match=message):
            database.require_pgvector()
    else:
        assert database.require_pgvector() is None
