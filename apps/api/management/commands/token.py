"""The `token` command."""

from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandParser

from apps.api.tokens import issue_token, revoke_token
from sanketvaani.errors import InputError


class Command(BaseCommand):
    help = "Print a new API token for a user, or revoke their tokens of that name."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("name", help="What will use it.")
        parser.add_argument("--revoke", action="store_true")

    def handle(self, *args: Any, username: str, name: str, revoke: bool, **options: Any) -> None:
        if not (user := User.objects.filter(username=username, is_active=True).first()):
            raise InputError(f"There is no active user named {username!r}.")
        if not revoke:
            self.stdout.write(issue_token(user, user, name)[1])
        elif count := sum(revoke_token(user, token) for token in user.api_tokens.filter(name=name)):
            self.stdout.write(f"Revoked {count}.")
        else:
            raise InputError(f"{username} has no valid token named {name!r}.")
