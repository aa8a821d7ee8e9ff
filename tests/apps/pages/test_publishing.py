"""Scheduled publication, signing on publication, and the events of each."""

import pytest
from django.urls import reverse

from apps.dictionary.importing.saving import reassign_recording
from apps.dictionary.models import Recording, Signer
from apps.pages.actions import publish
from apps.pages.models import Page, Request
from apps.pages.review_status import count_stages
from tests.support.jobs import run_jobs
from tests.support.review_decisions import EventLog, get_audit_messages
from tests.support.submissions import get_form_token


def save_permission(staff, permission):
    signer = Signer.objects.get(name="Practice figure")
    form = {"name": signer.name, "permission": permission, "terms": "On file"}
    url = reverse("admin:dictionary_signer_change", args=[signer.pk])
    assert staff.get_client(staff.administrator).post(url, form).status_code == 302


def move_to_licensed_signer(staff):
    signer = Signer.objects.create(name="Licensed", permission="licence", terms="CC BY", is_practice=True)
    for recording in Recording.objects.filter(clips__uses__isnull=False).distinct():
        reassign_recording(recording, signer)


def update_without_signal(staff):
    Signer.objects.update(permission="consent")
    publish.publish_ready_pages()


@pytest.mark.parametrize(
    "grant_permission",
    [lambda staff: save_permission(staff, "consent"), move_to_licensed_signer, update_without_signal],
    ids=["admin", "moved-recording", "periodic-check"],
)
def test_a_scheduled_page_goes_live_when_permission_is_recorded_last(staff, grant_permission):
    Signer.objects.update(permission="none")
    page = staff.create_page("# Help")
    staff.render_page(page)
    publish.publish_when_approved(staff.administrator, page.draft)
    staff.approve_all(page)
    assert not Page.objects.filter_live()
    log = EventLog()
    grant_permission(staff)
    assert list(Page.objects.filter_live()) == [page]
    assert log.pop_events() == [("help", "page.published")]
    assert get_audit_messages(page)[-1].startswith(f"Published revision {page.draft_id} as scheduled.")


def test_losing_permission_sends_video_pulled_for_each_live_page_that_loses_video(staff):
    for title in ("Help", "Water"):
        staff.create_published_page(f"# {title}")
    publish.publish_revision(staff.editor, staff.create_page("# School").draft)
    log = EventLog()
    save_permission(staff, "consent")
    assert log.pop_events() == []
    reassign_recording(
        Recording.objects.get(name="WATER"), Signer.objects.create(name="New", is_practice=True)
    )
    assert log.pop_events() == [("water", "video.pulled")]
    for _ in range(2):
        save_permission(staff, "none")
    assert log.pop_events() == [("help", "video.pulled")]


def test_text_published_at_once_is_sent_for_signing(staff, create_api_client):
    by_admin, by_api = staff.create_page("# Help"), staff.create_page("# Water")
    form = {"step": "publish", "revision": by_admin.draft_id}
    staff.get_client(staff.editor).post(reverse("pages:signing", args=[by_admin.pk]), form)
    create_api_client(staff.editor).post("/api/v1/pages/water/publish/", {"revision": by_api.draft_id})
    run_jobs()
    assert [count_stages(page.draft) for page in (by_admin, by_api)] == [{"in-review": 1}] * 2


def test_a_step_that_changes_nothing_sends_no_event_and_writes_no_audit_entry(staff):
    page, log = staff.create_page("# Help"), EventLog()
    publish.unpublish_page(staff.editor, page)
    for _ in range(2):
        publish.publish_when_approved(staff.editor, page.draft)
    publish.unpublish_page(staff.editor, page)
    assert log.pop_events() == []
    for _ in range(2):
        staff.render_page(page)
    staff.approve_all(page)
    staff.render_page(page)
    assert log.pop_events() == [("help", "page.approved"), ("help", "request.ready")]
    for step in (publish.publish_revision, publish.publish_revision, publish.publish_when_approved):
        step(staff.editor, page.draft)
    stale = Page.objects.get()
    for each in (page, stale):
        publish.unpublish_page(staff.editor, each)
    assert log.pop_events() == [("help", "page.published"), ("help", "page.unpublished")]
    verbs = [message.split()[0] for message in get_audit_messages(page) if "Requested" not in message]
    assert verbs == ["Saved", "Asked", "Cancelled", "Approved", "Published", "Unpublished."]


def test_a_request_that_is_held_again_sends_no_second_event(staff):
    page, log = staff.create_page("# Milk"), EventLog()
    assert [staff.render_page(page).state for _ in range(2)] == ["needs-signs"] * 2
    assert log.pop_events() == [("milk", "request.needs-signs")]


def test_a_repeated_submission_of_the_signing_screen_makes_one_request(staff):
    page, client = staff.create_page("# Help"), staff.get_client(staff.editor)
    url = reverse("pages:signing", args=[page.pk])
    form = get_form_token(client, url) | {"step": "request", "revision": page.draft_id}
    for _ in range(2):
        client.post(url, form)
        run_jobs()
    assert Request.objects.count() == 1
