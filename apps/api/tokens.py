"""Issues, revokes and authenticates API tokens."""

import hashlib
import secrets
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from apps.accounts.privilege_checks import get_manageable_users
from apps.api.models import Token
from apps.core import audit
from sanketvaani.errors import InputError

_USED_AT_UPDATE_INTERVAL = timedelta(minutes=1)


@transaction.atomic
def issue_token(actor: User, user: User, name: str) -> tuple[Token, str]:
    """Create a token for `user`, and return it with its secret text, which is not stored.

    Raise PermissionDenied unless `actor` is that user or may manage them.
    """
    if actor != user and not get_manageable_users(actor).contains(user):
        raise PermissionDenied
    if not 0 < len(name.strip()) <= 100:
        raise InputError(f"The token's name must have 1 to 100 characters, not {len(name.strip())}.")
    text = f"sv_{secrets.token_urlsafe(32)}"
    token = Token.objects.create(user=user, name=name.strip(), digest=_hash_token(text), start=text[:9])
    audit.record_action(actor, token, f"Made a token for {user}.", action="token.issue")
    return token, text


@transaction.atomic
def revoke_token(actor: User, token: Token, reason: str = "") -> bool:
    """Revoke `token`, with `reason` in the audit entry. Return False if it was already revoked."""
    if is_revoked := bool(
        Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now())
    ):
        message = f"Revoked a token of {token.user}{reason and f', as {reason}'}."
        audit.record_action(actor, token, message, action="token.revoke")
    return is_revoked


def revoke_user_tokens(user: User, reason: str, **signal: Any) -> None:
    """Revoke every token of `user`. The audit entries name that user as the actor."""
    for token in user.api_tokens.filter(revoked_at=None):
        revoke_token(user, token, reason)


def authenticate_token(text: str) -> Token | None:
    """Return the valid token whose secret is `text`, or None. Update its `used_at` at most once a minute."""
    valid_tokens = Token.objects.filter(digest=_hash_token(text), revoked_at=None, user__is_active=True)
    token, now = valid_tokens.select_related("user").first(), timezone.now()
    if token and (not token.used_at or now - token.used_at > _USED_AT_UPDATE_INTERVAL):
        valid_tokens.update(used_at=now)
    return token


def _hash_token(text: str) -> str:
    # 256 random bits cannot be guessed, so a slow password hash would add nothing.
    return hashlib.sha256(text.encode()).hexdigest()
