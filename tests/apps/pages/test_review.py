"""Correcting and approving sentences through the review screen's requests."""

import pytest
from django.urls import reverse

from apps.dictionary.models import Clip, Recording, Sense, Sentence
from apps.pages.admin_views.forms import parse_decision
from apps.pages.models import Report
from apps.pages.playlist import get_public_playlist
from apps.pages.review_queue import build_review_queue, get_pages_to_review
from apps.pages.review_status import count_stages
from apps.signing.models import Approval
from sanketvaani.errors import InputError
from tests.support.clip_factories import get_clip
from tests.support.jobs import run_jobs
from tests.support.review_client import ReviewClient
from tests.support.staff import PAGE


def test_glosses_are_reordered_added_removed_and_spelled(staff):
    review_client = ReviewClient(staff, staff.create_published_page(), "Drink clean water.")
    assert review_client.line["plan"]["glosses"] == ["WATER", "CLEAN", "DRINK"]
    tokens, _ = review_client.post_correction(
        {"gloss": "you"}, {"token": 2}, {"token": 0, "choice": "spell"}, {"gloss": "2"}
    )
    assert tokens == [("YOU", "sign"), ("DRINK", "sign"), ("WATER", "spelled"), ("2", "number")]
    assert review_client.post_correction()[0] == [("WATER", "sign"), ("CLEAN", "sign"), ("DRINK", "sign")]


def test_a_correction_is_not_public_until_it_is_approved(staff):
    page = staff.create_published_page()
    review_client, before = ReviewClient(staff, page, "Wash hands."), get_public_playlist(page).version
    approved = review_client.line["video"]
    review_client.post_correction({"token": 1}, {"token": 0})
    assert review_client.line["stage"] == "in-review" and get_public_playlist(page).version == before
    assert "has changed since you opened it" in review_client.post_decision("approve", video=approved)
    assert review_client.post_decision("approve") is None
    assert get_public_playlist(page).version != before
    assert review_client.post_decision("withdraw") is None
    assert [item.text for item in get_public_playlist(page).items if not item.video] == ["Wash hands."]


def test_undoing_a_correction_restores_the_approved_video(staff):
    page = staff.create_published_page()
    review_client = ReviewClient(staff, page, "Wash hands.")
    approved = review_client.line["video"]
    review_client.post_correction({"token": 0})
    assert "no longer one of" in review_client.post_decision(
        "back", earlier=ReviewClient(staff, page, "School").line["video"]
    )
    review_client.post_decision("back", earlier=approved)
    assert review_client.line["stage"] == "approved"


def test_an_edit_that_loses_a_not_blocks_until_it_is_accepted_with_a_reason(staff):
    review_client = ReviewClient(
        staff, staff.create_published_page("# Water\n\nDo not drink water."), "Do not drink water."
    )
    assert review_client.post_correction({"token": 0}, {"token": 1})[1] == ["meaning"]
    assert "give your reason" in review_client.post_decision("approve", reason=" ")
    assert review_client.post_decision("approve", reason="The head shake negates it.") is None
    assert Approval.objects.latest("id").reason == "The head shake negates it."


def test_another_take_can_be_picked_and_another_sign_changes_the_gloss(staff):
    other = get_clip("HELP")
    other.pk, other.sense = None, Sense.objects.create(gloss=get_clip("NOT").sense.gloss, label="emphatic")
    other.save()
    review_client = ReviewClient(
        staff, staff.create_published_page("# Water\n\nDo not drink."), "Do not drink."
    )
    results = review_client.client.get(reverse("pages:takes"), {"q": "not"}).json()["results"]
    assert [result["detail"] for result in results] == ["Practice figure", "emphatic · Practice figure"]
    assert review_client.post_correction({"token": 0}, {"token": 1, "choice": other.pk}) == (
        [("DRINK", "sign"), ("NOT", "sign")],
        [],
    )
    assert review_client.line["plan"]["tokens"][1]["clips"] == [other.pk]
    tokens, problems = review_client.post_correction({"token": 0}, {"token": 1, "choice": get_clip("DAY").pk})
    assert (tokens[1], problems) == (("DAY", "sign"), ["meaning"])


@pytest.mark.parametrize(("recorded", "problems"), [("wash hands", []), ("Wash feet.", ["meaning"])])
def test_a_recorded_sentence_can_replace_all_glosses(staff, recorded, problems):
    sentence = Sentence.objects.create(
        recording=Recording.objects.get(name="WASH"), text=recorded, start=0, end=1.36
    )
    review_client = ReviewClient(staff, staff.create_published_page(), "Wash hands.")
    assert (
        review_client.client.get(reverse("pages:sentences"), {"q": "Wash hands."}).json()["results"][0][
            "gloss"
        ]
        == recorded
    )
    assert review_client.post_correction({"sentence": sentence.pk}) == (
        [("WHOLE-SENTENCE", "sign")],
        problems,
    )


def test_a_malformed_correction_is_refused(staff):
    review_client = ReviewClient(staff, staff.create_published_page("# Help"), "Help")
    for item in ({"token": 9, "choice": None}, {"gloss": " ", "choice": None}, {"token": 0, "choice": []}, 7):
        assert "glosses" in review_client.post_decision("correct", items=[item]), item


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b"{", "not JSON"),
        (b"[]", "“do” must be one of: correct, back"),
        (b'{"do": []}', "“do” must be one of"),
        (b'{"do": "back", "video": "1", "earlier": 2}', "Video: The value must be an integer id"),
        (b'{"do": "close-reports", "reports": ["1"]}', "Reports: The value must be a list of report ids"),
    ],
)
def test_a_malformed_decision_names_its_field(body, message):
    with pytest.raises(InputError, match=message):
        parse_decision(body)


def test_reported_and_then_blocked_sentences_come_first(staff):
    page = staff.create_published_page()
    staff.edit_page(page, PAGE + " Take medicine. Drink पानी.")
    staff.render_page(page)
    Report.objects.create(line=page.lines.get(text="School"), message="That is COLLEGE.")
    assert [line["text"] for line in build_review_queue(page)[:3]] == [
        "School",
        "Drink पानी.",
        "Take medicine.",
    ]
    assert get_pages_to_review() == [{"page": page, "sentences": 3, "reported": 1}]
    ReviewClient(staff, page, "School").post_decision("approve")
    assert get_pages_to_review()[0]["reported"] == 0


def test_recalling_a_clip_permanently_invalidates_every_video_that_shows_it(staff):
    page, other = staff.create_published_page(), staff.create_published_page("# Help\n\nTake water.")
    review_client, wrong = ReviewClient(staff, other, "Take water."), get_clip("WATER")
    review_client.post_correction({"gloss": "YOU"}, {"token": 0, "choice": wrong.pk}, {"token": 1})
    pulled = review_client.line["video"]
    form = {"action": "mark_wrong", "_selected_action": wrong.pk}
    assert "3 approvals" in review_client.client.post(reverse("admin:dictionary_clip_changelist"), form).text
    review_client.client.post(reverse("admin:dictionary_clip_changelist"), form | {"sure": "yes"})

    def get_gaps():
        return [item.text for p in (page, other) for item in get_public_playlist(p).items if not item.video]

    assert get_gaps() == ["Clean water", "Drink clean water.", "Take water."]
    assert review_client.client.get(reverse("pages:video", args=[pulled])).status_code == 404
    run_jobs()
    assert count_stages(page.draft) == {"approved": 3, "in-review": 2}
    # The interpreter's own glosses outlive the clip.
    assert [(t["gloss"], t["source"]) for t in review_client.line["plan"]["tokens"]][:2] == [
        ("YOU", "sign"),
        ("WATER", "spelled"),
    ]
    Clip.objects.filter(pk=wrong.pk).update(status=Clip.Status.IN_USE)
    assert len(get_gaps()) == 3
