"""Importing single-sign clips from directories, sign lists and the starter dictionary."""

import io
import json
import shutil
import tarfile
from itertools import islice

import numpy as np
import pytest
from django.core.management import call_command
from django.urls import reverse

from apps.dictionary import previews
from apps.dictionary.importing import sources
from apps.dictionary.initial_import import queue_first_signs
from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Clip, Recording, SenseExample, Signer
from apps.dictionary.preparation import build_recipe, is_prepared
from apps.jobs.models import Job
from sanketvaani.engine.footage.tracking import track_clip
from sanketvaani.engine.video.frames import from_rgb
from sanketvaani.engine.video.packets import encode_frames
from sanketvaani.engine.video.profile import Rendition
from sanketvaani.engine.video.splice import splice_packets
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import ignore_progress
from tests.support.small_dictionary import SMALL
from tests.support.videos import decode_frames

pytestmark = pytest.mark.django_db


_tracks = {}


def track_clip_once(path, max_seconds):
    """Run the real pose model once for each video, as most of these tests import the same two."""
    if (content := path.read_bytes()) not in _tracks:
        _tracks[content] = track_clip(path, max_seconds)
    return _tracks[content]


@pytest.fixture
def clip_directory(shared, tmp_path, settings, monkeypatch):
    settings.PROFILE = SMALL
    monkeypatch.setattr("apps.dictionary.importing.importer.track_clip", track_clip_once)
    shutil.copyfile(shared / "signs/signer-b/doctor.mp4", tmp_path / "doctor.mp4")
    shutil.copyfile(shared / "signs/signer-b/four.mp4", tmp_path / "Four (2).mp4")
    return tmp_path


def import_list(directory, text):
    (directory / "list.csv").write_text(text)
    return sources.import_path(directory / "list.csv", "", ignore_progress)


def get_clip_labels():
    return sorted(str(clip) for clip in Clip.objects.all())


def test_invalid_files_are_reported_and_the_rest_imported(clip_directory, shared, capsys):
    shutil.copyfile(shared / "footage/awkward/cut-short.mp4", clip_directory / "cut.mp4")
    size = Rendition("empty", 320, 240, 23)
    splice_packets(
        [encode_frames([from_rgb(np.zeros((240, 320, 3), np.uint8))] * 10, size, 25)],
        clip_directory / "room.mp4",
        size,
        25,
        {},
    )
    with pytest.raises(SystemExit, match="1"):
        call_command("import_signs", clip_directory, "--signer", "Signer 1", "--json")
    report = json.loads(capsys.readouterr().out)
    reasons = {failure["file"]: failure["reason"] for failure in report.pop("failed")}
    assert report == {"imported": 2, "unchanged": 0}
    assert "cut short" in reasons.pop("cut.mp4") and "No person" in reasons.pop("room.mp4") and not reasons
    assert get_clip_labels() == ["4 by Signer 1", "DOCTOR by Signer 1"]
    for clip in Clip.objects.all():
        assert is_prepared(build_recipe(clip))
        assert clip.start < clip.core_start < clip.core_end < clip.end
        assert clip.recording.path.read_bytes() == (clip_directory / clip.recording.name).read_bytes()
    assert Signer.objects.get().rest_clip.rests_before


def test_an_interrupted_import_resumes(clip_directory):
    def stop_at_first(done, total, note):
        if note == "Importing signs":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sources.import_path(clip_directory, "Signer 1", stop_at_first)
    assert Clip.objects.count() == 1
    assert sources.import_path(clip_directory, "signer 1", ignore_progress).to_json() == {
        "imported": 1,
        "unchanged": 1,
        "failed": [],
    }
    assert Signer.objects.count() == 1


def test_unnamed_signers_are_different_people_until_they_are_named(clip_directory, capsys):
    call_command("import_signs", clip_directory)
    assert "each counts as a different person" in capsys.readouterr().err
    assert Signer.objects.count() == 2
    call_command("import_signs", clip_directory, "--signer", "Signer 1")
    assert [signer.name for signer in Signer.objects.all()] == ["Signer 1"]
    assert get_clip_labels() == ["4 by Signer 1", "DOCTOR by Signer 1"]
    assert (
        "Change its signer in the admin"
        in sources.import_path(clip_directory, "Signer 2", ignore_progress).failed[0]["reason"]
    )


def test_importing_again_corrects_a_row_and_keeps_an_interpreters_edits(clip_directory):
    rows = "file,gloss,signer\ndoctor.mp4,NURSE,S\nFour (2).mp4,4,S\n"
    import_list(clip_directory, rows)
    Clip.objects.update(core_end=1.0)
    Clip.objects.filter(sense__gloss__name="4").update(status=Clip.Status.RETIRED)
    report = import_list(clip_directory, rows.replace("NURSE", "DOCTOR") + "gone.mp4,GO,S\n")
    assert (report.imported, report.unchanged, report.failed) == (
        1,
        1,
        [{"file": "gone.mp4", "reason": "There is no such file."}],
    )
    assert get_clip_labels() == ["4 by S", "DOCTOR by S"]
    assert {clip.core_end for clip in Clip.objects.all()} == {1.0}
    assert set(Dictionary().get_senses({"NURSE", "DOCTOR", "4"})) == {"DOCTOR"}


def test_a_deleted_clip_is_imported_again_only_once_its_recording_is_deleted(clip_directory, admin_client):
    sources.import_path(clip_directory / "doctor.mp4", "S", ignore_progress)
    for model, expected_count in ((Clip, 0), (Recording, 1)):
        url = reverse(f"admin:dictionary_{model._meta.model_name}_delete", args=[model.objects.get().pk])
        assert admin_client.post(url, {"post": "yes"}).status_code == 302
        report = sources.import_path(clip_directory / "doctor.mp4", "S", ignore_progress)
        assert report.imported == Clip.objects.count() == expected_count


def test_a_sense_gets_its_words_its_part_of_speech_and_a_vector(clip_directory):
    import_list(
        clip_directory, "file,gloss,sense,words,example\ndoctor.mp4,MAY,month,fifth month,We met in May.\n"
    )
    example = SenseExample.objects.get()
    assert (example.start, example.end, example.sense.part_of_speech) == (10, 13, "name")
    assert np.linalg.norm(example.vector) == pytest.approx(1, abs=0.01)
    assert Dictionary().get_phrases() == {"FIFTH-MONTH"}


def test_clips_of_different_days_get_one_framing_and_colour(shared, tmp_path, settings):
    rows = [f"{shared}/signs/signer-a/{name}.mp4,{name},A" for name in ("head", "go", "pain")]
    import_list(tmp_path, "\n".join(["file,gloss,signer", *rows]))
    videos = [previews.build_clip_video(clip) for clip in Clip.objects.all()]
    size, anchors = settings.PROFILE.full, []
    for video in videos:
        opening = encode_frames(map(from_rgb, islice(decode_frames(video), 5)), size, 25)
        splice_packets([opening], tmp_path / "opening.mp4", size, 25, {})
        anchors.append(track_clip(tmp_path / "opening.mp4", 60).compute_anchor(slice(0, 2)))
    assert np.ptp([(a.x, a.y, a.width) for a in anchors], axis=0).max() < 0.025
    firsts = [next(decode_frames(video)) for video in videos]
    for patch in (np.s_[100:200, 100:200], np.s_[450:660, 380:580]):  # backdrop and shirt
        assert np.ptp([np.median(first[patch], axis=(0, 1)) for first in firsts], axis=0).max() <= 8


def write_shard(directory, samples):
    with tarfile.open(directory / "shard_00001-train.tar", "w") as archive:
        for key, (video, metadata) in samples.items():
            for suffix, data in {
                ".mp4": video,
                ".pose-animation.mp4": b"x",
                ".json": json.dumps(metadata).encode(),
            }.items():
                member = tarfile.TarInfo(key + suffix)
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
    return directory / "shard_00001-train.tar"


def test_the_starter_dictionary_is_imported_with_its_credit(clip_directory, monkeypatch):
    video = (clip_directory / "doctor.mp4").read_bytes()
    path = write_shard(
        clip_directory, {"../7": (video, {"transcript": {"text": "help (2)"}, "signer": 3}), "8": (video, {})}
    )
    requests = []
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *names, **_: requests.append(names) or path)
    report = sources.import_starter(None, ignore_progress)
    assert requests[-1] == ("bridgeconn/sign-dictionary-isl", "shard_00007-train.tar")
    assert (report.imported, report.unchanged, report.failed[0]["file"]) == (1, 6, "8.mp4")
    assert get_clip_labels() == ["HELP by Starter signer 3"]
    signer = Signer.objects.get()
    assert (signer.permission, signer.terms) == ("licence", "CC BY-SA 4.0")
    assert "Bridge Connectivity Solutions" in signer.credit
    assert sources.import_starter(clip_directory, ignore_progress).unchanged == 1


def test_the_first_real_sign_replaces_the_practice_figure(practice_signs, clip_directory):
    assert Dictionary().practice and Dictionary().get_senses({"A"})
    sources.import_path(clip_directory / "doctor.mp4", "Signer 1", ignore_progress)
    known = Dictionary().get_senses({"A", "DOCTOR"})
    assert [take.signer.name for senses in known.values() for sense in senses for take in sense.takes] == [
        "Signer 1"
    ]
    assert Recording.objects.filter(signer__is_practice=True).exists()


def test_a_new_site_takes_the_signs_given_or_the_test_data_or_the_practice_figure(settings, tmp_path):
    settings.TEST_DATA = tmp_path
    assert "not sign language" in queue_first_signs(None)
    (tmp_path / "signs").mkdir()
    for name in ("core.csv", "own.csv"):
        (tmp_path / "signs" / name).write_text("file,gloss\na.mp4,A\n")
    assert "not sign language" in queue_first_signs(None)
    settings.IMPORT_TEST_SIGNS = True  # as `make run` sets it
    for signs in (None, None, tmp_path / "signs/own.csv"):
        queue_first_signs(signs)
    assert [job.title for job in Job.objects.order_by("id")] == [
        "Draw the practice figure",
        "Import signs from core.csv",
        "Import signs from own.csv",
    ]
    with pytest.raises(InputError, match="Cannot read"):
        queue_first_signs(tmp_path / "nowhere")
