"""What blocks an approval, and which viewers' reports it closes."""

from dataclasses import replace

import pytest
from django.urls import reverse

from apps.pages import planning
from apps.pages.actions.publish import publish_revision
from apps.pages.actions.save_draft import Content, save_draft
from apps.pages.models import Page, Report
from apps.pages.review_queue import get_pages_to_review
from apps.signing.models import Approval
from sanketvaani.errors import InputError
from tests.support.review_client import REASON, ReviewClient, build_body, create_flagged_page
from tests.support.review_decisions import EventLog, get_audit_messages, get_public_glosses

DOSE, WRONG_DOSE = "Take 1 tablet.", "Take 2 tablets."


def confirm_text(staff, page):
    return save_draft(staff.editor, page, Content.from_revision(page.draft, body=build_body(False)))


def test_uncertain_text_blocks_approval_and_publishing_until_it_is_confirmed(staff, create_api_client):
    page = create_flagged_page(staff)
    staff.render_page(page)
    review_client = ReviewClient(staff, page, "Take 2 medicine.")
    assert review_client.line["uncertain"] == [REASON]
    assert REASON in review_client.post_decision("approve", reason="It looks right.")
    for step in ("publish", "publish-when-approved"):
        response = create_api_client(staff.editor).post(
            f"/api/v1/pages/help/{step}/", {"revision": page.draft_id}
        )
        assert response.status_code == 400 and REASON in response.json()["detail"]
    screen = staff.get_client(staff.editor).get(reverse("pages:signing", args=[page.pk])).text
    assert REASON in screen and "confirms them in the editor" in screen and 'value="publish"' not in screen
    assert not Approval.objects.exists() and not Page.objects.filter_live()

    publish_revision(staff.editor, confirm_text(staff, page))
    assert review_client.post_decision("approve") is None
    assert get_public_glosses(page, "Take 2 medicine.")


def test_uncertain_text_outside_the_signed_parts_blocks_publishing(staff):
    with pytest.raises(InputError, match="uncertain text"):
        publish_revision(staff.editor, create_flagged_page(staff, signed_parts=[]).draft)


@pytest.mark.parametrize("is_approved_first", [True, False], ids=["remembered", "shared"])
def test_a_flagged_line_takes_another_pages_approval_only_once_confirmed(staff, is_approved_first):
    if is_approved_first:
        staff.create_published_page("# Water\n\nTake 2 medicine.")
    page = staff.create_page("# Help\n\nTake 2 medicine.")
    publish_revision(staff.editor, page.draft)
    save_draft(staff.editor, page, Content.from_revision(page.draft, body=build_body(True)))
    staff.render_page(page)
    if not is_approved_first:
        staff.create_published_page("# Water\n\nTake 2 medicine.")
    assert get_public_glosses(page, "Take 2 medicine.") is None
    confirm_text(staff, page)
    assert get_public_glosses(page, "Take 2 medicine.")


def create_wrong_dose_page(staff):
    page = staff.create_page(f"# Help\n\n{DOSE}", wordings={DOSE: WRONG_DOSE})
    Page.objects.update(spelling_allowed=True)
    staff.render_page(page)
    return page


def get_meaning_messages(plan):
    return [problem["message"] for problem in plan["problems"] if problem["code"] == "meaning"]


def test_a_plainer_wording_with_another_dose_blocks_even_after_a_correction(staff):
    page = create_wrong_dose_page(staff)
    review_client = ReviewClient(staff, page, DOSE)
    (message,) = get_meaning_messages(page.lines.get(text=DOSE).video.plan)
    assert "1" in message and "2" in message
    assert get_meaning_messages(review_client.line["plan"]) == [message]
    review_client.post_correction({"gloss": "YOU"}, {"token": 0}, {"token": 1}, {"token": 2})
    assert message in get_meaning_messages(page.lines.get(text=DOSE).video.plan)
    assert "give your reason" in review_client.post_decision("approve")


def test_a_video_planned_without_the_wording_check_blocks_too(staff, monkeypatch):
    plan_wordings = planning.plan_wordings

    def plan_unchecked(wordings, *arguments):
        return plan_wordings([replace(wording, original="") for wording in wordings], *arguments)

    monkeypatch.setattr(planning, "plan_wordings", plan_unchecked)
    page = create_wrong_dose_page(staff)
    review_client = ReviewClient(staff, page, DOSE)
    assert not page.lines.get(text=DOSE).video.stored_plan.blocking_problems
    (message,) = get_meaning_messages(review_client.line["plan"])
    assert "give your reason" in review_client.post_decision("approve")
    assert review_client.post_decision("approve", reason="The doctor changed the dose.") is None
    assert message in get_audit_messages(page)[-1]


def test_approving_closes_only_the_reports_that_were_shown_and_repeats_nothing(staff):
    page = staff.create_page("# Help")
    staff.render_page(page)
    review_client, log, line = ReviewClient(staff, page, "Help"), EventLog(), page.lines.get()
    shown, _ = (Report.objects.create(line=line, message=message) for message in ("Shown", "Later"))
    for _ in range(2):
        assert review_client.post_decision("approve", reports=[shown.pk]) is None
    assert [report["message"] for report in review_client.response_json["line"]["reports"]] == ["Later"]
    assert Approval.objects.count() == 1 and log.pop_events() == [("help", "page.approved")]
    assert [message.split()[0] for message in get_audit_messages(page)[2:]] == ["Approved", "Closed"]
    assert "list of report ids" in review_client.post_decision("approve", reports="all")


def test_a_report_on_a_held_sentence_can_be_closed(staff):
    page = staff.create_page("# Milk")
    assert staff.render_page(page).state == "needs-signs"
    Report.objects.create(line=page.lines.get())
    signing_screen = staff.get_client(staff.interpreter).get(reverse("pages:signing", args=[page.pk])).text
    assert reverse("pages:review", args=[page.pk]) in signing_screen
    assert ReviewClient(staff, page, "Milk").post_decision("close-reports") is None
    assert get_pages_to_review() == []
