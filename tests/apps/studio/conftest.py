"""Recordings and tabs that the studio's tests share."""

import numpy as np
import pytest

from apps.dictionary.models import Recording, Sentence, Signer
from apps.dictionary.recordings import set_sentence_range, store_original
from benchmarks.long_recordings import (
    mix_audio,
    synthesize_clap,
    synthesize_room_noise,
    write_recording,
)
from sanketvaani.engine.footage.practice import generate_practice_track, write_practice_clip
from sanketvaani.engine.footage.scene import measure_scene
from tests.support.scripted_recording import SCRIPT, SPANS, TRACK
from tests.support.videos import decode_frames


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("annotating") / "water.mp4"
    write_practice_clip("WATER", path)
    return path


@pytest.fixture
def sentence(db, original):
    track = generate_practice_track("WATER")
    recording = Recording.objects.create(
        signer=Signer.objects.create(name="Figure"),
        name="water.mp4",
        digest="a7" * 32,
        seconds=track.seconds,
        scene=measure_scene(original, track).to_json(),
        track=track.to_bytes(),
    )
    store_original(recording, original)
    sentence = Sentence(recording=recording, text="<b>Water</b> here.")
    set_sentence_range(sentence, 0.08, 1.32)
    return sentence


@pytest.fixture
def tab(open_tab, admin_user):
    return open_tab(admin_user, viewport={"width": 1280, "height": 800})


@pytest.fixture(scope="session")
def clapped_video(tmp_path_factory):
    directory, rng = tmp_path_factory.mktemp("clapped"), np.random.default_rng(0)
    write_practice_clip("A", directory / "silent.mp4")
    frame = np.ascontiguousarray(next(decode_frames(directory / "silent.mp4"))[::4, ::4])
    sound = synthesize_room_noise(TRACK.seconds, 0.004, rng)
    for time in np.ravel(SPANS):
        mix_audio(sound, time, synthesize_clap(rng, 0.7))
    write_recording(directory / "day 1.mp4", sound, [frame] * len(TRACK.points))
    (directory / "day 1.txt").write_text(SCRIPT)
    return directory / "day 1.mp4"


@pytest.fixture
def video(clapped_video, db, monkeypatch):
    """Its pose track is known, so no pose model runs."""
    monkeypatch.setattr("apps.dictionary.recordings.track_recording", lambda *_: TRACK)
    return clapped_video
