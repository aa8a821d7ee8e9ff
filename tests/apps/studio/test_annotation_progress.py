"""What the editor shows about finished sentences and recalled marks."""

import pytest
from django.contrib.admin.models import LogEntry
from playwright.sync_api import expect

from apps.consent.actions.recall_clip import recall_clip
from apps.dictionary.marks import save_marks
from apps.dictionary.models import Clip
from apps.jobs.models import Job
from apps.studio.annotation.sentences import get_unfinished_sentences
from apps.studio.curation.work_queues import get_dictionary_queues
from sanketvaani.engine.formats.marks import Mark
from tests.support.annotation_editor import (
    build_mark,
    get_url,
    list_mark_frames,
    post_marks,
    wait_until_saved,
)
from tests.support.browser_actions import press_keys


@pytest.mark.parametrize(
    ("glosses", "approve", "expected_count"),
    [([], True, 1), ([""], True, 1), (["GO"], False, 1), (["GO"], True, 0), (["GO", ""], True, 0)],
)
def test_the_editor_and_the_dashboard_agree(sentence, glosses, approve, expected_count):
    marks = [Mark(0.2 + index * 0.4, 0.6 + index * 0.4, gloss) for index, gloss in enumerate(glosses)]
    save_marks(sentence, marks, approve=approve)
    assert get_unfinished_sentences().count() == get_dictionary_queues()[0].count == expected_count


def test_repeated_requests_log_and_queue_once(admin_client, sentence):
    (stored,) = post_marks(admin_client, sentence, [build_mark(9, 17, "you")], finish=True).json()["marks"]
    assert post_marks(admin_client, sentence, [stored], finish=True).status_code == 200
    for _ in range(2):
        admin_client.post(get_url("propose", sentence))
    assert (LogEntry.objects.count(), Job.objects.count()) == (1, 2)


def test_the_editor_shows_a_recall_and_drops_finished_after_a_change(tab, sentence, admin_user):
    _, wrong = save_marks(sentence, [Mark(0.2, 0.6, "WATER"), Mark(0.6, 1.0, "HERE")], approve=True)
    recall_clip(admin_user, Clip.objects.get(pk=wrong.id))
    tab.goto(get_url("editor", sentence))
    expect(tab.locator("#signs .recalled")).to_have_text("HERERecalled")
    expect(tab.locator("#recall-notice")).to_be_visible()
    expect(tab.locator(".sheet")).to_contain_text("Finished.")
    for keys in ("r", "ArrowDown d"):
        press_keys(tab, keys)
        expect(tab.locator("#said")).to_have_text("A recalled mark cannot be moved or deleted.")
    press_keys(tab, "ArrowUp w")
    wait_until_saved(tab)
    expect(tab.locator(".sheet")).not_to_contain_text("Finished")
    expect(tab.locator(".sheet")).to_contain_text("1 sentence to finish")
    assert list_mark_frames(sentence) == [(6, 15, "WATER"), (15, 25, "HERE")]

    recall_clip(admin_user, Clip.objects.get(sense__gloss__name="WATER"))
    press_keys(tab, "w")
    expect(tab.locator("#theirs .recalled")).to_have_count(2)
    press_keys(tab, "2")
    expect(tab.locator("#signs .recalled")).to_have_count(2)
