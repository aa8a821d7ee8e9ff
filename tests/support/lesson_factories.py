"""Create and upload small lessons."""

import io

import av
import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.lessons.models import Lesson
from apps.pages.models import Page, Section

TITLE = '-i "Water" <b>; $(x)'
SRT = """1
00:00:00,400 --> 00:00:00,800
Drink

2
00:00:00,800 --> 00:00:01,200
water.

3
00:00:01,400 --> 00:00:01,800
Wash.
"""
CHOICES = {"corner": "top-left", "size": 288}


def encode_lesson_video(has_audio=True, container="mp4"):
    """Return a 2-second video whose brightness rises steadily, with a tone if `has_audio`."""
    with av.open(data := io.BytesIO(), "w", container) as output:
        video = output.add_stream("libx264", 30, width=160, height=90)
        audio = output.add_stream("aac", 44100, layout="mono") if has_audio else None
        for step in range(60):
            output.mux(video.encode(av.VideoFrame.from_ndarray(np.full((90, 160, 3), 4 * step, np.uint8))))
        output.mux(video.encode())
        if audio:
            tone = np.sin(np.arange(88200) / 16, dtype=np.float32)[None] / 2
            frame = av.AudioFrame.from_ndarray(tone, "fltp", "mono")
            frame.sample_rate, frame.pts = 44100, 0
            output.mux(audio.encode(frame) + audio.encode())
    return data.getvalue()


def post_lesson(client, video, subtitles=SRT):
    files = {
        "video": SimpleUploadedFile("a.mp4", video),
        "subtitles": SimpleUploadedFile("a.srt", subtitles.encode()),
    }
    form = {"title": TITLE, "section": Section.objects.first().pk, **files}
    return client.post(reverse("admin:lessons_lesson_add"), form, follow=True)


def get_lesson_url(name, lesson):
    return reverse(f"admin:lessons_lesson_{name}", args=[lesson.pk])


def create_approved_lesson(staff, video, subtitles=SRT):
    post_lesson(staff.get_client(staff.editor), video, subtitles)
    Page.objects.update(spelling_allowed=True)
    lesson = Lesson.objects.get()
    staff.render_page(lesson.page)
    refused = staff.get_client(staff.editor).post(get_lesson_url("change", lesson), CHOICES, follow=True)
    assert "cannot be exported yet" in refused.text and not Lesson.objects.get().job
    staff.approve_all(lesson.page)
    return lesson
