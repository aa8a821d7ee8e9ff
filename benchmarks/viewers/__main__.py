"""Load-test the large site's pages and video on loopback while its worker renders.

python -m benchmarks.viewers [--viewers N] [--seconds N]
"""

import argparse
import hashlib
import os
import random
import re
import shutil
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

import av
import numpy as np
from django.conf import settings
from django.db import connection

from benchmarks import harness, synthetic_data
from benchmarks.viewers.viewer import ReceivedRange, Results, Viewer
from sanketvaani.system import paths

PAGE_COUNT = 40  # of 400 words; the first are the most watched
SLOW_VIEWER_FRACTION, LONG_PAGE_FRACTION = 0.2, 0.05  # of viewers and of visits


@contextmanager
def run_site(database_url: str) -> Iterator[int]:
    """Run the site on the database at `database_url`, and yield its port."""
    command = [sys.executable, str(paths.PROJECT_ROOT / "manage.py"), "run", "--port", "0"]
    env = os.environ | {"DATABASE_URL": database_url}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as site:
        try:
            assert site.stdout
            yield int(re.findall(r":(\d+)/", site.stdout.readline())[0])
        finally:
            site.terminate()


@contextmanager
def render_in_background(errors: list[str]) -> Iterator[None]:
    """Render a long page with no cached joins. Append to `errors` if the render ends before exit."""
    from django.contrib.auth.models import User

    from apps.core.storage import get_derived_store
    from apps.pages.actions.request_signing import allow_spelling, cancel_request
    from apps.pages.models import Section
    from benchmarks.synthetic_data import pages, sites

    shutil.rmtree(get_derived_store().root / "joins", ignore_errors=True)
    user, words = User.objects.get(username=sites.USERNAME), sorted(pages.SIGNS)
    texts = (" ".join(random.sample(words, pages.WORDS_PER_SENTENCE)).capitalize() + "." for _ in count())
    text = pages.build_markdown(texts, sites.LARGE.page_words)
    page = pages.add_page(user, f"rendered-{time.time_ns()}", text, Section.objects.earliest("pk"))
    request, rendered_lines = allow_spelling(user, page), page.lines.exclude(video=None)
    assert request.job
    try:
        while not rendered_lines.exists():
            time.sleep(0.5)
            request.job.refresh_from_db()
            assert request.job.is_active, request.job.error
        before = rendered_lines.count()
        yield
        request.job.refresh_from_db()
        if not request.job.is_active:
            errors.append(f"The render ended too soon. {request.job.error}")
        print(f"The worker rendered {rendered_lines.count() - before} sentences meanwhile.")
    finally:
        cancel_request(user, request)
        page.delete()


def choose_page(rng: random.Random) -> tuple[str, str]:
    """Return a random page slug and rendition name for one visit."""
    from benchmarks.synthetic_data.sites import SIGNED_SLUG

    if rng.random() < LONG_PAGE_FRACTION:
        return SIGNED_SLUG, "low"
    return f"page-{int(PAGE_COUNT * rng.random() ** 3)}", rng.choice(["full", "low"])


def run_viewers(port: int, viewer_count: int, seconds: int, results: Results) -> float:
    """Run `viewer_count` viewers for `seconds`, recording into `results`. Return the elapsed seconds."""
    stop_event, started = threading.Event(), time.perf_counter()
    simulated_viewers = [
        Viewer(
            port, choose_page, n < SLOW_VIEWER_FRACTION * viewer_count, random.Random(n), results, stop_event
        )
        for n in range(viewer_count)
    ]
    threads = [threading.Thread(target=each.visit_pages, daemon=True) for each in simulated_viewers]
    for thread in threads:
        thread.start()
    time.sleep(seconds)
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()")
        print(f"{cursor.fetchone()[0]} database connections were open.")
    stop_event.set()
    for thread in threads:
        thread.join()
    return time.perf_counter() - started


def verify_ranges(received: list[ReceivedRange]) -> Iterator[str]:
    """Yield an error for each video of the wrong length and each range that differs from its file."""
    from apps.pages.playlist import ensure_playlist_file
    from apps.pages.public.playback import get_live_playback

    files, renditions = defaultdict(list), {each.name: each for each in settings.PROFILE.renditions}
    for part in received:
        files[part.slug, part.rendition].append(part)
    for (slug, rendition), parts in files.items():
        playlist = get_live_playback(slug).playlist
        path = ensure_playlist_file(playlist, renditions[rendition])
        with av.open(path) as video:
            if video.streams.video[0].frames != round(playlist.seconds * settings.PROFILE.fps):
                yield f"The video of {slug} has the wrong length"
        with path.open("rb") as file:
            for part in parts:
                file.seek(part.start)
                expected = hashlib.sha256(file.read(part.length)).digest(), path.stat().st_size
                if (part.digest, part.size) != expected:
                    yield f"Wrong bytes of {slug}"


def print_report(results: Results, seconds: float) -> None:
    times = defaultdict(list)
    for kind, taken in results.seconds:
        times[kind].append(taken * 1000)
    times["All"] = [taken * 1000 for _, taken in results.seconds]
    print("\n| | Requests | Median, ms | 95th percentile | 99th | Longest |\n|---|--:|--:|--:|--:|--:|")
    for kind, each in times.items():
        figures = [len(each), *np.percentile(each, [50, 95, 99, 100])]
        print(f"| {kind} | {' | '.join(f'{figure:,.0f}' for figure in figures)} |")
    rate, checked = len(results.seconds) / seconds, sum(part.length for part in results.received) / 1e6
    print(
        f"\nErrors: {len(results.errors)}. Requests a second: {rate:.0f}. Video checked: {checked:,.0f} MB."
    )
    for error, occurrences in Counter(results.errors).most_common(10):
        print(f"{occurrences} times: {error}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--viewers", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    harness.configure_django(synthetic_data.SITES_DIRECTORY)
    from apps.dictionary.models import Signer
    from benchmarks.synthetic_data.databases import use_database
    from benchmarks.synthetic_data.sites import LARGE, ensure_sites

    with ensure_sites(LARGE), use_database(LARGE.database):
        # The credit is written into each page's file, so changing it invalidates every spliced file.
        Signer.objects.update(credit=f"Run {time.time_ns()}")
        results = Results()
        with run_site(LARGE.url) as port, render_in_background(results.errors):
            seconds = run_viewers(port, options.viewers, options.seconds, results)
        results.errors += verify_ranges(results.received)
    print_report(results, seconds)
    return int(bool(results.errors))


if __name__ == "__main__":
    raise SystemExit(main())
