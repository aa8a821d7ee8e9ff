"""Search by signing, with the real pose model in a real worker."""

import csv
from pathlib import Path

from django.urls import reverse
from playwright.sync_api import expect

from tests.support.sites import run_command, sign_in

INDEXED = ["DOCTOR", "TABLET", "WHERE"]
INDEX = f"""
from apps.dictionary.models import Clip
from apps.recognition.indexing import index_clips
clips = Clip.objects.filter(sense__gloss__name__in={INDEXED})
index_clips(lambda *progress: None, clips.values_list("pk", flat=True))
"""


def test_a_worker_finds_a_real_clips_sign(real_site, browser, shared):
    indexed = run_command(real_site.env, "shell", "-c", INDEX)
    assert indexed.returncode == 0, indexed.stderr
    with (shared / "signs/core.csv").open() as rows:
        file = next(row["file"] for row in csv.DictReader(rows) if row["gloss"] == INDEXED[1])
    screen = sign_in(browser, real_site)
    screen.goto(real_site.url + reverse("searching:search")[1:])
    screen.get_by_label("Or choose a video").set_input_files(shared / "signs" / file)
    expect(screen.locator(".signs b").first).to_have_text(INDEXED[1], timeout=180_000)
    screen.locator(".signs video").first.hover()
    screen.wait_for_function("() => document.querySelector('.signs video').currentTime > 0.1")
    assert not any(Path(real_site.env["SANKETVAANI_DATA"]).glob("media/derived/exchange-uploads/*/*/sign"))
