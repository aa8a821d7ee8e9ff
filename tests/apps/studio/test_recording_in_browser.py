import av
from django.urls import reverse
from playwright.sync_api import expect

from apps.dictionary.models import Clip, Sentence
from apps.pages.actions.save_draft import Content, create_page
from apps.pages.models import Line, Section, SpelledWord
from sanketvaani.engine.documents.markdown import read_markdown
from sanketvaani.engine.footage.practice import generate_practice_track
from tests.support.browser_actions import run_queued_job
from tests.support.scripted_recording import TEXTS, list_kept_sentences


def test_a_video_is_uploaded_through_a_broken_connection_and_edited_by_keyboard(tab, video):
    tab.goto(reverse("recording:add"))
    tab.route("**/uploads/*", lambda route: route.abort(), times=1)
    tab.set_input_files("#videos", video)
    tab.set_input_files("#scripts", video.with_suffix(".txt"))
    tab.get_by_label("Signer").fill("Signer A")
    tab.get_by_role("button", name="Upload").click()
    run_queued_job(tab)
    tab.get_by_role("link", name="Check its sentences").click()
    tab.wait_for_load_state()
    for key in ("ArrowDown", "]", "d", "ArrowDown", "c"):
        with tab.expect_navigation():
            tab.keyboard.press(key)
    assert list_kept_sentences() == [(TEXTS[0], False), (TEXTS[1], False)]
    tab.wait_for_function("document.querySelector('video').duration > 1")


def record_take(tab, seconds=0.7):
    tab.keyboard.press("Space")
    tab.wait_for_timeout(seconds * 1000)
    tab.keyboard.press("Space")


def prepare_recorder(tab):
    expect(tab.locator("#take")).to_be_visible(timeout=15_000)
    tab.get_by_label("Signer").fill("Signer A")
    tab.keyboard.press("Escape")


def save_recording(tab):
    expect(tab.locator("#save")).to_be_visible(timeout=15_000)
    tab.keyboard.press("Enter")
    run_queued_job(tab)


def build_figure_track(path, *_):
    """Return the practice figure's track, resampled to the video's length: the fake camera shows nobody."""
    with av.open(str(path)) as container:
        seconds = max(frame.time for frame in container.decode(video=0))
    track = generate_practice_track("FIGURE")
    count = round(seconds * 25)
    return track.select_samples([len(track.points) * sample // count for sample in range(count)])


def test_the_prompt_sheet_is_recorded_with_the_webcam_and_a_retake_replaces(tab, admin_user, monkeypatch):
    monkeypatch.setattr("apps.dictionary.recordings.track_recording", build_figure_track)
    source_page = create_page(
        admin_user, Section.objects.first(), Content("Care", body=read_markdown("A.").body)
    )
    glosses_by_text = {"Rest for a <b>week</b>.": "REST WEEK", "Rest.": "REST", "Use soap.": "SOAP"}
    for text, glosses in glosses_by_text.items():
        line = Line.objects.create(page=source_page, key=text, text=text, wording=text)
        for gloss in glosses.split():
            SpelledWord.objects.create(line=line, gloss=gloss, forms=[gloss], uses=1)
    tab.goto(reverse("pages:wanted"))
    tab.get_by_role("link", name="Record them from a prompt sheet").click()
    expect(tab.get_by_text("2 sentences to record, for 3 wanted signs")).to_be_visible()
    tab.get_by_role("link", name="Record with the webcam").click()
    prepare_recorder(tab)
    for _ in range(3):
        record_take(tab)
    tab.keyboard.press("f")
    save_recording(tab)
    expect(tab.get_by_role("link", name="Check its sentences")).to_be_visible()
    first, _, second = glosses_by_text
    takes = list(Sentence.objects.all())
    assert [(each.text, each.dropped) for each in takes] == [(first, False), (second, True), (second, False)]
    assert takes[0].start == 0 and takes[0].end >= 0.68
    assert takes[0].domain == source_page.section.name.lower()


def test_one_missing_sign_becomes_a_clip(tab, monkeypatch):
    monkeypatch.setattr("apps.dictionary.importing.importer.track_clip", build_figure_track)
    tab.goto(reverse("recording:webcam", query={"gloss": "SOAP"}))
    prepare_recorder(tab)
    record_take(tab, 1)
    save_recording(tab)
    expect(tab.get_by_role("link", name="See its clip")).to_be_visible()
    assert str(Clip.objects.filter_in_use().get()) == "SOAP by Signer A"


def test_the_review_screen_opens_the_webcam_for_a_gloss_or_its_sentence(tab, staff):
    tab.goto(reverse("pages:review", args=[staff.create_published_page("# Water").pk]))
    expect(tab.locator(".token")).to_be_visible()
    for key, title, prompt in (("g", "Record a sign", "WATER"), ("v", "Record a sentence", "Water")):
        with tab.expect_popup() as opened:
            tab.keyboard.press(key)
        expect(opened.value.get_by_role("heading", name=title)).to_be_visible()
        expect(opened.value.locator("#prompt")).to_have_text(prompt)
        opened.value.close()
