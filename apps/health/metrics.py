"""Prometheus metrics. All are read from the database, so every web process reports the same values."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
from django.conf import settings
from django.db.models import Count, F, Min
from django.db.models.functions import Now
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from apps.jobs.cluster_heartbeats import count_live_clusters
from apps.jobs.models import Job
from apps.pages.models import Page, Report
from apps.pages.review_queue import get_pages_to_review

RECENT_JOB_COUNT = 1000
QUANTILES = (0.5, 0.95, 1.0)


class SiteCollector(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield from _collect_queue_metrics()
        yield from _collect_job_metrics()
        yield from _collect_page_metrics()


def _collect_queue_metrics() -> Iterator[GaugeMetricFamily]:
    """Yield each cluster's queue depth, queue age and number of running instances."""
    queued = Job.objects.filter(state=Job.State.QUEUED).values_list("cluster")
    rows = list(queued.annotate(depth=Count("*"), age=Now() - Min("created_at")))
    zeros = dict.fromkeys(settings.CLUSTERS, 0)
    depths = {cluster: depth for cluster, depth, _ in rows}
    ages = {cluster: age.total_seconds() for cluster, _, age in rows}
    yield _build_gauge("queue_depth", "Jobs that wait for a worker.", "cluster", zeros | depths)
    yield _build_gauge("queue_age_seconds", "The age of the oldest job that waits.", "cluster", zeros | ages)
    yield _build_gauge(
        "live_workers", "`work` commands that are running.", "cluster", {**zeros, **count_live_clusters()}
    )


def _collect_job_metrics() -> Iterator[GaugeMetricFamily]:
    """Yield the number of jobs in each state, and quantiles of each task's recent durations."""
    counts = dict(Job.objects.values_list("state").annotate(count=Count("*")))
    yield _build_gauge("jobs", "Jobs on record.", "state", dict.fromkeys(Job.State.values, 0) | counts)

    recent = Job.objects.filter(state=Job.State.DONE, started_at__isnull=False).order_by("-id")[
        :RECENT_JOB_COUNT
    ]
    seconds = defaultdict(list)
    for task, duration in recent.values_list("task", F("finished_at") - F("started_at")):
        seconds[task].append(duration.total_seconds())
    durations = GaugeMetricFamily(
        "sanketvaani_job_duration_seconds",
        f"Running time, among the newest {RECENT_JOB_COUNT} jobs that are done.",
        labels=["task", "quantile"],
    )
    for task, values in seconds.items():
        for quantile in QUANTILES:
            durations.add_metric([task, str(quantile)], np.quantile(values, quantile))
    yield durations


def _collect_page_metrics() -> Iterator[GaugeMetricFamily]:
    """Yield the numbers of pages, of pages and sentences awaiting review, and of open reports."""
    pages = Page.objects.aggregate(all=Count("*"), published=Count("live"))
    states = {"live": pages["published"], "draft": pages["all"] - pages["published"]}
    yield _build_gauge("pages", "Pages. A draft has no live revision.", "state", states)
    backlog = get_pages_to_review()
    yield GaugeMetricFamily("sanketvaani_review_pages", "Pages that wait for review.", len(backlog))
    sentences = sum(row["sentences"] for row in backlog)
    yield GaugeMetricFamily("sanketvaani_review_sentences", "Sentences that wait for review.", sentences)
    reports = Report.objects.filter(closed_at=None).count()
    yield GaugeMetricFamily("sanketvaani_open_reports", "Viewers' reports that are still open.", reports)


def _build_gauge(name: str, description: str, label: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    """Return the gauge `sanketvaani_{name}`, with one sample for each value of `label` in `values`."""
    gauge = GaugeMetricFamily(f"sanketvaani_{name}", description, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
