"""Exporting a lesson again with other options."""

from apps.lessons.models import Lesson
from tests.support.jobs import run_jobs
from tests.support.lesson_factories import (
    CHOICES,
    create_approved_lesson,
    encode_lesson_video,
    get_lesson_url,
)


def test_an_export_is_offered_until_a_later_one_is_complete(staff):
    lesson = create_approved_lesson(staff, encode_lesson_video(False), "00:00,000 --> 00:01,000\nWash.")
    editor, other_choices = staff.get_client(staff.editor), {"corner": "bottom-left", "size": 360}
    editor.post(get_lesson_url("change", lesson), CHOICES)
    run_jobs()
    first_video = editor.get(get_lesson_url("video", lesson)).getvalue()
    for fields in (other_choices, {"cancel": ""}):
        assert "Download the video" in editor.post(get_lesson_url("change", lesson), fields, follow=True).text
        assert editor.get(get_lesson_url("video", lesson)).getvalue() == first_video
    editor.post(get_lesson_url("change", lesson), other_choices)
    run_jobs()
    assert Lesson.objects.values("corner", "size").get() == other_choices
    assert editor.get(get_lesson_url("video", lesson)).getvalue() != first_video
    assert len(list(lesson.export_directory.glob("*.mp4"))) == 1
