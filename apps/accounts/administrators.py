"""Creates the first administrator, keeps at least one able to sign in, and recovers an account."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager

from axes.models import AccessAttempt
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import Q, QuerySet

from apps.accounts.roles import ADMINISTRATOR, ensure_roles
from apps.accounts.temporary_passwords import set_temporary_password
from apps.core import audit
from sanketvaani.errors import InputError
from sanketvaani.runtime.database_locks import Lock, lock_until_commit

FIRST_USERNAME = "admin"


class LastAdministratorError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "This would leave no administrator who can sign in. "
            f"Give another active user the {ADMINISTRATOR} role first."
        )


def get_administrators() -> QuerySet[User]:
    """Return the users who can sign in to the admin and manage other users."""
    role = Group.objects.filter(name=ADMINISTRATOR, permissions__codename="change_user")
    users = User.objects.filter(Q(is_superuser=True) | Q(groups__in=role), is_active=True, is_staff=True)
    return users.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).distinct().order_by("id")


@contextmanager
def protect_last_administrator() -> Iterator[None]:
    """Roll the block back, and raise LastAdministratorError, if it removes the last administrator."""
    with transaction.atomic():
        # Without the lock, two administrators could deactivate each other at once.
        lock_until_commit(Lock.ADMINISTRATORS)
        had_administrator = get_administrators().exists()
        yield
        if had_administrator and not get_administrators().exists():
            raise LastAdministratorError


def ensure_administrator() -> str:
    """Create an administrator on a site that never had one, and return a line that says how to sign in."""
    if administrator := get_administrators().first():
        argument = shlex.quote(administrator.username)
        return (
            f"Sign in as {administrator}. To reset the password: sanketvaani changepassword {argument} "
            f"(if the account is deactivated: sanketvaani recover_account {argument})"
        )
    if (
        former := User.objects.filter(Q(is_superuser=True) | Q(username=FIRST_USERNAME))
        .order_by("id")
        .first()
    ):
        return (
            f"No administrator can sign in. Run: sanketvaani recover_account {shlex.quote(former.username)}"
        )
    password = set_temporary_password(User.objects.create_superuser(FIRST_USERNAME))
    return (
        f"Sign in as {FIRST_USERNAME} with the password {password} (it is shown only this once). "
        f"If it is lost: sanketvaani recover_account {FIRST_USERNAME}"
    )


@transaction.atomic
def recover_account(user: User) -> tuple[str, bool]:
    """Reactivate `user` with a temporary password. If no administrator is left, give them that role.

    Returns the password, and whether the role was given.
    """
    lock_until_commit(Lock.ADMINISTRATORS)
    failures = AccessAttempt.objects.filter(username=user.username)
    # An address with many failures is locked out for every name.
    AccessAttempt.objects.filter(ip_address__in=failures.values("ip_address")).delete()
    user.is_active = True
    password = set_temporary_password(user)
    if is_promoted := not get_administrators().exists():
        ensure_roles()
        user.groups.add(Group.objects.get(name=ADMINISTRATOR))
        user.is_staff = True
        user.save(update_fields=["is_staff"])
    role_note = f", with the {ADMINISTRATOR} role" if is_promoted else ""
    audit.record_action(
        user, user, f"Recovered the account from the command line{role_note}.", action="user.recover"
    )
    return password, is_promoted
