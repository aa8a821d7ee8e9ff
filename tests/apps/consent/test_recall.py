"""A recall reaches every clip and video that shows the recalled frames."""

import pytest
from django.contrib.admin.models import LogEntry
from django.urls import reverse

from apps.consent.actions.recall_clip import recall_clip
from apps.dictionary.marks import discard_clips, get_marks, save_marks
from apps.dictionary.models import Clip
from apps.dictionary.recordings import set_sentence_range
from apps.dictionary.sentence_clips import find_sentence_clips, get_or_create_sentence_clip
from apps.jobs.models import Job
from apps.signing.models import Approval, SentenceVideo, TypedText
from apps.studio.curation import takes
from sanketvaani.engine.formats.marks import Mark
from tests.support.clip_factories import create_approval, get_clip
from tests.support.recording_factories import create_annotated_sentence, create_recording

TEXT = "Go to the library."


@pytest.fixture
def sentence(db):
    marks = [Mark(1, 2, "BOOK"), Mark(2, 3, "HOUSE"), Mark(1, 3, "LIBRARY", combined=True), Mark(4, 5, "GO")]
    annotated = create_annotated_sentence(create_recording(8), 0, 6, TEXT, marks)
    Clip.objects.update(is_public=True)
    return annotated


def get_glosses(clips):
    return {clip.sense.gloss.name if clip.sense else "whole" for clip in clips}


@pytest.mark.parametrize("status_only", [False, True], ids=["recall_clip", "stored-status"])
def test_a_recall_reaches_overlapping_clips_and_no_neighbour(sentence, admin_user, status_only):
    clips = [get_or_create_sentence_clip(sentence), get_clip("LIBRARY"), get_clip("HOUSE")]
    *_, unaffected = [create_approval(admin_user, clip) for clip in clips]
    assert Approval.objects.filter_public().count() == 3
    if status_only:
        Clip.objects.filter(sense__gloss__name="BOOK").update(status=Clip.Status.WRONG)
    else:
        recall_clip(admin_user, get_clip("BOOK"))
        assert list(Approval.objects.filter(revoked_at=None)) == [unaffected]
    assert list(Approval.objects.filter_public()) == [unaffected]
    assert get_glosses(Clip.objects.filter_barred()) == {"BOOK", "LIBRARY", "whole"}
    assert (
        get_glosses(Clip.objects.filter_public())
        == get_glosses(Clip.objects.filter_in_use())
        == {"HOUSE", "GO"}
    )
    assert find_sentence_clips([TEXT], False, None) == [None]


def test_a_recall_reaches_a_video_whose_mark_has_moved_since(sentence, admin_user):
    clip = get_clip("GO")
    earlier = create_approval(admin_user, clip)
    typed = TypedText.objects.create(user=admin_user, text="Go.")
    typed.clips.add(clip)
    for start in (1.2, 0.2):
        save_marks(sentence, [Mark(start, start + 1, "GO", id=clip.pk)], approve=True)
    later = create_approval(admin_user, Clip.objects.get(pk=clip.pk), digest="later")
    assert list(Clip.objects.filter(moved_clip=clip).values_list("core_start", "status")) == [(4, "retired")]
    save_marks(sentence, [*get_marks(sentence), Mark(4, 5, "WALK")], approve=True)
    assert Approval.objects.filter_public().count() == 2 and not typed.pulled

    recall_clip(admin_user, get_clip("WALK"))
    assert list(Approval.objects.filter(revoked_at=None)) == [later]
    assert earlier.video not in SentenceVideo.objects.filter_valid()
    assert typed.pulled
    assert list(Clip.objects.filter_in_use()) == [clip]


def test_a_repeated_recall_changes_nothing(sentence, admin_user):
    create_approval(admin_user, get_or_create_sentence_clip(sentence))
    states = []
    for _ in range(2):
        recall_clip(admin_user, get_clip("GO"))
        sentence.refresh_from_db()
        revoked_at = Approval.objects.get().revoked_at
        states.append((LogEntry.objects.count(), Job.objects.count(), sentence.version, revoked_at))
    assert states[0] == states[1]


def test_saving_does_not_revive_recalled_frames(sentence, admin_user):
    recalled = get_clip("GO")
    recall_clip(admin_user, recalled)
    save_marks(sentence, [Mark(5, 6, "GO", id=recalled.pk)], approve=True)
    assert [(mark.start, mark.end) for mark in get_marks(sentence)] == [(4, 5)]
    save_marks(sentence, [Mark(3, 3.8, "YOU"), Mark(4.2, 5, "WALK")], approve=True)
    assert get_glosses(Clip.objects.filter_in_use()) == {"YOU"}
    discard_clips(sentence.clips.all())
    assert list(Clip.objects.all()) == [recalled]
    save_marks(sentence, [Mark(3, 3.8, "YOU")], approve=True)
    assert Clip.objects.filter_in_use().get().end == 4
    assert find_sentence_clips([TEXT], False, None) == [None]


def test_moving_a_recalled_sentence_keeps_it_recalled_and_its_marks_in_use(sentence, admin_user):
    recalled = get_or_create_sentence_clip(sentence)
    recall_clip(admin_user, recalled)
    set_sentence_range(sentence, 0, 6.4)
    assert find_sentence_clips([TEXT], False, None) == [None]
    assert get_glosses(Clip.objects.filter_in_use()) == {"BOOK", "HOUSE", "LIBRARY", "GO"}
    assert takes.restore_clips(admin_user, Clip.objects.filter(status=Clip.Status.WRONG)) == 1
    assert find_sentence_clips([TEXT], False, None) == [get_or_create_sentence_clip(sentence).pk]


def test_the_admin_lists_overlapping_clips_and_refuses_to_delete_a_recall(sentence, admin_client):
    changelist, recalled = reverse("admin:dictionary_clip_changelist"), get_clip("BOOK")
    form = {"action": "mark_wrong", "_selected_action": recalled.pk}
    assert get_glosses(admin_client.post(changelist, form).context["overlapping"]) == {"LIBRARY"}
    admin_client.post(changelist, form | {"sure": "yes"})
    assert admin_client.get(changelist).text.count("Overlaps a wrong sign") == 1
    for model, row in (("clip", recalled), ("sentence", sentence)):
        response = admin_client.post(
            reverse(f"admin:dictionary_{model}_delete", args=[row.pk]), {"post": "y"}
        )
        assert "would put its frames back in use" in response.text
    admin_client.post(changelist, {"action": "restore", "_selected_action": recalled.pk})
    assert not Clip.objects.filter_barred().exists()
