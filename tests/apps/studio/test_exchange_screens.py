import pytest
from django.contrib.admin.models import LogEntry
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.accounts.roles import INTERPRETER
from apps.jobs.models import Job
from sanketvaani.engine.formats.marks import Mark
from tests.support.jobs import run_jobs
from tests.support.recording_factories import (
    create_annotated_sentence,
    create_recording,
    create_role_client,
    create_role_user,
)
from tests.support.via_files import HEADER, make_row

pytestmark = pytest.mark.usefixtures("db")

MARKS = [(1.1, 2, "<b>water</b>"), (2, 3, "you *P"), (9, 10, ""), (30, 31, "late")]
FILE = (HEADER + "".join(make_row("camera.mp4", *mark) for mark in MARKS)).encode()


def test_an_interpreter_attaches_previews_and_imports(open_tab):
    recording = create_recording()
    create_annotated_sentence(recording, 0, 6, "Drink water.", [Mark(1, 2, "TEA"), Mark(4, 5, "DRINK")])
    page = open_tab(create_role_user(INTERPRETER))
    page.goto(reverse("exchange:import"))
    page.get_by_label("Annotation file").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": FILE}
    )
    page.get_by_role("button", name="Preview").click()
    assert "Choose the recording" in page.inner_text(".exchange [role=alert]")
    page.select_option("[name=recording]", str(recording.pk))
    page.get_by_role("button", name="Update the preview").click()
    shown = page.inner_text("section.panel")
    assert all(
        text in shown for text in ("2 added, 1 changed, 1 left", "<B>WATER</B>", "past the recording's end")
    )
    page.check("[name=partly]")
    page.click("#store button")
    page.wait_for_selector("[data-status]")
    run_jobs()
    page.get_by_role("heading", name="Done").wait_for()
    assert "LATE" in page.inner_text(".alarm")
    assert recording.clips.count() == 4
    assert "1 not placed" in LogEntry.objects.get().change_message


def test_work_done_since_the_preview_is_not_overwritten():
    client, recording = create_role_client(INTERPRETER), create_recording(40, "camera.mp4")
    url = client.post(reverse("exchange:import"), {"files": SimpleUploadedFile("a.csv", FILE)}).url
    key = client.get(url).context["preview"].key
    create_annotated_sentence(recording, 0, 6, "", [Mark(1, 2, "TEA")])
    client.post(url, {"previewed": key})
    run_jobs()
    assert "changed since your preview" in Job.objects.get().error
    assert str(recording.clips.get().sense) == "TEA"


def test_a_bad_upload_is_explained():
    client = create_role_client(INTERPRETER)
    response = client.post(reverse("exchange:import"), {"files": SimpleUploadedFile("a.eaf", b"<a")})
    assert "a.eaf is not well-formed XML" in response.text
    assert "Upload it again" in client.get(reverse("exchange:preview"), {"upload": "../.."}).text
