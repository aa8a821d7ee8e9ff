"""Signing requests, estimates, wanted signs and publishing."""

import pytest
from django.contrib.admin.models import LogEntry
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from apps.core.models import AuditAction
from apps.dictionary.models import EnglishWord, Sense, Signer
from apps.jobs.models import Job
from apps.pages import wanted_list
from apps.pages.actions import publish, request_signing
from apps.pages.actions.rerender import use_new_signs
from apps.pages.actions.save_draft import Content, save_draft
from apps.pages.models import Page
from apps.pages.playlist import ensure_playlist_file, get_preview_playlist, get_public_playlist
from apps.pages.rendering import render_request
from apps.pages.review_status import count_stages
from apps.pages.samples import create_initial_content
from tests.support.jobs import run_jobs
from tests.support.staff import PAGE
from tests.support.videos import decode_frames


def get_public_status(page):
    """Map the text of each live passage to whether it has a public video."""
    page.refresh_from_db()
    return {item.text: bool(item.video) for item in get_public_playlist(page).items}


def test_the_estimate_is_close_and_names_what_would_be_spelled(staff):
    page = staff.create_page(PAGE + " Drink milk. The child drinks milk.")
    request_signing.request_estimate(staff.editor, page.draft)
    run_jobs()
    page.draft.refresh_from_db()
    estimate = page.draft.estimate
    assert (estimate["spelled"], estimate["too_much_spelling"]) == ([["MILK", 2]], False)
    staff.render_page(page)
    assert estimate["seconds"] == pytest.approx(get_preview_playlist(page.draft).seconds, rel=0.2)


def test_a_request_that_is_mostly_spelled_is_held(staff):
    page = staff.create_page("# Milk\n\nBoil milk.")
    assert staff.render_page(page).state == "needs-signs"
    assert count_stages(page.draft) == {"unsigned": 2}
    assert [(row["gloss"], row["total"], row["held"]) for row in wanted_list.get_wanted_signs()] == [
        ("MILK", 2, 1),
        ("BOIL", 1, 1),
    ]
    assert list(wanted_list.get_held_pages()) == [page]
    with pytest.raises(PermissionDenied):
        request_signing.allow_spelling(staff.editor, page)
    request_signing.allow_spelling(staff.interpreter, page)
    run_jobs()
    assert count_stages(page.draft) == {"in-review": 2}
    assert not wanted_list.get_held_pages()


def test_a_new_sign_is_offered_to_the_pages_that_spell_it(staff):
    page = staff.create_published_page(PAGE + " Drink milk.")
    assert not wanted_list.get_pages_with_new_signs()
    EnglishWord.objects.create(sense=Sense.objects.get(gloss__name="WATER"), text="MILK")
    assert list(wanted_list.get_pages_with_new_signs()) == [page] and not wanted_list.get_wanted_signs()
    assert "gains MILK" in staff.get_client(staff.editor).get(reverse("pages:wanted")).text
    before = get_public_playlist(page).version
    use_new_signs(staff.editor, page)
    run_jobs()
    assert count_stages(page.draft) == {"approved": 5, "in-review": 1}
    assert get_public_playlist(page).version == before
    assert not wanted_list.get_pages_with_new_signs()


def test_an_edit_is_a_draft_and_urgent_text_takes_down_only_what_changed(staff, settings):
    page = staff.create_published_page()
    before = get_public_playlist(page)
    staff.edit_page(page, PAGE.replace("Drink clean water.", "Do not drink water. Help."))
    page.refresh_from_db()
    assert get_public_playlist(page) == before
    publish.publish_revision(staff.editor, page.draft)
    assert [text for text, signed in get_public_status(page).items() if not signed] == [
        "Do not drink water.",
        "Help.",
    ]
    playlist = get_public_playlist(page)
    for rendition in settings.PROFILE.renditions:
        frames = list(decode_frames(ensure_playlist_file(playlist, rendition)))
        assert len(frames) == round(playlist.seconds * 25)
        dark = [index / 25 for index, frame in enumerate(frames) if frame[-20, 20].max() < 80]
        assert (dark[0], dark[-1]) == pytest.approx((playlist.items[1].start, playlist.items[2].end - 0.04))

    assert staff.render_page(page).job.result == {"made": 2, "remembered": 0, "kept": 4}
    assert not get_public_status(page)["Help."]
    staff.approve_all(page)
    assert all(get_public_status(page).values())


def test_a_plainer_wording_is_what_is_signed_and_needs_its_own_approval(staff):
    page = staff.create_published_page()
    publish.publish_revision(
        staff.editor,
        save_draft(
            staff.editor, page, Content.from_revision(page.draft, wordings={"Wash hands.": "Clean hands."})
        ),
    )
    staff.render_page(page)
    assert not get_public_status(page)["Wash hands."]
    assert set(page.lines.get(wording="Clean hands.").video.plan["glosses"]) == {"CLEAN", "HAND"}


def test_only_the_chosen_parts_are_signed(staff):
    page = staff.create_published_page(summary="Drink water.", signed_parts=["summary"])
    assert get_public_status(page) == {"Clean water": True, "Drink water.": True}


def test_an_item_under_do_not_keeps_its_not(staff):
    page = staff.create_page("# Water\n\nDo not:\n\n- drink water\n- wash hands")
    staff.render_page(page)
    assert page.lines.get(text="drink water").video.plan["glosses"] == ["WATER", "DRINK", "NOT"]


def test_approvals_are_reused_on_other_pages(staff):
    staff.create_published_page()
    other = staff.create_page("# Help\n\nWash hands.")
    assert staff.render_page(other).job.result == {"made": 1, "remembered": 1, "kept": 0}
    assert count_stages(other.draft) == {"approved": 1, "in-review": 1}


def test_a_page_goes_live_with_its_last_approval_unless_it_is_edited_first(staff):
    page = staff.create_page()
    staff.render_page(page)
    publish.publish_when_approved(staff.editor, page.draft)
    assert not Page.objects.filter_live()
    staff.approve_all(page)
    assert all(get_public_status(page).values())

    publish.publish_when_approved(staff.editor, staff.edit_page(page, PAGE + " Help."))
    staff.render_page(page)
    staff.edit_page(page, PAGE + " Help. Take medicine.")
    staff.approve_all(page)
    assert "Help." not in get_public_status(page)


def test_nothing_is_public_without_the_signers_consent(staff):
    page = staff.create_published_page()
    Signer.objects.update(permission=Signer.Permission.NONE)
    assert not any(get_public_status(page).values())
    assert (
        "no consent or licence on record"
        in staff.get_client(staff.editor).get(reverse("pages:signing", args=[page.pk])).text
    )


def test_a_cancelled_request_keeps_what_it_made_and_a_retry_makes_the_rest(staff):
    page = staff.create_page()
    request = request_signing.request_signing(staff.editor, page)
    assert request_signing.request_signing(staff.editor, page) == request

    def cancel_midway(done, total, note):
        if done and request_signing.cancel_request(staff.editor, request):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        render_request(cancel_midway, request.pk)
    assert request_signing.retry_request(staff.editor, request)
    run_jobs()
    assert Job.objects.get(pk=request.job_id).result == {"made": 1, "remembered": 0, "kept": 4}


def test_a_button_acts_only_on_the_text_that_was_on_screen(staff):
    page = staff.create_page()
    seen = page.draft_id
    staff.edit_page(page, PAGE + " Help.")
    url = reverse("pages:signing", args=[page.pk])
    assert (
        "has been edited"
        in staff.get_client(staff.editor).post(url, {"step": "publish", "revision": seen}, follow=True).text
    )
    assert (
        staff.get_client(staff.interpreter)
        .post(url, {"step": "publish", "revision": page.draft_id})
        .status_code
        == 403
    )
    assert not Page.objects.filter_live()


def test_every_decision_is_in_the_audit_trail(staff):
    publish.unpublish_page(staff.editor, staff.create_published_page("# Help"))
    trail = [
        (entry.user.username, entry.change_message.split()[0]) for entry in LogEntry.objects.order_by("id")
    ]
    assert trail == [
        ("editor", "Saved"),
        ("editor", "Requested"),
        ("interpreter", "Approved"),
        ("editor", "Published"),
        ("editor", "Unpublished."),
    ]
    assert list(AuditAction.objects.order_by("entry_id").values_list("code", flat=True)) == [
        "page.save_draft",
        "request.create",
        "sentence.approve",
        "page.publish",
        "page.unpublish",
    ]
    assert (
        "Unpublished."
        in staff.get_client(staff.administrator).get(reverse("admin:admin_logentry_changelist")).text
    )


def test_a_new_site_gets_sample_pages_once_queued_after_its_signs(db, admin_user, settings, tmp_path):
    settings.TEST_DATA = tmp_path
    create_initial_content(None)
    create_initial_content(None)
    assert Page.objects.count() == 3 and not Page.objects.filter_live()
    jobs = [(job.task.rpartition(".")[2], job.cluster) for job in Job.objects.order_by("id")]
    assert jobs == [("import_practice", "cpu")] + [("render_request", "cpu")] * 3
