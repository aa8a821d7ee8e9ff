"""Creating, rendering, opening and rating a study."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import Permission, User
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test import Client
from django.urls import reverse

from apps.consent.actions.erase_signer import erase_signer
from apps.consent.actions.recall_clip import recall_clip
from apps.consent.actions.withdraw_signer import withdraw_signer
from apps.core.file_registry import find_stale_files, get_required_files
from apps.core.storage import get_derived_store, get_media_store
from apps.dictionary.models import Clip, Signer
from apps.jobs import cluster_heartbeats
from apps.jobs.claims import JobCancelled
from apps.maintenance.doctor import check_storage
from apps.signing.models import JoinModel
from apps.studies import rating, rendering
from apps.studies.actions import create_study, open_study
from apps.studies.models import Item, Rating, Study, Video
from apps.studies.results import summarize_study
from apps.studies.statistics import SCALES
from sanketvaani.engine.joins import baseline_engines
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import ignore_progress
from tests.support.jobs import run_jobs
from tests.support.videos import compute_mean_difference, decode_frames

TWO_ENGINES = ["default", "hard-cut"]
ANSWER = {"place-1": "A", "place-2": "B"} | {f"{letter}-{scale}": 3 for letter in "AB" for scale in SCALES}


def create_rendered_study(team, sentences="Drink water.", engines=TWO_ENGINES, kind="sentences", signer=None):
    study = create_study(team.administrator, "Title", sentences, engines, kind, signer)
    run_jobs()
    return study


def create_open_study(team, *arguments):
    study = create_rendered_study(team, *arguments)
    open_study(team.administrator, study, [item.pk for item in study.items.all()])
    return study


def get_video_url(rater, item, letter="A"):
    return reverse("studies:video", args=[rater.study.key, rater.key, item.pk, letter])


def test_joins_alone_show_the_same_two_signs_with_each_frame_between_them_twice(team, add_signs):
    add_signs("Asha", "DRINK", "WATER")
    create_rendered_study(team, engines=[*TWO_ENGINES, "cross-fade", "optical-flow"], kind="joins")
    frames_by_engine = {video.engine: list(decode_frames(video.path)) for video in Video.objects.all()}
    held, blank = 10, 8
    for frames in frames_by_engine.values():
        assert all(
            compute_mean_difference(frames[end], frames_by_engine["default"][end]) < 1
            for end in (0, -blank - 1)
        )
    cut, fade = (
        list(map(compute_mean_difference, frames[: -blank - 1], frames[1:-blank], strict=True))
        for frames in map(frames_by_engine.get, ["hard-cut", "cross-fade"])
    )
    jump = compute_mean_difference(frames_by_engine["hard-cut"][0], frames_by_engine["hard-cut"][-blank - 1])
    assert sum(step > jump / 2 for step in cut) == 1
    moves, repeats = fade[held - 1 : -held + 1 : 2], fade[held : -held + 1 : 2]
    assert len(moves) > 3 and min(moves) > max(repeats)
    assert len({frames[held + 2].tobytes() for frames in frames_by_engine.values()}) == 4


def test_a_study_is_refused_or_sent_to_the_gpu_as_its_engines_need(team, add_signs, monkeypatch):
    asha = add_signs("Asha", "DRINK", "WATER")
    for sentences, engines, message in [
        ("Drink water.", ["default", "unknown"], "at least two"),
        ("Drink water.", ["default", "framepack"], "needs a GPU worker"),
        ("Drink water.", ["default", "learned"], "No signer's learned model"),
        ("\n".join(map(str, range(21))), TWO_ENGINES, "this has 21"),
        ("water " * 40, TWO_ENGINES, "the limit is 200"),
    ]:
        with pytest.raises(InputError, match=message):
            create_rendered_study(team, sentences, engines)
    assert not Study.objects.exists()

    # Both engines have their own tests. This checks only that each is called for its own video.
    called = []
    learned, framepack = (
        baseline_engines.BaselineInterpolator(
            name, lambda *gap, name=name: called.append(name) or baseline_engines.hold_frames(*gap)
        )
        for name in "LF"
    )
    monkeypatch.setattr("apps.signing.join_models._load_engine", lambda model: learned)
    monkeypatch.setattr(rendering, "build_framepack_engine", lambda: framepack)
    JoinModel.objects.create(signer=asha, state="on", held_out=1, steps=1, figures={})
    cluster_heartbeats.write_heartbeat("gpu")
    with pytest.raises(InputError, match="whose learned model is on: Asha"):
        create_rendered_study(team, engines=["default", "learned"])
    study = create_rendered_study(
        team, engines=["default", "learned", "framepack"], kind="joins", signer=asha
    )
    assert (study.job.cluster, called, study.items.get().videos.count()) == ("gpu", ["L", "F"], 3)


def test_raters_see_only_what_a_reviewer_has_watched_and_cannot_tell_the_engines(team, add_signs, client):
    add_signs("Asha", "DRINK", "WATER", "CLEAN")
    study = create_rendered_study(
        team, "Drink water.\nClean water.\nDrink clean water and poison.", kind="joins"
    )
    watched, unwatched, doubtful = study.items.all()
    rater = rating.create_rater(study)
    assert {client.get(url).status_code for url in (study.link, get_video_url(rater, watched))} == {404}
    clerk = User.objects.create(username="clerk")
    clerk.user_permissions.add(Permission.objects.get(codename="change_study"))
    with pytest.raises(PermissionDenied):
        open_study(clerk, study, [watched.pk])
    with pytest.raises(InputError, match="blocking problems"):
        open_study(team.administrator, study, [watched.pk, doubtful.pk])
    open_study(team.administrator, study, [watched.pk])
    assert client.get(get_video_url(rater, unwatched)).status_code == 404

    Signer.objects.update(is_practice=False, credit="Asha's school")
    sheet = client.post(study.link, follow=True)
    assert "Assembled from recordings of single signs. Footage: Asha&#x27;s school" in sheet.text
    videos = [client.get(get_video_url(rater, watched, letter)) for letter in "AB"]
    leak_pattern = "|".join(
        ["default(?!-src)", "hard.cut", "Title", "ETag", "Modified", *(v.key for v in Video.objects.all())]
    )
    for response in (sheet, *videos):
        assert not re.search(leak_pattern.encode(), response.serialize_headers() + response.getvalue())
        assert "noindex" in response["X-Robots-Tag"] and "no-store" in response["Cache-Control"]
    part = client.get(get_video_url(rater, watched), headers={"Range": "bytes=4-7"})
    assert (part.status_code, part.getvalue()) == (206, b"ftyp")
    firsts = {rating.get_videos_by_letter(rating.create_rater(study), watched)["A"].engine for _ in range(30)}
    assert firsts == set(TWO_ENGINES)


def test_an_answer_counts_once_and_only_when_complete(transactional_db, team, add_signs, client, monkeypatch):
    add_signs("Asha", "DRINK", "WATER")
    study = create_open_study(team)
    form = ANSWER | {"rater": rating.create_rater(study).key, "item": study.items.get().pk}
    for wrong in ({"place-2": "A"}, {"B-fluency": 6}, {"A-naturalness": ""}):
        refused = client.post(study.link, form | wrong)
        assert refused.status_code == 400 and 'name="A-fluency" value="3" checked' in refused.text
    for stranger in ({"rater": "\0"}, {"item": "x"}):
        assert client.post(study.link, form | stranger).status_code == 302
    assert not Rating.objects.exists()

    def post_score(score):
        try:
            return Client().post(study.link, form | {"A-fluency": score}).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(post_score, range(1, 5))) == {302}
    assert Rating.objects.count() == 2
    for limit, words in (("MAX_RATERS_PER_HOUR", "come back in 1 hour"), ("MAX_RATERS", "is full")):
        monkeypatch.setattr(rating, limit, 1)
        assert (refused := client.post(study.link)).status_code == 429 and words in refused.text


def test_recall_and_withdrawal_remove_videos_and_keep_ratings(team, add_signs, use_bucket, machine, client):
    use_bucket()
    asha, _ = add_signs("Asha", "DRINK", "WATER"), add_signs("Bela", "READ", "CHILD", "SCHOOL")
    study = create_open_study(team, "Drink water.\nThe child reads.\nThe school reads.", TWO_ENGINES, "joins")
    withdrawn, recalled, unaffected = items = list(study.items.all())
    rater, staff = rating.create_rater(study), team.get_client(team.administrator)
    for item in items:
        rating.save_ratings(rater, item, ANSWER)
    results = summarize_study(study)
    machine("web")

    def get_visible_items():
        return [item for item in items if client.get(get_video_url(rater, item)).status_code == 200]

    def get_stored_paths():
        return {file.path for file in get_media_store().list_files(get_media_store().root / "studies")}

    assert (
        get_visible_items() == items
        and len(get_stored_paths()) == 6
        and get_stored_paths() <= get_required_files().keys()
    )
    assert not get_stored_paths() & {file.path for file in find_stale_files()}
    Signer.objects.filter(pk=asha.pk).update(permission="none")
    assert get_visible_items() == [recalled, unaffected]
    recall_clip(team.interpreter, Clip.objects.get(sense__gloss__name="CHILD"))
    Clip.objects.update(status="in-use")  # as when it is given its right gloss
    assert get_visible_items() == [unaffected]
    preview = reverse("admin:studies_study_video", args=[withdrawn.videos.first().pk])
    assert staff.get(preview).status_code == 200
    withdraw_signer(team.administrator, asha)
    assert staff.get(preview).status_code == 404
    erase_signer(ignore_progress, asha.pk)
    assert get_stored_paths() == {video.path for video in unaffected.videos.all()}
    assert len(list(get_media_store().root.glob("studies/*/*.mp4"))) == 1  # in this machine's cache
    assert get_visible_items() == [unaffected] and summarize_study(study) == results
    get_media_store().delete_files([lost := get_stored_paths().pop()])
    assert check_storage(ignore_progress, quick=True).missing == {lost: "a video of the study “Title”"}


def test_a_withdrawal_during_rendering_leaves_no_files(team, add_signs):
    asha = add_signs("Asha", "DRINK", "WATER")
    study = create_study(team.administrator, "Title", "Drink water.", TWO_ENGINES, "sentences")

    def progress(done, total, note):
        if done == 1 and not asha.withdrawn_at:
            withdraw_signer(team.administrator, asha)

    rendering.render_study(progress, study.pk)
    assert not Item.objects.filter_valid().exists()
    assert not [
        *get_media_store().list_files(get_media_store().root / "studies"),
        *get_media_store().list_files(get_derived_store().root / "joins"),
    ]


def test_a_stopped_study_resumes_and_is_deleted_with_its_files(
    team, add_signs, django_capture_on_commit_callbacks
):
    add_signs("Asha", "DRINK", "WATER")
    study = create_study(team.administrator, "Title", "Drink water.\nWater drinks.", TWO_ENGINES, "sentences")
    staff, screen = (
        team.get_client(team.administrator),
        reverse("admin:studies_study_change", args=[study.pk]),
    )

    assert staff.get(study.job.progress_url).json()["active"]
    assert team.get_client(team.editor).get(study.job.progress_url).status_code == 403

    def progress(done, total, note):
        if done == 3:
            staff.post(screen, {"step": "stop"})
            raise JobCancelled

    with pytest.raises(JobCancelled):
        rendering.render_study(progress, study.pk)
    first = {video.path for video in Item.objects.filter_valid().get().videos.all()}
    assert "Resume" in staff.get(screen).text
    staff.post(screen, {"step": "resume"})
    run_jobs()
    paths = {video.path for video in Video.objects.all()}
    assert len(paths) == 4 and first < paths <= get_required_files().keys()
    (interrupted,) = {
        file.path for file in get_media_store().list_files(get_media_store().root / "studies")
    } - paths
    assert interrupted in {file.path for file in find_stale_files()}
    with django_capture_on_commit_callbacks(execute=True):
        staff.post(reverse("admin:studies_study_delete", args=[study.pk]), {"post": "yes"})
    assert not Study.objects.exists() and not any(path.exists() for path in paths)
