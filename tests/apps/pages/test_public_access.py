"""What a visitor with no account can and cannot get."""

import io

import av
import pytest
from django.urls import reverse
from PIL import Image

from apps.dictionary.models import Clip, Signer
from apps.pages.actions.publish import publish_revision, unpublish_page
from apps.pages.actions.review import withdraw_approval
from apps.pages.models import Picture
from apps.pages.public.playback import get_live_playback, get_preview_playback
from tests.support.staff import PAGE


def get_media_urls(playback):
    return [*playback.videos.values(), *playback.captions.values(), *playback.posters.values()]


def get_status_codes(client, urls):
    return {client.get(url).status_code for url in urls}


def test_a_published_page_serves_its_files_and_requires_revalidation(staff, client):
    page = staff.create_published_page()
    playback = get_live_playback(page.slug)
    for url in ["/", page.get_absolute_url(), *get_media_urls(playback)]:
        response = client.get(url)
        assert response.status_code == 200
        assert "no-cache" in response["Cache-Control"]
        assert client.get(url, headers={"If-None-Match": response["ETag"]}).status_code == 304
    part = client.get(playback.videos["low"], headers={"Range": "bytes=0-1"})
    assert (part.status_code, len(part.getvalue())) == (206, 2)
    with av.open(io.BytesIO(client.get(playback.videos["low"]).getvalue())) as file:
        assert (file.streams.video[0].cctx.width, file.metadata["comment"]) == (160, playback.playlist.notice)
    assert "Drink clean water." in client.get(playback.captions["english"]).text
    assert "WATER CLEAN DRINK" in client.get(playback.captions["gloss"]).text
    saving = client.get(page.get_absolute_url(), headers={"Save-Data": "on"})
    assert f'src="{playback.videos["low"]}"' in saving.text
    unknown = [
        playback.videos["low"].replace("low", "huge"),
        playback.captions["gloss"].replace("gloss", "x"),
    ]
    assert get_status_codes(client, unknown) == {404}


def test_a_caption_keeps_what_gives_its_words_their_meaning(staff, client):
    page = staff.create_published_page(
        "# Water\n\nDo not:\n\n- drink water\n\n| Child | Water |\n|---|---|\n| 1 | 2 |"
    )
    captions = client.get(get_live_playback(page.slug).captions["english"]).text
    assert "Do not: drink water" in captions
    assert "Child: 1. Water: 2." in captions


REVOCATIONS = {
    "unpublished": lambda staff, page, line: unpublish_page(staff.editor, page),
    "edited": lambda staff, page, line: publish_revision(
        staff.editor, staff.edit_page(page, PAGE.replace("# Clean water", "# Water"))
    ),
    "withdrawn": lambda staff, page, line: withdraw_approval(staff.interpreter, line),
    "wrong clip": lambda staff, page, line: line.video.clips.update(status=Clip.Status.WRONG),
    "no permission": lambda staff, page, line: Signer.objects.update(permission=Signer.Permission.NONE),
}


@pytest.mark.parametrize("ending", REVOCATIONS)
def test_files_are_gone_as_soon_as_their_video_is_not_public(staff, client, ending):
    page = staff.create_published_page()
    playback = get_live_playback(page.slug)
    files = get_media_urls(playback)
    assert get_status_codes(client, files) == {200}
    REVOCATIONS[ending](staff, page, page.lines.get(text="Clean water"))
    assert get_status_codes(client, files) == {404}
    assert playback.posters["low"] not in client.get("/").text


def test_a_draft_is_only_for_staff(staff, client, django_user_model):
    page = staff.create_page()
    staff.render_page(page)
    playback = get_preview_playback(staff.editor, page.draft_id)
    preview = reverse("public:preview", args=[page.draft_id])
    assert client.get(preview).status_code == 302
    assert get_status_codes(client, [page.get_absolute_url(), *get_media_urls(playback)]) == {404}
    assert "Clean water" not in client.get("/").text + client.get("/search/?q=clean").text
    roleless = staff.get_client(django_user_model.objects.create_user("roleless", is_staff=True))
    assert roleless.get(preview).status_code == 403
    assert get_status_codes(roleless, get_media_urls(playback)) == {404}

    editor = staff.get_client(staff.editor)
    for url in [preview, *get_media_urls(playback)]:
        response = editor.get(url)
        assert response.status_code == 200
        assert "no-store" in response["Cache-Control"]
    response = editor.get(preview)
    assert "Draft preview" in response.text
    assert "noindex" in response["X-Robots-Tag"]


def test_a_page_with_no_approved_video_shows_its_text_and_says_so(staff, client):
    page = staff.create_page()
    staff.render_page(page)
    publish_revision(staff.editor, page.draft)
    html = client.get(page.get_absolute_url()).text
    assert "no signed video yet" in html
    assert "Drink clean water." in html
    assert "<video" not in html
    unapproved = get_preview_playback(staff.editor, page.draft_id).playlist
    urls = [
        reverse("public:video", args=[page.slug, unapproved.version, "full"]),
        reverse("public:video", args=[page.slug, get_live_playback(page.slug).playlist.version, "full"]),
        reverse("public:poster", args=[page.slug, unapproved.videos[0].digest, "full"]),
    ]
    assert get_status_codes(client, urls) == {404}


def test_a_picture_is_public_only_while_a_live_revision_shows_it(staff, client):
    picture = Picture.objects.create(digest="ab" * 32, width=1600, height=1200)
    picture.path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (1600, 1200), "teal").save(picture.path)
    urls = [reverse(f"public:{name}", args=[picture.digest]) for name in ("picture", "small-picture")]
    page = staff.create_page(cover=picture.pk)
    assert get_status_codes(client, urls) == {404}
    assert get_status_codes(staff.get_client(staff.editor), urls) == {200}
    publish_revision(staff.editor, page.draft)
    assert get_status_codes(client, urls) == {200}
    assert urls[1] in client.get("/").text
    assert Image.open(io.BytesIO(client.get(urls[1]).getvalue())).size == (640, 480)
    unpublish_page(staff.editor, page)
    assert get_status_codes(client, urls) == {404}


def test_page_text_is_html_escaped(staff, client):
    tag = '<b id="x">'
    page = staff.create_published_page(
        f"# Water \\{tag}\n\nDrink \\{tag} water.", summary=f"Wash {tag} hands."
    )
    assert tag in page.live.title
    line = page.lines.get(text__startswith="Drink")
    urls = [
        "/",
        f"/search/?q=water {tag}",
        page.get_absolute_url(),
        reverse("public:embed", args=[page.slug]),
        reverse("public:report", args=[page.slug]) + f"?line={line.key}&message={tag}",
        get_live_playback(page.slug).captions["english"],
    ]
    for url in urls:
        text = client.get(url).text
        assert "&lt;b id=" in text
        assert "<b id" not in text
    answer = client.get("/oembed/", {"url": f"http://testserver{page.get_absolute_url()}"}).json()
    assert "<b id" not in answer["html"]


def test_oembed_describes_only_this_sites_live_pages(staff, client):
    page, draft = staff.create_published_page(), staff.create_page("# School")
    url = f"http://testserver{page.get_absolute_url()}"
    assert 'type="application/json+oembed" href="http://testserver/oembed/?url=http' in client.get(url).text
    answer = client.get("/oembed/", {"url": url, "maxwidth": 400, "maxheight": "tall"}).json()
    assert (answer["type"], answer["title"], answer["width"]) == ("video", "Clean water", 400)
    assert f'src="{url}embed/"' in answer["html"]
    assert client.get("/oembed/", {"url": url, "format": "xml"}).status_code == 501
    others = ["", "http://[", "http://testserver/", url.replace("testserver", "localhost")]
    for other in [*others, f"http://testserver{draft.get_absolute_url()}"]:
        assert client.get("/oembed/", {"url": other}).status_code == 404


def test_only_the_embedded_player_may_be_framed(staff, client):
    page = staff.create_published_page()
    for name in ("page", "report"):
        assert client.get(reverse(f"public:{name}", args=[page.slug]))["X-Frame-Options"] == "DENY"
    embed = reverse("public:embed", args=[page.slug])
    assert "X-Frame-Options" not in client.get(embed)
    assert "<form" not in staff.get_client(staff.editor).get(embed).text
    unpublish_page(staff.editor, page)
    gone = client.get(embed)
    assert (gone.status_code, "X-Frame-Options" in gone, "Clean water" in gone.text) == (404, False, False)
