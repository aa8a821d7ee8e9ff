"""A withdrawal removes a signer from every video, and erasure from every file."""

import shutil

import pytest
from django.urls import reverse

from apps.core.storage import get_derived_store
from apps.dictionary.models import Clip, Recording, Signer
from apps.dictionary.preparation import build_recipe
from apps.dictionary.recordings import add_recording
from apps.pages.playlist import get_public_playlist
from apps.signing.models import SentenceVideo
from apps.signing.typed import request_video
from sanketvaani.engine.video.clip_file import ClipFile
from sanketvaani.errors import InputError
from tests.support.jobs import run_jobs


@pytest.fixture
def leaver(staff, settings, tmp_path):
    """The signer of WATER. The media folder is a copy, since erasing empties it."""
    for directory in ("originals", "derived/clips"):
        shutil.copytree(settings.MEDIA_ROOT / directory, tmp_path / directory)
    settings.MEDIA_ROOT = tmp_path
    signer = Signer.objects.get()
    signer.pk, signer.name, signer.rest_clip = None, "Leaver", None
    signer.look |= {"backdrop": [205.0, 205.0, 225.0]}
    signer.save()
    Recording.objects.filter(name="WATER").update(signer=signer)
    return signer


def test_a_withdrawal_reaches_every_video_at_once_and_erasing_leaves_no_frame(
    staff, leaver, client, tmp_path, settings
):
    page, untouched = (
        staff.create_published_page("# Help\n\nThe child drinks water."),
        staff.create_published_page("# Read"),
    )
    typed = request_video(staff.administrator, "Water.")
    run_jobs()
    signer_video, clip = (
        SentenceVideo.objects.get(wording__contains="water"),
        Clip.objects.get(recording__signer=leaver),
    )
    admin = staff.get_client(staff.administrator)
    urls = [
        reverse("public:video", args=[page.slug, get_public_playlist(page).version, "full"]),
        reverse("public:poster", args=[page.slug, signer_video.digest, "low"]),
        reverse("pages:video", args=[signer_video.pk]),
        reverse("signing:video", args=[typed.pk]),
        reverse("admin:dictionary_clip_video", args=[clip.pk]),
    ]
    assert [admin.get(url).status_code for url in urls] == [200] * 5
    body = ClipFile(get_derived_store(), build_recipe(clip).key).read_body(settings.PROFILE.full)
    sample = body[0][-60:-30]  # a stretch of one of their packets

    def find_files_with_sample():
        return [file for file in tmp_path.rglob("*") if file.is_file() and sample in file.read_bytes()]

    assert len(find_files_with_sample()) >= 5

    withdrawal_url = reverse("withdrawal", args=[leaver.pk])
    assert staff.get_client(staff.interpreter).post(withdrawal_url, {"name": "Leaver"}).status_code == 403
    assert "Nothing was done" in admin.post(withdrawal_url, {"name": "Other"}, follow=True).text
    assert "Pages that lost video: Help." in admin.post(withdrawal_url, {"name": "leaver"}, follow=True).text
    assert [admin.get(url).status_code for url in urls] == [404] * 5
    assert [bool(item.video) for item in get_public_playlist(page).items] == [True, False]
    leaver.refresh_from_db()
    with pytest.raises(InputError, match="has withdrawn"):
        add_recording(clip.recording.path, "again", leaver, None)

    original = clip.recording.path
    admin.post(withdrawal_url, {"name": "Leaver"})
    run_jobs()
    assert not find_files_with_sample() and not original.exists() and not leaver.recordings.exists()
    assert "spelled" in str(page.lines.get(text__contains="water").video.plan)
    unaffected_url = reverse(
        "public:video", args=[untouched.slug, get_public_playlist(untouched).version, "full"]
    )
    assert client.get(unaffected_url).status_code == 200
