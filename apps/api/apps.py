"""Connects the API's signal receivers."""

from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "apps.api"
    verbose_name = "API"

    def ready(self) -> None:
        from apps.accounts.credentials import credentials_invalidated
        from apps.api.tokens import revoke_user_tokens
        from apps.api.webhooks.queueing import queue_deliveries
        from apps.pages.events import page_event

        page_event.connect(queue_deliveries)
        credentials_invalidated.connect(revoke_user_tokens)
