"""Reads settings from environment variables. An invalid value raises InputError."""

import os
from pathlib import Path
from typing import Any

import dj_database_url

from sanketvaani.errors import InputError
from sanketvaani.runtime import postgres
from sanketvaani.system import paths


def read_integer(name: str, default: int, minimum: int = 1) -> int:
    """Return the variable `name` as an integer of at least `minimum`, or `default` if it is unset or
    empty.
    """
    value = os.environ.get(name) or str(default)
    if not value.isdecimal() or int(value) < minimum:
        raise InputError(f"{name} must be a whole number of at least {minimum}, not {value!r}.")
    return int(value)


def read_list(name: str) -> list[str]:
    """Return the variable `name` split at commas and whitespace."""
    return os.environ.get(name, "").replace(",", " ").split()


def get_test_data_directory() -> Path:
    """Return the path in SANKETVAANI_TEST_DATA, or `shared` beside the checkout."""
    path = os.environ.get("SANKETVAANI_TEST_DATA") or paths.PROJECT_ROOT.parent / "shared"
    return Path(path).expanduser().resolve()


def is_database_embedded() -> bool:
    """Return whether the site runs its own PostgreSQL server, as it does without DATABASE_URL."""
    return not os.environ.get("DATABASE_URL")


def read_database_config() -> dict[str, Any]:
    """Return Django's database settings, for DATABASE_URL or else the embedded server."""
    try:
        # Connections are persistent, or the queue would open a new one at every poll.
        config = dj_database_url.parse(
            os.environ.get("DATABASE_URL") or postgres.get_url(), conn_max_age=600, conn_health_checks=True
        )
    except ValueError:
        config = {}
    if config.get("ENGINE") != "django.db.backends.postgresql" or not config.get("NAME"):
        raise InputError("DATABASE_URL must look like postgres://USER:PASSWORD@HOST:PORT/NAME.")
    # `prepare_threshold` affects only compiled queries, as all others bind their parameters in the client.
    options = {"connect_timeout": 10, "prepare_threshold": 0}
    return {**config, "OPTIONS": options | (config.get("OPTIONS") or {})}


def read_bucket_options() -> dict[str, str]:
    """Return the django-storages options of the bucket, or {} if files are stored in the media directory."""
    variables = {
        "bucket_name": "SANKETVAANI_BUCKET",
        "endpoint_url": "SANKETVAANI_BUCKET_URL",
        "region_name": "SANKETVAANI_BUCKET_REGION",
        "access_key": "SANKETVAANI_BUCKET_KEY",
        "secret_key": "SANKETVAANI_BUCKET_SECRET",
    }
    options = {option: value for option, name in variables.items() if (value := os.getenv(name, "").strip())}
    if options and not options.keys() >= {"bucket_name", "access_key", "secret_key"}:
        raise InputError(
            "A bucket needs SANKETVAANI_BUCKET, SANKETVAANI_BUCKET_KEY and SANKETVAANI_BUCKET_SECRET."
        )
    if not options.get("endpoint_url", "https://").startswith(("https://", "http://")):
        raise InputError("SANKETVAANI_BUCKET_URL must look like https://HOST:PORT.")
    return options


def read_choice(name: str, default: str, *alternatives: str) -> str:
    """Return the variable `name` in lower case. It must be `default` or one of `alternatives`."""
    value = os.environ.get(name, default).strip().lower()
    if value not in (default, *alternatives):
        raise InputError(f"{name} must be {' or '.join((default, *alternatives))}, not {value!r}.")
    return value
