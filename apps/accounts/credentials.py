"""Ends a user's sessions, tokens and lock-outs when their password or active state changes.

These are signal receivers, so that the admin, `changepassword` and any other code that saves a user agree.
"""

from typing import Any

from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.dispatch import Signal

from apps.accounts.models import TemporaryPassword
from apps.accounts.sessions import delete_sessions

# Sent with `user` and `reason`, for apps that issue credentials of their own.
credentials_invalidated = Signal()


def detect_change(instance: Any, update_fields: frozenset[str] | None, **signal: Any) -> None:
    """Before a user is saved, note which of `password` and `is_active` differ from the stored row."""
    instance.changed_credential_fields = set()
    fields = {"password", "is_active"} & (update_fields or {"password", "is_active"})
    # A sign-in rehashes an outdated hash like this: it saves that field alone, with no new raw password.
    is_rehash = update_fields == {"password"} and instance._password is None
    if instance.pk and fields and not (is_rehash and instance.has_usable_password()):
        stored = User.objects.filter(pk=instance.pk).values(*fields).first() or {}
        instance.changed_credential_fields = {
            field for field, value in stored.items() if getattr(instance, field) != value
        }


def invalidate_credentials(instance: Any, **signal: Any) -> None:
    """After a user is saved, act on what `detect_change` noted."""
    if not (changed_fields := instance.changed_credential_fields):
        return
    if "password" in changed_fields:
        # Django ends the sessions itself: each holds a digest of the password's hash.
        TemporaryPassword.objects.filter(user=instance).delete()
    if "is_active" in changed_fields:
        # On reactivation too, as a bulk update may have deactivated the user without a signal.
        delete_sessions(Session.objects.all(), [instance.pk])
    if instance.is_active:
        AccessAttempt.objects.filter(username=instance.username).delete()
    reason = "their password changed" if "password" in changed_fields else "their account was deactivated"
    credentials_invalidated.send(User, user=instance, reason=reason)
