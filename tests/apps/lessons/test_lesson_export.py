"""Uploading, exporting and downloading a lesson."""

import io

import av
import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.dictionary.models import Clip, Signer
from apps.lessons.exporting import plan_export
from apps.lessons.models import Lesson
from apps.pages.models import Page
from apps.signing.models import Approval
from apps.signing.sentence_videos import get_video_path
from sanketvaani.engine.footage.source import read_images
from sanketvaani.engine.formats.subtitles import read_subtitles
from sanketvaani.engine.video.profile import Profile, Rendition
from tests.support.jobs import run_jobs
from tests.support.lesson_factories import (
    CHOICES,
    SRT,
    TITLE,
    create_approved_lesson,
    encode_lesson_video,
    get_lesson_url,
    post_lesson,
)
from tests.support.videos import compute_mean_difference, decode_frames


def test_the_lesson_waits_in_silence_for_each_approved_sentence(staff, settings):
    settings.PROFILE = Profile(renditions=(Rendition("full", 384, 288, 23), Rendition("low", 160, 120, 27)))
    lesson, editor = create_approved_lesson(staff, encode_lesson_video()), staff.get_client(staff.editor)
    assert lesson.page.live is None
    assert editor.get(get_lesson_url("video", lesson)).status_code == 409
    editor.post(get_lesson_url("change", lesson), CHOICES)
    run_jobs()
    screen = editor.get(get_lesson_url("change", lesson)).text
    assert "Download the video" in screen and "<b>;" not in screen

    export = plan_export(Lesson.objects.get())
    cues = read_subtitles(editor.get(get_lesson_url("subtitles", lesson)).content)
    assert export.subtitles.count("line:-3") == 3
    assert [text for *_, text in cues] == ["Drink", "water.", "Wash."]
    frames = [(frame[16:304, 16:400].copy(), int(frame[600, 900, 1])) for frame in decode_frames(export.path)]
    assert len(frames) == 10 + sum(video.frames for video in export.videos)
    for (start, *_), video, shade in zip(cues[::2], export.videos, (48, 168), strict=True):
        signing = list(read_images(get_video_path(video), 25, height=288))
        shown = frames[round(start * 25) :][: len(signing)]
        assert (
            max(compute_mean_difference(inset, own) for (inset, _), own in zip(shown, signing, strict=True))
            < 4
        )
        assert shown[0][1] == pytest.approx(shade, abs=8)
    assert np.ptp([shade for _, shade in frames[30 : round(cues[1][1] * 25)]]) <= 2

    with av.open(io.BytesIO(editor.get(get_lesson_url("video", lesson)).getvalue())) as file:
        assert (file.metadata["title"], file.metadata["comment"]) == (TITLE, export.notice)
        sound = np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
    loud = [
        np.abs(sound[round(t * 48000) :][:2400]).max() > 0.1 for t in (1.1, 1.3, cues[2][0] - 0.3, cues[2][0])
    ]
    assert loud == [True, False, False, True]


def test_a_download_is_checked_again_each_time(staff, client):
    lesson = create_approved_lesson(
        staff, encode_lesson_video(False, "matroska"), "00:00,000 --> 00:01,000\nWash."
    )
    editor = staff.get_client(staff.editor)
    editor.post(get_lesson_url("change", lesson), CHOICES)
    run_jobs()
    progress_url = Lesson.objects.get().job.progress_url
    for target in (
        progress_url,
        *(get_lesson_url(name, lesson) for name in ("change", "video", "subtitles")),
    ):
        answers = [each.get(target) for each in (client, staff.get_client(staff.interpreter), editor)]
        assert [answer.status_code for answer in answers] == [302, 403, 200]
    for model, field, bad in [
        (Approval, "revoked_at", "2020-01-01T00:00Z"),
        (Signer, "permission", "none"),
        (Clip, "status", "wrong"),
    ]:
        good = getattr(model.objects.first(), field)
        model.objects.update(**{field: bad})
        assert editor.get(get_lesson_url("video", lesson)).status_code == 409
        model.objects.update(**{field: good})
        assert editor.get(get_lesson_url("video", lesson)).status_code == 200


def test_export_is_refused_if_the_page_differs_from_the_subtitles(staff):
    lesson, editor = create_approved_lesson(staff, encode_lesson_video()), staff.get_client(staff.editor)
    staff.edit_page(lesson.page, "# Water\n\nWash.")
    assert "no longer signs exactly" in editor.get(get_lesson_url("change", lesson)).text
    corrected = SimpleUploadedFile("b.srt", SRT.replace("Wash", "Read").encode())
    assert (
        "1 of 2 sentences"
        in editor.post(get_lesson_url("change", lesson), {"subtitles": corrected}, follow=True).text
    )


def test_bad_uploads_leave_nothing_behind(staff, tmp_path, settings, monkeypatch):
    editor, video = staff.get_client(staff.editor), encode_lesson_video()
    (other := tmp_path / "other.ts").write_bytes(encode_lesson_video(container="mpegts"))
    before = set(settings.MEDIA_ROOT.glob("lessons/*"))
    for data in (
        f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{other}\n#EXT-X-ENDLIST\n".encode(),
        f"ffconcat version 1.0\nfile {other}\n".encode(),
        video[: len(video) // 2],
    ):
        assert "not a video" in post_lesson(editor, data).text
    assert "the video ends at 2.0 s" in post_lesson(editor, video, "01:00,000 --> 01:01,000\nWash.").text
    monkeypatch.setattr("sanketvaani.engine.lesson_video.MAX_SECONDS", 1)
    assert "longer than the limit" in post_lesson(editor, video).text
    assert not Page.objects.exists() and set(settings.MEDIA_ROOT.glob("lessons/*")) == before


def test_deleting_a_lesson_deletes_its_video(staff, django_capture_on_commit_callbacks):
    post_lesson(editor := staff.get_client(staff.editor), encode_lesson_video())
    lesson = Lesson.objects.get()
    assert lesson.original.exists()
    with django_capture_on_commit_callbacks(execute=True):
        editor.post(get_lesson_url("delete", lesson), {"post": "yes"})
    assert not lesson.original.exists()
