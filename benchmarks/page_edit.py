"""Time a 1,000-word page on a real site: its first render, a one-sentence edit, and a correction.

python -m benchmarks.page_edit [--words N] [--signs LIST]
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks import harness
from sanketvaani.engine.documents.markdown import read_markdown
from sanketvaani.engine.documents.passages import find_passages
from sanketvaani.system import paths

MAX_EDIT_FRACTION, MAX_CORRECTION_SECONDS, EDIT_COUNT = 0.05, 2.0, 5


@contextmanager
def run_site() -> Iterator[None]:
    """Run the site and its workers until exit."""
    command = [sys.executable, str(paths.PROJECT_ROOT / "manage.py"), "run", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as site:
        assert site.stdout
        for _ in range(3):
            site.stdout.readline()
        try:
            yield
        finally:
            site.terminate()


def wait_for_job(job: Any, started: float) -> float:
    """Wait for `job` to succeed. Return the seconds since `started`, a `perf_counter` value."""
    while job.is_active:
        time.sleep(0.02)
        job.refresh_from_db()
    assert job.state == "done", job.error
    return time.perf_counter() - started


def read_page_sentences(name: str) -> list[str]:
    """Return the sentences of the test data's page `name`."""
    document = read_markdown((settings.TEST_DATA / "text/pages" / name).read_text(encoding="utf-8"))
    return [p.text for p in find_passages("Page", "", document.body) if p.text.endswith(".")]


def build_content(sentences: list[str], title: str = "Benchmark") -> Any:
    from apps.pages.actions.save_draft import Content

    return Content(title, body=read_markdown("\n\n".join(sentences)).body)


def count_public_queries(user: Any, page: Any, sentences: list[str]) -> list[int]:
    """Return the public page's query counts with one sentence and with all. Changes are rolled back."""
    from apps.dictionary.models import Signer
    from apps.pages.actions import publish, review, save_draft

    counts = []
    with transaction.atomic():
        Signer.objects.update(permission=Signer.Permission.LICENCE, terms="For this measurement only")
        for line in page.lines.exclude(video=None):
            review.approve_line(user, line, line.video_id, "For this measurement only.")
        for shown in (sentences[:1], sentences):
            publish.publish_revision(user, save_draft.save_draft(user, page, build_content(shown)))
            with CaptureQueriesContext(connection) as queries:
                assert Client(SERVER_NAME="localhost").get(page.get_absolute_url()).status_code == 200
            counts.append(len(queries))
        transaction.set_rollback(True)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=1000)
    parser.add_argument("--signs", type=Path)
    options = parser.parse_args()
    harness.configure_django()
    from django.contrib.auth.models import User

    from apps.core.storage import get_derived_store
    from apps.jobs.models import ACTIVE_STATES, Job
    from apps.pages.actions import correct, request_signing, save_draft
    from apps.pages.models import Section
    from apps.pages.playlist import get_preview_playlist

    sentences: list[str] = []
    for sentence in read_page_sentences("nih_tuberculosis-tb.md"):
        if len(" ".join(sentences).split()) < options.words and sentence not in sentences:
            sentences.append(sentence)

    with harness.open_site_with_signs(options.signs), run_site():
        user = User.objects.filter(is_superuser=True).earliest("id")
        page = save_draft.create_page(user, Section.objects.earliest("id"), build_content(sentences))
        estimate = wait_for_job(request_signing.request_estimate(user, page.draft), time.perf_counter())  # type: ignore[arg-type]
        while Job.objects.filter(state__in=ACTIVE_STATES).exclude(cluster="reading").exists():
            time.sleep(0.2)
        for directory in (get_derived_store().root / "joins", Path(settings.MEDIA_ROOT, "pinned")):
            shutil.rmtree(directory, ignore_errors=True)
        first = wait_for_job(request_signing.allow_spelling(user, page).job, time.perf_counter())
        page.refresh_from_db()
        assert page.draft and page.draft.estimate
        length, estimated = get_preview_playlist(page.draft).seconds, page.draft.estimate["seconds"]

        edits, corrections = [], []
        for sentence_index, sentence in enumerate(read_page_sentences("nhs_scarlet-fever.md")[:EDIT_COUNT]):
            sentences[sentence_index], started = sentence, time.perf_counter()
            save_draft.save_draft(user, page, build_content(sentences))
            edits.append(wait_for_job(request_signing.request_signing(user, page).job, started))
            line = page.lines.select_related("video").get(text=sentence)
            assert line.video
            items = [{"token": index, "choice": None} for index in range(len(line.video.stored_plan.tokens))]
            started = time.perf_counter()
            job = correct.request_correction(user, line, line.video.pk, line.video.pk, items[1:] + items[:1])
            corrections.append(wait_for_job(job, started))
        queries = count_public_queries(user, page, sentences)
        page.delete()

    edit_fraction = statistics.median(edits) / first
    print(f"{len(sentences)} sentences; {length / 60:.1f} min of video, estimated at {estimated / 60:.1f}")
    print(
        f"estimate, with the worker's start: {estimate:.1f} s\nfirst render, both renditions: {first:.1f} s"
    )
    print(
        f"edit: median {statistics.median(edits):.2f} s, {edit_fraction:.1%}; worst {max(edits) / first:.1%}"
    )
    print(
        f"correction in review: median {statistics.median(corrections):.2f} s; worst {max(corrections):.2f} s"
    )
    print(f"queries for the public page, with one sentence and with all: {queries}")
    return int(
        edit_fraction >= MAX_EDIT_FRACTION
        or max(corrections) >= MAX_CORRECTION_SECONDS
        or len(set(queries)) > 1
    )


if __name__ == "__main__":
    raise SystemExit(main())
