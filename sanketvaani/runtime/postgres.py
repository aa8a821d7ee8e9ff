"""The embedded PostgreSQL server: the first command to need it starts it, and the last one out stops it.

Three locks in the state directory coordinate this. `control` is held while starting or stopping. Every
command shares `users`. The server's processes inherit `server`, so it is free exactly when all are gone.
"""

import fcntl
import hashlib
import os
import re
import shutil
import signal
import stat
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

from psycopg import pq

from sanketvaani.errors import InputError
from sanketvaani.runtime import postgres_account
from sanketvaani.runtime.exit_status import describe_exit_status
from sanketvaani.runtime.postgres_account import Account
from sanketvaani.system import downloads, file_locks, paths

ROLE = "sanketvaani"
PORT = 5432  # only names the socket; given everywhere so that PGPORT has no effect
START_TIMEOUT_SECONDS = 120  # recovery after a crash replays the log first


def get_url() -> str:
    """Return the URL of the embedded server's Unix socket."""
    return f"postgres://{ROLE}@{quote(str(_get_socket_directory()), safe='')}:{PORT}/postgres"


@contextmanager
def run_server() -> Iterator[None]:
    """Keep the server running for the block. It is stopped afterwards unless another command uses it."""
    if paths.is_root() and _has_another_owner(_get_data_directory()):
        _stop_if_unused()  # a server orphaned by a killed command would keep that owner's uid
    with share_server():
        ensure_started()
        yield


@contextmanager
def share_server() -> Iterator[None]:
    """Count as a user of the server for the block, without starting it. The last user stops it."""
    paths.create_private_directory(paths.get_state_directory())
    try:
        with _get_lock_path("users").open("a") as users:
            fcntl.flock(users, fcntl.LOCK_SH)
            yield
    finally:
        _stop_if_unused()


def ensure_started() -> None:
    """Start the server unless it is running, and block until it accepts connections."""
    with file_locks.lock_exclusively(_get_lock_path("control")):
        deadline = time.monotonic() + START_TIMEOUT_SECONDS
        server = None
        while time.monotonic() < deadline:
            with _get_lock_path("server").open("a") as server_lock:
                if not file_locks.try_lock_exclusively(server_lock):
                    if pq.PGconn.ping(get_url().encode()) == pq.Ping.OK:
                        return
                elif server:
                    raise _build_error("start", f"postgres {describe_exit_status(server.wait())}")
                else:
                    server = _start_server(server_lock)
            time.sleep(0.02)
        raise _build_error("start", f"it accepted no connection within {START_TIMEOUT_SECONDS} seconds")


def _stop_if_unused() -> None:
    """Stop the server and remove its socket directory, unless a process holds the `users` lock."""
    with (
        file_locks.lock_exclusively(_get_lock_path("control")),
        _get_lock_path("users").open("a") as users,
        _get_lock_path("server").open("a") as server_lock,
    ):
        if not file_locks.try_lock_exclusively(users):
            return
        while not file_locks.try_lock_exclusively(server_lock):
            # The server may not have written its pid yet, or may have just died.
            with suppress(FileNotFoundError, IndexError, ProcessLookupError):
                os.kill(read_server_pid(), signal.SIGINT)
            time.sleep(0.02)
        shutil.rmtree(_get_socket_directory(), ignore_errors=True)


def read_server_pid() -> int:
    return int((_get_data_directory() / "postmaster.pid").read_text().split()[0])


def _start_server(server_lock: IO[str]) -> subprocess.Popen[bytes]:
    """Launch the server, which inherits `server_lock`. Create the data directory first if there is none."""
    data_directory, account = _get_data_directory(), postgres_account.get_server_account()
    if not data_directory.exists():
        _create_data_directory(data_directory)
    if paths.is_root() and _has_another_owner(data_directory):
        postgres_account.change_tree_owner(data_directory, account)
    socket_directory = _create_socket_directory(account)
    # Left by a crash. PostgreSQL would trust them if another process had since been given that pid.
    (data_directory / "postmaster.pid").unlink(missing_ok=True)
    (socket_directory / f".s.PGSQL.{PORT}.lock").unlink(missing_ok=True)
    options = ["-k", str(socket_directory), "-p", str(PORT), "--listen_addresses=", "--log_checkpoints=off"]
    options += ["--unix_socket_permissions=0700"]
    server = _launch_program("postgres", data_directory, account, options, pass_fds=[server_lock.fileno()])
    threading.Thread(target=server.wait, daemon=True).start()
    return server


def _create_data_directory(data_directory: Path) -> None:
    """Run `initdb` in a temporary directory, and rename that to `data_directory`."""
    partial = data_directory.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(mode=0o700)
    account = postgres_account.get_initdb_account()
    os.chown(partial, *account)
    options = [f"--username={ROLE}", "--auth-local=trust", "--auth-host=reject", "--encoding=UTF8"]
    options += ["--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    initdb = _launch_program("initdb", partial, account, options)
    try:
        if return_code := initdb.wait():
            raise _build_error("be created", f"initdb {describe_exit_status(return_code)}")
    finally:
        initdb.terminate()
        initdb.wait()
    partial.rename(data_directory)


def _launch_program(
    program: str, data_directory: Path, account: Account, options: list[str], **popen_options: Any
) -> subprocess.Popen[bytes]:
    """Start the PostgreSQL `program` on `data_directory`, as `account` under root, with output in the log."""
    programs = downloads.fetch_postgres_binaries()
    location = str(data_directory)
    if paths.is_root():
        popen_options |= {"user": account.uid, "group": account.gid, "extra_groups": []}
        # The child enters the directory while it is still root, so it needs no rights on its parents.
        location = "/proc/self/cwd"
    with _get_log_path().open("w") as log:
        try:
            return subprocess.Popen(
                [programs / program, "-D", location, *options],
                cwd=data_directory,
                env={"PATH": os.defpath},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # other commands may still need it after Ctrl-C ends this one
                **popen_options,
            )
        except PermissionError as error:
            raise InputError(
                f"The database's user may not run programs in {programs}. "
                "Set SANKETVAANI_CACHE to a directory that every user can reach."
            ) from error


def _has_another_owner(path: Path) -> bool:
    """Return whether `path` exists and does not belong to the server's uid."""
    return path.exists() and path.stat().st_uid != postgres_account.get_server_account().uid


def _create_socket_directory(account: Account) -> Path:
    """Create the socket's directory, whose mode admits only `account` and root to the database."""
    directory = _get_socket_directory()
    if paths.is_root() and _has_another_owner(directory):
        shutil.rmtree(directory, ignore_errors=True)  # left by a crash of a server that had another uid
    with suppress(FileExistsError):
        directory.mkdir(mode=0o700)
        os.chown(directory, *account)
    status = directory.lstat()
    if status.st_uid != account.uid or not stat.S_ISDIR(status.st_mode) or status.st_mode & 0o077:
        raise InputError(f"{directory} is not private, so the database cannot listen there. Remove it.")
    return directory


def _get_socket_directory() -> Path:
    # A socket's path holds about 100 bytes, which the data directory or TMPDIR may exceed.
    name = hashlib.sha256(bytes(paths.get_state_directory())).hexdigest()[:16]
    return Path(f"/tmp/sanketvaani-{os.geteuid()}-{name}")


def _get_data_directory() -> Path:
    return paths.get_state_directory() / "database"


def _get_lock_path(name: str) -> Path:
    return paths.get_state_directory() / f"database-{name}.lock"


def _get_log_path() -> Path:
    return paths.get_state_directory() / "database.log"


def _build_error(verb: str, cause: str) -> InputError:
    """Return an error that gives `cause`, and quotes the log's last error if there is one."""
    message = f"The database could not {verb}: {cause}."
    log = _get_log_path().read_text(errors="replace") if _get_log_path().exists() else ""
    if errors := re.findall(r"(?:FATAL|PANIC|error):\s+(.+)", log) or log.strip().splitlines():
        message += f" {_get_log_path()} says: {errors[-1]}"
    return InputError(message)


if __name__ == "__main__":  # run by a worker whose command was killed
    _stop_if_unused()
