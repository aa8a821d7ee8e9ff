"""A screen's query count does not grow with the site, and it loads only what it shows."""

import re

import pytest
from django.contrib import admin
from django.db import connection
from django.db.models.functions import Now
from django.test.utils import CaptureQueriesContext

from apps.dictionary.models import Clip, Recording, Signer
from apps.pages.admin_views import lists
from apps.pages.models import Page
from apps.pages.public.playback import get_live_playback
from apps.pages.public.views import dictionary
from apps.pages.review_status import get_current_keys, get_current_lines
from apps.signing.models import Approval
from apps.studio.exchange import recording_matching
from benchmarks.synthetic_data.clips import add_clips


def capture_queries(client, url):
    with CaptureQueriesContext(connection) as captured:
        assert client.get(url).status_code == 200, url
    return [query["sql"] for query in captured]


def list_file_urls(page):
    showing = get_live_playback(page.slug)
    return [showing.videos["low"], showing.captions["english"], showing.posters["low"]]


def list_screen_urls(page):
    desk = ["", "review/", "wanted/", "pages/page/", f"review/{page.pk}/", f"signing/{page.pk}/"]
    studio = ["curate/", "record/prompts/", "exchange/export/", f"withdrawal/{Signer.objects.first().pk}/"]
    return [
        *(f"/admin/{path}" for path in desk),
        *(f"/admin/studio/{path}" for path in studio),
        *(f"/admin/dictionary/{model}/" for model in ("clip", "gloss", "sense", "recording", "sentence")),
        *("/", "/dictionary/", "/api/v1/signs/", "/api/v1/pages/", f"/api/v1/pages/{page.slug}/"),
        page.get_absolute_url(),
        *list_file_urls(page),
    ]


def test_no_screen_has_a_query_for_each_row(synthetic_site, admin_client):
    first = synthetic_site.add_page()
    for url in ("/admin/", f"/admin/signing/{first.pk}/", "/api/v1/pages/"):
        admin_client.get(url)  # fills Django's caches, and begins the count of API requests
    few = [len(capture_queries(admin_client, url)) for url in list_screen_urls(first)]
    synthetic_site.add_page()
    urls = list_screen_urls(synthetic_site.add_page(words=120))
    assert {url: len(capture_queries(admin_client, url)) for url in urls} == dict(zip(urls, few, strict=True))
    near = {row["gloss"]: list(map(str, row["near"])) for row in admin_client.get(urls[2]).context["rows"]}
    assert near == {f"WANT{'S' * n}": [f"NOSE{'S' * n}"] for n in (1, 2, 3)}
    assert admin.site.check(None) == []  # `check` may run before the screens are loaded


def test_a_pages_files_and_the_waiting_work_are_found_without_loading_plans_or_text(
    synthetic_site, admin_client, client
):
    page = synthetic_site.add_page()
    large = re.compile(r'"(plan|pieces|body|search)"')
    for url, count in zip(list_file_urls(page), (2, 3, 3), strict=True):
        client.get(url)
        asked = capture_queries(client, url)
        assert len(asked) == count and not any(map(large.search, asked))
    for url in ("/admin/", "/admin/review/", "/admin/wanted/", "/admin/studio/curate/"):
        assert not any(map(large.search, capture_queries(admin_client, url)))
    coverage = admin_client.get("/admin/studio/curate/").context["coverage"]
    assert (coverage.words, coverage.signed) == (10, 5)
    assert get_current_lines([page.pk]) == {(page.pk, key) for key in get_current_keys(page)}


@pytest.mark.parametrize(
    "end",
    [
        lambda: Clip.objects.exclude(uses=None).update(status=Clip.Status.WRONG),
        lambda: Signer.objects.filter(name="Signer 0").update(withdrawn_at=Now()),
        lambda: Signer.objects.update(permission=Signer.Permission.NONE),
        lambda: Approval.objects.filter(pk=Approval.objects.latest("pk").pk).update(revoked_at=Now()),
    ],
    ids=["wrong", "withdrawn", "unpermitted", "revoked"],
)
def test_the_very_next_range_is_refused_once_a_video_is_not_public(synthetic_site, client, end):
    video = list_file_urls(synthetic_site.add_page())[0]
    add_clips(["SPARE"], 101, synthetic_site.chance)  # with no clip left, no real video would be shown anyway
    assert client.get(video, headers={"Range": "bytes=0-9"}).status_code == 206
    end()
    assert client.get(video, headers={"Range": "bytes=10-19"}).status_code == 404


def test_the_public_dictionary_counts_only_so_far_ahead(synthetic_site, client, monkeypatch):
    monkeypatch.setattr(dictionary, "GLOSSES_PER_PAGE", 1)
    monkeypatch.setattr(dictionary, "_LOOKAHEAD_PAGES", 2)
    synthetic_site.add_page()
    add_clips(["10", "2", "GO", "HIDDEN"], 4, synthetic_site.chance)
    Clip.objects.exclude(sense__gloss__name="HIDDEN").update(is_public=True)
    screens = [client.get("/dictionary/", {"page": number}) for number in (1, 2, 3, 4, 99)]
    assert [each.context["screen"][0].name for each in screens] == ["GAINS", "GO", "NOSES", "2", "10"]
    assert "1 of 3+" in screens[0].text and "4 of 5<" in screens[3].text
    assert screens[0].context["in_use"] == {"G", "N", "123"}


def test_any_range_of_a_file_is_served(synthetic_site, client):
    video = list_file_urls(synthetic_site.add_page())[0]
    whole = client.get(video).getvalue()
    last = len(whole) - 1
    for asked, start, end in (("0-0", 0, 0), (f"{last}-", last, last), ("-1", last, last), ("5-9", 5, 9)):
        part = client.get(video, headers={"Range": f"bytes={asked}"})
        assert (part.status_code, part.getvalue()) == (206, whole[start : end + 1])
        assert part["Content-Range"] == f"bytes {start}-{end}/{len(whole)}"
    assert client.get(video, headers={"Range": f"bytes={len(whole)}-"}).status_code == 416


def test_lists_are_bounded_and_the_rest_can_be_reached(synthetic_site, admin_client, monkeypatch):
    monkeypatch.setattr(lists, "_ROWS_PER_PAGE", 2)
    monkeypatch.setattr(lists, "_LINKS_PER_PAGE", 2)
    monkeypatch.setattr(recording_matching, "MAX_RECORDING_CHOICES", 1)
    *_, last = (synthetic_site.add_page() for _ in range(3))
    assert "1 to 2 of 3" in admin_client.get("/admin/review/").text
    assert [row["page"] for row in admin_client.get("/admin/review/?page=2").context["rows"]] == [last]
    (gains,) = admin_client.get("/admin/wanted/?gains=2").context["gains"]
    assert (gains, gains.glosses, gains.sentences) == (last, ["GAINSSS"], 5)

    newest, _, oldest = Recording.objects.all()
    export = "/admin/studio/exchange/export/"
    assert list(admin_client.get(export).context["recordings"]) == [newest]
    assert f"{export}?recording={oldest.pk}" in admin_client.get("/admin/dictionary/recording/").text
    assert list(admin_client.get(export, {"recording": oldest.pk}).context["recordings"]) == [newest, oldest]


def test_an_unnamed_signer_is_offered_only_where_they_are_chosen(synthetic_site, admin_client):
    page, unnamed = synthetic_site.add_page(), Signer.objects.create()
    editor, clips = f"/admin/pages/page/{page.pk}/change/", "/admin/dictionary/clip/"
    for url in (editor, clips):
        text = admin_client.get(url).text
        assert "Signer 3" in text and str(unnamed) not in text
    Page.objects.update(signer=unnamed)
    assert f"selected>{unnamed}<" in admin_client.get(editor).text
    Signer.objects.update(name="")
    assert (
        admin_client.get(clips, {"recording__signer__id__exact": unnamed.pk}).context["cl"].result_count == 0
    )
