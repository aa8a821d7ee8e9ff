import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from apps.dictionary.importing.importer import Importer
from apps.dictionary.marks import save_marks
from apps.dictionary.models import Clip, Region, Sense, Sentence, Signer
from apps.dictionary.sentence_clips import get_or_create_sentence_clip
from apps.pages.models import Page, Section
from apps.signing.models import SentenceVideo
from apps.studio.curation import coverage
from apps.studio.curation.work_queues import get_dictionary_queues
from sanketvaani.engine.footage import practice
from sanketvaani.engine.formats.entries import Entry
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.system.thread_pool import ignore_progress

CLIPS = "admin:dictionary_clip_changelist"


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    practice.write_practice_clip("WATER", path := tmp_path_factory.mktemp("curating") / "water.mp4")
    return path


@pytest.fixture
def sentence(db, footage):
    """An imported WATER, and over the same footage two drafts, an unlabelled mark and the whole sentence."""
    importer = Importer(
        "list", ignore_progress, track=lambda entry: practice.generate_practice_track("WATER")
    )
    importer.import_entries([Entry("water.mp4", footage, "WATER", "Signer A")])
    recording = Clip.objects.get().recording
    made = Sentence.objects.create(
        recording=recording, text="Drink <b>water</b> now.", domain="health", start=0, end=recording.seconds
    )
    save_marks(made, [Mark(0.2, 0.4, "WATER"), Mark(0.48, 0.72, "DRINK"), Mark(0.8, 1.0)])
    get_or_create_sentence_clip(made)
    return made


def list_mark_clips(sentence):
    return list(sentence.clips.exclude(extent="sentence").order_by("core_start"))


def post_bulk_action(client, action, clips):
    form = {"action": action, "_selected_action": [clip.pk for clip in clips]}
    return client.post(reverse(CLIPS), form, follow=True).text


def post_change_form(client, row, **form):
    return client.post(reverse(f"admin:dictionary_{row._meta.model_name}_change", args=[row.pk]), form)


def get_history_html(client, row):
    return client.get(reverse(f"admin:dictionary_{row._meta.model_name}_history", args=[row.pk])).text


def get_listed_clips(client, query):
    return set(client.get(f"{reverse(CLIPS)}?{query}").context["cl"].result_list)


def test_every_kind_of_clip_opens_and_is_found(admin_client, sentence):
    water, drink, blank = list_mark_clips(sentence)
    for clip in Clip.objects.all():
        text = admin_client.get(reverse("admin:dictionary_clip_change", args=[clip.pk])).text
        assert (reverse("annotating:editor", args=[sentence.pk]) in text) == bool(clip.sentence)
        assert ('name="core_start"' in text) == (clip not in (water, drink, blank))
        assert "<b>water" not in text
    assert get_listed_clips(admin_client, "status__exact=draft") == {water, drink, blank}
    assert get_listed_clips(admin_client, "sentence__domain=health&position__exact=middle") == {drink}
    assert get_listed_clips(admin_client, f"sense__gloss={drink.sense.gloss_id}") == {drink}
    assert get_listed_clips(admin_client, f"sentence={sentence.pk}") == set(sentence.clips.all())
    drink.sense.words.create(text="TAKE-A-SIP")
    assert get_listed_clips(admin_client, "q=a sip") == {drink}


def test_only_labelled_clips_are_approved_or_restored(admin_client, sentence):
    water, _, blank = clips = list_mark_clips(sentence)
    assert "Approved: 2 of 3." in post_bulk_action(admin_client, "approve", clips)
    assert "status from “Draft” to “In use”" in get_history_html(admin_client, water)
    assert "Retired: 3." in post_bulk_action(admin_client, "retire", clips)
    assert "Put back in use: 2 of 3." in post_bulk_action(admin_client, "restore", clips)
    assert Clip.objects.get(status="retired") == blank


def test_one_take_is_preferred_for_each_sense_signer_and_region(admin_client, sentence):
    imported, marked = Clip.objects.filter(sense__gloss__name="WATER").order_by("id")
    assert "Choose one take of WATER" in post_bulk_action(admin_client, "prefer", [imported, marked])
    post_bulk_action(admin_client, "prefer", [imported])
    form = {"sense": marked.sense_id, "type": marked.type_id, "preferred": "on"}
    post_change_form(admin_client, marked, **form, region=Region.objects.create(name="South").pk)
    assert get_listed_clips(admin_client, "preferred__exact=1") == {imported, marked}
    post_change_form(admin_client, marked, **form)
    assert get_listed_clips(admin_client, "preferred__exact=1") == {marked}
    assert "preferred from yes to no" in get_history_html(admin_client, imported)
    assert "region from “South” to nothing" in get_history_html(admin_client, marked)


def test_relabelling_a_mark_outdates_open_editors_and_leaves_its_times(admin_client, sentence):
    water, drink, _ = list_mark_clips(sentence)
    post_change_form(admin_client, water, sense=drink.sense_id, type=water.type_id, core_start=0.1)
    assert Sentence.objects.get().version == sentence.version + 1
    assert [(clip.core_start, clip.context) for clip in list_mark_clips(sentence)[:2]] == [
        (0.2, "_ DRINK ?"),
        (0.48, "DRINK _ ?"),
    ]
    trail = admin_client.get(reverse("admin:admin_logentry_changelist")).text
    assert "Changed sense from “WATER” to “DRINK”." in trail
    post_bulk_action(admin_client, "approve", [water])
    assert "in use needs a sense" in post_change_form(admin_client, water, type=water.type_id).text


def test_a_sentences_new_times_are_checked_and_reframe_it(admin_client, sentence):
    refused = post_change_form(admin_client, sentence, text="Kept as typed.", start=0.5, end=0.55)
    assert "must last 0.2 s" in refused.text and "Kept as typed." in refused.text
    assert not LogEntry.objects.exists()
    assert post_change_form(admin_client, sentence, text="Drink.", start=0.11, end=1.2).status_code == 302
    moved = Sentence.objects.get()
    assert (moved.start, moved.version) == (0.12, sentence.version + 1) and moved.scene
    assert list_mark_clips(moved)[0].start == 0.12
    orphan = Clip.objects.get(extent="sentence")
    assert "Put back in use: 0 of 1." in post_bulk_action(admin_client, "restore", [orphan])


def test_a_clip_that_a_video_uses_is_not_deleted(admin_client, sentence):
    water, drink, _ = list_mark_clips(sentence)
    SentenceVideo.objects.create(digest="d", plan={}, pieces={}, frames=1, practice=False).clips.add(water)
    expected_error = "A video uses WATER by Signer A, so it cannot be deleted."
    for row in (water, sentence, sentence.recording):
        url = reverse(f"admin:dictionary_{row._meta.model_name}_delete", args=[row.pk])
        assert expected_error in admin_client.post(url, {"post": "yes"}).text
    assert expected_error in post_bulk_action(admin_client, "delete_selected", [water, drink])
    admin_client.post(reverse("admin:dictionary_clip_delete", args=[drink.pk]), {"post": "yes"})
    assert (Clip.objects.count(), Sentence.objects.get().version) == (4, sentence.version + 1)


def test_a_withdrawn_signers_footage_is_not_previewed_or_reassigned(admin_client, sentence):
    Signer.objects.update(withdrawn_at=timezone.now())
    clip, signer = Clip.objects.earliest("id"), Signer.objects.get()
    for name in ("video", "poster"):
        assert admin_client.get(reverse(f"admin:dictionary_clip_{name}", args=[clip.pk])).status_code == 404
    for row in (clip, clip.sense, clip.sense.gloss, clip.recording, signer):
        name = f"admin:dictionary_{row._meta.model_name}"
        for url in (reverse(f"{name}_changelist"), reverse(f"{name}_change", args=[row.pk])):
            assert "/poster" not in admin_client.get(url).text
    admin_client.post(reverse("admin:dictionary_signer_add"), {"name": "Signer B", "permission": "none"})
    post_change_form(
        admin_client,
        clip.recording,
        name="x",
        signer=Signer.objects.get(name="Signer B", look__isnull=True).pk,
    )
    assert signer.recordings.get().name == "x"
    assert "Approved: 0 of 3." in post_bulk_action(admin_client, "approve", list_mark_clips(sentence))


def test_an_islrtc_id_is_checked_and_words_are_in_the_history(admin_client, sentence):
    sense = list_mark_clips(sentence)[0].sense
    form = {"words-TOTAL_FORMS": 1, "words-0-text": "aqua", "examples-TOTAL_FORMS": 0}
    form |= {"words-INITIAL_FORMS": 0, "examples-INITIAL_FORMS": 0}
    assert "11-character" in post_change_form(admin_client, sense, **form, islrtc_id="#NAME?").text
    post_change_form(admin_client, sense, **form, islrtc_id="https://youtu.be/abc_DEF-123?t=2")
    assert "ISLRTC id from nothing to “abc_DEF-123”. Added the English word “AQUA”." in get_history_html(
        admin_client, sense
    )


def test_the_dashboard_counts_what_is_left(sentence):
    water = list_mark_clips(sentence)[0]
    save_marks(sentence, [Mark(0.2, 0.4, "B"), Mark(0.48, 0.72, "7")], approve=True)
    Sense.objects.create(gloss=water.sense.gloss, label="plants").examples.create(text="Water the plants.")
    other = {"recording": sentence.recording, "start": 0, "end": 3}
    Sentence.objects.create(text="One two three four.", domain="Health", doubt="Whose?", **other)
    Sentence.objects.create(text="Dropped.", dropped=True, **other)
    assert [queue.count for queue in get_dictionary_queues()] == [1, 1, 0, 1]
    (gaps,) = coverage.find_alphabet_gaps()
    assert ("".join(gaps.letters[:2]), "".join(gaps.digits)) == ("AC", "012345689")
    assert coverage.count_sentences_by_domain() == [("health", 2)]
    assert coverage.build_word_count_histogram() == [("1 to 3", 1), ("4 to 6", 1)]
    assert coverage.build_duration_histogram() == [("0 to 2 s", 1), ("2 to 4 s", 1)]


def test_more_rows_need_no_more_queries(admin_client, sentence):
    models = ["clip", "gloss", "sense", "signer", "recording", "sentence", "region"]
    urls = [reverse(f"admin:dictionary_{model}_changelist") for model in models]
    urls += [reverse("curating:dashboard"), reverse("admin:index")]

    def count_queries():
        for url in urls:
            with CaptureQueriesContext(connection) as queries:
                assert admin_client.get(url).status_code == 200
            yield url, len(queries)

    def add_rows(number):
        recording, clip = sentence.recording, Clip.objects.earliest("id")
        recording.pk, recording.digest = None, str(number)
        recording.signer = Signer.objects.create(name=f"Signer {number}", rest_clip=clip)
        recording.save()
        more = Sentence.objects.create(recording=recording, text="More.", domain=number, start=0, end=1)
        save_marks(more, [Mark(0.2, 0.4, f"WORD{number}", "a"), Mark(0.5, 0.7, f"WORD{number}", "b")])
        more.clips.update(region=Region.objects.create(name=number))

    add_rows(0)
    before = dict(count_queries())
    for number in range(1, 4):
        add_rows(number)
    assert dict(count_queries()) == before


@pytest.mark.parametrize(
    ("role", "has", "lacks"),
    [("Editor", "Write a page", "Draft clips"), ("Interpreter", "Draft clips", "Jobs that failed")],
)
def test_the_home_page_suits_the_role_and_its_links_open(client, db, role, has, lacks):
    user = User.objects.create(username=role, is_staff=True)
    user.groups.add(Group.objects.get(name=role))
    client.force_login(user)
    home = client.get(reverse("admin:index"))
    assert has in home.text and lacks not in home.text
    assert {client.get(queue.url).status_code for queue in home.context["work_queues"]} == {200}
    assert client.get(reverse("curating:dashboard")).status_code == (403 if role == "Editor" else 200)


def test_a_thumbnail_plays_on_hover_and_on_focus(open_tab, admin_user, sentence):
    page = open_tab(admin_user)
    page.goto(f"{reverse(CLIPS)}?status__exact=in-use&extent__exact=sign")
    videos, playing = page.locator(".take video"), "document.querySelector('.take video')?.currentTime > 0"
    page.hover(".take")
    page.wait_for_function(playing)
    page.mouse.move(0, 0)
    assert videos.count() == 0
    page.focus("a:has(.take)")
    page.wait_for_function(playing)


def test_an_editor_sets_a_pages_region(admin_client, db):
    south = Region.objects.create(name="South")
    assert "South" in admin_client.get(reverse("admin:pages_page_add")).text
    form = {"title": "Water", "section": Section.objects.first().pk, "region": south.pk}
    admin_client.post(reverse("admin:pages_page_add"), form)
    assert Page.objects.get().region == south


def test_a_rename_reaches_annotations_and_the_history(admin_client, sentence):
    gloss = list_mark_clips(sentence)[0].sense.gloss
    url, form = reverse("curating:rename", args=[gloss.pk]), {"name": "fresh water", "keep": "yes"}
    assert "Merge the two instead" in admin_client.post(url, form | {"name": "drink"}).text
    admin_client.post(url, form | {"seen": admin_client.post(url, form).context["seen"]})
    assert "Changed name from “WATER” to “FRESH-WATER”." in get_history_html(admin_client, gloss)
    assert list_mark_clips(sentence)[1].context == "FRESH-WATER _ ?"
    assert Sentence.objects.get().version == sentence.version + 1


def test_a_clip_and_a_sentence_are_added_to_a_recording(admin_client, sentence):
    water, times = list_mark_clips(sentence)[0], {"recording": sentence.recording_id, "start": 0, "end": 1}
    form = times | {"core_start": 0.4, "core_end": 0.8, "type": water.type_id, "preferred": "on"}
    assert "needs a sense" in admin_client.post(reverse("admin:dictionary_clip_add"), form).text
    admin_client.post(reverse("admin:dictionary_clip_add"), form | {"sense": water.sense_id})
    assert Clip.objects.get(preferred=True).entry
    admin_client.post(reverse("admin:dictionary_sentence_add"), times | {"text": "Added."})
    assert Sentence.objects.get(text="Added.").scene
