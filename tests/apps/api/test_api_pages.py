"""Creating, editing, publishing and listing pages through the API."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.dictionary.models import Clip, Signer
from apps.pages.actions.publish import publish_revision
from apps.pages.actions.request_signing import request_signing
from apps.pages.models import Page, Section
from apps.signing.models import Approval
from tests.support.jobs import run_jobs
from tests.support.staff import PAGE

PAGES = "/api/v1/pages/"


def post_page(client, **fields):
    return client.post(PAGES, {"section": Section.objects.first().slug, **fields})


def test_a_page_goes_from_markdown_to_public_video(practice_signs, people, create_api_client):
    editor, anyone = create_api_client(people.editor), create_api_client()
    created = post_page(editor, markdown=PAGE).json()
    url, revision = created["url"], created["draft"]["revision"]
    assert editor.get(url + "estimate/").status_code == 202
    request = editor.post("/api/v1/requests/", {"page": created["slug"]}).json()
    assert editor.post(request["url"] + "cancel/").json()["state"] == "cancelled"
    assert editor.post(request["url"] + "cancel/").status_code == 400
    assert editor.post(request["url"] + "retry/").json()["state"] == "queued"
    run_jobs()
    assert editor.get(request["url"]).json()["state"] == "done"
    assert editor.get(url).json()["draft"]["estimate"]["sentences"] == 5
    scheduled = editor.post(url + "publish-when-approved/", {"revision": revision}).json()
    assert scheduled["draft"]["stages"]["in-review"] == 5
    assert anyone.get(url).status_code == 404

    people.approve_all(Page.objects.get())
    video = anyone.get(url).json()["video"]
    assert "WATER" in video["sentences"][1]["glosses"]
    assert video["practice"] and video["notice"]
    assert anyone.get(video["renditions"]["low"])["Content-Type"] == "video/mp4"
    assert b"Drink clean water." in anyone.get(video["captions"]["english"]).content

    Approval.objects.filter(text="Wash hands.").update(revoked_at="2020-01-01T00:00Z")
    assert anyone.get(url).json()["video"]["sentences"][2]["glosses"] is None
    assert editor.post(url + "unpublish/").json()["live"] is None
    assert anyone.get(url).status_code == 404


def test_drafts_and_unapproved_video_are_not_shown_anonymously(practice_signs, people, create_api_client):
    page = people.create_page()
    people.render_page(page)
    publish_revision(people.editor, page.draft)
    people.edit_page(page, "# Hidden title\n\nHidden words.")
    people.create_page("# Hidden page\n\nHidden words.")
    anyone = create_api_client()
    for path in ("", "?q=water", f"{page.slug}/"):
        text = anyone.get(PAGES + path).content.decode()
        assert "Clean water" in text and "idden" not in text
    assert anyone.get(PAGES + "?q=hidden").json()["count"] == 0
    assert anyone.get(f"{PAGES}{page.slug}/").json()["video"] is None
    listed = create_api_client(people.interpreter).get(PAGES).json()["results"]
    assert [each["draft"]["title"] for each in listed] == ["Hidden page", "Hidden title"]


def test_an_edit_keeps_what_it_leaves_out_and_never_overwrites_another(people, create_api_client):
    editor = create_api_client(people.editor)
    created = post_page(editor, html="<h1>Café</h1><p>Wash <b>hands</b>.</p><script>alert(1)</script>").json()
    assert created["draft"]["title"] == "Café" and "alert" not in str(created["draft"]["body"])
    base = created["draft"]["revision"]
    draft = editor.patch(created["url"], {"base": base, "summary": "Short."}).json()["draft"]
    assert (draft["summary"], draft["body"]) == ("Short.", created["draft"]["body"])
    assert editor.patch(created["url"], {"base": base, "title": "Late"}).status_code == 409
    assert "base" in editor.patch(created["url"], {"title": "Late"}).json()
    other = people.create_page()
    assert editor.post(created["url"] + "publish/", {"revision": other.draft_id}).status_code == 400


def test_bad_input_is_refused_with_its_reason(people, create_api_client):
    editor = create_api_client(people.editor)
    for fields, reason in [
        ({"markdown": "No title."}, "needs a title"),
        ({"title": "A", "body": [{"type": "script"}]}, "Block 1"),
        ({"markdown": "# A", "html": "<p>b"}, "only one"),
        ({"title": "A", "markdwon": "b"}, "cannot be set"),
        ({"source_url": "http://127.0.0.1:1/"}, "allowed"),
    ]:
        response = post_page(editor, **fields)
        assert response.status_code == 400 and reason in response.content.decode()
    for body, status in [("[]", 400), ("{", 400), ("[" * 100_000, 400), (" " * 3_000_000, 413)]:
        assert editor.post(PAGES, body, content_type="application/json").status_code == status
    assert editor.get(PAGES + "?q=%00").status_code == 400
    assert not Page.objects.exists()


def test_lists_make_a_fixed_number_of_queries(practice_signs, people, create_api_client):
    editor = create_api_client(people.administrator)
    for _ in range(4):
        page = people.create_page()
        request_signing(people.editor, page)
        publish_revision(people.editor, page.draft)
    editor.get(PAGES)
    for path in ("pages/?", "pages/?q=water&", "requests/?", "signs/?", "sections/?"):
        counts = []
        for size in (1, 2, 4):
            with CaptureQueriesContext(connection) as queries:
                assert editor.get(f"/api/v1/{path}page_size={size}").json()["results"]
            counts.append(len(queries))
        assert len(set(counts)) == 1, path


def test_anonymous_search_finds_only_public_signs(practice_signs, people, create_api_client):
    def search_signs(client):
        return [
            (s["gloss"], bool(s["video"])) for s in client.get("/api/v1/signs/?q=water").json()["results"]
        ]

    Signer.objects.update(is_practice=False, permission="consent", terms="A form")
    assert search_signs(create_api_client()) == search_signs(create_api_client(people.editor)) == []
    assert search_signs(create_api_client(people.interpreter)) == [("WATER", False)]
    Clip.objects.update(is_public=True)
    assert search_signs(create_api_client()) == [("WATER", True)]
    Signer.objects.update(permission="none")
    assert search_signs(create_api_client()) == []
