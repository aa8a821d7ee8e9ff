"""Searching with a video, on synthetic landmarks."""

import io
import re

import av
import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.core.storage import get_derived_store
from apps.jobs.models import Job
from apps.recognition.models import ClipPose
from apps.studio.search import by_signing, closest
from tests.support.jobs import run_jobs
from tests.support.search_factories import copy_clip, generate_landmarks, mark_signer_withdrawn
from tests.support.staff import Staff


def encode_blank_video(seconds):
    """Return a WebM with no duration in its header, as a browser records it."""
    with av.open(data := io.BytesIO(), "w", "webm", options={"live": "1"}) as container:
        stream = container.add_stream("vp8", 2, width=32, height=32)
        for _ in range(2 * seconds):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))))
        container.mux(stream.encode())
    return data.getvalue()


def post_video(client, content):
    video = SimpleUploadedFile("Asha signs.webm", content)
    return client.post(reverse("searching:upload"), {"video": video}).json()


def list_stored_uploads():
    return [
        file.path.name
        for file in get_derived_store().list_files(get_derived_store().root / "exchange-uploads")
    ]


def parse_clip_ids(response_data):
    return [int(pk) for pk in re.findall(r"/clip/(\d+)/video", response_data["html"])]


def test_only_the_requester_gets_ten_signs_without_withdrawn_signers(clips, monkeypatch):
    staff, before = Staff(), list_stored_uploads()
    monkeypatch.setattr(by_signing, "detect_sign", lambda *_: generate_landmarks("SIGN-C"))
    monkeypatch.setattr(closest, "_BATCH_SIZE", 3)  # which one sign's takes fill
    mark_signer_withdrawn(withdrawn_clip := copy_clip(clips["SIGN-D"], generate_landmarks("SIGN-C")))
    second = copy_clip(clips["SIGN-E"], generate_landmarks("SIGN-C", 0.05))
    for _ in range(3):
        copy_clip(clips["SIGN-C"], generate_landmarks("SIGN-C", 0.01))
    copy_clip(clips["SIGN-A"], None)
    client = staff.get_client(staff.interpreter)
    url = post_video(client, encode_blank_video(1))["job"]
    assert (
        sorted(list_stored_uploads()) == sorted([*before, "sign"])
        and Job.objects.get().cluster == "interactive"
    )
    run_jobs()
    response_data = client.get(url).json()
    clip_ids = parse_clip_ids(response_data)
    assert clip_ids[:2] == [clips["SIGN-C"].pk, second.pk] and withdrawn_clip.pk not in clip_ids
    assert len(clip_ids) == len(set(re.findall(r"<b>(SIGN-.)</b>", response_data["html"]))) == 10
    assert "left out: 1 of 17 clips" in response_data["html"] and list_stored_uploads() == before
    assert staff.get_client(staff.administrator).get(url).status_code == 404
    mark_signer_withdrawn(second)
    assert parse_clip_ids(client.get(url).json()) == [clip_ids[0], *clip_ids[2:]]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (lambda: b"Some words.", "It is not a video"),
        (lambda: encode_blank_video(17), "It is longer than 15 seconds."),
    ],
    ids=["text", "long"],
)
def test_a_bad_video_is_deleted_before_the_pose_model_sees_it(
    clips, admin_client, monkeypatch, content, reason
):
    monkeypatch.setattr(by_signing, "detect_sign", lambda *_: pytest.fail("It was watched."))
    before, url = list_stored_uploads(), post_video(admin_client, content())["job"]
    run_jobs()
    assert reason in admin_client.get(url).json()["error"] and list_stored_uploads() == before


def test_a_rejected_search_stores_nothing(clips, admin_client, monkeypatch):
    before = list_stored_uploads()
    assert post_video(admin_client, b"") == {"error": "Choose a video of one sign."}
    monkeypatch.setattr(by_signing, "MAX_BYTES", 10**6)
    assert "limit of 1 MB" in post_video(admin_client, bytes(10**6 + 1))["error"]
    ClipPose.objects.all().delete()
    assert "Not indexed yet, and so left out: 12 of 12" in post_video(admin_client, b"A video")["error"]
    assert list_stored_uploads() == before and not Job.objects.exists()
