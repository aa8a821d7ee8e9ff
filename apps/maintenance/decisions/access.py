"""Decisions that revoke the access of a user or a program."""

from collections.abc import Collection
from typing import Any

from django.contrib.auth.models import User
from django.contrib.postgres.expressions import ArraySubquery
from django.db import connection
from django.db.models import OuterRef, Q, QuerySet
from django.db.models.functions import Now

from apps.accounts.models import TemporaryPassword
from apps.api.models import Token, Webhook
from apps.maintenance.decisions.base import DecisionKind
from apps.maintenance.decisions.files import RowState
from apps.pages.models import AllowedHost


class TokenRevocation(DecisionKind):
    code, label = "token-revocation", "Tokens revoked again"
    model = Token
    unrestricted = Q(revoked_at=None)

    def reapply(self, actor: User | None, row: Token, decided: RowState) -> bool:
        return bool(Token.objects.filter(pk=row.pk).update(revoked_at=Now()))


class WebhookDeactivation(DecisionKind):
    code, label = "webhook-deactivation", "Webhooks deactivated again"
    model = Webhook
    unrestricted = Q(is_active=True)
    identity_fields = [["secret"], ["url"]]

    def reapply(self, actor: User | None, row: Webhook, decided: RowState) -> bool:
        return bool(Webhook.objects.filter(pk=row.pk).update(is_active=False))


class AllowedHostRemoval(DecisionKind):
    code, label = "allowed-host-removal", "Allowed hosts removed again"
    model = AllowedHost
    identity_fields = [["name"]]

    def reapply(self, actor: User | None, row: AllowedHost, decided: RowState) -> bool:
        row.delete()
        return True


class _UserDecision(DecisionKind):
    model = User
    identity_fields = [["date_joined"]]


class UserDeactivation(_UserDecision):
    code, label = "user-deactivation", "Users deactivated again"
    unrestricted = Q(is_active=True)

    def reapply(self, actor: User | None, row: User, decided: RowState) -> bool:
        row.is_active = False
        row.save(update_fields=["is_active"])
        return True


class PasswordChange(_UserDecision):
    code, label = "password-change", "Passwords changed again"
    version_fields = ["password"]
    deletion_restricts = False
    version_change_is_decision = True

    def build_state(self, row: dict[str, Any]) -> RowState:
        return super().build_state(row)._replace(data={"hash": row["password"], "temporary": False})

    def get_states(
        self, row_ids: Collection[int], scope: Collection[int] | None = None
    ) -> dict[int, RowState]:
        states = super().get_states(row_ids, scope)
        if TemporaryPassword._meta.db_table in connection.introspection.table_names():
            for pk in TemporaryPassword.objects.filter(pk__in=states).values_list("pk", flat=True):
                states[pk].data["temporary"] = True
        return states

    def reapply(self, actor: User | None, row: User, decided: RowState) -> bool:
        row.password = decided.data["hash"]
        row.save()  # saving `password` alone would pass for a rehash, which leaves tokens valid
        if decided.data["temporary"]:
            TemporaryPassword.objects.create(user=row)
        return True


class RoleRemoval(_UserDecision):
    code, label = "role-removal", "Users whose roles were removed again"
    version_fields = ["group_ids", "is_staff", "is_superuser"]
    deletion_restricts = False
    version_change_is_decision = True

    def get_rows(self) -> QuerySet[Any]:
        memberships = User.groups.through.objects.filter(user=OuterRef("pk")).order_by("group_id")
        return User.objects.annotate(group_ids=ArraySubquery(memberships.values("group_id")))

    def build_state(self, row: dict[str, Any]) -> RowState:
        return super().build_state(row)._replace(data={field: row[field] for field in self.version_fields})

    def reapply(self, actor: User | None, row: User, decided: RowState) -> bool:
        groups = list(row.groups.exclude(pk__in=decided.data["group_ids"]))
        flags = [flag for flag in ("is_staff", "is_superuser") if getattr(row, flag) > decided.data[flag]]
        row.groups.remove(*groups)
        if flags:
            User.objects.filter(pk=row.pk).update(**dict.fromkeys(flags, False))
        return bool(groups or flags)
