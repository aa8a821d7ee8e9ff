"""Annotating as an interpreter does, in Chromium."""

import base64
import io

import numpy as np
from django.contrib.admin.models import LogEntry
from PIL import Image
from playwright.sync_api import expect

from apps.dictionary.marks import get_marks, save_marks
from apps.dictionary.models import Clip, Gloss, Sentence
from apps.dictionary.recordings import add_recording, get_or_create_signer, set_sentence_range
from apps.signing.rendering import sign_text
from sanketvaani.engine.footage.scene import Scene
from sanketvaani.engine.footage.source import read_images
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.system.thread_pool import ignore_progress
from tests.support.annotation_editor import get_url, list_mark_frames, wait_until_saved
from tests.support.browser_actions import press_keys
from tests.support.jobs import run_jobs
from tests.support.videos import decode_frames

CAPTURE_FRAME_SCRIPT = """() => {
  const video = document.querySelector("#film"), canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [video.videoWidth, video.videoHeight];
  canvas.getContext("2d").drawImage(video, 0, 0);
  return canvas.toDataURL().split(",")[1];
}"""


def enter_gloss(tab, text):
    expect(tab.locator("#picker")).to_be_visible()
    tab.keyboard.type(text)
    press_keys(tab, "Enter")


def capture_frame(tab):
    tab.wait_for_selector("#film[data-frame]")
    return np.asarray(
        Image.open(io.BytesIO(base64.b64decode(tab.evaluate(CAPTURE_FRAME_SCRIPT)))).convert("RGB")
    )


def find_frame_offset(image, annotated, time):
    """Return the offset in frames from `time` at which the original best matches `image`."""
    candidates = read_images(annotated.recording.path, 25, height=540, start=time - 0.08, end=time + 0.12)
    side = Scene.from_json(annotated.scene).framing.get_horizontal_bounds(3, 2)[0]
    height, width = image.shape[:2]
    errors = []
    for candidate in candidates:
        left = max(0, round(side * len(candidate)))
        errors.append(np.square(candidate[:height, left : left + width].astype(int) - image).mean())
    return int(np.argmin(errors)) - 2


def test_a_real_sentence_by_keyboard_alone(tab, shared, tmp_path):
    path = shared / "footage/sentences/doyouhavemoney.mp4"
    recording = add_recording(path, path.name, get_or_create_signer("Signer E"), ignore_progress)
    real = Sentence(recording=recording, text="Do you have money?")
    set_sentence_range(real, 0.2, recording.seconds)
    with tab.expect_response("**/propose"):
        tab.goto(get_url("editor", real))
    run_jobs()
    expect(tab.locator("#proposed")).to_contain_text("MONEY")
    assert not Clip.objects.exists()

    press_keys(tab, "ArrowRight ArrowRight i")
    first = capture_frame(tab)
    press_keys(tab, "ArrowDown e e")
    last = capture_frame(tab)
    press_keys(tab, "ArrowUp Enter")
    enter_gloss(tab, "you *p")
    expect(tab.locator("#picker input")).to_have_value("MONEY")
    press_keys(tab, "Escape")
    tab.wait_for_function("document.querySelector('#film').paused")
    press_keys(tab, "a")
    expect(tab.locator("#signs b")).to_have_text(["YOU *P", "MONEY"])
    press_keys(tab, "f")
    wait_until_saved(tab)
    assert not Clip.objects.filter_in_use().exists()
    with tab.expect_navigation():
        press_keys(tab, "Control+Enter")

    you, money = get_marks(real)
    assert (you.gloss, you.type, money.gloss, money.face) == ("YOU", "pointing", "MONEY", "question")
    assert find_frame_offset(first, real, you.start) == 0
    assert find_frame_offset(last, real, money.end - 0.04) == 0

    run_jobs()
    (signed,) = sign_text("Money, you.", tmp_path / "next.mp4").sentences
    assert {take.clip for token in signed.plan.tokens for take in token.takes} == {you.id, money.id}
    assert len(list(decode_frames(tmp_path / "next.mp4"))) >= 25 * (
        you.end - you.start + money.end - money.start
    )

    tab.goto(get_url("editor", real), wait_until="networkidle")
    press_keys(tab, "Enter m o n ArrowDown")
    expect(tab.locator("#picker [aria-selected=true]")).to_have_text("MONEY 1 take")
    tab.wait_for_function("document.querySelector('#picker video').currentTime > 0")


def test_boundary_edits_senses_and_undo(tab, sentence):
    cold = Gloss.objects.create(name="COLD")
    for label in ("illness", "weather"):
        cold.senses.create(label=label)
    save_marks(sentence, [Mark(0.2, 1.0)])
    with tab.expect_response("**/propose"):
        tab.goto(get_url("editor", sentence))
    press_keys(tab, "ArrowDown Shift+ArrowRight Shift+ArrowRight x ArrowUp r Enter")
    tab.keyboard.type("cold")
    press_keys(tab, "ArrowDown Enter")
    expect(tab.locator("#signs b").first).to_have_text("COLD (weather)")
    enter_gloss(tab, "two")
    expect(tab.locator("#signs b").last).to_have_text("2")
    press_keys(tab, "ArrowUp c Enter")
    enter_gloss(tab, "cold spell")
    expect(tab.locator("#combined b")).to_have_text("COLD-SPELL")
    press_keys(tab, "ArrowDown d Control+z Control+Shift+z u")

    edge = tab.locator("#signs [data-edge=end]").last.bounding_box()
    frame = tab.locator("#tiers").bounding_box()["width"] / 31
    tab.mouse.move(edge["x"] + 3, edge["y"] + 9)
    tab.mouse.down()
    tab.mouse.move(edge["x"] + 3 + 3 * frame, edge["y"] + 9, steps=3)
    tab.mouse.up()
    wait_until_saved(tab)
    assert sorted(list_mark_frames(sentence)) == [(5, 16, "COLD"), (5, 28, "COLD-SPELL"), (16, 28, "2")]
    assert Clip.objects.get(sense__gloss=cold).sense.label == "weather"

    press_keys(tab, "v")
    expect(tab.locator("#film")).to_have_attribute("data-frame", "27")
    press_keys(tab, "s l")
    for clock in (r"frame 2[3-7] · 0.5×", r"frame 1[6-9] · 0.5×"):
        tab.wait_for_function(
            "clock => new RegExp(clock).test(document.querySelector('#clock').value)", arg=clock
        )


def test_an_edit_conflict_lets_the_second_user_choose_a_version(tab, sentence):
    save_marks(sentence, [Mark(0.2, 1.0, "WATER")])
    tab.goto(get_url("editor", sentence))
    save_marks(sentence, [Mark(0.4, 0.8, "TEA")])
    press_keys(tab, "w")
    expect(tab.locator("#theirs b")).to_have_text("TEA")
    expect(tab.locator("#signs b")).to_have_text("WATER")
    assert list_mark_frames(sentence) == [(10, 20, "TEA")]

    press_keys(tab, "2")
    expect(tab.locator("#signs b")).to_have_text("TEA")
    save_marks(sentence, [Mark(0.4, 0.8, "MILK")])
    press_keys(tab, "u")
    expect(tab.locator("#theirs b")).to_have_text("MILK")
    press_keys(tab, "1")
    wait_until_saved(tab)
    assert list_mark_frames(sentence) == [(6, 25, "WATER")]
    assert LogEntry.objects.get().change_message.startswith("Replaced")
