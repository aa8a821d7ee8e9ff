"""The "Sign a text" page."""

import pytest

from apps.signing.models import TypedText
from apps.signing.typed import render_typed_text
from sanketvaani.system.thread_pool import ignore_progress


@pytest.mark.parametrize(
    ("text", "message"), [("", "is empty"), ("पानी", "no English words"), ("a " * 1200, "the limit is 2,000")]
)
def test_invalid_text_is_rejected_and_redisplayed(admin_client, text, message):
    page = admin_client.post("/sign/", {"text": text}).text
    assert message in page and text in page
    assert not TypedText.objects.exists()


def test_only_the_author_can_read_a_video_and_their_text_is_escaped(
    practice_signs, admin_client, client, django_user_model
):
    url = admin_client.post("/sign/", {"text": "Help <img src=x onerror=y>."}).url
    assert admin_client.get(url + "video.mp4").status_code == 404
    typed = TypedText.objects.get()
    render_typed_text(ignore_progress, str(typed.pk))
    page = admin_client.get(url).text
    assert "<img src=x" not in page and "not sign language" in page
    assert typed.clips.filter(sense__gloss__name="HELP").exists()
    assert admin_client.get(url + "video.mp4", headers={"Range": "bytes=0-1"}).status_code == 206

    assert "active" in admin_client.get(typed.job.progress_url).json()

    urls = [typed.job.progress_url, *(url + name for name in ("", "video.mp4", "captions.vtt"))]
    assert {client.get(url).status_code for url in [*urls, "/sign/"]} == {302}
    client.force_login(django_user_model.objects.create(username="other"))
    assert {client.get(url).status_code for url in urls} == {404}
