"""Time a page of 1,000 signs on a real site, from request to ready, against MoviePy on the same cores.

python -m benchmarks.long_page [--others 250 4000] [--signs LIST]
"""

import argparse
import shutil
import time
from itertools import islice
from pathlib import Path
from typing import Any

import psutil

from benchmarks import harness, peers
from benchmarks.page_edit import build_content, run_site
from benchmarks.sentence_speed import time_call

SIGN_COUNT, TARGET_SPEEDUP = 1000, 10
_SIGNS_PER_SENTENCE = 10


def time_page_render(user: Any, sign_count: int, seed: int) -> tuple[float, float, list[str]]:
    """Render a random page. Return the seconds, the largest worker's peak MB, and the clips' keys."""
    from apps.core.storage import get_derived_store
    from apps.dictionary.lexicon import Dictionary
    from apps.pages.actions import request_signing, save_draft
    from apps.pages.models import Section
    from apps.signing.stored_plan import StoredPlan

    title, *sentences = islice(
        harness.generate_random_sentences(_SIGNS_PER_SENTENCE, seed), sign_count // _SIGNS_PER_SENTENCE
    )
    page = save_draft.create_page(user, Section.objects.earliest("id"), build_content(sentences, title))
    shutil.rmtree(get_derived_store().root / "joins", ignore_errors=True)
    cpu_workers = [
        each for each in psutil.Process().children(recursive=True) if each.cmdline()[-2:] == ["work", "cpu"]
    ]
    started, peak = time.perf_counter(), 0
    job: Any = request_signing.request_signing(user, page).job
    while job.is_active:
        time.sleep(0.1)
        peak = max(peak, *(process.memory_info().rss for process in cpu_workers))
        job.refresh_from_db()
    seconds = time.perf_counter() - started
    assert job.state == "done", job.error
    plans = page.lines.order_by("id").values_list("video__plan", flat=True)
    clips = [clip for plan in plans for clip in StoredPlan.from_json(plan).clip_ids]
    keys = Dictionary().load_recipe_keys(set(clips))
    page.delete()
    return seconds, peak / 1e6, [keys[clip] for clip in clips]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--others", type=int, nargs="*", default=[250, 4000], help="lengths, for the trend")
    parser.add_argument("--signs", type=Path)
    options = parser.parse_args()
    harness.configure_django()
    from django.contrib.auth.models import User

    from apps.core.storage import get_derived_store
    from apps.dictionary.models import Clip
    from apps.dictionary.preparation import build_recipe, prepare_missing_clips

    with harness.open_site_with_signs(options.signs) as directory:
        prepare_missing_clips(map(build_recipe, Clip.objects.filter_real()))
        with run_site():
            user = User.objects.filter(is_superuser=True).earliest("id")
            time_page_render(user, 50, time.time_ns())  # warm-up: the workers load their parser
            # New seeds, or the pieces would be pinned already.
            runs = {
                signs: time_page_render(user, signs, time.time_ns())
                for signs in (SIGN_COUNT, *options.others)
            }
        site_seconds, _, keys = runs[SIGN_COUNT]
        moviepy_seconds = time_call(
            peers.concatenate_with_moviepy,
            peers.write_core_files(keys, get_derived_store(), directory),
            directory / "moviepy.mp4",
        )
    for _, (seconds, peak, shown) in sorted(runs.items()):
        milliseconds_per_sign = 1000 * seconds / len(shown)
        print(f"{len(shown):5} signs {seconds:7.1f} s {milliseconds_per_sign:6.1f} ms a sign {peak:6.0f} MB")
    print(
        f"MoviePy: {moviepy_seconds:.0f} s for {len(keys)} signs, "
        f"{moviepy_seconds / site_seconds:.1f} times as long (aim {TARGET_SPEEDUP})"
    )
    return int(moviepy_seconds / site_seconds < TARGET_SPEEDUP)


if __name__ == "__main__":
    raise SystemExit(main())
