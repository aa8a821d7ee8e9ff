"""Saves that meet other saves, a scheduled publication or a flag, through the admin's URLs."""

import json
import re
from importlib import import_module
from uuid import uuid4

import pytest
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission, User
from django.urls import reverse

from apps.api.tokens import issue_token
from apps.dictionary.models import Region, Signer
from apps.pages.actions.add_picture import add_picture
from apps.pages.actions.publish import publish_when_approved
from apps.pages.actions.save_draft import Content, create_page
from apps.pages.models import Notice, Page, Section
from sanketvaani.engine.documents.diff import format_body_lines
from sanketvaani.engine.documents.markdown import read_markdown
from tests.support.page_editor import get_admin_url, make_photo
from tests.support.submissions import run_twice_concurrently

TEXT = "Give 5 ml.\n\nRest in bed.\n\n## Food\n\nEat rice.\n\n## Water\n\nDrink often."
FLAGGED_BODY = [{"type": "paragraph", "text": ["Tilt to ", {"text": "450", "uncertain": "A <raised> zero."}]}]


@pytest.fixture
def people(people):
    """Add two more editors to the shared fixture."""
    people.asha, people.ravi = (
        User.objects.create(username=name, is_staff=True) for name in ("asha", "ravi")
    )
    Group.objects.get(name="Editor").user_set.add(people.asha, people.ravi)
    return people


@pytest.fixture
def page(people):
    return people.create_page(f"# Fever\n\n{TEXT}")


def open_editor(people, user, page):
    """Return a function that submits the editor's form as it stands now, with some fields changed."""
    page.refresh_from_db()
    client, draft = people.get_client(user), page.draft
    settings = {name: page.serializable_value(name) or "" for name in ("section", "slug", "signer", "region")}
    fields = settings | {f"initial-{name}": value for name, value in settings.items()}
    fields |= {"base": draft.pk, "title": draft.title, "summary": draft.summary}
    fields |= {name: json.dumps(getattr(draft, name)) for name in ("body", "signed_parts", "wordings")}

    def submit_form(text=None, **changes):
        if text:
            changes["body"] = json.dumps(read_markdown(text).body)
        response = client.post(get_admin_url("page_change", page.pk), fields | changes)
        page.refresh_from_db()
        return response

    return submit_form


def resolve_conflicts(html, keep="mine"):
    return {"conflicts": re.search(r'name="conflicts" value="([^"]*)"', html)[1], "keep": keep}


def get_lines(page):
    return list(format_body_lines(page.draft.body))


def get_admin_home(people, user):
    return people.get_client(user).get(reverse("admin:index")).text


def get_audit_trail():
    return list(LogEntry.objects.order_by("pk").values_list("change_message", flat=True))


def test_edits_to_different_parts_merge(people, page):
    mine, theirs = (open_editor(people, user, page) for user in (people.editor, people.asha))
    cover = add_picture(people.asha, make_photo()).pk
    theirs(
        TEXT.replace("5 ml", "6 ml"),
        title="High fever",
        cover=cover,
        slug="hot",
        wordings='{"Eat rice.": "Eat."}',
    )
    response = mine(TEXT.replace("in bed", "at home"), summary="Care.", signed_parts='["s-food"]')
    assert "merged with what asha saved" in response.client.get(response.json()["next"]).text
    assert Content.from_revision(page.draft) == Content(
        "High fever",
        "Care.",
        read_markdown(TEXT.replace("5 ml", "6 ml").replace("in bed", "at home")).body,
        cover,
        ["s-food"],
        {"Eat rice.": "Eat."},
    )
    assert (page.slug, Notice.objects.count()) == ("hot", 0)


def test_choices_of_different_signed_sections_merge(people, page):
    open_editor(people, people.editor, page)(signed_parts='["opening"]')
    mine, theirs = (open_editor(people, user, page) for user in (people.editor, people.asha))
    theirs(signed_parts='["s-food"]')
    mine(signed_parts='["opening", "s-water"]')
    assert page.draft.signed_parts == ["s-food", "s-water"]


def test_a_conflict_shows_every_save_and_overwriting_notifies_each_author(people, page):
    mine = open_editor(people, people.editor, page)
    open_editor(people, people.asha, page)(TEXT.replace("5 ml", "<b>6 ml".replace("<", r"\<")))
    ashas_revision = page.draft
    their_text = TEXT.replace("5 ml", r"\<b>6 ml").replace("rice", "dal")
    open_editor(people, people.ravi, page)(their_text)
    open_editor(people, people.administrator, page)(their_text.replace("often", "hourly"))

    my_text = TEXT.replace("5 ml", "7 ml").replace("rice", "roti")
    response = mine(my_text)
    html = response.json()["conflicts"]
    assert (response.status_code, page.draft.author) == (409, people.administrator)
    assert re.findall(r"<ins>(.*?)</ins>", html) == ["&lt;b&gt;6", "7", "dal.", "roti."]
    assert re.findall(r"Theirs: (\w+)", html) == ["asha", "ravi"]
    all_changes = response.client.get(re.search(r'href="([^"]+)"', html)[1].replace("&amp;", "&")).text
    assert re.findall(r"<ins>(.*?)</ins>", all_changes) == ["&lt;b&gt;6", "dal.", "hourly."]

    assert mine(my_text, **resolve_conflicts(html)).status_code == 200
    assert page.draft.body == read_markdown(my_text.replace("often", "hourly")).body
    assert {notice.recipient for notice in Notice.objects.all()} == {people.asha, people.ravi}
    home = get_admin_home(people, people.asha)
    assert (
        "editor saved over your changes to “Fever”. Paragraph: “Give &lt;b&gt;6 ml.” is now “Give 7 ml.”"
        in home
    )
    assert f"?revision={page.draft_id}&amp;against={ashas_revision.pk}" in home


def test_a_notice_stays_until_its_recipient_dismisses_it(people, page):
    mine = open_editor(people, people.editor, page)
    open_editor(people, people.asha, page)(title="Theirs")
    mine(title="Mine", **resolve_conflicts(mine(title="Mine").json()["conflicts"]))
    form = {"notice": Notice.objects.get().pk, "next": "//example.org/"}
    for user, is_still_shown in [(people.ravi, True), (people.asha, False), (people.asha, False)]:
        assert people.get_client(user).post(get_admin_url("page_dismiss_notice"), form).url == reverse(
            "admin:index"
        )
        assert ("saved over your changes" in get_admin_home(people, people.asha)) == is_still_shown


def test_keeping_theirs_saves_my_other_edits(people, page):
    mine = open_editor(people, people.editor, page)
    open_editor(people, people.asha, page)(TEXT.replace("5 ml", "6 ml"), slug="theirs")
    my_text = TEXT.replace("5 ml", "7 ml").replace("in bed", "at home")
    mine(my_text, slug="mine", **resolve_conflicts(mine(my_text, slug="mine").json()["conflicts"], "theirs"))
    assert (get_lines(page)[:2], page.slug) == (["Give 6 ml.", "Rest at home."], "theirs")
    assert not Notice.objects.exists()


def test_a_third_save_during_a_conflict_is_not_lost(people, page):
    mine = open_editor(people, people.editor, page)
    open_editor(people, people.asha, page)(TEXT.replace("5 ml", "6 ml"))
    my_text = TEXT.replace("5 ml", "7 ml")
    resolution = resolve_conflicts(mine(my_text).json()["conflicts"])
    open_editor(people, people.ravi, page)(TEXT.replace("5 ml", "8 ml"))
    response = mine(my_text, **resolution)
    assert (response.status_code, get_lines(page)[0]) == (409, "Give 8 ml.")
    assert response.json()["error"].startswith("asha, ravi saved this page")

    open_editor(people, people.ravi, page)(TEXT.replace("5 ml", "8 ml").replace("in bed", "at home"))
    mine(my_text, **resolve_conflicts(response.json()["conflicts"]))
    assert get_lines(page)[:2] == ["Give 7 ml.", "Rest at home."]


@pytest.mark.parametrize("name", ["slug", "section", "signer", "region"])
def test_two_changes_to_a_setting_conflict(people, page, name):
    their_value, my_value = (
        {
            "slug": label,
            "section": Section.objects.create(name=label, slug=label).pk,
            "signer": Signer.objects.create(name=label).pk,
            "region": Region.objects.create(name=label).pk,
        }[name]
        for label in ("chosen-by-asha", "chosen-by-editor")
    )
    mine = open_editor(people, people.editor, page)
    open_editor(people, people.asha, page)(**{name: their_value})
    html = mine(**{name: my_value}).json()["conflicts"]
    assert ("Theirs: asha" in html, page.serializable_value(name)) == (True, their_value)
    mine(**{name: my_value}, **resolve_conflicts(html))
    assert page.serializable_value(name) == my_value
    assert "“chosen-by-asha” is now “chosen-by-editor”" in get_admin_home(people, people.asha)


def test_changing_a_sentence_conflicts_with_its_new_plainer_wording(people, page):
    mine = open_editor(people, people.editor, page)
    open_editor(people, people.asha, page)(wordings='{"Give 5 ml.": "Give one spoon."}')
    my_text = TEXT.replace("5 ml", "7 ml")
    html = mine(my_text).json()["conflicts"]
    mine(my_text, **resolve_conflicts(html))
    assert (get_lines(page)[0], page.draft.wordings) == ("Give 7 ml.", {})
    assert "“Give one spoon.” is gone" in Notice.objects.get(recipient=people.asha).text


def test_a_repeated_save_adds_nothing(people, page):
    mine = open_editor(people, people.editor, page)
    assert [mine(f"{TEXT}\n\nSleep.", slug="hot").status_code for _ in range(2)] == [200, 200]
    assert (page.revisions.count(), get_lines(page).count("Sleep.")) == (2, 1)


def test_a_restore_from_a_stale_screen_merges_or_shows_its_conflicts(people, page):
    history_url = f"{get_admin_url('page_history', page.pk)}?revision={page.draft_id}"
    open_editor(people, people.editor, page)(TEXT.replace("5 ml", "6 ml"))
    client, form = people.get_client(people.editor), {"base": page.draft_id}
    open_editor(people, people.asha, page)(TEXT.replace("5 ml", "8 ml").replace("in bed", "at home"))
    response = client.post(history_url, form)
    assert (response.status_code, "Theirs: asha" in response.text) == (409, True)
    client.post(history_url, form | resolve_conflicts(response.text))
    page.refresh_from_db()
    assert get_lines(page)[:2] == ["Give 5 ml.", "Rest at home."]
    assert Notice.objects.get().recipient == people.asha


def test_a_new_page_is_made_once_however_its_form_is_repeated(transactional_db, people):
    form = {"section": Section.objects.first().pk, "title": "Fever", "creation_key": uuid4()}
    clients = [people.get_client(people.editor) for _ in range(3)]
    responses = run_twice_concurrently(lambda: clients.pop().post(get_admin_url("page_add"), form))
    # The form is reloaded and filled in again. Then the first one is sent again after more typing.
    for changes in [{"creation_key": uuid4()}, {"summary": "Care.", "slug": "hot"}]:
        responses.append(clients[0].post(get_admin_url("page_add"), form | changes))
    page = Page.objects.get()
    assert {response.json()["next"] for response in responses} == {get_admin_url("page_change", page.pk)}
    assert (page.slug, page.draft.summary, page.revisions.count()) == ("hot", "Care.", 2)

    section = page.section
    pages = run_twice_concurrently(lambda: create_page(people.editor, section, Content("Cough")))
    assert {page.slug for page in pages} == {"cough", "cough-2"}


def test_an_edit_that_cancels_a_scheduled_publication_tells_both_users(people, page):
    publish_when_approved(people.asha, scheduled := page.draft)
    editor_html = people.get_client(people.editor).get(get_admin_url("page_change", page.pk)).text
    assert "asha scheduled this page to be published once approved" in editor_html
    open_editor(people, people.editor, page)(slug="hot")
    assert page.waiting == scheduled

    open_editor(people, people.editor, page)(title="High fever")
    assert page.waiting is None
    assert f"Cancelled the scheduled publication of revision {scheduled.pk} by" in get_audit_trail()[-1]
    assert "Your save cancelled the scheduled publication" in get_admin_home(people, people.editor)
    assert "A save by editor cancelled the scheduled publication" in get_admin_home(people, people.asha)
    publish_when_approved(people.editor, page.draft)
    assert "cancelled" not in get_admin_home(people, people.asha)


def test_only_a_publisher_keeps_a_new_draft_scheduled(people, page):
    publish_when_approved(people.asha, page.draft)
    writer = User.objects.create(username="writer", is_staff=True)
    writer.user_permissions.set(Permission.objects.filter(codename__in=["view_page", "change_page"]))
    assert "keep_scheduled" not in people.get_client(writer).get(get_admin_url("page_change", page.pk)).text
    assert open_editor(people, writer, page)(title="Hot", keep_scheduled="on").status_code == 403

    open_editor(people, people.editor, page)(title="High fever", keep_scheduled="on")
    assert (page.waiting.title, page.scheduled_by, Notice.objects.count()) == ("High fever", people.editor, 0)
    open_editor(people, people.editor, page)(body=json.dumps(FLAGGED_BODY), keep_scheduled="on")
    assert (page.waiting, get_lines(page)[0][:7]) == (None, "Tilt to")
    assert "could not be kept for the new draft" in Notice.objects.get().text


def test_the_migration_finds_who_scheduled_a_page(people, page):
    publish_when_approved(people.asha, page.draft)
    Page.objects.update(scheduled_by=None)
    import_module("apps.pages.migrations.0007_fill_scheduled_by").fill_scheduled_by(apps, None)
    assert Page.objects.get().scheduled_by == people.asha


def test_the_api_reports_a_cancelled_publication_and_carries_flags(people, page, client):
    publish_when_approved(people.asha, scheduled := page.draft)
    headers = {"Authorization": f"Bearer {issue_token(people.editor, people.editor, 'A program')[1]}"}

    def patch_page(**fields):
        return client.patch(
            reverse("api:page-detail", args=[page.slug]), fields, "application/json", headers=headers
        )

    saved = patch_page(base=scheduled.pk, body=FLAGGED_BODY).json()
    assert saved["cancelled_publication"] == scheduled.pk
    assert saved["draft"]["body"][0]["text"][1] == FLAGGED_BODY[0]["text"][1]
    assert patch_page(base=scheduled.pk, summary="Late").status_code == 409
    assert (
        patch_page(base=saved["draft"]["revision"], markdown="Tilt to 45°").json()["cancelled_publication"]
        is None
    )
    assert get_audit_trail()[-1] == "Removed the flag on “450”: A <raised> zero."


def test_a_flag_is_stored_and_shown_to_staff_but_not_in_public_markup(people, page):
    open_editor(people, people.editor, page)(body=json.dumps(FLAGGED_BODY))
    assert [passage.get("uncertain") for passage in page.draft.passages] == [None, ["A <raised> zero."]]
    client = people.get_client(people.interpreter)
    for address in (get_admin_url("page_change", page.pk), get_admin_url("page_history", page.pk)):
        assert re.search(r"<mark[^>]*>450</mark>.*A &lt;raised&gt; zero", client.get(address).text)
    preview = client.get(reverse("public:preview", args=[page.draft_id])).text
    assert ("Tilt to 450" in preview, "raised" in preview) == (True, False)
