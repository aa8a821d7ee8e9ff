"""Prevents privilege escalation: a user manages only accounts and roles within their own permissions."""

from django.contrib.auth.models import Group, Permission, User
from django.db.models import Q, QuerySet


def get_held_permissions(actor: User) -> QuerySet[Permission]:
    """Return the permissions that `actor` has, directly or through a role."""
    permissions = Permission.objects.all()
    if actor.is_superuser:
        return permissions
    return permissions.filter(pk__in=permissions.filter(Q(user=actor) | Q(group__user=actor)))


def get_manageable_roles(actor: User) -> QuerySet[Group]:
    """Return the roles that have no permission which `actor` lacks."""
    return Group.objects.exclude(permissions__in=_get_missing_permissions(actor))


def get_manageable_users(actor: User) -> QuerySet[User]:
    """Return the users who have no permission which `actor` lacks. Only a superuser manages superusers."""
    if actor.is_superuser:
        return User.objects.all()
    missing_permissions = _get_missing_permissions(actor)
    return (
        User.objects.filter(is_superuser=False)
        .exclude(user_permissions__in=missing_permissions)
        .exclude(groups__permissions__in=missing_permissions)
    )


def _get_missing_permissions(actor: User) -> QuerySet[Permission]:
    return Permission.objects.exclude(pk__in=get_held_permissions(actor))
