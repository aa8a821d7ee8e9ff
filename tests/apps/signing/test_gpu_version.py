"""The real FramePack pipeline, with tiny random parts, through real requests."""

from dataclasses import replace

import av
import numpy as np
import pytest
from django.urls import reverse
from rest_framework.test import APIClient

from apps.api.tokens import issue_token
from apps.consent.actions.withdraw_signer import withdraw_signer
from apps.core.storage import get_derived_store
from apps.dictionary.models import Clip
from apps.jobs import cluster_heartbeats
from apps.jobs.models import Job
from apps.pages.actions.correct import request_correction
from apps.pages.actions.request_signing import request_gpu_version, request_signing
from apps.pages.actions.review import approve_line
from apps.pages.gpu_rendering import render_gpu_request
from apps.pages.playlist import get_public_playlist
from apps.signing.gpu_videos import build_framepack_engine
from apps.signing.sentence_videos import get_video_path
from sanketvaani.engine.joins.framepack import select_frame_indices
from sanketvaani.engine.video.frames import PosedFrame, from_rgb
from sanketvaani.errors import InputError
from tests.support.jobs import run_jobs


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    from tests.support.tiny_framepack import save_tiny_framepack

    return save_tiny_framepack(tmp_path_factory.mktemp("framepack"))


@pytest.fixture(autouse=True)
def on_the_cpu(settings, tiny):
    settings.FRAMEPACK_WEIGHTS, settings.FRAMEPACK_DEVICE = tiny, "cpu"
    settings.FRAMEPACK_HEIGHT, settings.FRAMEPACK_STEPS = 20, 1


@pytest.fixture
def calls(monkeypatch):
    """The keyword arguments of each call to the pipeline."""
    from diffusers import HunyuanVideoFramepackPipeline as Pipeline

    real, recorded = Pipeline.__call__, []

    def record_call(pipeline, **arguments):
        recorded.append(arguments | {"pipeline": pipeline})
        return real(pipeline, **arguments)

    monkeypatch.setattr(Pipeline, "__call__", record_call)
    return recorded


@pytest.fixture
def page(team, add_signs):
    add_signs("Asha", "CLEAN", "WATER")
    cluster_heartbeats.write_heartbeat("gpu")
    return team.create_published_page("# Clean water")


def submit_step(team, page, step):
    """Submit `step` on the page's signing screen as an editor, and return the resulting HTML."""
    url = reverse("pages:signing", args=[page.pk])
    return team.get_client(team.editor).post(url, {"revision": page.draft_id, "step": step}, follow=True).text


def test_both_anchors_are_given_and_the_frames_are_seeded_and_resampled(calls):
    colours = (200, 40, 60), (30, 90, 220)
    halves = [np.array([pair], np.uint8).repeat(90, 0).repeat(80, 1) for pair in (colours, colours[::-1])]
    ends = [PosedFrame(from_rgb(picture), np.zeros((33, 2))) for picture in halves]
    engine = build_framepack_engine()
    frames, again = engine.interpolate_frames(*ends, 5), engine.interpolate_frames(*ends, 5)
    assert np.shape(frames) == (5, 135, 160) and np.array_equal(frames, again)
    assert not np.array_equal(frames, engine.interpolate_frames(ends[0], ends[0], 5))
    arguments = calls[0]
    assert (arguments["width"], arguments["height"]) == (32, 16)
    assert np.allclose([arguments[end].getpixel((9, 9)) for end in ("image", "last_image")], colours, atol=2)
    assert all(call["pipeline"] is arguments["pipeline"] for call in calls)
    assert select_frame_indices(37, 7) == [5, 9, 14, 18, 23, 28, 32]
    assert set(select_frame_indices(37, 80)) == set(range(1, 37))
    assert engine.key == replace(engine, device="cuda").key != replace(engine, steps=2).key


def test_the_gpu_version_keeps_the_plan_and_needs_its_own_approval(team, page, add_signs, calls):
    line = page.lines.get()
    swapped = [{"token": 1, "choice": None}, {"token": 0, "choice": None}, {"gloss": "HELP", "choice": None}]
    request_correction(team.interpreter, line, line.video_id, line.video_id, swapped)
    run_jobs()
    team.approve_all(page)
    earlier = page.lines.get().video
    add_signs("Asha", "HELP")  # planning again would use it

    assert "Cancel the GPU version" in submit_step(team, page, "request-gpu")
    assert request_gpu_version(team.editor, page).job == Job.objects.get(cluster="gpu")
    assert not request_signing(team.editor, page).gpu
    run_jobs()
    video = page.lines.get().video
    assert (video.engine, video.corrected, video.signer) == ("framepack", True, earlier.signer)
    assert video.plan["problems"] == earlier.plan["problems"]
    assert [(t["gloss"], t["clips"]) for t in video.plan["tokens"]] == [
        (t["gloss"], t["clips"]) for t in earlier.plan["tokens"]
    ]
    assert calls and video.pieces != earlier.pieces
    with av.open(get_video_path(video)) as file:
        assert sum(1 for _ in file.decode()) == video.frames == round(video.plan["end"] * 25)
    assert get_public_playlist(page).videos == [earlier]

    reviewer, url = team.get_client(team.interpreter), reverse("pages:line", args=[line.pk])
    shown = reviewer.get(url).json()["line"]
    assert (shown["stage"], shown["engine"]) == ("in-review", "FramePack, on a GPU")
    back = {"do": "back", "video": video.pk, "earlier": shown["earlier"]}
    shown = reviewer.post(url, back, content_type="application/json").json()["line"]
    assert (shown["video"], shown["stage"], shown["engine"]) == (earlier.pk, "approved", "the default engine")

    calls.clear()
    submit_step(team, page, "request-gpu")
    run_jobs()
    team.approve_all(page)
    assert get_public_playlist(page).videos == [video] and not calls
    assert "no video here lacks one" in submit_step(team, page, "request-gpu")


def test_every_failure_is_reported_and_leaves_the_video_unchanged(
    team, page, settings, tiny, tmp_path, monkeypatch
):
    import torch
    from diffusers import HunyuanVideoFramepackTransformer3DModel

    line = page.lines.values("video", "approval").get()
    api = APIClient(HTTP_AUTHORIZATION=f"Bearer {issue_token(team.editor, team.editor, 'Tests')[1]}")

    def request_gpu():
        return api.post(reverse("api:request-list"), {"page": page.slug, "gpu": True}, format="json").json()

    def get_failure_message():
        url = request_gpu()["url"]
        run_jobs()
        answer = api.get(url).json()
        assert (answer["state"], answer["gpu"]) == ("failed", True)
        assert page.lines.values("video", "approval").get() == line
        return answer["error"]

    settings.FRAMEPACK_WEIGHTS = tiny | {"transformer": str(tmp_path)}
    assert get_failure_message().startswith("The GPU worker cannot load FramePack's weights: ")
    settings.FRAMEPACK_WEIGHTS, settings.FRAMEPACK_DEVICE = tiny, "cuda:99"
    assert get_failure_message().startswith("The GPU worker cannot use the device cuda:99: ")

    def raise_out_of_memory(*_, **__):
        raise torch.OutOfMemoryError

    settings.FRAMEPACK_DEVICE = "cpu"
    monkeypatch.setattr(HunyuanVideoFramepackTransformer3DModel, "forward", raise_out_of_memory)
    assert get_failure_message() == "The GPU worker ran out of memory."
    screen = reverse("pages:signing", args=[page.pk])
    assert "ran out of memory. The existing video stays" in team.get_client(team.editor).get(screen).text

    Clip.objects.filter(sense__gloss__name="WATER").update(status=Clip.Status.RETIRED)
    request_gpu()
    run_jobs()
    assert "1 sentence was left alone" in team.get_client(team.editor).get(screen).text

    waiting = request_gpu()
    cluster_heartbeats.delete_heartbeat()
    assert "so this request is waiting" in team.get_client(team.editor).get(screen).text
    assert "No GPU worker is running, so the GPU version" not in submit_step(team, page, "cancel-gpu")
    assert "No GPU worker is running, so the GPU version" in submit_step(team, page, "request-gpu")
    assert request_gpu()["detail"].startswith("No GPU worker is running")
    assert api.post(waiting["url"] + "retry/").json()["detail"].startswith("No GPU worker is running")
    assert get_public_playlist(page).videos[0].pk == line["video"]


def test_joins_written_after_a_withdrawal_are_deleted(team, page):
    before, video = set(get_derived_store().root.glob("joins/*/*")), page.lines.get().video

    def withdraw_meanwhile(*_):
        if set(get_derived_store().root.glob("joins/*/*")) > before and not video.signer.withdrawn_at:
            withdraw_signer(team.administrator, video.signer)

    with pytest.raises(InputError, match="went out of use"):
        render_gpu_request(withdraw_meanwhile, request_gpu_version(team.editor, page).pk)
    assert set(get_derived_store().root.glob("joins/*/*")) == before and page.lines.get().video == video


def test_the_gpu_version_keeps_the_wordings_blocking_problem(team, page):
    other = team.create_page("# No clean water", wordings={"No clean water": "Clean water"})
    team.render_page(other)
    earlier = other.lines.get().video
    request_gpu_version(team.editor, other)
    run_jobs()
    line = other.lines.get()
    assert line.video.earlier == earlier
    assert [problem.code for problem in line.video.stored_plan.blocking_problems] == ["meaning"]
    with pytest.raises(InputError, match="give your reason"):
        approve_line(team.interpreter, line, line.video_id)
