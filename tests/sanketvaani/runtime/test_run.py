"""The real `run`, on the tests' own database so that its jobs can be watched from here."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from django.utils import timezone

from apps.jobs import recovery
from apps.jobs.cluster_heartbeats import HEARTBEAT_TIMEOUT, get_live_clusters
from apps.jobs.models import Job, Presence
from tests.support.sites import (
    LIGHT_SITE_ENV,
    MANAGE,
    build_site_env,
    copy_migrated_database,
    list_site_processes,
    run_command,
    run_site,
    wait_until,
)
from tests.support.worker_fixtures import enqueue_test_job, wait_for_job_fields

open_url = build_opener(ProxyHandler({})).open


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    return build_site_env(copy_migrated_database(tmp_path_factory.mktemp("run")), **LIGHT_SITE_ENV)


def kill_job_worker(job):
    os.kill(int(job.worker.rpartition(":")[2]), signal.SIGKILL)


def get_web_processes(site):
    processes = []
    for child in psutil.Process(site.process.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):  # a short-lived child can exit after it is listed
            if child.cmdline()[3:4] == ["gunicorn"]:
                processes.append(child)
    return processes


def test_workers_warm_up_start_jobs_quickly_and_are_replaced_when_killed(site_environment, tmp_path):
    with run_site(site_environment | {"TEST_CLUSTERS": "all"}):
        bulk = wait_for_job_fields(enqueue_test_job("describe_worker"), state="done").result
        long_job = wait_for_job_fields(
            enqueue_test_job("wait_for_file", path=str(tmp_path / "go")), note="waiting"
        )
        interactive_jobs = [
            wait_for_job_fields(enqueue_test_job("describe_worker", cluster="interactive"), state="done")
            for _ in range(6)
        ]
        assert interactive_jobs[0].result["warm"]
        assert interactive_jobs[0].result["nice"] < bulk["nice"]
        assert len({job.worker for job in interactive_jobs}) == 1
        assert sorted((job.started_at - job.created_at).total_seconds() for job in interactive_jobs)[2] < 0.2

        assert wait_until(lambda: get_live_clusters() == {"interactive", "cpu", "webhooks"})

        kill_job_worker(interactive_jobs[0])
        kill_job_worker(long_job)
        wait_for_job_fields(enqueue_test_job("describe_worker", cluster="interactive"), state="done")
        wait_for_job_fields(long_job, state="running", attempts=2)
        (tmp_path / "go").touch()
        assert wait_for_job_fields(long_job, state="done").result == "found"


def test_a_gpu_worker_is_seen_from_its_start_to_its_end(site_environment):
    Presence.objects.create(cluster="gpu", process="lost:1", seen_at=timezone.now() - HEARTBEAT_TIMEOUT)
    assert not get_live_clusters()
    with subprocess.Popen([*MANAGE, "work", "gpu"], env=site_environment) as worker:
        try:
            assert wait_until(get_live_clusters) == {"gpu"}
            wait_for_job_fields(enqueue_test_job("add_numbers", cluster="gpu", a=1, b=2), state="done")
        finally:
            worker.terminate()
    assert not Presence.objects.exists()


def test_a_job_that_kills_its_worker_fails_alone(site_environment):
    fatal = enqueue_test_job("kill_worker")
    Job.objects.update(attempts=recovery.MAX_ATTEMPTS - 1)
    next_job = enqueue_test_job("add_numbers", a=1, b=2)
    with run_site(site_environment):
        assert "worker died" in wait_for_job_fields(fatal, state="failed").error
        assert wait_for_job_fields(next_job, state="done").attempts == 1


def test_a_job_interrupted_by_ctrl_c_resumes_at_the_next_start(site_environment, tmp_path):
    job = enqueue_test_job("wait_for_file", path=str(tmp_path / "go"))
    with run_site(site_environment) as site:
        wait_for_job_fields(job, state="running")
        site.process.send_signal(signal.SIGINT)
        assert site.process.wait(30) == 0
    wait_for_job_fields(job, state="queued", attempts=0)
    (tmp_path / "go").touch()
    with run_site(site_environment) as site:
        assert wait_for_job_fields(job, state="done").attempts == 1
        assert site.password is None
        assert "changepassword admin" in site.lines[1]


def test_the_site_recovers_from_kills_and_dies_with_its_supervisor(embedded):
    data = Path(embedded["SANKETVAANI_DATA"])
    with run_site(embedded, "--signs", ".") as site:
        assert site.lines[2] == f"Signs: {Path.cwd()}\n"
        assert open_url(f"{site.url}static/unfold/css/styles.css").status == 200
        (data / "media/private.txt").touch()
        with pytest.raises(HTTPError, match="404"):
            open_url(f"{site.url}media/private.txt")
        web = get_web_processes(site)
        libraries = [library.path for process in web for library in process.memory_maps()]
        assert libraries
        assert not [path for path in libraries if "/torch/" in path or "/spacy/" in path]

        pid_file = data / ".state/database/postmaster.pid"
        server = pid_file.read_text().split()[0]
        os.kill(int(server), signal.SIGKILL)
        for process in web:
            process.kill()
        assert open_url(f"{site.url}admin/login/", timeout=60).status == 200
        wait_until(lambda: pid_file.exists() and pid_file.read_text().split()[:1] not in ([], [server]))

        site.process.kill()
        wait_until(lambda: not list_site_processes(embedded), timeout=20)


def test_a_bad_signs_path_stops_everything(embedded, tmp_path):
    result = run_command(embedded, "run", "--port", 0, "--signs", tmp_path / "absent")
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1] == f"There is no {tmp_path / 'absent'}."
    assert list_site_processes(embedded) == []
