"""Hashes and JSON keys of format version 1. The expected hashes were computed by commit c276bd0."""

from dataclasses import dataclass
from pathlib import Path

import pytest

from apps.dictionary.withdrawn_footage import WithdrawalRecord
from apps.signing.models.sentences import current_profile
from sanketvaani.engine.footage.boundaries import Boundaries
from sanketvaani.engine.footage.pace import Pace
from sanketvaani.engine.footage.prepare import Recipe
from sanketvaani.engine.footage.scene import Scene
from sanketvaani.engine.footage.split.segments import Segment
from sanketvaani.engine.formats.script import Prompt
from sanketvaani.engine.joins.cuts import Link
from sanketvaani.engine.joins.framepack import FramePack, Weights
from sanketvaani.engine.joins.join import Join
from sanketvaani.engine.language.records import Kind, PartOfSpeech, Word
from sanketvaani.engine.lesson_video import Timeline
from sanketvaani.engine.video import profile
from sanketvaani.engine.video.cards import compute_card_key
from sanketvaani.engine.video.profile import Profile
from sanketvaani.storage.hashing import from_stored_json, stored_as, to_stored_json
from sanketvaani.storage.store import Store, compute_fingerprint

PROFILE_HASH = "2709d8f7f429006e58f6bfa0f8002c27155d4b2f"
CARD_HASH = "5b23c0bdb9a4b90b71ea1df05fe254a755fadae3"
SCENE_JSON = {
    "framing": {"anchor": {"x": 0.8, "y": 0.5, "width": 0.3}, "top": 0.05, "bottom": 1.0},
    "look": {
        "backdrop": [250.0, 250.0, 248.5],
        "clothes": [20.0, 30.0, 40.0],
        "skin": [175.0, 103.0, 63.0],
        "hair": [9.0, 8.0, 7.0],
    },
    "note": "",
}


def test_hashes_of_approved_video_and_withdrawal_records_are_pinned():
    words = [Word("IT’S", (0, 4), kind, part, ("IT",)) for kind in Kind for part in PartOfSpeech]
    record = WithdrawalRecord(3, "cd" * 32, "2027-01-02 03:04:05+00:00", ["ab" * 32], True)
    plain_values = 'it\'s "५"\n', None, True, -1, 1e-7, (), (1,), [[]], {"a": {1: 2.0}}, range(3, 9)

    assert current_profile() == PROFILE_HASH
    assert compute_fingerprint(list(map(to_stored_json, words))) == "3be7a25703595f48f3cdea9a6ec9253467b0a368"
    assert compute_fingerprint(record) == "13d9743d71ce30cf00382764f42e03e969d8cca4"
    assert compute_fingerprint(*plain_values) == "ffb086b1917898ca3b1728b63a0612bb351de9b4"


def test_keys_of_derived_files_are_pinned():
    """One of these may change only together with its module's VERSION."""
    scene, pace = Scene.from_json(SCENE_JSON), Pace(16, 0.48, 0.32, 1, 0.28)
    recipe = Recipe("ab" * 32, scene, scene.look, Boundaries(0.0, 0.4, 1.2, 1.6), pace, False, Profile())
    join_path = Join("a", "b", Link.FLOW).get_path(Store(Path("/")), Profile().full)

    assert recipe.key == "884177e46b5c9bd5f1f0fff01fb97e0dd7c19a5b"
    assert join_path.stem == "a-2d11077c97d4aaab581206a50b48f717fd4bc026"
    assert (
        FramePack(Weights("t", "b", "i"), 576, 30, "cuda").key == "e50b38cb335081fe28220f495266b585d527c171"
    )
    assert compute_card_key("Text", Profile(), False) == CARD_HASH
    assert (
        compute_fingerprint(Timeline(25, 100, {50: 10}, [0, 60]))
        == "1fb5f8d6a64345bec8e233092fa33a42d1aad1d4"
    )


@pytest.mark.parametrize("setting", ["PRESET", "X264_PARAMS"])
def test_other_encoder_settings_give_another_profile_hash(monkeypatch, setting):
    monkeypatch.setattr(profile, setting, "other")
    assert current_profile() != PROFILE_HASH
    assert compute_card_key("Text", Profile(), False) != CARD_HASH


def test_renaming_a_class_and_its_fields_changes_no_hash_and_no_json():
    @stored_as("Profile", "fps", "renditions", "backdrop")
    @dataclass(frozen=True)
    class VideoProfile:
        frame_rate: int
        sizes: tuple[object, ...]
        backdrop_colour: tuple[int, int, int]

    stored = to_stored_json(Profile())
    renamed = from_stored_json(VideoProfile, stored)
    assert renamed.frame_rate == 25
    assert compute_fingerprint(renamed) == PROFILE_HASH
    assert to_stored_json(renamed) == stored


def test_undeclared_classes_and_fields_are_refused():
    @dataclass
    class Size:
        width: int
        height: int

    with pytest.raises(TypeError, match="Size has no stored form"):
        compute_fingerprint([Size(1, 2)])
    with pytest.raises(TypeError, match="declares 1 stored keys, but has 2 fields"):
        stored_as("Size", "width")(Size)
    with pytest.raises(TypeError, match=r"unknown keys: \['colour'\]"):
        from_stored_json(Prompt, {"text": "Wash hands.", "colour": "red"})


def test_json_in_rows_is_read_by_its_stored_keys():
    word = {"gloss": "2", "span": [5, 8], "kind": "number", "part_of_speech": "other", "forms": ["TWO"]}
    cue = {"start": 1.0, "end": 2.5, "text": "Hi", "domain": "", "heard": None, "doubt": "", "dropped": True}

    assert from_stored_json(Word, word | {"critical": True, "ends_clause": False}) == Word(
        "2", (5, 8), Kind.NUMBER, PartOfSpeech.OTHER, ("TWO",), True, False
    )
    assert from_stored_json(Segment, cue) == Segment(1.0, 2.5, "Hi", "", None, "", True)
    assert from_stored_json(Prompt, {"text": "Hi", "domain": "school"}) == Prompt("Hi", "school")
