"""Connects the accounts app's signal receivers."""

from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_migrate, post_save, pre_save


class AccountsConfig(AppConfig):
    name = "apps.accounts"

    def ready(self) -> None:
        from apps.accounts import credentials
        from apps.accounts.roles import ensure_roles

        # For every app's signal, as an app's permissions are created by its own `post_migrate`.
        post_migrate.connect(ensure_roles)
        pre_save.connect(credentials.detect_change, settings.AUTH_USER_MODEL)
        post_save.connect(credentials.invalidate_credentials, settings.AUTH_USER_MODEL)
