"""The review screen, the signing screen and the report form, in Chromium."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from apps.pages.models import Page, Report
from apps.signing.models import Approval
from tests.support.review_client import REASON, ReviewClient, create_flagged_page


@pytest.fixture
def tab(open_tab, staff):
    return open_tab(staff.administrator, viewport={"width": 1400, "height": 950})


def test_a_reviewer_sees_other_pages_and_later_reports_and_approves_only_what_has_played(tab, staff):
    staff.create_published_page("# School\n\n- wash hands")
    page = staff.create_page("# Help\n\nWash hands. Drink clean water.")
    staff.render_page(page)
    ReviewClient(staff, page, "Wash hands.").post_correction({"token": 1}, {"token": 0})
    line = page.lines.get(text="Wash hands.")
    Report.objects.create(line=line, message="Shown")
    approvals, approve = Approval.objects.filter(lines__page=page), tab.locator("#approve")
    tab.goto(reverse("pages:review", args=[page.pk]))
    expect(tab.locator("#other-pages li")).to_contain_text("School (live): “wash hands” Its approval is")
    expect(approve).to_be_enabled()
    Report.objects.create(line=line, message="Later")
    tab.keyboard.press("Enter")
    expect(tab.locator("#status")).to_contain_text("It is still open")
    tab.keyboard.press("Enter")
    expect(tab.locator("#reached li")).to_contain_text("School")
    expect(tab.locator("#problems .blocking")).to_have_text("viewer's report Later")
    assert Report.objects.get(closed_at=None).message == "Later"

    expect(approve).to_be_enabled()
    tab.keyboard.press("Enter")
    expect(tab.locator("#text")).not_to_have_text("Wash hands.")
    tab.keyboard.press("Enter")
    expect(approve).to_be_enabled()
    assert approvals.count() == 1
    approve.dblclick(delay=100)
    expect(tab.locator("#count")).to_have_text("1 of 3 to review")
    expect(approve).to_be_enabled()
    assert approvals.count() == 2


def test_uncertain_text_is_explained_and_its_report_can_be_closed(tab, staff):
    page = create_flagged_page(staff)
    Report.objects.create(line=page.lines.get(text="Take 2 medicine."))
    tab.goto(reverse("pages:signing", args=[page.pk]))
    tab.get_by_role("link", name="Review", exact=True).click()
    expect(tab.locator("#uncertain")).to_contain_text(REASON)
    editor_url = reverse("admin:pages_page_change", args=[page.pk])
    expect(tab.locator("#uncertain a")).to_have_attribute("href", editor_url)
    tab.keyboard.press("c")
    expect(tab.locator("#count")).to_have_text("Nothing left to review")
    assert not Report.objects.filter(closed_at=None)


def test_the_second_click_of_a_double_click_does_not_unpublish(tab, staff):
    page = staff.create_published_page("# Help")
    tab.goto(reverse("pages:signing", args=[page.pk]))
    tab.get_by_role("button", name="Unpublish").hover()
    tab.mouse.down(click_count=2)
    tab.mouse.up(click_count=2)
    tab.wait_for_load_state("networkidle")
    assert list(Page.objects.filter_live()) == [page]


@pytest.mark.parametrize("is_dialog", [True, False], ids=["dialog", "own-page"])
def test_a_report_survives_a_dropped_connection_and_is_stored_once(tab, staff, is_dialog):
    page = staff.create_published_page("# Help")
    report_url = reverse("public:report", args=[page.slug])
    tab.goto(page.get_absolute_url() if is_dialog else report_url)
    if is_dialog:
        tab.get_by_role("link", name="Wrong sign?").click()
    tab.locator(".sentences a").click()
    tab.get_by_label("What is wrong?").fill("Looks like milk.")

    def drop_response(route):
        route.fetch()
        route.abort()

    for handler, report_count in ((lambda route: route.abort(), 0), (drop_response, 1)):
        tab.route(f"**{report_url}", handler, times=1)
        with tab.expect_event("requestfailed"):
            tab.get_by_role("button", name="Send report").click()
        expect(tab.get_by_text("may not have arrived")).to_be_visible()
        expect(tab.get_by_label("What is wrong?")).to_have_value("Looks like milk.")
        assert Report.objects.count() == report_count
    tab.get_by_role("button", name="Send report").click()
    expect(tab.get_by_role("heading", name="Thank you")).to_be_visible()
    assert Report.objects.get().message == "Looks like milk."
