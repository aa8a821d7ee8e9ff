"""Rendering text with the practice signs, checked against the video's pixels."""

import json
import shutil
from itertools import pairwise

import numpy as np
import pytest
from django.core.management import call_command

from apps.core.storage import get_derived_store
from apps.dictionary.models import Clip, Recording, Signer
from apps.signing.json_output import serialize_rendered_text
from apps.signing.rendering import sign_text
from sanketvaani.engine.footage import practice
from sanketvaani.engine.footage.framing import find_framing
from sanketvaani.engine.video.profile import Profile
from sanketvaani.errors import InputError
from tests.support.videos import compute_mean_difference, decode_frames, locate_hands


@pytest.fixture
def sign(practice_signs, tmp_path):
    def sign(text):
        outcome = serialize_rendered_text(sign_text(text, tmp_path / "out.mp4"))
        tokens = {token["gloss"]: token for sentence in outcome["sentences"] for token in sentence["tokens"]}
        return outcome, tokens, list(decode_frames(tmp_path / "out.mp4"))

    return sign


def get_token_frames(token, frames):
    """Return the frames between the token's start and end."""
    return frames[round(token["start"] * 25) : round(token["end"] * 25)]


def test_each_stroke_is_shown_whole_between_its_stated_times(sign):
    outcome, tokens, frames = sign("The child drinks water. The doctor reads.")
    assert len(frames) == round(outcome["sentences"][-1]["end"] * 25)
    assert list(tokens) == ["CHILD", "WATER", "DRINK", "DOCTOR", "READ"]
    for gloss, token in tokens.items():
        track = practice.generate_practice_track(gloss)
        view = find_framing(track)
        stroke = track.hands[practice.REST + practice.TRAVEL :][: practice.STROKE]
        drawn = (stroke - (view.get_horizontal_bounds(4, 3)[0], view.top)) / (view.bottom - view.top)
        seen = np.array([locate_hands(frame) for frame in get_token_frames(token, frames)])
        assert np.abs(drawn[:, None] - seen).max(axis=(2, 3)).min(axis=1).max() < 0.015


def test_sentences_start_and_end_at_rest_and_every_frame_is_marked(sign, settings):
    settings.PROFILE = Profile()  # at which the mark is legible
    outcome, _, frames = sign("Drink water. Help पानी.")
    first = outcome["sentences"][0]
    for frame in (frames[0], frames[round(first["end"] * 25) - 1], frames[round(first["end"] * 25)]):
        assert locate_hands(frame) == [None, None]
    assert max(compute_mean_difference(frame[:56], frames[0][:56]) for frame in frames) < 4
    assert frames[0][5, 5] == pytest.approx((154, 27, 27), abs=6)
    assert outcome["practice"] and "not sign language" in outcome["notice"]


def test_a_missing_word_is_shown_as_a_gap(sign):
    Clip.objects.filter(sense__gloss__name="Z").update(status=Clip.Status.RETIRED)
    outcome, tokens, frames = sign("Take zinc.")
    assert (tokens["ZINC"]["source"], tokens["ZINC"]["signer"]) == ("missing", None)
    assert (
        outcome["sentences"][0]["problems"][0]["message"] == "ZINC cannot be shown: there is no clip for Z."
    )
    assert [frame[100, 5].max() < 80 for frame in get_token_frames(tokens["ZINC"], frames)] == [True] * 40


def test_two_people_are_cut_between_and_never_blended(sign, monkeypatch):
    look = Signer.objects.get().look | {"backdrop": [205.0, 205.0, 225.0]}
    other = Signer.objects.create(name="Other", look=look, is_practice=True)
    Recording.objects.filter(name="WATER").update(signer=other)
    outcome, tokens, frames = sign("The child drinks water.")
    assert [problem["code"] for problem in outcome["sentences"][0]["problems"]] == ["signer-change"]
    reds = np.array([frame[50, 5, 0] for frame in frames], int)
    assert np.all((abs(reds - 238) < 4) | (abs(reds - 205) < 4))
    cuts = np.flatnonzero(abs(np.diff(reds)) > 15)
    assert len(cuts) == 2 and cuts[0] < tokens["WATER"]["start"] * 25 < cuts[1]
    assert all(locate_hands(frame) == [None, None] for cut in cuts for frame in frames[cut : cut + 2])


def test_a_clip_with_no_rest_pose_is_still_reached_from_rest(sign):
    clip = Clip.objects.get(sense__gloss__name="HELP")
    Clip.objects.filter(pk=clip.pk).update(
        start=clip.core_start, end=clip.core_end, rests_before=False, rests_after=False
    )
    _, tokens, frames = sign("Help.")
    assert locate_hands(frames[0]) == locate_hands(frames[-1]) == [None, None]
    assert all(hand is not None for hand in locate_hands(get_token_frames(tokens["HELP"], frames)[0]))


def test_a_doubled_letter_is_seen_twice(sign):
    _, tokens, frames = sign("Ll.")
    heights = [locate_hands(frame)[0][1] for frame in get_token_frames(tokens["LL"], frames)]
    assert heights[0] == pytest.approx(heights[-1], abs=0.02)
    assert max(heights) > heights[0] + 0.07


def test_spelling_exceeds_two_letters_a_second_and_ends_with_a_pause(sign):
    _, tokens, _ = sign("The child drinks paracetamol water.")
    word = tokens["PARACETAMOL"]
    # The figure's letters are all two-handed, so its hands never dip, which is half of a signer's time.
    assert 0.2 * 11 < word["end"] - word["start"] < 0.5 * 11
    following = min(token["start"] for token in tokens.values() if token["start"] > word["start"])
    assert following - word["end"] >= 0.3


def test_joins_are_cached_and_all_derived_files_can_be_rebuilt(sign, tmp_path, monkeypatch, settings):
    _, times, first = sign("Wash the hands.")
    with monkeypatch.context() as patched:
        patched.delattr("sanketvaani.engine.video.packets.Encoder")
        sign("Wash the hands.")
    originals = get_derived_store().root.parent / "originals"
    settings.MEDIA_ROOT = tmp_path / "restored"
    shutil.copytree(originals, settings.MEDIA_ROOT / "originals")
    _, new_times, rebuilt = sign("Wash the hands.")
    # A rebuild is not always the same to the byte, which is why approved pieces are pinned.
    assert (new_times, len(rebuilt)) == (times, len(first))
    assert max(map(compute_mean_difference, first, rebuilt, strict=False)) < 1


def test_the_command_writes_video_captions_and_documented_json(practice_signs, tmp_path, capsys):
    (tmp_path / "text.txt").write_text("Take 2 pills & <rest>.\n\nWhere is the doctor?")
    call_command("sign", "--file", tmp_path / "text.txt", "-o", tmp_path / "a b.mp4", "--json")
    outcome = json.loads(capsys.readouterr().out)
    assert set(outcome["seconds"]) == {"plan", "joins", "splice"}
    assert [sentence["paragraph"] for sentence in outcome["sentences"]] == [0, 1]
    tokens = [token for sentence in outcome["sentences"] for token in sentence["tokens"]]
    assert [t["gloss"] for t in tokens] == [
        g for sentence in outcome["sentences"] for g in sentence["glosses"]
    ]
    assert {token["source"] for token in tokens} == {"sign", "number", "spelled"}
    assert all(a["start"] < a["end"] < b["start"] for a, b in pairwise(tokens))
    assert "Take 2 pills &amp; &lt;rest&gt;." in (tmp_path / "a b.vtt").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([" "], "empty"),
        (["पानी पियो"], "no English words"),
        (["a " * 100_001], "the limit is 200,000"),
        ([], "either the text or --file"),
        (["--file", "nowhere.txt"], "Cannot read"),
        (["Help.", "-o", "out.vtt"], "ends in .mp4"),
        (["Help."], "no signs yet"),
    ],
)
def test_bad_input_gets_a_clear_message_and_no_file(db, tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        call_command("sign", "-o", tmp_path / "out.mp4", *arguments)
    assert not list(tmp_path.iterdir())
