"""Writes the audit trail. It is the admin's own log, so decisions and plain edits appear in one list.

Each entry has an action code, by which the audit screen filters. Write it at the call site as a literal
`noun.verb` in lower case, such as `page.publish` or `join_model.enable`. Codes are stored: never rename one.
"""

import re
from collections.abc import Iterable

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Model
from django.dispatch import Signal

from apps.core.models import AuditAction

COMMAND_USERNAME = "command line"  # no form accepts a space, so no person can have this name

_ACTION_PATTERN = re.compile(r"[a-z][a-z_]*\.[a-z][a-z_]*")

# Sent by the subjects' model with `row_ids`, because a bulk insert of entries sends no `post_save`.
rows_audited = Signal()


def get_command_user() -> User:
    """Return the account that commands act as. It is inactive, has no permissions and cannot sign in."""
    defaults = {"is_active": False, "password": UNUSABLE_PASSWORD_PREFIX}
    return User.objects.get_or_create(username=COMMAND_USERNAME, defaults=defaults)[0]


def record_action(user: User | None, subject: Model, message: str, *, action: str) -> None:
    """Write an audit entry about `subject`. Call it inside the transaction that makes the change.

    `message` starts with a verb. If `user` is None, the entry is written under the command account.
    """
    _create_entries(user, [subject], message, action)


def record_bulk_action(user: User | None, subjects: Iterable[Model], message: str, *, action: str) -> None:
    """Write the same audit entry about each of `subjects`, which are rows of one model, in bulk."""
    if rows := list(subjects):
        _create_entries(user, rows, message, action)
        rows_audited.send(type(rows[0]), row_ids=[row.pk for row in rows])


def _create_entries(user: User | None, subjects: list[Model], message: str, action: str) -> None:
    """Insert one log entry for each of `subjects`, with `action` as its code."""
    if not _ACTION_PATTERN.fullmatch(action):
        raise ValueError(f"action must have the form 'noun.verb', not {action!r}.")
    with transaction.atomic(savepoint=False):
        entries = LogEntry.objects.log_actions((user or get_command_user()).pk, subjects, CHANGE, message)
        AuditAction.objects.bulk_create(AuditAction(entry=entry, code=action) for entry in entries)
