"""Flags, conflicts and the choice of PDF pages in the editor, in Chromium."""

import pytest
from django.contrib.admin.models import LogEntry
from django.urls import reverse
from playwright.sync_api import expect

from apps.pages.actions.publish import publish_when_approved
from apps.pages.actions.save_draft import Content, create_page, save_draft
from apps.pages.models import Page, Section
from sanketvaani.engine.documents.diff import format_body_lines
from sanketvaani.engine.documents.markdown import read_markdown
from sanketvaani.engine.documents.uncertainty import Flag, find_flags
from tests.support.browser_actions import click_button
from tests.support.page_editor import save_and_get_draft
from tests.support.staff import PAGE

ZERO, LAYOUT = "A raised zero may be a degree sign.", "The columns were inferred from the layout."
BODY = [
    {"type": "paragraph", "text": ["Tilt to ", {"text": "450", "uncertain": ZERO}, " now."]},
    {"type": "list", "items": [["Keep at ", {"text": "20 - 80", "uncertain": ZERO}, " always."], "Rest."]},
    {
        "type": "table",
        "head": ["Age", "Dose"],
        "rows": [[[{"text": text, "uncertain": LAYOUT}] for text in ("1 year", "5 ml")]],
    },
]
SELECT_TEXT = """(element, [start, end]) => {
  element.closest(".text").focus();
  const node = document.createTreeWalker(element, NodeFilter.SHOW_TEXT).nextNode();
  getSelection().setBaseAndExtent(node, start, node, end);
}"""


@pytest.fixture
def tab(open_tab, people):
    return open_tab(people.editor, viewport={"width": 1280, "height": 900})


@pytest.fixture
def flagged_page(people, tab):
    page = create_page(people.editor, Section.objects.first(), Content("Vaccine", body=BODY))
    tab.goto(reverse("admin:pages_page_change", args=[page.pk]))
    return page


def test_flags_are_stepped_through_and_confirmed_with_the_keyboard(tab, flagged_page):
    keys, counter = tab.keyboard, tab.locator("#flag-count")
    expect(counter).to_contain_text("3 flags")
    expect(tab.locator(".flag-note p")).to_have_text(
        [f"“450”: {ZERO}", f"“20 - 80”: {ZERO}", f"“1 year 5 ml”: {LAYOUT}"]
    )
    tab.get_by_label("Title").focus()
    for key in ["F8", "F8", "Enter", "Enter"]:
        keys.press(key)
    expect(counter).to_contain_text("2 flags")
    expect(tab.get_by_role("button", name="Confirm “1 year 5 ml”")).to_be_focused()
    keys.press("Enter")
    expect(counter).to_contain_text("1 flag to")
    keys.press("Control+z")
    expect(counter).to_contain_text("2 flags")

    tab.locator("mark").first.evaluate(SELECT_TEXT, [2, 3])
    keys.insert_text("°")
    tab.get_by_role("button", name="Confirm “45°”").dblclick()
    assert find_flags(save_and_get_draft(tab).body) == [Flag("1 year 5 ml", LAYOUT)]
    entries = LogEntry.objects.filter(change_message__contains=ZERO).order_by("pk")
    assert [entry.change_message for entry in entries] == [
        f"Confirmed the uncertain text “{text}”: {ZERO}" for text in ("45°", "20 - 80")
    ]


def test_editing_keeps_a_flag_or_says_that_it_is_gone(tab, flagged_page):
    keys, marks, warning = tab.keyboard, tab.locator("mark"), tab.locator("#flag-warning")
    marks.first.evaluate(SELECT_TEXT, [0, 3])
    for key in ["Control+b", "Control+i", "Control+b", "Control+k"]:
        keys.press(key)
    keys.type("https://example.org/\n")
    marks.nth(1).evaluate(SELECT_TEXT, [2, 2])
    keys.press("Enter")
    expect(tab.locator("#flag-count")).to_contain_text("4 flags")
    keys.press("Backspace")
    keys.press("Backspace")
    tab.get_by_label("Kind of block").select_option("h2")
    click_button(tab, "Add a table")
    keys.press("Control+z")
    expect(marks).to_have_text(["450", "20", " - 80", "1 year", "5 ml"])
    expect(warning).to_be_hidden()

    marks.last.evaluate(SELECT_TEXT, [0, 4])
    keys.type("6 ml")
    expect(marks.last).to_have_text("6 ml")

    marks.first.evaluate(SELECT_TEXT, [0, 3])
    keys.press("Control+x")
    expect(warning).to_have_text("The flag on “450” was deleted with its text. Undo restores it.")
    tab.get_by_text("Rest.").click()
    keys.press("End")
    keys.press("Control+v")
    expect(warning).to_be_hidden()

    tab.get_by_label("Row 1, column 1").click()
    click_button(tab, "Delete block")
    expect(warning).to_contain_text("The flag on “1 year 6 ml” was deleted")
    click_button(tab, "Undo")
    draft = save_and_get_draft(tab)
    assert [flag.text for flag in find_flags(draft.body)] == ["20 - 80", "450", "1 year 6 ml"]
    assert f"• Rest.[*450* (https://example.org/)] (uncertain: {ZERO})" in format_body_lines(draft.body)


def test_a_conflict_is_shown_again_if_a_third_save_changes_it(tab, people):
    def save_as_administrator(text):
        page.refresh_from_db()
        save_draft(
            people.administrator, page, Content.from_revision(page.draft, body=read_markdown(text).body)
        )

    page = people.create_page()
    tab.goto(reverse("admin:pages_page_change", args=[page.pk]))
    tab.get_by_text("The child reads.").fill("The child sings.")
    save_as_administrator(PAGE.replace("reads", "writes").replace("hands", "feet"))
    click_button(tab, "Save")
    expect(tab.locator("#conflicts ins")).to_have_text(["writes.", "sings."])
    save_as_administrator(PAGE.replace("reads", "draws").replace("hands", "feet"))
    click_button(tab, "Save mine over theirs")
    expect(tab.locator("#conflicts ins")).to_have_text(["draws.", "sings."])
    assert save_and_get_draft(tab, "Save mine over theirs").text.endswith(
        "Wash feet.\nSchool\nThe child sings."
    )
    expect(tab.get_by_text("A notice tells administrator what you saved over.")).to_be_visible()


def test_a_scheduled_publication_is_kept_before_or_after_a_save(tab, people):
    page = people.create_page()
    publish_when_approved(people.administrator, page.draft)
    tab.goto(reverse("admin:pages_page_change", args=[page.pk]))
    tab.get_by_label("Title").fill("Safe water")
    tab.get_by_label("Keep it scheduled").check()
    assert save_and_get_draft(tab) == Page.objects.get().waiting
    tab.get_by_label("Title").fill("Pure water")
    save_and_get_draft(tab)
    assert Page.objects.get().waiting is None
    assert save_and_get_draft(tab, "Schedule the new draft") == Page.objects.get().waiting


def test_a_refused_pdf_is_read_again_with_another_choice_of_pages(tab, shared):
    tab.goto(reverse("admin:pages_page_add") + "#import")
    tab.get_by_label("Pages of a PDF").fill("7")
    tab.get_by_label("File").set_input_files(shared / "cases/inputs/rotavirus-45-degrees.pdf")
    expect(tab.get_by_role("button", name="Read the file again")).to_be_visible(timeout=15_000)
    tab.get_by_label("Pages of a PDF").fill("1")
    with tab.expect_response("**/read/", timeout=40_000) as reading:
        tab.keyboard.press("Enter")
    assert reading.value.ok, reading.value.text()
    expect(tab.locator("#blocks")).to_contain_text("45°")
