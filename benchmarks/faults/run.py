"""Run simulated users, inject faults among them, and check the invariants."""

import random
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import AbstractContextManager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from threading import Event, Thread
from typing import Any

from django.contrib.auth.models import User

from apps.api.models import Delivery, Webhook
from apps.core.row_locks import DATABASE_CONNECTION_ERRORS
from apps.dictionary.models import Clip
from apps.jobs.models import ACTIVE_STATES, Job
from apps.pages.models import Page
from apps.signing.models import SentenceVideo
from benchmarks.faults import checks, killing
from benchmarks.faults.editor import Editor
from benchmarks.faults.interpreter import Interpreter
from benchmarks.faults.ledger import TIMEOUT_SECONDS, Ledger, retry_during_outage, wait_until
from benchmarks.faults.site import Site, run_webhook_receiver

Outages = Mapping[str, Callable[[], AbstractContextManager[Any]]]

_KILLS_PER_OUTAGE = 40
_MAX_OUTAGE_SECONDS = 15


def run_faults(
    site: Site, outages: Outages, directory: Path, kill_count: int, pause: float, seed: int
) -> Ledger:
    """Inject `kill_count` kills and some `outages` into a working site, print a report, and return it.

    `pause` is the mean number of worker CPU seconds between faults.
    """
    ledger, user = Ledger(), User.objects.get()
    editor = Editor(user, directory, random.Random(seed), ledger)
    interpreter = Interpreter(user, site.url, random.Random(seed), ledger)
    stop, last_page_rendered = Event(), Event()
    with run_webhook_receiver() as (address, received):
        Webhook.objects.create(url=address, events=checks.EVENTS)
        futures = editing, interpreting = (
            _start_thread(editor.run_rounds, stop),
            _start_thread(interpreter.process_work, last_page_rendered),
        )
        rng = random.Random(seed)
        schedule = list(islice(killing.generate_process_kinds(rng), kill_count))
        for name in [*outages] * max(1, kill_count // _KILLS_PER_OUTAGE):
            schedule.insert(rng.randrange(1, len(schedule)), name)
        for kind in schedule:
            for future in futures:
                if future.done():
                    future.result()
            site.wait_for_cpu_time(rng.uniform(0, 2 * pause))
            if kind in outages:
                ledger.during_work[kind] += _inject_outage(outages[kind], rng.uniform(0, 2 * pause))
                ledger.faults[kind] += 1
            else:
                killing.kill_process(kind, site, ledger, rng.random())

        stop.set()
        editing.result(2 * TIMEOUT_SECONDS)
        last_page_rendered.set()
        interpreting.result(TIMEOUT_SECONDS)
        wait_until(lambda: not Job.objects.filter(state__in=ACTIVE_STATES).exists(), "the jobs to end")
        wait_until(lambda: not Delivery.objects.exclude(due_at=None).exists(), "the webhooks")
        for page in Page.objects.filter_live():
            retry_during_outage(partial(interpreter.watch_page, page))
        ledger.violations += [*checks.check_jobs_ended(ledger), *checks.check_no_duplicates(received)]
        ledger.violations += checks.check_nothing_lost(ledger)
        _print_report(ledger, outages, len(received))
    return ledger


def _inject_outage(outage: Callable[[], AbstractContextManager[Any]], extra_seconds: float) -> bool:
    """Hold `outage` until a job is affected, plus `extra_seconds`. Return whether a job was affected."""

    def count_job_waits() -> int:
        return sum(Job.objects.values_list("waits", flat=True))

    wait_until(Job.objects.filter(state=Job.State.RUNNING).exists, "work to interrupt")
    before, deadline, is_job_affected = (
        retry_during_outage(count_job_waits),
        time.monotonic() + _MAX_OUTAGE_SECONDS,
        False,
    )
    with outage():
        with suppress(*DATABASE_CONNECTION_ERRORS):  # a full disk can stop PostgreSQL too
            while not (is_job_affected := count_job_waits() > before) and time.monotonic() < deadline:
                time.sleep(0.2)
        time.sleep(extra_seconds)
    return is_job_affected


def _start_thread(work: Callable[[Event], object], stop: Event) -> Future[object]:
    """Run `work(stop)` in a daemon thread, which cannot block a failed run from exiting."""
    outcome: Future[object] = Future()

    def run() -> None:
        try:
            outcome.set_result(work(stop))
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome


def _print_report(ledger: Ledger, outages: Outages, received: int) -> None:
    print(f"{'Fault':<22}Times  During work")
    for kind, count in ledger.faults.most_common():
        print(f"{kind:<22}{count:>5}{ledger.during_work[kind]:>7}")
    kills = [kind for kind in ledger.faults if kind not in outages]
    kills_during_work = sum(ledger.during_work[kind] for kind in kills)
    print(f"{sum(ledger.faults[kind] for kind in kills)} kills, {kills_during_work} of them during work")
    failed = ledger.retried.total() + Job.objects.filter(state=Job.State.FAILED).count()
    waited = Job.objects.filter(waits__gt=0).count()
    print(f"{Job.objects.count()} jobs; {waited} waited out an outage; {failed} failures, each with a reason")
    print(
        f"{Clip.objects.count()} clips, {SentenceVideo.objects.count()} videos, {Page.objects.count()} pages"
    )
    print(f"{len(ledger.approvals)} approvals and {len(ledger.marks)} annotations acknowledged")
    print(f"{ledger.downloads} videos downloaded and decoded")
    print(f"{Delivery.objects.count()} webhooks, which arrived {received} times")
    print("\n".join(ledger.violations) or "Nothing was lost, repeated or served in part.")
