"""A corpus export holds no sound, dropped take or recalled sign, and its times stay the original's."""

import hashlib
import json
from zipfile import ZipFile

import av
import numpy as np
import pytest
from django.core.management import call_command
from django.urls import reverse

from apps.consent.actions.recall_clip import recall_clip
from apps.dictionary.models import Clip
from apps.jobs.models import Job
from apps.studio.exchange.importing import import_file
from sanketvaani.engine.footage.source import read_images
from sanketvaani.engine.formats.marks import Mark
from tests.support.clip_factories import get_clip
from tests.support.jobs import run_jobs
from tests.support.recording_factories import create_annotated_sentence, create_recording

SECONDS, SAMPLE_RATE = 4, 48_000
LEVELS = 40 + 2 * np.arange(SECONDS * 25)  # each frame's grey level identifies it


@pytest.fixture
def recording(db):
    created = create_recording(SECONDS)
    with av.open(created.path, "w", "mp4") as container:
        video = container.add_stream("libx264", 25, {"crf": "1"}, width=160, height=120)
        audio = container.add_stream("aac", SAMPLE_RATE, layout="mono")
        for level in LEVELS:
            container.mux(video.encode(av.VideoFrame.from_ndarray(np.full((120, 160, 3), level, np.uint8))))
        tone = np.sin(np.arange(SECONDS * SAMPLE_RATE, dtype=np.float32) / 20)[None] / 2
        frame = av.AudioFrame.from_ndarray(tone, "fltp", "mono")
        frame.sample_rate, frame.pts = SAMPLE_RATE, 0
        container.mux([*video.encode(), *audio.encode(frame), *audio.encode()])
    create_annotated_sentence(created, 0, 1, "Bad take.", dropped=True)
    create_annotated_sentence(created, 1, 3, "Drink water.", [Mark(1.2, 1.6, "WATER"), Mark(2, 2.4, "DRINK")])
    return created


def export_corpus(directory, *options):
    call_command("export_corpus", directory / "a.zip", *options)
    ZipFile(directory / "a.zip").extractall(directory)
    return json.loads((directory / "manifest.json").read_text())["recordings"][0]


def find_visible_frames(path):
    levels = np.array([picture.mean() for picture in read_images(path, 25, height=120)])
    visible = np.flatnonzero(levels > 20)
    assert len(levels) == len(LEVELS)
    assert abs(np.mean(levels[visible] - LEVELS[visible])) < 1.9  # a shift of one frame gives 2
    return visible.tolist()


def find_audible_seconds(path):
    with av.open(path) as container:
        if not container.streams.audio:
            return None
        samples = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    middles = samples[: SECONDS * SAMPLE_RATE].reshape(SECONDS, -1)[:, 3000:-3000]
    return np.flatnonzero(np.abs(middles).max(axis=1) > 0.01).tolist()


@pytest.mark.parametrize(
    ("options", "expected_frames", "expected_seconds"),
    [
        ([], range(25, 75), None),
        (["--with-sound"], range(25, 75), [1, 2]),
        (["--with-dropped-takes"], range(100), None),
        (["--with-sound", "--with-dropped-takes"], range(100), [0, 1, 2, 3]),
    ],
)
def test_sound_and_dropped_takes_are_exported_only_on_request(
    recording, tmp_path, options, expected_frames, expected_seconds
):
    manifest_entry = export_corpus(tmp_path, *options)
    assert find_visible_frames(tmp_path / manifest_entry["video"]) == list(expected_frames)
    assert find_audible_seconds(tmp_path / manifest_entry["video"]) == expected_seconds
    (plan,) = import_file(None, tmp_path / manifest_entry["annotations"]).plans
    assert plan.describe_changes() == "marks: 2 unchanged; sentences: 1 unchanged, 1 left"


def test_a_recall_reaches_stored_and_later_exports(recording, tmp_path, admin_client, admin_user):
    admin_client.post(reverse("exchange:export"), {"kind": "corpus"})
    run_jobs()
    download = reverse("exchange:download", args=[Job.objects.get().pk])
    assert admin_client.get(download).getvalue().startswith(b"PK")
    recall_clip(admin_user, get_clip("DRINK"))
    assert admin_client.get(download).status_code == 410
    listed = export_corpus(tmp_path, "--with-dropped-takes")
    assert find_visible_frames(tmp_path / listed["video"]) == [*range(50), *range(60, 100)]
    assert hashlib.sha256((tmp_path / listed["video"]).read_bytes()).hexdigest() == listed["sha256"]
    assert not any("Drink water." in table.read_text() for table in tmp_path.glob("*.csv"))


def test_the_signs_archive_is_silent(recording, tmp_path):
    Clip.objects.update(sentence=None)
    recording.sentences.all().delete()
    call_command("export_corpus", tmp_path / "a.zip", "--signs")
    ZipFile(tmp_path / "a.zip").extractall(tmp_path)
    assert [find_audible_seconds(path) for path in tmp_path.glob("clips/*")] == [None]
