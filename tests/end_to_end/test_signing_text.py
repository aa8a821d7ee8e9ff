"""Real footage through the real commands, Postgres, a worker and Chromium."""

import json

from tests.support.sites import run_command, sign_in
from tests.support.videos import decode_frames

TEXT = "I have a cold. Take two tablets after food. Where is the doctor?"


def test_the_command_signs_with_the_right_senses_and_signers(real_signs, tmp_path):
    done = run_command(
        real_signs, "sign", f"{TEXT} It is cold in the hills.", "-o", tmp_path / "out.mp4", "--json"
    )
    *sentences, last = json.loads(done.stdout)["sentences"]
    tokens = {token["gloss"]: token for sentence in sentences for token in sentence["tokens"]}
    assert tokens["COLD"]["sense"] == "illness"
    assert [token["sense"] for token in last["tokens"] if token["gloss"] == "COLD"] == ["weather"]
    assert (tokens["FOOD"]["source"], tokens["I"]["source"]) == ("spelled", "sign")
    assert 1.5 < len("FOOD") / (tokens["FOOD"]["end"] - tokens["FOOD"]["start"]) < 2.5
    assert {gloss for gloss, token in tokens.items() if token["signer"] == "Signer B"} == {"AFTER", "DOCTOR"}
    assert sum(1 for _ in decode_frames(tmp_path / "out.mp4")) == round(last["end"] * 25)


def test_typed_text_is_rendered_by_a_worker_and_plays_to_the_end(real_site, browser):
    page = sign_in(browser, real_site)
    page.goto(real_site.url + "sign/")
    page.get_by_label("English text").fill(TEXT)
    page.get_by_role("button", name="Make the video").click()
    page.get_by_role("button", name="COLD sign: illness Signer A").click(timeout=120_000)
    page.wait_for_selector(".token[aria-current=true]:has-text('COLD')")
    page.evaluate("document.querySelector('video').textTracks[0].mode = 'showing'")
    page.evaluate("Object.assign(document.querySelector('video'), {currentTime: 0, playbackRate: 4}).play()")
    page.wait_for_function("() => document.querySelector('video').ended", timeout=60_000)
    error, cues = page.eval_on_selector("video", "v => [v.error, [...v.textTracks[0].cues].map(c => c.text)]")
    assert error is None and " ".join(cues) == TEXT
