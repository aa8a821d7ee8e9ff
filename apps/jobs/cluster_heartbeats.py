"""Tracks which clusters are running, on any machine.

It uses heartbeats rather than locks, as a machine that drops off the network keeps its locks for hours.
"""

import os
from collections import Counter
from datetime import timedelta

from django.db.models.functions import Now

from apps.jobs.claims import get_worker_name
from apps.jobs.models import Presence

HEARTBEAT_TIMEOUT = timedelta(seconds=15)


def get_live_clusters() -> set[str]:
    """Return the names of the clusters that have a heartbeat within HEARTBEAT_TIMEOUT."""
    return set(count_live_clusters())


def count_live_clusters() -> Counter[str]:
    """Return the number of running instances of each cluster."""
    return Counter(
        Presence.objects.filter(seen_at__gt=Now() - HEARTBEAT_TIMEOUT).values_list("cluster", flat=True)
    )


def write_heartbeat(cluster: str) -> None:
    """Record that this process runs `cluster`. A first heartbeat also deletes the expired ones."""
    process = get_worker_name(os.getpid())
    if not Presence.objects.filter(process=process, cluster=cluster).update(seen_at=Now()):
        Presence.objects.filter(seen_at__lte=Now() - HEARTBEAT_TIMEOUT).delete()
        Presence.objects.create(process=process, cluster=cluster, seen_at=Now())


def delete_heartbeat() -> None:
    """Record that this process no longer runs a cluster."""
    Presence.objects.filter(process=get_worker_name(os.getpid())).delete()
