"""Configuration of the pages app."""

from django.apps import AppConfig


class PagesConfig(AppConfig):
    name = "apps.pages"

    def ready(self) -> None:
        from apps.pages.permission_signals import connect_receivers

        connect_receivers()
