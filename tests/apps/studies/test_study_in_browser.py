"""From creation to results in Chromium, with raters on phones who give the docs' worked example."""

import csv

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from apps.studies.models import Video
from apps.studies.statistics import SCALES
from tests.apps.studies.worked_example import EXPECTED, FIRST_PLACES, RATINGS
from tests.support.browser_actions import NARROW, WCAG
from tests.support.jobs import run_jobs


def assert_accessible(tab, within="html"):
    results = Axe().run(tab, within, WCAG)
    assert not results.violations_count, results.generate_report()
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def get_letters_by_engine(tab):
    """Return each engine's letter on the screen, by comparing the videos' bytes."""
    engines = {video.path.read_bytes(): video.engine for video in Video.objects.all()}
    sources = tab.locator("video").evaluate_all("videos => videos.map(video => video.src)")
    return {engines[tab.request.get(url).body()]: letter for letter, url in zip("AB", sources, strict=True)}


def fill_rating_form(tab, answers):
    """Select the ranks and scores in `answers` on the rating form."""
    letters_by_engine, choices = get_letters_by_engine(tab), []
    for engine, (rank, *scores) in zip(["default", "hard-cut"], answers, strict=True):
        choices += zip((f"{letters_by_engine[engine]}-{scale}" for scale in SCALES), scores, strict=True)
        choices.append((f"place-{rank}", letters_by_engine[engine]))
    radios = ", ".join(f"[name={name}][value='{value}']" for name, value in choices)
    tab.locator(radios).evaluate_all("radios => radios.forEach(radio => radio.click())")


def download_table(tab, name):
    url = tab.get_by_role("link", name=name).get_attribute("href")
    return list(csv.DictReader(tab.request.get(url).body().decode("utf-8-sig").splitlines()))


def test_a_study_goes_from_creation_to_its_results(open_tab, team, add_signs):
    add_signs("Asha", "DRINK", "CLEAN", "WATER")
    admin_tab = open_tab(team.administrator)
    admin_tab.goto(reverse("admin:studies_study_add"))
    admin_tab.get_by_label("Title").fill("Against a hard cut")
    admin_tab.get_by_role("textbox", name="Sentences").fill("Drink water.\n-Clean water.\nWater.")
    admin_tab.get_by_label("Cross-fade").uncheck()
    admin_tab.get_by_role("button", name="Make the videos").click()
    expect(admin_tab.get_by_role("progressbar", name="Making videos")).to_be_visible()
    run_jobs()
    expect(admin_tab.get_by_text("Left out. It has no join")).to_be_visible(timeout=20_000)
    for checkbox in admin_tab.get_by_label("I have watched these").all():
        checkbox.check()
    admin_tab.get_by_role("button", name="Open the study").click()
    link = admin_tab.get_by_label("The link for raters").input_value()

    phone = open_tab(viewport=NARROW)
    phone.goto(link)
    assert_accessible(phone)
    phone.get_by_role("button", name="Start").press("Enter")
    phone.get_by_role("button", name="Play").first.press("Enter")
    phone.wait_for_function("() => document.querySelector('video').currentTime > 0.2")
    for rank in (1, 2):
        phone.check(f"[name=place-{rank}][value=A]")
    expect(phone.locator(":checked")).to_have_count(1)
    order = get_letters_by_engine(phone)
    phone.reload()
    expect(phone.locator("[name=place-2][value=A]")).to_be_checked()
    assert get_letters_by_engine(phone) == order
    assert_accessible(phone)
    for sheets in RATINGS:
        for done, given in enumerate(sheets):
            expect(phone.locator(".count")).to_contain_text(f"{done + 1} / 2")
            fill_rating_form(phone, given)
            phone.get_by_role("button", name="Next").click()
        if len(sheets) == 2:
            phone.get_by_role("button", name="Start for another person").click()
    expect(phone.locator(".count")).to_contain_text("2 / 2")

    admin_tab.get_by_role("button", name="Close the study").click()
    admin_tab.get_by_role("link", name="See the results").click()
    assert phone.reload().status == 404
    expect(admin_tab.get_by_text("3 raters gave 5 rankings.")).to_be_visible()
    expect(admin_tab.get_by_role("img", name="Overall: The default 3.83; Hard cut 2.33.")).to_be_visible()
    expect(admin_tab.get_by_role("row", name="The default")).to_contain_text("3.83 3.12 to 4.55")
    assert_accessible(admin_tab, ".results")
    summary = {row["engine"]: row for row in download_table(admin_tab, "Download the summary")}
    assert {engine: int(row["first_places"]) for engine, row in summary.items()} == FIRST_PLACES
    for engine, figures in EXPECTED.items():
        for name, expected in figures.items():
            actual = [float(summary[engine][f"{name}_{part}"]) for part in ("mean", "low", "high")]
            assert actual == pytest.approx(expected, abs=0.0002), (engine, name)
    ratings = download_table(admin_tab, "Download every rating")
    assert [row["rater"] for row in ratings] == list("1111222233")
    assert {row["sentence"] for row in ratings} == {"Drink water.", "'-Clean water."}
