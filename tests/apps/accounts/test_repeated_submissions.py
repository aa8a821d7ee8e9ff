"""A form that is submitted twice takes effect once."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.dictionary.models import Signer
from apps.lessons.models import Lesson
from apps.pages.models import Section
from apps.signing.models import RuleCard, TypedText
from apps.studies.models import Study
from apps.studio.models import Upload
from apps.studio.recordings.uploads import begin_upload
from tests.support.lesson_factories import SRT, encode_lesson_video
from tests.support.staff import Staff
from tests.support.submissions import get_form_token, run_twice_concurrently

STUDY = {"title": "Joins", "sentences": "Drink.", "engines": ["default", "hard-cut"], "kind": "sentences"}


@pytest.mark.django_db(transaction=True)
def test_a_double_click_uploads_one_lesson_and_starts_one_recording_upload():
    staff, url, video = Staff(), reverse("admin:lessons_lesson_add"), encode_lesson_video()
    fields = {"title": "Water", "section": Section.objects.first().pk}
    fields |= get_form_token(staff.get_client(staff.editor), url)

    def upload_lesson(subtitles=SRT):
        files = {
            "video": SimpleUploadedFile("a.mp4", video),
            "subtitles": SimpleUploadedFile("a.srt", subtitles.encode()),
        }
        return staff.get_client(staff.editor).post(url, fields | files).url

    result_urls = run_twice_concurrently(upload_lesson)
    assert result_urls == [reverse("admin:lessons_lesson_change", args=[Lesson.objects.get().pk])] * 2
    assert upload_lesson(SRT.replace("Wash", "Read")) not in result_urls

    signer, file = Signer.objects.create(name="Asha"), {"name": "a.mp4", "size": 9, "modified": 1}
    uploads = run_twice_concurrently(lambda: begin_upload(staff.interpreter, signer, split="rest", **file))
    assert uploads == [Upload.objects.get()] * 2


@pytest.mark.parametrize(
    ("url_name", "fields", "model"),
    [
        ("admin:studies_study_add", STUDY, Study),
        ("signing:compose", {"text": "Drink water."}, TypedText),
        ("admin:signing_rulecard_add", {"text": "Time first."}, RuleCard),
    ],
)
def test_a_reload_repeats_nothing_but_a_reopened_form_does(staff, url_name, fields, model):
    client, url = staff.get_client(staff.administrator), reverse(url_name)
    submission = fields | get_form_token(client, url)
    assert client.post(url, submission).url == client.post(url, submission).url
    assert model.objects.count() == 1
    client.post(url, fields | get_form_token(client, url))
    assert model.objects.count() == 2


def test_a_refused_submission_can_be_sent_again(staff, monkeypatch):
    client, url = staff.get_client(staff.editor), reverse("signing:compose")
    submission = {"text": "Drink water."} | get_form_token(client, url)
    with monkeypatch.context() as patch:
        patch.setattr("apps.signing.typed.MAX_ACTIVE_JOBS", 0)
        assert "texts waiting" in client.post(url, submission).text
    assert client.post(url, submission).url == TypedText.objects.get().get_absolute_url()
