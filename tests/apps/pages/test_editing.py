"""The admin's screens for pages, through their URLs."""

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from PIL import Image

from apps.dictionary.models import Signer
from apps.pages.actions.add_picture import add_picture
from apps.pages.actions.publish import publish_revision
from apps.pages.models import AllowedHost, Page, Picture
from tests.support.page_editor import get_admin_url, make_photo
from tests.support.staff import PAGE


def build_form_data(page, **changes):
    """Return the editor's POST data for `page`, with `changes` applied."""
    settings = {"section": page.section_id, "slug": page.slug, "signer": ""}
    initial = {f"initial-{name}": value for name, value in settings.items()}
    return settings | initial | {"base": page.draft_id, "title": "New", "body": "[]"} | changes


def test_each_role_gets_only_its_own_screens(people):
    page = people.create_page()
    picture = add_picture(people.editor, make_photo())
    read_urls = [
        get_admin_url("page_changelist"),
        get_admin_url("page_change", page.pk),
        get_admin_url("page_history", page.pk),
    ]
    read_urls.append(get_admin_url("page_picture", picture.pk))
    write_urls = [
        get_admin_url("page_add"),
        get_admin_url("page_change", page.pk),
        get_admin_url("page_history", page.pk),
    ]
    write_urls += [
        get_admin_url("page_read"),
        get_admin_url("page_upload"),
        get_admin_url("allowedhost_add"),
        get_admin_url("section_add"),
    ]
    outsider = people.get_client(User.objects.create_user("no-role", is_staff=True))
    for client, read_status, write_status in [
        (Client(), 302, 302),
        (outsider, 403, 403),
        (people.get_client(people.interpreter), 200, 403),
    ]:
        assert {client.get(address).status_code for address in read_urls} == {read_status}
        assert {client.post(address, build_form_data(page)).status_code for address in write_urls} == {
            write_status
        }
        assert client.post(get_admin_url("page_outline")).status_code == read_status
    assert "page-form" not in people.get_client(people.interpreter).get(read_urls[1]).text
    assert people.get_client(people.editor).get(get_admin_url("allowedhost_changelist")).status_code == 403
    assert page.revisions.count() == 1


def test_an_administrator_allows_a_host_however_it_is_typed(people):
    client = people.get_client(people.administrator)
    for name in ["HTTPS://Example.org/health", "example.org", "example.org:8443", "*.example.org", "a b"]:
        client.post(get_admin_url("allowedhost_add"), {"name": name})
    assert sorted(AllowedHost.objects.values_list("name", flat=True)) == ["example.org", "example.org:8443"]


def test_only_a_page_that_is_not_live_can_be_deleted(people):
    live, draft = people.create_page(), people.create_page()
    publish_revision(people.editor, live.draft)
    for page in (live, draft):
        people.get_client(people.administrator).post(get_admin_url("page_delete", page.pk), {"post": "yes"})
    assert list(Page.objects.all()) == [live]


def test_a_refused_save_changes_nothing(people):
    page, other = people.create_page(), people.create_page()
    client = people.get_client(people.editor)
    for change in [
        *({"slug": other.slug}, {"title": ""}, {"base": ""}, {"cover": 99999}),
        *({"body": "{"}, {"body": "[1]"}, {"wordings": "[1]"}, {"signed_parts": "[[]]"}),
    ]:
        response = client.post(get_admin_url("page_change", page.pk), build_form_data(page, **change))
        assert (response.status_code, bool(response.json()["error"])) == (400, True), change
    assert page.revisions.count() == 1


def test_the_list_shows_progress_in_a_fixed_number_of_queries(staff):
    client = staff.get_client(staff.editor)
    page = staff.create_published_page("# Water\n\nDrink water.")
    staff.edit_page(page, "# Water\n\nDrink clean water.")
    with CaptureQueriesContext(connection) as one:
        assert "1 of 2 approved" in client.get(get_admin_url("page_changelist")).text
    count = len(one)
    for _ in range(4):
        staff.create_page()
    with CaptureQueriesContext(connection) as five:
        client.get(get_admin_url("page_changelist"))
    assert len(five) == count
    assert list(
        client.get(get_admin_url("page_changelist"), {"state": "changed"}).context["cl"].result_list
    ) == [page]

    client.post(get_admin_url("page_change", page.pk), build_form_data(page))
    page.refresh_from_db()
    assert (page.draft.title, page.signer) == ("New", Signer.objects.get())


def test_a_revision_is_compared_and_restored(people):
    page = people.create_page()
    first = page.draft
    second = people.edit_page(page, PAGE.replace("reads.", r"\<b>sings."))
    client, history = people.get_client(people.editor), get_admin_url("page_history", page.pk)
    assert "The child <del>reads.</del><ins>&lt;b&gt;sings.</ins>" in client.get(history).text
    assert client.get(history, {"revision": people.create_page().draft_id}).status_code == 404

    stale = client.post(f"{history}?revision={first.pk}", {"base": first.pk}, follow=True)
    assert "Nothing was restored" in stale.text
    client.post(f"{history}?revision={first.pk}", {"base": second.pk})
    page.refresh_from_db()
    assert (page.draft.body, page.revisions.count()) == (first.body, 3)


def test_a_picture_is_kept_upright_small_and_without_its_metadata(people):
    def upload_picture(data):
        file = SimpleUploadedFile("a.jpg", data)
        return people.get_client(people.editor).post(get_admin_url("page_upload"), {"file": file}).json()

    assert upload_picture(make_photo()) == upload_picture(make_photo())
    with Image.open(Picture.objects.get().path) as stored:
        assert (stored.format, stored.size, dict(stored.getexif())) == ("WEBP", (800, 1600), {})
    for invalid_data in (b"<svg/>", make_photo()[:900]):
        assert "not a complete JPEG" in upload_picture(invalid_data)["error"]
