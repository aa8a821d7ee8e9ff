"""Time one page, with no cached joins, on one single-threaded worker and then on two.

python -m benchmarks.workers [--sentences N] [--signs LIST]
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import psutil

from apps.jobs.task_names import TaskName
from benchmarks import harness
from sanketvaani.engine.documents.markdown import read_markdown
from sanketvaani.system import paths

TARGET_SPEEDUP, SIGNS_PER_SENTENCE = 1.8, 12


@contextmanager
def run_cluster(worker_count: int) -> Iterator[psutil.Process]:
    """Run the CPU cluster with `worker_count` single-threaded workers, and yield its process."""
    env = os.environ | {"SANKETVAANI_CPU_WORKERS": str(worker_count), "SANKETVAANI_WORKER_THREADS": "1"}
    with subprocess.Popen(
        [sys.executable, paths.PROJECT_ROOT / "manage.py", "work", "cpu"], env=env
    ) as process:
        try:
            yield psutil.Process(process.pid)
        finally:
            process.terminate()


def wait_for_job(job: Any) -> Any:
    """Wait for `job` to succeed, and return it."""
    while job.is_active:
        time.sleep(0.2)
        job.refresh_from_db()
    assert job.state == "done", job.error
    return job


def get_cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(worker.cpu_times()[:2]) for worker in process.children())


def time_page_render(worker_count: int, text: str) -> tuple[float, float]:
    """Render `text` on warmed-up workers. Return the seconds from request to ready, and their CPU seconds."""
    from django.contrib.auth.models import User
    from django.db.models import ProtectedError

    from apps.core.storage import get_derived_store
    from apps.jobs.queue import enqueue_job
    from apps.pages.actions.request_signing import allow_spelling
    from apps.pages.actions.save_draft import Content, create_page
    from apps.pages.models import Section
    from apps.signing.models import SentenceVideo
    from apps.signing.pinned import delete_unused_pieces

    user, _ = User.objects.get_or_create(username="benchmark", defaults={"is_superuser": True})
    page = create_page(user, Section.objects.earliest("id"), Content("Water", body=read_markdown(text).body))
    get_derived_store().delete_directory(get_derived_store().root / "joins")
    with run_cluster(worker_count) as process:
        warm: set[str] = set()
        while len(warm) < worker_count:
            task = TaskName.ESTIMATE_REVISION
            jobs = [enqueue_job(task, title="Warm up", pk=page.draft_id) for _ in range(worker_count)]
            warm |= {wait_for_job(job).worker for job in jobs}
        before = get_cpu_seconds(process)
        job = wait_for_job(allow_spelling(user, page).job)
        used = get_cpu_seconds(process) - before
    videos = list(SentenceVideo.objects.filter(lines__page=page).distinct())
    page.delete()
    for video in videos:
        with suppress(ProtectedError):  # another benchmark's page has it too
            video.delete()
    delete_unused_pieces()
    return (job.finished_at - job.created_at).total_seconds(), used


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=60)
    parser.add_argument("--signs", type=Path)
    options = parser.parse_args()
    harness.configure_django()
    with harness.open_site_with_signs(options.signs):
        text = "\n\n".join(
            islice(harness.generate_random_sentences(SIGNS_PER_SENTENCE, seed=7), options.sentences)
        )
        (one, one_cpu), (two, two_cpu) = time_page_render(1, text), time_page_render(2, text)
    print(f"{options.sentences} sentences of {SIGNS_PER_SENTENCE} signs, on {os.cpu_count()} cores")
    print(
        f"one worker: {one:.1f} s ({one_cpu:.1f} s of CPU)\ntwo workers: {two:.1f} s ({two_cpu:.1f} s of CPU)"
    )
    print(f"{one / two:.2f} times as fast; the target is {TARGET_SPEEDUP}")
    return int(one / two < TARGET_SPEEDUP)


if __name__ == "__main__":
    raise SystemExit(main())
