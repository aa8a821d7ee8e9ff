"""Real clusters, each started by itself as on another machine, on the tests' own database."""

import subprocess
from contextlib import contextmanager

import psutil
from django.db import connection, connections
from django.urls import reverse

from apps.dictionary.models import Clip
from apps.jobs.cluster_heartbeats import get_live_clusters
from apps.jobs.models import Job, Part, Presence
from sanketvaani.runtime.database_locks import Lock
from tests.apps.jobs import tasks
from tests.support.sites import MANAGE, wait_until
from tests.support.worker_fixtures import enqueue_test_job, wait_for_job_fields


@contextmanager
def run_cluster(env, name, **variables):
    with subprocess.Popen([*MANAGE, "work", name], env=env | variables) as process:
        try:
            yield process
        finally:
            process.terminate()


def test_workers_share_a_job_and_no_death_or_outage_costs_another_job_an_attempt(site_environment, tmp_path):
    with run_cluster(site_environment, "cpu", SANKETVAANI_CPU_WORKERS="2") as process:
        assert (
            wait_for_job_fields(
                enqueue_test_job("distribute_items", directory=str(tmp_path)), state="done"
            ).attempts
            == 1
        )
        done = [(tmp_path / name).read_text() for name in ("first", "second", "third", "fatal")]
        assert (done.count("own"), done.count("helper"), done[-1]) == (2, 2, "own")
        assert not Part.objects.exists()

        long_job = wait_for_job_fields(
            enqueue_test_job("wait_for_file", path=str(tmp_path / "go")), note="waiting"
        )
        assert (
            "Segmentation fault"
            in wait_for_job_fields(enqueue_test_job("cause_segfault"), state="failed").error
        )
        assert wait_for_job_fields(long_job, state="running", attempts=1).worker == long_job.worker

        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        assert (
            wait_for_job_fields(long_job, state="running", started_at__gt=long_job.started_at).attempts == 1
        )

        workers = psutil.Process(process.pid).children(recursive=True)
        assert workers
        process.kill()
        wait_until(lambda: not any(map(is_alive, workers)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_reviewers_preview_does_not_wait_for_an_import(site_environment, db, admin_client, tmp_path):
    with run_cluster(site_environment, "cpu"), run_cluster(site_environment, "interactive"):
        tasks.import_drawn_sign(None, tmp_path, "A")
        Clip.objects.update(start=0.04)  # so it has to be prepared again
        blocker = connections.create_connection("default")
        try:
            blocker.cursor().execute("SELECT pg_advisory_lock(%s, %s)", Lock.IMPORTING.value)
            importing = wait_for_job_fields(
                enqueue_test_job("import_drawn_sign", directory=str(tmp_path), gloss="B"), state="running"
            )
            next_job = enqueue_test_job("add_numbers", a=1, b=2)
            wait_until(lambda: "interactive" in get_live_clusters())

            preview = admin_client.get(reverse("admin:dictionary_clip_video", args=[Clip.objects.get().pk]))
            assert preview.getvalue()[4:8] == b"ftyp"
            assert Job.objects.get(cluster="interactive").state == "done"
            assert wait_for_job_fields(importing, state="running") and wait_for_job_fields(
                next_job, state="queued"
            )
        finally:
            blocker.close()
        wait_for_job_fields(importing, state="done")
    assert not Presence.objects.exists()
