"""Passwords that a command prints. On a public site, one is accepted only for choosing another."""

import re
import secrets
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from apps.accounts.addresses import is_public_request
from apps.accounts.models import TemporaryPassword

LIFETIME = timedelta(days=7)

_RANDOM_BYTE_COUNT = 15
_PRINTED_PASSWORD = re.compile(r"[\w-]{20}", re.ASCII)  # that many bytes in URL-safe base64
_SESSION_KEY = "temporary_password_user"
_FORM_TIMEOUT_SECONDS = 15 * 60


@transaction.atomic
def set_temporary_password(user: User) -> str:
    """Save `user` with a new random password, and return that password."""
    password = secrets.token_urlsafe(_RANDOM_BYTE_COUNT)
    user.set_password(password)
    user.save()
    TemporaryPassword.objects.create(user=user)
    return password


def get_pending_password(request: HttpRequest) -> TemporaryPassword | None:
    """Return the temporary password that this session has entered, if it is still the user's password."""
    user_id, auth_hash = request.session.get(_SESSION_KEY, (None, ""))
    pending = TemporaryPassword.objects.filter(user=user_id, user__is_active=True).first()
    return (
        pending
        if pending and constant_time_compare(pending.user.get_session_auth_hash(), auth_hash)
        else None
    )


def is_expired(password: TemporaryPassword) -> bool:
    """Return whether `password` is older than LIFETIME."""
    return timezone.now() - password.created_at > LIFETIME


class PasswordChangeRequired(Exception):
    def __init__(self, user: User) -> None:
        super().__init__(f"{user} must replace a temporary password.")
        self.user = user


class TemporaryPasswordBackend:
    """Interrupts a public sign-in with a temporary password, before any form can create a session for it.

    It never returns a user. Sessions store their backend's path, which must remain ModelBackend's.
    """

    def authenticate(
        self, request: Any, username: str | None = None, password: str | None = None, **kwargs: Any
    ) -> None:
        if not (request and password and is_public_request(request)):
            return
        marker = TemporaryPassword.objects.filter(user__username=username, user__is_active=True).first()
        # A first administrator who predates the markers has one even if the password was changed since.
        if marker and _PRINTED_PASSWORD.fullmatch(password) and marker.user.check_password(password):
            raise PasswordChangeRequired(marker.user)


class TemporaryPasswordMiddleware:
    """Redirects a sign-in that TemporaryPasswordBackend interrupted to the form for a new password."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, PasswordChangeRequired):
            return None
        request.session.flush()
        request.session[_SESSION_KEY] = (error.user.pk, error.user.get_session_auth_hash())
        request.session.set_expiry(_FORM_TIMEOUT_SECONDS)
        next_url = request.POST.get("next") or request.GET.get("next", "")
        return redirect(reverse("choose_password", query={"next": next_url} if next_url else None))


class NewPasswordForm(SetPasswordForm):
    def clean_new_password1(self) -> str:
        password: str = self.cleaned_data["new_password1"]
        if self.user.check_password(password):
            raise ValidationError("The new password must differ from the temporary one.")
        return password
