"""Rendering text that has been recorded as a whole sentence."""

import pytest

from apps.dictionary.marks import save_marks
from apps.dictionary.models import Recording, Sentence
from apps.dictionary.previews import build_clip_video
from apps.dictionary.recordings import set_sentence_range
from apps.dictionary.sentence_clips import get_or_create_sentence_clip
from apps.signing.json_output import serialize_rendered_text
from apps.signing.rendering import sign_text
from sanketvaani.engine.formats.marks import Mark
from tests.support.videos import compute_mean_difference, decode_frames


@pytest.fixture
def sentence(practice_signs):
    sentence = Sentence(recording=Recording.objects.get(name="WATER"), text="Boil the milk.")
    set_sentence_range(sentence, 0, 1.36)
    return sentence


def render_tokens(text, path):
    return serialize_rendered_text(sign_text(text, path))["sentences"][0]["tokens"]


def test_a_recorded_sentence_is_used_whole_unless_it_is_in_doubt(sentence, tmp_path):
    assert [token["gloss"] for token in render_tokens("boil the milk", tmp_path / "a.mp4")] == [
        "WHOLE-SENTENCE"
    ]
    assert len(render_tokens("Boil the milk?", tmp_path / "a.mp4")) > 1
    for change in ({"doubt": "A clap is missing."}, {"doubt": "", "dropped": True}):
        Sentence.objects.update(**change)
        assert [token["source"] for token in render_tokens("Boil the milk.", tmp_path / "a.mp4")] == [
            "spelled"
        ] * 2


def test_neighbouring_signs_play_with_their_real_transition(sentence, tmp_path):
    save_marks(sentence, [Mark(0.36, 0.56, "MILK"), Mark(0.8, 1.0, "BOIL")], approve=True)
    milk, boil = render_tokens("Boil milk.", tmp_path / "a.mp4")
    assert boil["end"] - milk["start"] == pytest.approx(1.0 - 0.36)
    shown = list(decode_frames(tmp_path / "a.mp4"))[round(milk["start"] * 25) : round(boil["end"] * 25)]
    whole = get_or_create_sentence_clip(sentence)
    recorded = list(decode_frames(build_clip_video(whole)))[round((0.36 - whole.start) * 25) :]
    assert max(map(compute_mean_difference, shown, recorded, strict=False)) < 1
