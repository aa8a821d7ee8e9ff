"""The import_pages command, and the admin screen that imports several files."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.urls import reverse
from playwright.sync_api import expect

from apps.core.models import AuditAction
from apps.pages.actions.import_page import Source, import_page
from apps.pages.models import Page, Revision, Section
from sanketvaani.errors import InputError
from sanketvaani.runtime.first_start import set_up_site
from tests.support.staff import Staff

FEVER = "# Fever\n\nGive 5<sup>2</sup> ml <del>daily</del>\n\n|Age|Dose|\n|-|-|\n|1 year|5 ml|"


@pytest.fixture
def run_import(db, capsys):
    """Return a function that runs the command and returns its exit status and JSON."""

    def run_command(*arguments):
        status = 0
        try:
            call_command("import_pages", *map(str, arguments), "--section", "health", "--json")
        except SystemExit as exit_request:
            status = exit_request.code
        return status, json.loads(capsys.readouterr().out)

    return run_command


def test_a_directory_imports_and_a_bad_file_stops_no_other(run_import, tmp_path):
    (tmp_path / "empty").mkdir()
    for name, text in {
        "a.doc": "x",
        "b.md": FEVER,
        "~$b.docx": "x",
        "c.png": "x",
        "d_e.txt": "Rest.",
    }.items():
        (tmp_path / name).write_text(text)
    status, result = run_import(tmp_path, tmp_path / "missing.md", tmp_path / "empty")
    fever, untitled = result["pages"]
    assert fever == {
        "slug": "fever",
        "title": "Fever",
        "text": "Fever\nGive 5² ml\nAge: 1 year | Dose: 5 ml",
        "notes": [
            "Left out struck-through text: “daily”.",
            "Confirm “5²”: This raised text may be a power or a footnote mark.",
        ],
    }
    assert (untitled["slug"], untitled["text"]) == ("d-e", "d e\nRest.")
    assert [(failure["file"], failure["reason"][:22]) for failure in result["failed"]] == [
        (str(tmp_path / "a.doc"), "This Word file is in t"),
        (str(tmp_path / "missing.md"), "The file cannot be rea"),
        (str(tmp_path / "empty"), "The directory has no W"),
    ]
    assert (status, Page.objects.filter(section__slug="health", live=None).count()) == (1, 2)


def test_an_unknown_section_is_named_with_the_others(db):
    with pytest.raises(InputError, match=r"no section “heath”\. The sections are: health, education"):
        call_command("import_pages", "a.md", "--section", "heath")


def test_the_first_start_still_creates_the_administrator(run_import, tmp_path):
    (tmp_path / "a.md").write_text(FEVER)
    assert run_import(tmp_path)[0] == 0
    author = User.objects.get()
    assert not (author.is_active or author.is_staff or author.is_superuser or author.has_usable_password())
    assert AuditAction.objects.get(entry__user=author).code == "page.save_draft"
    assert "Sign in as admin with the password" in set_up_site(None)[0]


def test_a_repeat_makes_no_second_page_and_keeps_edits(run_import, tmp_path):
    (file := tmp_path / "a.md").write_text(FEVER)
    first = run_import(file)
    assert (run_import(file), Revision.objects.count()) == (first, 1)

    file.write_text("# Fever\n\nGive 2 ml.")
    assert run_import(file)[1]["pages"][0]["text"] == "Fever\nGive 2 ml."

    Staff().edit_page(Page.objects.get(), "# Fever\n\nGive 3 ml.")
    status, result = run_import(file)
    assert (status, result["pages"][0]["text"]) == (0, "Fever\nGive 3 ml.")
    file.write_text("# Fever\n\nGive 4 ml.")
    status, result = run_import(file)
    assert status == 1 and "“fever” has been edited" in result["failed"][0]["reason"]
    assert Page.objects.get().draft.text == "Fever\nGive 3 ml."


def test_only_allowed_urls_are_fetched(run_import, document_servers):
    allowed, other = document_servers
    _, result = run_import(f"http://{allowed.host}/flu", f"http://{other.host}/flu")
    assert [page["title"] for page in result["pages"]] == ["Café"]
    assert "not an allowed host" in result["failed"][0]["reason"] and not other.received_headers


def test_pages_apply_to_each_pdf_alone(run_import, shared, tmp_path):
    (tmp_path / "a.md").write_text(FEVER)
    _, result = run_import(tmp_path, shared / "cases/inputs/rotavirus-45-degrees.pdf", "--pages", "2")
    assert [page["slug"] for page in result["pages"]] == ["fever"]
    assert "no page 2" in result["failed"][0]["reason"]


def test_uploads_that_share_only_a_name_are_separate_pages(db):
    editor, section = Staff().editor, Section.objects.first()
    outcomes = [
        import_page(editor, section, Source("a.md", text.encode(), "a.md"))[1]
        for text in ("# Flu\nRest.", "# Cough\nRest.", "# Flu\nDrink.", f"# {'long ' * 50}\nRest.")
    ]
    assert outcomes == ["created", "created", "updated", "created"]
    assert Page.objects.get(slug="a").draft.text.startswith("a\nlong long")


def test_concurrent_repeats_make_one_page(transactional_db):
    editor = Staff().editor

    def import_once(_):
        try:
            return import_page(editor, Section.objects.first(), Source("a.md", FEVER.encode(), "a.md"))[1]
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(import_once, range(3))) == ["created", "unchanged", "unchanged"]


def test_several_files_import_from_the_page_list(open_tab, tmp_path):
    staff = Staff()
    tab = open_tab(staff.editor)
    texts = {"fever.md": FEVER, "<i>bad.docx": "x", "cough.txt": "# &lt;b&gt;Cough\nRest."}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    tab.goto(reverse("admin:pages_page_changelist"))
    tab.get_by_role("link", name="Import files").click()
    tab.get_by_label("Files").set_input_files([tmp_path / name for name in texts])
    tab.get_by_role("button", name="Import").dblclick()
    expect(tab.locator("#import-status")).to_have_text("2 imported, 1 failed.", timeout=60_000)
    fever, bad, cough = tab.locator("#import-results > li").all_inner_texts()
    assert all(
        text in fever for text in ("New page", "“5²”: This raised text", "struck-through text: “daily”")
    )
    assert "<i>bad.docx was not imported" in bad and "not a Word file" in bad
    assert cough.startswith("<b>Cough")

    tab.reload()
    expect(tab.locator("#recent-imports > li")).to_have_count(2)
    tab.goto(tab.get_by_role("link", name="Fever").get_attribute("href"))
    expect(tab.get_by_text("Left out struck-through text: “daily”.")).to_be_visible()
    assert Page.objects.count() == 2
