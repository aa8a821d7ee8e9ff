"""The block editor, used as an editor would."""

import io

import pytest
from django.urls import reverse
from PIL import Image
from playwright.sync_api import expect

from apps.pages.models import Page
from sanketvaani.engine.documents.diff import format_body_lines
from tests.support.browser_actions import click_button
from tests.support.page_editor import save_and_get_draft
from tests.support.staff import PAGE

RICH = """# Fever

Give **plenty** of [water](https://example.org/water).

## What to do

3. Rest
   - in the *shade*

   Until evening.
4. Drink

| Age | How much? |
|---|---|
| 1 to 3 years | 5ml |
"""
PASTE = """([type, text]) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData(type, text);
  const paste = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true });
  document.activeElement.dispatchEvent(paste);
}"""


@pytest.fixture
def tab(open_tab, people):
    return open_tab(people.editor, viewport={"width": 1280, "height": 900})


def choose_picture(tab, button):
    png = io.BytesIO()
    Image.new("RGB", (300, 120), "teal").save(png, "PNG")
    with tab.expect_file_chooser() as chooser:
        click_button(tab, button)
    chooser.value.set_files({"name": "a.png", "mimeType": "image/png", "buffer": png.getvalue()})


def test_a_page_is_written_with_the_keyboard_and_the_tools(tab):
    tab.goto(reverse("admin:pages_page_add"))
    tab.get_by_label("Title").fill("Fever")
    tab.get_by_role("textbox", name="Paragraph").click()
    keys = tab.keyboard
    keys.type("Drink ")
    keys.press("Control+b")
    keys.type("water")
    keys.press("Control+b")
    keys.type(" <now>.\n## Care\n- Rest\n")
    keys.press("Tab")
    keys.type("in bed\n\nSleep")
    keys.press("Alt+ArrowUp")
    keys.press("Shift+Home")
    keys.press("Control+k")
    keys.type("https://example.org/\n")
    click_button(tab, "Delete block")
    expect(tab.locator("#blocks")).not_to_contain_text("Sleep")
    keys.press("Control+z")
    tab.get_by_text("in bed").click()
    keys.press("End")
    keys.type("\n\n\nOne two")
    for key in ["ArrowLeft"] * 3 + ["Enter", "Backspace"]:
        keys.press(key)
    click_button(tab, "Add a table")
    tab.get_by_label("Heading of column 1").fill("Age")
    tab.get_by_label("Heading of column 2").fill("Dose")
    tab.get_by_label("Row 1, column 1").fill("1 year")
    tab.get_by_label("Row 1, column 2").fill("5ml")
    click_button(tab, "Add row")
    keys.type("2 years")
    choose_picture(tab, "Add a picture")
    tab.get_by_label("What the picture shows").fill("A cup")
    choose_picture(tab, "Choose a cover")
    expect(tab.get_by_alt_text("The cover")).to_have_js_property("naturalWidth", 300)
    tab.get_by_label("Some sections").check()
    tab.get_by_role("checkbox", name="Care").check()
    tab.get_by_text("Plainer wording for signing").click()
    tab.get_by_label("One two").fill("Count.")

    draft = save_and_get_draft(tab)
    assert list(format_body_lines(draft.body)) == [
        "Drink **water** <now>.",
        "Heading 2: Care",
        "• Sleep (https://example.org/)",
        "• Rest",
        "    • in bed",
        "One two",
        "Table: ",
        "Headings: Age | Dose",
        "1 year | 5ml",
        "2 years | ",
        f"Picture {draft.cover_id}: A cup",
    ]
    assert (draft.signed_parts, draft.wordings) == ([draft.body[1]["id"]], {"One two": "Count."})
    assert save_and_get_draft(tab) == draft


def test_files_and_pastes_keep_their_structure(tab):
    tab.goto(reverse("admin:pages_page_changelist"))
    tab.get_by_role("link", name="Import a page").click()
    expect(tab.get_by_role("dialog")).to_be_visible()
    tab.get_by_label("File").set_input_files({"name": "a.doc", "mimeType": "text/plain", "buffer": b"old"})
    expect(tab.get_by_role("dialog")).to_contain_text("old format")
    tab.get_by_label("File").set_input_files(
        {"name": "a.md", "mimeType": "text/plain", "buffer": RICH.encode()}
    )
    expect(tab.get_by_label("Title")).to_have_value("Fever")
    click_button(tab, "Add a paragraph")
    tab.evaluate(PASTE, ["text/html", "<h2>More</h2><ul><li>One<img src=x alt=Map></li></ul>"])
    expect(tab.locator("#notes")).to_contain_text("Left out a picture: “Map”")
    tab.evaluate(PASTE, ["text/plain", " more"])

    draft = save_and_get_draft(tab, "Save and go to signing")
    assert tab.url.endswith(reverse("pages:signing", args=[draft.page_id]))
    assert list(format_body_lines(draft.body)) == [
        "Give **plenty** of water (https://example.org/water).",
        "Heading 2: What to do",
        "3. Rest",
        "    • in the *shade*",
        "    Until evening.",
        "4. Drink",
        "Table: ",
        "Headings: Age | How much?",
        "1 to 3 years | 5ml",
        "Heading 2: More",
        "• One more",
    ]


def test_unsaved_text_survives_a_validation_error_a_conflict_and_navigation(tab, people):
    page = people.create_page()
    tab.goto(reverse("admin:pages_page_change", args=[page.pk]))
    tab.get_by_text("The child reads.").fill("The child sings.")
    tab.once("dialog", lambda warning: warning.dismiss())
    with tab.expect_event("dialog"):
        tab.get_by_role("link", name="Revisions").click(no_wait_after=True)

    tab.get_by_label("Address", exact=True).fill("no spaces")
    click_button(tab, "Save")
    expect(tab.get_by_role("alert")).to_contain_text("Not saved. Address:")
    tab.get_by_label("Address", exact=True).fill("songs")
    theirs = people.edit_page(page, PAGE.replace("reads", "writes"))
    click_button(tab, "Save")
    expect(tab.get_by_role("alert")).to_contain_text("saved this page while you had it open")
    assert Page.objects.get().draft == theirs

    draft = save_and_get_draft(tab, "Save mine over theirs")
    assert (draft.page.slug, draft.passages[-1]["text"]) == ("songs", "The child sings.")
