"""The search screens in Chromium, with synthetic poses."""

import numpy as np
from django.conf import settings
from django.urls import reverse
from playwright.sync_api import expect

from apps.dictionary.marks import get_marks, save_marks
from apps.dictionary.models import Clip, SignType
from apps.recognition.indexing import save_pose
from apps.recognition.models import ReadBack
from apps.signing.pinned import pin_piece
from apps.studio.search import by_mark, by_signing
from sanketvaani.engine.footage.source import read_images
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.engine.video.packets import encode_frames
from tests.support.annotation_editor import get_url, wait_until_saved
from tests.support.browser_actions import press_keys, run_queued_job
from tests.support.jobs import run_jobs
from tests.support.search_factories import copy_clip, generate_landmarks


def block_preview_requests(tab):
    """Abort preview requests, as synthetic clips have no video."""
    tab.route("**/dictionary/clip/*/{poster,video}", lambda route: route.abort())


def test_the_webcams_recording_is_searched_with(tab, clips, monkeypatch):
    def sign_in_recording(path, progress):
        assert next(read_images(path, 25, height=720)).shape == (720, 1280, 3)
        return generate_landmarks("SIGN-F")

    monkeypatch.setattr(by_signing, "detect_sign", sign_in_recording)
    block_preview_requests(tab)
    tab.goto(reverse("searching:search"))
    for name in ("Start", "Start now", "Stop"):
        press_keys(tab, "Space")
        expect(tab.locator("#take span")).to_have_text(name, timeout=15_000)
    tab.wait_for_timeout(1500)  # a busy machine encodes its first frame late
    press_keys(tab, "Space")
    run_queued_job(tab)
    expect(tab.locator(".signs b").first).to_have_text("SIGN-F")
    expect(tab.get_by_text("Closest does not mean right")).to_be_visible()


def test_the_editor_offers_a_marks_closest_signs_and_applies_only_a_choice(
    tab,
    sentence,
    clips,
    monkeypatch,
):
    watched = []
    monkeypatch.setattr(
        by_mark, "detect_sign_between", lambda *asked: watched.append(asked) or generate_landmarks("own")
    )
    save_marks(sentence, [Mark(0.2, 1.0, "WATER")], approve=True)
    save_pose(Clip.objects.get(sentence=sentence), generate_landmarks("own"))
    copy_clip(clips["SIGN-B"], generate_landmarks("own", 0.01), type=SignType.objects.get(name="pointing"))
    block_preview_requests(tab)
    tab.goto(get_url("editor", sentence), wait_until="networkidle")
    with tab.expect_response("**/closest"):
        press_keys(tab, "g ArrowRight")
    run_jobs()
    expect(tab.locator("#said")).to_contain_text("Press G on that mark")
    tab.get_by_role("button", name="Closest signs").click()
    offered = tab.locator("#picker li b")
    expect(offered).to_have_count(10)
    assert offered.first.inner_text() == "SIGN-B *P" and "WATER" not in offered.all_inner_texts()
    assert watched == [(sentence.recording.path, 0.2, 1.0)]
    press_keys(tab, "Escape")
    tab.wait_for_function("document.querySelector('#film').paused")
    expect(tab.locator("#signs b")).to_have_text(["WATER"])
    press_keys(tab, "g")
    expect(offered.first).to_be_visible()
    press_keys(tab, "Enter")
    wait_until_saved(tab)
    assert [(mark.gloss, mark.type) for mark in get_marks(sentence)] == [("SIGN-B", "pointing")]
    for mark in ({"start": -1, "end": 9}, {"start": 900, "end": 999}, {"start": "1"}):
        token = {"X-CSRFToken": tab.locator("#annotating").get_attribute("data-token")}
        assert tab.request.post(get_url("closest", sentence), data=mark, headers=token).status == 400


def test_a_doubt_appears_plays_its_range_and_does_not_block_approval(tab, synthetic_site):
    full = settings.PROFILE.full
    piece = encode_frames([np.zeros((full.height * 3 // 2, full.width), np.uint8)] * 10, full, 25)
    synthetic_site.model.pieces, synthetic_site.model.frames = {full.name: [pin_piece(piece)] * 5}, 50
    tokens = [token | {"source": "spelled"} for token in synthetic_site.model.plan["tokens"]]
    synthetic_site.model.plan |= {"text": "Take rice.", "dropped": [], "tokens": tokens}
    reviewed = synthetic_site.add_page()
    tab.clock.install()
    tab.goto(reverse("pages:review", args=[reviewed.pk]))
    expect(tab.locator("#read-back")).to_contain_text("Not read yet")
    doubt = {"kind": "wrong", "message": "<i>RICE</i> looks like DAY.", "token": 1, "start": 0.4, "end": 0.8}
    ReadBack.objects.create(video=reviewed.lines.get(approval=None).video, glosses=[], doubts=[doubt])
    tab.clock.fast_forward(5000)
    expect(tab.locator("#read-back li")).to_contain_text(doubt["message"])
    tab.locator("#read-back li button").click()
    expect(tab.locator(".token.doubted.chosen b")).to_have_text("RICE")
    player = tab.locator(".stage video")
    expect(player).to_have_js_property("paused", True, timeout=15_000)
    assert 0.76 < player.evaluate("video => video.currentTime") <= 0.8
    press_keys(tab, "Enter")
    expect(tab.locator("#count")).to_have_text("Nothing left to review")
