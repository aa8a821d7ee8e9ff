"""The public site as a viewer uses it, in Chromium."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from apps.dictionary.models import Clip, Gloss, Signer
from apps.dictionary.preparation import build_recipe, prepare_missing_clips
from apps.pages.actions.publish import publish_revision
from apps.pages.actions.review import withdraw_approval
from apps.pages.models import Report
from apps.pages.playlist import get_public_playlist
from tests.support.browser_actions import NARROW, WCAG, WIDE
from tests.support.staff import PAGE

LONG = PAGE + "\n\nDrink clean water." * 20 + "\n\n| Child | Water |\n|---|---|\n| 1 | 2 |"
CURRENT = '.passage[aria-current="true"]'


@pytest.fixture
def lesson(transactional_db, staff):
    page = staff.create_published_page(LONG)
    withdraw_approval(staff.interpreter, page.lines.get(text="School"))
    return page


@pytest.fixture
def open_page(open_tab, lesson):
    def open_page(path=None, **options):
        tab = open_tab(**{"viewport": WIDE} | options)
        tab.goto(path or lesson.get_absolute_url())
        return tab

    return open_page


def wait_until(tab, condition):
    """Wait until the JavaScript `condition`, in which `video` is the video element, is true."""
    tab.wait_for_function(f"() => (video => {condition})(document.querySelector('video'))")


def test_a_viewer_uses_the_player_and_reports_a_sign(open_page):
    tab = open_page()
    expect(tab.locator(".gap")).to_have_text("School")
    expect(tab.locator(CURRENT)).to_have_count(0)
    tab.keyboard.press("r")
    tab.get_by_role("button", name="Wash hands.").press("Enter")
    expect(tab.locator(CURRENT)).to_have_text("Wash hands.")
    expect(tab.locator(".caption")).to_have_text("Wash hands.")
    wait_until(tab, "video.currentTime > 1 && !video.seeking")
    tab.evaluate("new Promise(done => document.querySelector('video').addEventListener('seeked', done))")
    expect(tab.locator(CURRENT)).to_have_text("Wash hands.")

    for key in "jc<":
        tab.keyboard.press(key)
    expect(tab.locator(".caption .now")).to_have_text("WATER")
    tab.keyboard.press("k")
    gloss = tab.locator(".caption .now").inner_text()
    picture, caption = (tab.locator(part).bounding_box() for part in ("video", ".caption"))
    assert caption["y"] >= picture["y"] + picture["height"]
    current_time = tab.evaluate("document.querySelector('video').currentTime")
    tab.get_by_role("button", name="Low data").click()
    wait_until(
        tab, f"video.videoWidth == 160 && Math.abs(video.currentTime - {current_time}) < 0.01 && video.paused"
    )
    tab.keyboard.press("f")
    wait_until(tab, "document.fullscreenElement?.contains(video)")
    expect(tab.locator(".player .notice")).to_be_visible()
    tab.keyboard.press("f")

    tab.get_by_role("link", name="Wrong sign?").click()
    tab.get_by_label("What is wrong?").fill("Looks like milk.")
    tab.get_by_role("button", name="Send report").click()
    expect(tab.get_by_role("dialog")).to_contain_text("Thank you")
    report = Report.objects.get()
    assert (report.line.text, report.gloss, report.message) == (
        "Drink clean water.",
        gloss,
        "Looks like milk.",
    )

    tab.reload()
    wait_until(tab, "video.playbackRate == 0.75 && video.src.endsWith('low.mp4')")
    expect(tab.get_by_label("Captions", exact=True)).to_have_value("gloss")


def test_a_slow_phone_auto_scrolls_the_text_until_the_viewer_scrolls(open_page, lesson):
    tab = open_page("about:blank", viewport=NARROW, extra_http_headers={"Save-Data": "on"})
    network, sizes, requested_urls = tab.context.new_cdp_session(tab), [], []
    network.send("Network.enable")
    slow = {"offline": False, "latency": 300, "downloadThroughput": 50_000, "uploadThroughput": 20_000}
    network.send("Network.emulateNetworkConditions", slow)
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    tab.on("request", lambda request: requested_urls.append(request.url))
    tab.goto(lesson.get_absolute_url())
    assert sum(sizes) < 90_000
    assert not [url for url in requested_urls if url.endswith(".mp4")]
    assert tab.evaluate("document.documentElement.scrollWidth") == NARROW["width"]

    tab.get_by_role("button", name="Play", exact=True).click()
    wait_until(tab, "video.currentTime > 0.2 && video.videoWidth == 160")
    tab.get_by_role("slider").press("End")
    expect(tab.locator(f"tr{CURRENT}")).to_be_in_viewport(ratio=1)
    expect(tab.locator("video")).to_be_in_viewport(ratio=1)

    tab.locator("tr.passage").click()
    tab.keyboard.press("j")
    tab.keyboard.press("k")
    for _ in range(10):
        tab.mouse.wheel(0, -600)
    resume = tab.get_by_role("button", name="Follow the video")
    expect(resume).to_be_visible()
    tab.keyboard.press("k")
    expect(tab.locator(f"tr{CURRENT}")).to_have_count(1)
    assert tab.evaluate("scrollY") == 0
    resume.click()
    expect(tab.locator(CURRENT)).to_be_in_viewport()
    tab.get_by_label("Speed").focus()
    expect(tab.locator(CURRENT)).to_be_in_viewport(ratio=1)


def test_the_player_recovers_from_a_lost_connection_and_from_stale_video(open_page, staff, lesson):
    tab = open_page()
    tab.context.set_offline(True)
    tab.get_by_role("button", name="Wash hands.").click()
    expect(tab.get_by_role("alert")).to_contain_text("Check your connection")
    tab.context.set_offline(False)
    tab.get_by_role("button", name="Play", exact=True).click()
    wait_until(tab, "video.readyState > 2 && !video.paused")
    assert (
        tab.evaluate("document.querySelector('video').currentTime")
        >= get_public_playlist(lesson).items[2].start
    )
    expect(tab.locator(".trouble")).to_be_hidden()

    withdraw_approval(staff.interpreter, lesson.lines.get(text="The child reads."))
    tab.get_by_role("button", name="The child reads.").click()
    expect(tab.get_by_role("alert")).to_contain_text("This video has changed")
    expect(tab.locator(".gap")).to_have_text(["School", "The child reads."])


def test_playing_and_reporting_need_no_javascript(open_page):
    tab = open_page(java_script_enabled=False)
    with tab.expect_response(re.compile("full.mp4")) as video:
        tab.locator("video[controls]").press("Space")
    assert video.value.status == 206
    expect(tab.locator(".controls")).to_be_hidden()
    tab.get_by_role("link", name="Wrong sign?").click()
    tab.get_by_role("link", name="The child reads.").click()
    tab.get_by_label("CHILD").check()
    tab.get_by_role("button", name="Send report").click()
    expect(tab.locator("h1")).to_have_text("Thank you")
    assert Report.objects.get().gloss == "CHILD"


def test_one_line_puts_the_player_on_another_site(open_page, tmp_path):
    tab = open_page()
    (tmp_path / "index.html").write_text(f"<!doctype html><h1>Clinic</h1>{tab.input_value('#share-script')}")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as other:
        Thread(target=other.serve_forever, daemon=True).start()
        try:
            tab.goto(f"http://127.0.0.1:{other.server_port}/")
        finally:
            other.shutdown()
    frame = tab.frame_locator("iframe")
    frame.get_by_role("button", name="Next sentence").click()
    expect(frame.locator(".caption")).to_have_text("Wash hands.")
    expect(frame.locator(".beside .notice")).to_be_visible()
    for size in (WIDE, NARROW):
        tab.set_viewport_size(size)
        wait_until(tab.frames[1], "Math.abs(innerHeight - document.documentElement.offsetHeight) <= 1")


def test_axe_finds_no_violation_on_any_public_page(open_page, staff, lesson):
    tab, axe, violations = open_page(), Axe(), []

    def check_accessibility(state):
        for size in (WIDE, NARROW):
            tab.set_viewport_size(size)
            results = axe.run(tab, options=WCAG)
            if results.violations_count or tab.evaluate("document.documentElement.scrollWidth > innerWidth"):
                violations.append(f"{state} at {size['width']} px: {results.generate_report() or 'too wide'}")

    tab.get_by_role("button", name="Wash hands.").click()
    tab.keyboard.press("k")
    check_accessibility("the player")
    for opener in ("Keys", "Share", "Wrong sign?"):
        tab.locator(".extras").get_by_text(opener).click()
        expect(tab.get_by_role("dialog")).to_be_visible()
        check_accessibility(opener)
        tab.keyboard.press("Escape")

    unsigned = staff.create_page("# Rest\n\nSleep well.")
    publish_revision(staff.editor, unsigned.draft)
    report = reverse("public:report", args=[lesson.slug])
    paths = ["/", "/sections/health/", "/search/?q=water", "/nothing/", unsigned.get_absolute_url()]
    paths += [reverse("public:embed", args=[lesson.slug]), report, f"{report}?line={lesson.live.keys[0]}"]
    for path in paths:
        tab.goto(path)
        check_accessibility(path)

    Signer.objects.update(is_practice=False)
    Clip.objects.filter(sense__gloss__name__startswith="W").update(is_public=True)
    prepare_missing_clips(map(build_recipe, Clip.objects.filter(is_public=True)))  # no worker runs here
    for path in ("/dictionary/", reverse("public:gloss", args=[Gloss.objects.get(name="WATER").pk])):
        tab.goto(path)
        check_accessibility(path)
    tab.get_by_role("button", name="Slow motion").click()
    wait_until(tab, "video.playbackRate < 1 && video.currentTime > 0")
    assert not violations, "\n".join(violations)
