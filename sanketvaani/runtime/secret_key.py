"""Reads the site's secret key from the environment, or generates and stores one."""

import os
import secrets

from django.core.checks.security.base import SECRET_KEY_MIN_LENGTH

from sanketvaani.errors import InputError
from sanketvaani.system import file_locks, paths

_ADVICE = "Make one with: openssl rand -hex 32"


def get_secret_key(*, is_directory_shared: bool) -> str:
    """Return SANKETVAANI_SECRET_KEY, or else the key that is stored in the data directory.

    A stored key requires `is_directory_shared`: that every machine of the site has the same data directory.
    """
    if key := os.environ.get("SANKETVAANI_SECRET_KEY", "").strip():
        if len(key) < SECRET_KEY_MIN_LENGTH:
            raise InputError(
                f"SANKETVAANI_SECRET_KEY needs {SECRET_KEY_MIN_LENGTH} characters, "
                f"but has {len(key)}. {_ADVICE}"
            )
        return key
    if not is_directory_shared:
        raise InputError(
            "Machines that share a database and a bucket need the same SANKETVAANI_SECRET_KEY. " + _ADVICE
        )
    return _get_or_create_stored_key()


def _get_or_create_stored_key() -> str:
    state_directory = paths.create_private_directory(paths.get_state_directory())
    path = state_directory / "secret-key"
    with file_locks.lock_exclusively(state_directory / "secret-key.lock"):
        if not path.exists():
            partial = path.with_suffix(".partial")
            partial.touch(mode=0o600)
            partial.write_text(secrets.token_urlsafe(50))
            partial.rename(path)
    return path.read_text().strip()
