"""The `sanketvaani` command, which `manage.py` also runs."""

import os
import signal
import sys

from django.core.management import BaseCommand, ManagementUtility
from django.db import OperationalError

from sanketvaani.errors import InputError, StorageUnavailable

COMMANDS_WITHOUT_DATABASE = {"collectstatic", "diffsettings", "findstatic", "startapp"}
COMMANDS_WITHOUT_MIGRATION = {
    "check",
    "restore",
    "makemigrations",
    "migrate",
    "showmigrations",
    "sqlmigrate",
    "squashmigrations",
}


class DatabaseManagementUtility(ManagementUtility):
    """Django's command runner, which also starts and migrates the database for commands that need it."""

    def fetch_command(self, subcommand: str) -> BaseCommand:
        from sanketvaani.runtime import database

        command = super().fetch_command(subcommand)
        if subcommand == "migrate":
            command.handle = database.lock_migrations()(command.handle)  # type: ignore[method-assign]
        if subcommand not in COMMANDS_WITHOUT_DATABASE:
            # `execute` comes after the arguments are parsed, so help and usage errors start nothing.
            with_database = database.prepare_database(
                should_migrate=subcommand not in COMMANDS_WITHOUT_MIGRATION,
                should_wait=subcommand in ("web", "work"),
                creates_tables=subcommand in ("migrate", "restore"),
            )
            command.execute = with_database(command.execute)  # type: ignore[method-assign]
        return command


def main() -> None:
    """Run the command in `sys.argv`. An expected error prints one line and exits with status 1."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sanketvaani.settings")
    # Unwind as for Ctrl-C, so that the embedded database is stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        DatabaseManagementUtility().execute()
    except (InputError, StorageUnavailable) as error:
        sys.exit(_format_single_line(error))
    except OperationalError as error:
        sys.exit(f"Cannot use the database: {_format_single_line(error)}")
    except KeyboardInterrupt:
        sys.exit("Interrupted.")


def _format_single_line(error: Exception) -> str:
    return " ".join(line.strip() for line in str(error).splitlines())
