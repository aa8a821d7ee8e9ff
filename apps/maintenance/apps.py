"""Connects the signal receivers that record decisions."""

from django.apps import AppConfig


class MaintenanceConfig(AppConfig):
    name = "apps.maintenance"

    def ready(self) -> None:
        from apps.maintenance.decisions.signals import connect_receivers

        connect_receivers()
