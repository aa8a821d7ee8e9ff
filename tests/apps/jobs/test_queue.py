"""Enqueuing, running, cancelling and recovering jobs, in this process."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.db import connections, transaction
from django.db.models import Q
from django.utils import timezone
from django_q.models import OrmQ

from apps.jobs import claims, cluster_heartbeats, queue, recovery
from apps.jobs.models import Job, Presence
from apps.jobs.runner import RETRY_DELAYS_SECONDS, UNEXPECTED_ERROR_MESSAGE, run_job
from apps.pages.samples import create_initial_content
from tests.apps.jobs import tasks
from tests.support.sites import wait_until
from tests.support.submissions import run_twice_concurrently

pytestmark = pytest.mark.django_db(transaction=True)

tasks.register_tasks()


def enqueue_test_job(name, **arguments):
    return queue.enqueue_job(f"{tasks.__name__}.{name}", title=name, **arguments)


def run_and_refresh_job(job):
    run_job(job.pk)
    job.refresh_from_db()
    return job


@pytest.fixture
def running_job(tmp_path):
    """Yield a job that is running in another thread, and the future of that run."""
    job = enqueue_test_job("wait_for_file", path=str(tmp_path / "go"))
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(run_job, job.pk)
        thread.submit(connections.close_all)
        try:
            wait_until(Job.objects.filter(note="waiting").exists)
            yield job, running
        finally:
            (tmp_path / "go").touch()


def test_result_and_last_progress_are_recorded():
    job = run_and_refresh_job(enqueue_test_job("add_numbers", a=1, b=2))
    assert (job.state, job.result, job.done, job.total, job.note) == ("done", {"sum": 3}, 2, 2, "added")
    assert job.created_at <= job.started_at <= job.finished_at


def test_a_new_sites_sample_pages_wait_for_its_signs_however_many_workers_are_idle(
    admin_user, settings, tmp_path
):
    settings.TEST_DATA = tmp_path
    create_initial_content(None)
    signs, page, *_ = Job.objects.order_by("id")
    OrmQ.objects.all().delete()
    assert (run_and_refresh_job(page).state, page.attempts, OrmQ.objects.count()) == ("queued", 0, 1)
    queue.cancel_job(signs)
    assert run_and_refresh_job(page).attempts == 1


def test_a_job_that_is_rolled_back_leaves_no_message():
    with transaction.atomic():
        enqueue_test_job("add_numbers", a=1, b=2)
        transaction.set_rollback(True)
    assert not OrmQ.objects.exists()


def test_concurrent_callers_of_enqueue_unique_share_one_job():
    @transaction.atomic
    def enqueue_slowly():
        result = queue.enqueue_unique("tests.unique", title="Unique", a=1)
        time.sleep(0.1)  # the other caller arrives before this commit
        return result

    jobs, created_flags = zip(*run_twice_concurrently(enqueue_slowly), strict=True)
    assert (set(jobs), sorted(created_flags)) == ({Job.objects.get()}, [False, True])


def test_enqueue_unique_reuses_only_the_same_work():
    def is_created(**options):
        return queue.enqueue_unique("tests.unique", title="Unique", **options)[1]

    assert [is_created(a=1), is_created(a=1), is_created(a=2)] == [True, False, True]
    assert not is_created(a=1, cluster="interactive")
    assert is_created(a=1, cluster="interactive", is_per_cluster=True)
    Job.objects.update(state="running")
    assert [is_created(a=1), is_created(a=1, reuse_running=False)] == [False, True]
    Job.objects.update(state="failed")
    assert [is_created(a=1, also_reuse=Q(state="failed")), is_created(a=1)] == [False, True]


def test_an_unknown_cluster_is_refused():
    with pytest.raises(ValueError, match="no cluster"):
        enqueue_test_job("add_numbers", cluster="tpu")


def test_bad_input_is_shown():
    job = run_and_refresh_job(enqueue_test_job("raise_input_error"))
    assert (job.state, job.error) == ("failed", "That file is not a video.")


@pytest.mark.parametrize("task", ["raise_runtime_error", "return_a_set", "no_such_function"])
def test_other_failures_are_logged_and_not_shown(task, caplog):
    job = run_and_refresh_job(enqueue_test_job(task))
    assert (job.state, job.error) == ("failed", UNEXPECTED_ERROR_MESSAGE)
    assert "Traceback" in caplog.text


def test_a_finished_job_is_not_run_cancelled_or_retried():
    job = run_and_refresh_job(run_and_refresh_job(enqueue_test_job("add_numbers", a=1, b=2)))
    assert not queue.cancel_job(job)
    assert not queue.retry_job(job)
    assert (job.state, job.attempts) == ("done", 1)


def test_a_cancelled_job_runs_only_once_retried():
    job = enqueue_test_job("add_numbers", a=1, b=2)
    queue.cancel_job(job)
    assert run_and_refresh_job(job).state == "cancelled"
    queue.retry_job(job)
    assert run_and_refresh_job(job).state == "done"


def test_cancelling_stops_a_running_job(running_job):
    job, running = running_job
    queue.cancel_job(job)
    running.result(timeout=10)
    assert Job.objects.get().state == "cancelled"


def test_a_job_is_not_claimed_while_an_earlier_run_holds_its_lock(running_job):
    job, _ = running_job
    with transaction.atomic():
        queue.cancel_job(job)
        queue.retry_job(job)
        # The row lock blocks the heartbeat, so the earlier run cannot end meanwhile.
        assert run_and_refresh_job(job).state == "queued"


def test_a_live_worker_with_a_stale_heartbeat_keeps_its_job(running_job):
    with transaction.atomic():
        Job.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))
        recovery.requeue_abandoned_jobs("cpu")
        assert Job.objects.get().state == "running"


@pytest.mark.parametrize(("attempts", "state"), [(1, "queued"), (recovery.MAX_ATTEMPTS, "failed")])
def test_an_abandoned_job_has_bounded_attempts(attempts, state):
    enqueue_test_job("add_numbers", a=1, b=2)
    Job.objects.update(state="running", attempts=attempts, heartbeat_at=timezone.now() - timedelta(hours=1))
    recovery.requeue_abandoned_jobs("cpu")
    assert Job.objects.get().state == state


def test_a_lost_message_is_sent_again_once():
    enqueue_test_job("add_numbers", a=1, b=2)
    OrmQ.objects.all().delete()
    recovery.requeue_abandoned_jobs("cpu")
    recovery.requeue_abandoned_jobs("cpu")
    assert OrmQ.objects.count() == 1


def test_a_job_waits_for_storage_and_in_the_end_fails_with_its_reason(tmp_path):
    job = run_and_refresh_job(enqueue_test_job("need_storage", path=str(tmp_path / "free-space")))
    assert (job.state, job.attempts, job.note) == ("queued", 0, "Waiting to try again. The disk is full.")
    assert job.due_at <= OrmQ.objects.latest("id").lock
    Job.objects.update(due_at=timezone.now() + timedelta(hours=1))
    assert run_and_refresh_job(job).waits == 1
    Job.objects.update(due_at=timezone.now(), waits=len(RETRY_DELAYS_SECONDS))
    assert (run_and_refresh_job(job).state, job.error) == ("failed", "The disk is full.")
    queue.retry_job(job)
    assert run_and_refresh_job(job).state == "queued"
    (tmp_path / "free-space").touch()
    Job.objects.update(due_at=timezone.now())
    assert (run_and_refresh_job(job).state, job.attempts, job.note) == ("done", 1, "")


def test_complete_job_commits_with_the_tasks_own_writes():
    job = enqueue_test_job("add_group", then="die")
    with pytest.raises(KeyboardInterrupt):
        run_and_refresh_job(job)
    assert (run_and_refresh_job(job).state, job.result) == ("done", "concluded")
    assert Group.objects.filter(name="made by a job").exists()


def test_a_cancelled_job_cannot_complete():
    assert run_and_refresh_job(enqueue_test_job("add_group", then="cancel")).state == "cancelled"
    assert not Group.objects.filter(name="made by a job").exists()


def test_clusters_with_the_same_host_name_and_pid_are_distinct(running_job, monkeypatch):
    cluster_heartbeats.write_heartbeat("cpu")
    monkeypatch.setattr(claims, "_CLUSTER_TOKEN", "as drawn by another container")
    recovery.requeue_interrupted(os.getpid())
    cluster_heartbeats.delete_heartbeat()
    assert (Job.objects.get().state, Presence.objects.count()) == ("running", 1)


def test_the_admin_shows_cancels_and_retries(admin_client):
    done, failed, queued = (
        run_and_refresh_job(enqueue_test_job("add_numbers", a="<b>", b="")),
        run_and_refresh_job(enqueue_test_job("raise_input_error")),
        enqueue_test_job("raise_runtime_error"),
    )
    listing = admin_client.get("/admin/jobs/job/").text
    assert "2 of 2 added" in listing
    assert "That file is not a video." in listing
    assert (
        "&quot;sum&quot;: &quot;&lt;b&gt;&quot;"
        in admin_client.get(f"/admin/jobs/job/{done.pk}/change/").text
    )

    admin_client.post("/admin/jobs/job/", {"action": "retry", "_selected_action": [done.pk, failed.pk]})
    admin_client.post("/admin/jobs/job/", {"action": "cancel", "_selected_action": [done.pk, queued.pk]})
    assert [job.state for job in Job.objects.order_by("id")] == ["done", "queued", "cancelled"]
