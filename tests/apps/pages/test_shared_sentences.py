"""A decision on a sentence reaches every page that holds it."""

import shutil

import pytest

from apps.core.storage import get_original_path
from apps.dictionary.models import Region, Signer
from apps.jobs.models import Job
from apps.pages import rendering
from apps.pages.actions.edit_page import Resolution, restore_revision
from apps.pages.actions.publish import publish_revision, publish_when_approved
from apps.pages.models import Page
from apps.signing.models import Approval
from tests.support.clip_factories import get_clip
from tests.support.review_client import ReviewClient
from tests.support.review_decisions import EventLog, get_audit_messages, get_public_glosses

SENTENCE, ORIGINAL, CORRECTED = "Wash hands.", ["HAND", "WASH"], ["WASH", "HAND"]


def correct_order(staff, page, text=SENTENCE, **details):
    """Swap the sentence's two glosses, and approve the result."""
    review_client = ReviewClient(staff, page, text)
    review_client.post_correction({"token": 1}, {"token": 0})
    assert review_client.post_decision("approve", **details) is None
    return review_client


def add_second_signer():
    """Add a signer who has takes of WASH, HAND and HELP."""
    signer = Signer.objects.create(name="Second", is_practice=True, permission="licence", terms="Drawn")
    for gloss in ("WASH", "HAND", "HELP"):
        clip = get_clip(gloss)
        recording, source = clip.recording, get_original_path(clip.recording.digest)
        recording.pk, recording.signer, recording.digest = None, signer, recording.digest[::-1]
        recording.save()
        get_original_path(recording.digest).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, get_original_path(recording.digest))
        clip.pk, clip.recording = None, recording
        clip.save()
    return signer


def publish_with_settings(staff, markdown, **settings):
    page = staff.create_page(markdown)
    Page.objects.filter(pk=page.pk).update(**settings)
    staff.render_page(page)
    staff.approve_all(page)
    publish_revision(staff.editor, page.draft)
    return page


def test_a_correction_replaces_the_video_on_other_pages_once_it_is_approved(staff):
    first, second = (staff.create_published_page(f"# {title}\n\n{SENTENCE}") for title in ("Water", "Help"))
    line = second.lines.get(text=SENTENCE)
    line.approval = Approval.objects.create(
        key=line.key, text=line.text, video=line.video, reviewer=staff.administrator
    )
    line.save()  # approved separately
    review_client, log = ReviewClient(staff, first, SENTENCE), EventLog()
    review_client.post_correction({"token": 1}, {"token": 0})
    assert get_public_glosses(second, SENTENCE) == ORIGINAL
    (preview,) = review_client.line["other_pages"]
    assert (preview["title"], preview["outcome"]) == ("Help", "The approved video replaces its own.")

    review_client.post_decision("approve")
    assert review_client.response_json["reached"] == [preview]
    assert [get_public_glosses(page, SENTENCE) for page in (first, second)] == [CORRECTED, CORRECTED]
    assert log.pop_events() == [
        ("help", "video.pulled"),
        ("water", "page.approved"),
        ("water", "video.pulled"),
    ]
    assert get_audit_messages(second)[-1].endswith(preview["outcome"])
    assert Approval.objects.filter_active().filter(text=SENTENCE).count() == 1


@pytest.mark.parametrize(
    ("markdown", "text", "wordings"),
    [("- wash hands", "wash hands", {}), ("Clean hands.", "Clean hands.", {"Clean hands.": SENTENCE})],
    ids=["list-item", "plainer-wording"],
)
def test_another_text_of_the_sentence_gets_the_correction_and_its_own_review(staff, markdown, text, wordings):
    first = staff.create_published_page(f"# Water\n\n{SENTENCE}")
    second = staff.create_published_page(f"# Help\n\n{markdown}", wordings=wordings)
    correct_order(staff, first)
    assert get_public_glosses(second, text) is None
    review_client = ReviewClient(staff, second, text)
    assert (review_client.line["stage"], review_client.line["plan"]["glosses"]) == ("in-review", CORRECTED)
    review_client.post_decision("approve", reason="The wording is right.")
    assert get_public_glosses(second, text) == get_public_glosses(first, SENTENCE) == CORRECTED


def test_a_prohibition_is_one_sentence_under_any_lead_in_and_never_the_instruction(staff):
    first = staff.create_published_page("# Water\n\nDo not wash hands.")
    listed = staff.create_published_page("# Help\n\nYou must not:\n\n- wash hands")
    instruction = staff.create_published_page(f"# School\n\n{SENTENCE}")
    review_client = ReviewClient(staff, first, "Do not wash hands.")
    review_client.post_correction({"token": 1}, {"token": 0}, {"token": 2})
    assert review_client.post_decision("approve", reason="NOT may end the sentence.") is None
    assert get_public_glosses(listed, "wash hands") is None
    tokens = ReviewClient(staff, listed, "wash hands").line["plan"]["tokens"]
    assert [(token["gloss"], token["word"]["span"]) for token in tokens][:2] == [
        ("WASH", [0, 4]),
        ("HAND", [5, 10]),
    ]
    assert tokens[2]["gloss"] == "NOT"
    assert get_public_glosses(instruction, SENTENCE) == ORIGINAL


def test_pages_with_another_signer_or_region_get_the_correction_in_their_own_takes(staff):
    first = staff.create_published_page(f"# Water\n\n{SENTENCE}")
    chosen = get_clip("WASH")
    signer = add_second_signer()
    other = publish_with_settings(staff, f"# Help\n\n{SENTENCE}", signer=signer)
    regional = publish_with_settings(staff, f"# Day\n\n{SENTENCE}", region=Region.objects.create(name="East"))
    review_client = ReviewClient(staff, first, SENTENCE)
    review_client.post_correction({"token": 1, "choice": chosen.pk}, {"token": 0})
    review_client.post_decision("approve")
    assert [get_public_glosses(page, SENTENCE) for page in (other, regional)] == [None, None]
    tokens = ReviewClient(staff, other, SENTENCE).line["plan"]["tokens"]
    assert [(token["gloss"], token["signer"]) for token in tokens] == [("WASH", "Second"), ("HAND", "Second")]
    for page in (other, regional):
        staff.approve_all(page)
    assert [get_public_glosses(page, SENTENCE) for page in (first, other, regional)] == [CORRECTED] * 3


def test_a_choice_of_take_leaves_another_signers_video_public(staff):
    first = staff.create_published_page(f"# Water\n\n{SENTENCE}")
    take = get_clip("WASH")
    other = publish_with_settings(staff, f"# Help\n\n{SENTENCE}", signer=add_second_signer())
    take.pk = None
    take.save()
    review_client = ReviewClient(staff, first, SENTENCE)
    review_client.post_correction({"token": 0}, {"token": 1, "choice": take.pk})
    review_client.post_decision("approve")
    assert review_client.response_json["reached"] == [] and get_public_glosses(other, SENTENCE) == ORIGINAL


def test_a_pending_correction_stays_in_review_while_its_older_approval_is_replaced(staff):
    first, second = (staff.create_published_page(f"# {title}\n\n{SENTENCE}") for title in ("Water", "Help"))
    pending = ReviewClient(staff, second, SENTENCE)
    pending.post_correction({"gloss": "YOU"}, {"token": 0}, {"token": 1})
    correct_order(staff, first)
    assert get_public_glosses(second, SENTENCE) == CORRECTED
    assert (pending.line["stage"], pending.line["plan"]["glosses"]) == ("in-review", ["YOU", *ORIGINAL])


def test_restored_revisions_and_new_pages_never_get_the_superseded_video(staff):
    first, second = (staff.create_published_page(f"# {title}\n\n{SENTENCE}") for title in ("Water", "Help"))
    signer, old_revision = add_second_signer(), second.draft
    deleted = publish_with_settings(staff, f"# Help\n\n{SENTENCE}", signer=signer)
    deleted.delete()  # its approval stays in the translation memory
    publish_revision(staff.editor, staff.edit_page(second, "# Help"))
    log = EventLog()
    assert correct_order(staff, first).response_json["reached"] == []
    assert {slug for slug, _ in log.pop_events()} == {"water"}

    publish_revision(
        staff.editor, restore_revision(staff.editor, old_revision, second.draft_id, Resolution()).draft
    )
    assert get_public_glosses(second, SENTENCE) == CORRECTED
    new = staff.create_page(f"# Help\n\n{SENTENCE}")
    Page.objects.filter(pk=new.pk).update(signer=signer)
    staff.render_page(new)
    line = ReviewClient(staff, new, SENTENCE).line
    assert (line["stage"], line["plan"]["glosses"]) == ("in-review", CORRECTED)


def test_a_withdrawal_reaches_every_video_of_the_sentence(staff):
    first = staff.create_published_page(f"# Water\n\n{SENTENCE}")
    listed = staff.create_published_page("# School\n\n- wash hands")
    other = publish_with_settings(staff, f"# Help\n\n{SENTENCE}", signer=add_second_signer())
    review_client, log = ReviewClient(staff, first, SENTENCE), EventLog()
    review_client.post_decision("withdraw")
    assert [page["title"] for page in review_client.response_json["reached"]] == ["School", "Help"]
    assert get_public_glosses(listed, "wash hands") is get_public_glosses(other, SENTENCE) is None
    assert get_audit_messages(listed)[-1] == "Withdrew the approval of “wash hands”."
    assert "no approval to withdraw" in review_client.post_decision("withdraw")
    assert log.pop_events() == [(slug, "video.pulled") for slug in ("help", "school", "water")]
    assert staff.render_page(staff.create_page(f"# Day\n\n{SENTENCE}")).job.result["remembered"] == 0


def test_other_pages_can_be_left_as_they_are_and_reached_later(staff):
    first, second = (staff.create_published_page(f"# {title}\n\n{SENTENCE}") for title in ("Water", "Help"))
    review_client = correct_order(staff, first, share=False)
    assert [get_public_glosses(page, SENTENCE) for page in (first, second)] == [CORRECTED, ORIGINAL]
    review_client.post_decision("approve")
    assert get_public_glosses(second, SENTENCE) == CORRECTED


def test_an_approval_on_another_page_completes_a_scheduled_publication(staff):
    first, second = (
        staff.create_page(f"# Help\n\n{SENTENCE} Drink water."),
        staff.create_page(f"# Help\n\n{SENTENCE}"),
    )
    for page in (first, second):
        staff.render_page(page)
    publish_when_approved(staff.editor, second.draft)
    log = EventLog()
    for text in ("Help", SENTENCE):
        ReviewClient(staff, first, text).post_decision("approve")
    assert get_public_glosses(second, SENTENCE) == ORIGINAL
    assert log.pop_events() == [("help-2", "page.approved"), ("help-2", "page.published")]


def test_a_correction_approved_during_rendering_reaches_the_page(staff, monkeypatch):
    first, second = (
        staff.create_published_page(f"# Water\n\n{SENTENCE}"),
        staff.create_page("# Help\n\n- wash hands"),
    )
    ReviewClient(staff, first, SENTENCE).post_correction({"token": 1}, {"token": 0})
    make_videos = rendering.render_videos

    def approve_then_make_videos(*arguments):
        Job.objects.filter(state=Job.State.QUEUED).update(state=Job.State.RUNNING)  # as a worker sets it
        staff.approve_all(first)
        return make_videos(*arguments)

    monkeypatch.setattr(rendering, "render_videos", approve_then_make_videos)
    staff.render_page(second)
    assert ReviewClient(staff, second, "wash hands").line["plan"]["glosses"] == CORRECTED
