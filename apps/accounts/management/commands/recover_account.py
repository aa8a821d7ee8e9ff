"""The `recover_account` command."""

from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandParser

from apps.accounts.administrators import recover_account
from sanketvaani.errors import InputError


class Command(BaseCommand):
    help = (
        "Reactivate a user, lift their lock-out, end their sessions and tokens, and print a temporary "
        "password. If no administrator is left, make them one."
    )
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        if not (user := User.objects.filter(username=username).first()):
            raise InputError(f"There is no user named {username!r}.")
        password, is_promoted = recover_account(user)
        if is_promoted:
            self.stderr.write(f"The site had no administrator left, so {user} now has that role.")
        self.stdout.write(f"Sign in as {user} with the password {password} (it is shown only this once).")
