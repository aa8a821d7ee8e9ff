"""The uid and gid of the embedded PostgreSQL server, which refuses to run as root.

Processes with one uid can read each other's files and memory. So under root the server gets an id that
belongs to no account, and that no other service is therefore started with.
"""

import grp
import os
import pwd
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sanketvaani.errors import InputError
from sanketvaani.system import paths

# Neither useradd nor systemd allocates these, and a container that maps 65,536 ids includes them.
RESERVED_IDS = range(65520, 65530)


class Account(NamedTuple):
    uid: int
    gid: int


def get_server_account() -> Account:
    """Return the caller's own ids or, for root, the first reserved id that no user or group has."""
    if not paths.is_root():
        return Account(os.geteuid(), os.getegid())
    for candidate in RESERVED_IDS:
        if not _is_allocated(candidate):
            return Account(candidate, candidate)
    raise InputError(
        f"The database needs an unused uid from {RESERVED_IDS[0]} to {RESERVED_IDS[-1]}, and all are "
        "allocated. Run the site as an ordinary user."
    )


def get_initdb_account() -> Account:
    """Return the ids for `initdb`, which requires a uid that has a name.

    Under root that is the uid of `nobody`, with the server's gid. The differing gid denies other `nobody`
    processes ptrace and /proc/PID/cwd, and they cannot reach the data directory by its path.
    """
    account = get_server_account()
    return account._replace(uid=pwd.getpwnam("nobody").pw_uid) if paths.is_root() else account


def change_tree_owner(root: Path, account: Account) -> None:
    """Give `root` and all below it to `account`, without following symbolic links.

    `root` changes last, so its owner shows whether an earlier call completed.
    """
    for _, directories, files, descriptor in os.fwalk(root.resolve()):
        for name in (*directories, *files):
            os.chown(name, *account, dir_fd=descriptor, follow_symlinks=False)
    os.chown(root, *account)


def _is_allocated(candidate: int) -> bool:
    """Return whether any user or group has the id `candidate`."""
    for look_up in (pwd.getpwuid, grp.getgrgid):
        with suppress(KeyError):
            look_up(candidate)
            return True
    return False
