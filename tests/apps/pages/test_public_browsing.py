"""Home, sections, search and the dictionary."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.core.storage import get_derived_store
from apps.dictionary.models import Clip, Signer
from apps.dictionary.preparation import build_recipe
from apps.pages.actions.publish import publish_revision
from apps.pages.models import Section
from apps.pages.public.views.browsing import CARDS_PER_PAGE
from sanketvaani.engine.video.clip_file import get_clip_path
from tests.support.jobs import run_jobs
from tests.support.staff import PAGE

WARNING = "Practice figure: this is not sign language."


def count_queries(client, url):
    with CaptureQueriesContext(connection) as captured:
        assert client.get(url).status_code == 200
    return len(captured)


def get_card_titles(response):
    return [card.page.live.title for card in response.context["cards"]]


def test_queries_do_not_grow_with_pages_or_sentences(staff, client):
    short = staff.create_published_page("# Clean water")
    lists = ["/", "/sections/health/", "/search/?q=water"]
    before = [count_queries(client, url) for url in lists]
    long = staff.create_published_page(PAGE + "\n\nDrink clean water." * 20)
    for _ in range(3):
        staff.create_published_page("# Clean water")
    assert [count_queries(client, url) for url in lists] == before
    for name in ("page", "embed", "report"):
        few, many = (
            count_queries(client, reverse(f"public:{name}", args=[page.slug])) for page in (short, long)
        )
        assert few == many <= 5
    assert max(before) <= 5


def test_lists_are_paged_and_keep_the_search(staff, client):
    for number in range(CARDS_PER_PAGE + 1):
        publish_revision(staff.editor, staff.create_page(f"# Water {number}").draft)
    first = client.get("/search/?q=water")
    assert len(get_card_titles(first)) == CARDS_PER_PAGE
    assert 'href="?q=water&amp;page=2"' in first.text
    assert get_card_titles(client.get("/sections/health/?page=2")) == ["Water 0"]
    assert get_card_titles(client.get("/sections/education/")) == []
    assert len(get_card_titles(client.get("/?page=x"))) == CARDS_PER_PAGE


def test_search_reads_only_live_text_and_puts_titles_first(staff, client):
    fever, rest = (
        staff.create_page("# Fever\n\nDrink water."),
        staff.create_page("# Rest\n\nSleep helps fevers."),
    )
    for page in (fever, rest):
        publish_revision(staff.editor, page.draft)
    staff.edit_page(fever, "# Fever\n\nMalaria.")
    for words in ("fever", "FEV", "fevers!"):
        assert get_card_titles(client.get("/search/", {"q": words})) == ["Fever", "Rest"]
    for words in ("malaria", "", "' & | !:*", "\0", "पानी", "x" * 5000):
        assert get_card_titles(client.get("/search/", {"q": words})) == []


def test_the_practice_figure_never_shows_without_its_warning(staff, client):
    publish_revision(staff.editor, staff.create_page("# Rest").draft)
    assert WARNING not in client.get("/").text
    page = staff.create_published_page()
    for url in ("/", "/sections/health/", "/search/?q=water", f"/pages/{page.slug}/embed/"):
        assert WARNING in client.get(url).text


@pytest.mark.parametrize("symbol", Section.Symbol.values)
def test_every_section_symbol_is_drawn(symbol, settings):
    assert (settings.STATICFILES_DIRS[0] / "symbols" / f"{symbol}.svg").read_text().startswith("<svg")


def test_the_dictionary_shows_only_public_clips_of_permitted_signers(practice_signs, client):
    water = Clip.objects.get(sense__gloss__name="WATER")
    entry = reverse("public:gloss", args=[water.sense.gloss_id])
    urls = [entry, *(reverse(f"public:clip-{name}", args=[water.pk]) for name in ("video", "poster"))]

    def is_listed():
        listed = entry in client.get("/dictionary/?letter=w").text
        (status,) = {client.get(url).status_code for url in urls}
        assert status == (200 if listed else 404)
        return listed

    Clip.objects.filter(pk=water.pk).update(is_public=True)
    assert not is_listed()  # practice-figure clips are never public
    Signer.objects.update(is_practice=False, permission="consent", terms="Form in drawer 4", credit="Studio")
    get_derived_store().delete_files(
        [get_clip_path(get_derived_store(), build_recipe(Clip.objects.get(pk=water.pk)).key)]
    )
    assert client.get(urls[1]).status_code == 503  # only a worker prepares it
    run_jobs()
    assert is_listed()
    html = client.get(entry).text
    assert "Footage: Studio." in html
    assert "drawer" not in html
    assert entry in client.get("/dictionary/?q=wat").text
    assert entry not in client.get("/dictionary/?letter=A").text

    before = [count_queries(client, url) for url in ("/dictionary/", entry)]
    Clip.objects.update(is_public=True)
    assert [count_queries(client, url) for url in ("/dictionary/", entry)] == before

    for hidden in ({"is_public": False}, {"is_public": True, "status": Clip.Status.WRONG}):
        Clip.objects.filter(pk=water.pk).update(**hidden)
        assert not is_listed()
    Clip.objects.filter(pk=water.pk).update(status=Clip.Status.IN_USE)
    Signer.objects.update(permission=Signer.Permission.NONE)
    assert not is_listed()
