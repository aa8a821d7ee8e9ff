"""The permission check that actions and views share."""

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied


def require_permission(user: User | AnonymousUser, permission: str) -> None:
    """Raise PermissionDenied unless `user` has `permission`."""
    if not user.has_perm(permission):
        raise PermissionDenied
