"""Sign search, sign spotting and the background read-back of videos."""

import json
import shutil

import pytest
from django.core.management import call_command
from django.utils import timezone

from apps.consent.actions.erase_signer import erase_signer
from apps.dictionary.importing.sources import import_path
from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Clip, Gloss, Signer
from apps.jobs.claims import get_worker_name
from apps.jobs.cluster_heartbeats import write_heartbeat
from apps.jobs.models import Job
from apps.jobs.task_names import TaskName
from apps.maintenance import scheduler
from apps.recognition import background
from apps.recognition.indexing import get_unindexed_clips, save_pose
from apps.recognition.models import ClipPose, ReadBack
from apps.recognition.read_back import get_unread_videos, read_back_video
from apps.recognition.recognizer import get_recognizer
from apps.recognition.search import find_closest_clips
from apps.signing.models import Approval
from apps.signing.planning import Wording, plan_wordings
from apps.signing.sentence_videos import get_video_path, render_videos
from sanketvaani.engine.recognition.landmark_detection import detection_enabled, find_landmarks
from sanketvaani.engine.video.profile import Profile, Rendition
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import ignore_progress
from tests.support.jobs import run_jobs
from tests.support.sites import wait_until
from tests.support.synthetic_poses import change_speed, generate_sentence, generate_sign


@pytest.fixture
def clips(practice_signs):
    """Six practice clips, marked as a real signer's and given synthetic poses."""
    Signer.objects.update(is_practice=False)
    clips = list(Clip.objects.filter(type__role="word").order_by("id")[:6])
    for seed, clip in enumerate(clips):
        save_pose(clip, generate_sign(seed))
    return clips


def test_search_excludes_retired_changed_and_withdrawn_clips(clips, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path  # so that the erasure spares the footage that other tests share

    def find_clip_ids():
        return [
            match.clip
            for match in find_closest_clips(change_speed(generate_sign(2), 0.8).mirror_horizontally())
        ]

    assert find_clip_ids()[0] == clips[2].pk and len(find_clip_ids()) == 6
    Clip.objects.filter(pk=clips[0].pk).update(status=Clip.Status.RETIRED)
    Clip.objects.filter(pk=clips[2].pk).update(core_end=clips[2].core_end - 0.04)
    assert set(find_clip_ids()) == {clip.pk for clip in clips[3:] + clips[1:2]}
    assert clips[2] in get_unindexed_clips() and clips[1] not in get_unindexed_clips()
    Signer.objects.update(withdrawn_at=timezone.now())
    assert find_clip_ids() == []
    erase_signer(ignore_progress, clips[0].recording.signer_id)
    assert not ClipPose.objects.exists()


def test_the_recognizer_reflects_a_renamed_gloss(clips):
    def recognize_glosses():
        return [
            each.sign.gloss
            for each in get_recognizer().recognize_signs(
                generate_sentence(generate_sign(1), generate_sign(4))
            )
        ]

    assert recognize_glosses() == [clips[1].sense.gloss.name, clips[4].sense.gloss.name]
    Gloss.objects.filter(pk=clips[1].sense.gloss_id).update(name="RENAMED")
    assert recognize_glosses()[0] == "RENAMED"


def test_recognition_is_enqueued_once_and_only_with_a_worker(clips):
    jobs = Job.objects.filter(task=TaskName.RUN_RECOGNITION)
    background.enqueue_recognition()
    assert not jobs.exists()
    write_heartbeat("reading")
    background.enqueue_recognition()
    background.enqueue_recognition()
    assert [job.cluster for job in jobs] == ["reading"]
    jobs.update(state=Job.State.FAILED, finished_at=timezone.now())
    background.enqueue_recognition()
    assert jobs.count() == 1


def test_a_missing_piece_is_recorded_as_an_error(clips):
    wording, dictionary = Wording("Drink water."), Dictionary()
    (video,) = render_videos([(wording, *plan_wordings([wording], dictionary, None, None))], dictionary)
    video.pieces["full"][0], video.digest = "0" * 40, "1" * 40
    read_back_video(video)
    assert ReadBack.objects.get().error == "Part of its video is missing from storage."
    assert not get_unread_videos().exists()


def test_recognition_pauses_while_its_host_renders(transactional_db):
    render = Job.objects.create(cluster="cpu", state=Job.State.RUNNING, worker=get_worker_name(1))
    with background._pause_while_host_busy():
        assert wait_until(lambda: not detection_enabled.is_set())
        Job.objects.filter(pk=render.pk).update(worker="another-machine/0:1")
        assert detection_enabled.wait(30)
        Job.objects.filter(pk=render.pk).update(worker=get_worker_name(1))
        assert wait_until(lambda: not detection_enabled.is_set())
    assert detection_enabled.is_set()


def test_real_video_is_read_from_its_pixels_and_never_approved(
    db, shared, tmp_path, capsys, monkeypatch, settings
):
    settings.PROFILE = Profile(renditions=(Rendition("full", 480, 360, 23), Rendition("low", 160, 120, 27)))
    landmarks_by_path = {}

    def find_landmarks_once(path, *arguments):
        """Run the real model once for each file, as the same video is read three times."""
        if path not in landmarks_by_path:
            landmarks_by_path[path] = find_landmarks(path, *arguments)
        return landmarks_by_path[path]

    for module in ("read_back", "management.commands.read"):
        monkeypatch.setattr(f"apps.recognition.{module}.find_landmarks", find_landmarks_once)
    for name in "take", "tablet", "cow":
        shutil.copy(shared / f"signs/signer-a/{name}.mp4", tmp_path)
    assert import_path(tmp_path, "Signer A", ignore_progress).imported == 3
    wording, dictionary = Wording("Take tablets."), Dictionary()
    (video,) = render_videos([(wording, *plan_wordings([wording], dictionary, None, None))], dictionary)

    write_heartbeat("reading")
    periodic_task, _ = scheduler._PERIODIC_TASKS["reading"]
    periodic_task()
    run_jobs()
    assert (video.read_back.glosses, video.read_back.doubts) == (["TABLET", "TAKE"], [])
    assert not get_unread_videos().exists() and not Approval.objects.exists()

    video.plan["tokens"][1]["clips"] = [Clip.objects.get(sense__gloss__name="COW").pk]
    read_back_video(video)
    (doubt,) = ReadBack.objects.get().doubts
    assert (doubt["token"], doubt["message"]) == (1, "What should be COW looks like TAKE.")
    assert doubt["start"] == pytest.approx(video.plan["tokens"][1]["start"], abs=0.25)

    call_command("read", get_video_path(video), "--json")
    assert json.loads(capsys.readouterr().out) == {"glosses": ["TABLET", "TAKE"], "text": ""}
    with pytest.raises(InputError, match=r"Cannot read .*cut short"):
        call_command("read", shared / "footage/awkward/cut-short.mp4")
