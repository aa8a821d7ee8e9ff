"""The Prometheus metrics."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from apps.jobs.models import Job, Presence
from apps.pages.actions.save_draft import Content, create_page
from apps.pages.models import Line, Page, Report, Section
from sanketvaani.engine.documents.markdown import read_markdown


@pytest.fixture
def scrape_metrics(db, client, settings):
    settings.METRICS_TOKEN = "right"

    def get_samples():
        text = client.get("/metrics", headers={"Authorization": "Bearer right", "Host": "10.1.2.3"}).text
        return {
            (sample.name.removeprefix("sanketvaani_"), *sample.labels.values()): sample.value
            for family in text_string_to_metric_families(text)
            for sample in family.samples
        }

    return get_samples


def test_metrics_require_their_token(admin_client, settings):
    def get_status(authorization):
        return admin_client.get("/metrics", headers={"Authorization": authorization}).status_code

    assert [get_status(""), get_status("Bearer "), get_status("Bearer right")] == [404] * 3
    settings.METRICS_TOKEN = "right"
    assert [get_status(""), get_status("Bearer "), get_status("Bearer wrong"), get_status("Bearer é")] == [
        401
    ] * 4
    assert get_status("Bearer right") == 200


def test_job_and_worker_metrics(scrape_metrics):
    assert set(scrape_metrics().values()) == {0}
    now, second = timezone.now(), timedelta(seconds=1)
    for state in "queued", "queued", "running", "failed":
        Job.objects.create(task="a.task", title="Private", cluster="cpu", state=state)
    Job.objects.filter(pk=Job.objects.last().pk).update(created_at=now - 86400 * second)
    for seconds in 1, 2, 12:
        Job.objects.create(task="a.task", state="done", started_at=now - seconds * second, finished_at=now)
    for process, cluster, age_seconds in ("a:1", "cpu", 0), ("b:1", "cpu", 0), ("c:1", "gpu", 600):
        Presence.objects.create(process=process, cluster=cluster, seen_at=now - age_seconds * second)

    assert {name: value for name, value in scrape_metrics().items() if value} == {
        ("queue_depth", "cpu"): 2,
        ("queue_age_seconds", "cpu"): pytest.approx(86400, abs=60),
        ("live_workers", "cpu"): 2,
        ("jobs", "queued"): 2,
        ("jobs", "running"): 1,
        ("jobs", "failed"): 1,
        ("jobs", "done"): 3,
        ("job_duration_seconds", "0.5", "a.task"): 2,
        ("job_duration_seconds", "0.95", "a.task"): pytest.approx(11),
        ("job_duration_seconds", "1.0", "a.task"): 12,
    }


def test_page_and_review_backlog_metrics(scrape_metrics, django_assert_num_queries):
    author = User.objects.create_superuser("author")
    body = read_markdown("Drink water.\n\nRest well.").body
    pages = [create_page(author, Section.objects.first(), Content(f"Help {n}", body=body)) for n in range(3)]
    Page.objects.filter(pk=pages[0].pk).update(live=pages[0].draft)
    for key in *pages[0].draft.keys[:2], "of-an-old-revision":
        line, _ = Line.objects.get_or_create(page=pages[0], key=key)
        Report.objects.create(line=line)
    Report.objects.create(line=line, closed_at=timezone.now())

    with CaptureQueriesContext(connection) as queries:
        samples = scrape_metrics()
    assert (samples["pages", "live"], samples["pages", "draft"]) == (1, 2)
    assert [samples[name,] for name in ("review_pages", "review_sentences", "open_reports")] == [1, 2, 3]

    for page in pages[1:]:
        Report.objects.create(line=Line.objects.get_or_create(page=page, key=page.draft.keys[0])[0])
    with django_assert_num_queries(len(queries)):
        assert scrape_metrics()["review_pages",] == 3
