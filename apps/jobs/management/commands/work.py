"""The `work` command."""

from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from apps.jobs.cluster import Cluster


class Command(BaseCommand):
    help = "Run one cluster of workers until it is stopped. `run` does this for you."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("cluster", choices=list(settings.CLUSTERS))

    def handle(self, *args: Any, cluster: str, **options: Any) -> None:
        Cluster(cluster).run_until_stopped()
