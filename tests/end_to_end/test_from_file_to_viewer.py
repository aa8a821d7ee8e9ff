"""An editor, an interpreter and a viewer in Chromium, on a real site with real footage and a real page."""

from playwright.sync_api import expect

from tests.support.sites import sign_in
from tests.support.staff import PASSWORD

TIMEOUT_MS = 120_000


def add_user(admin, site, role):
    admin.goto(site.url + "admin/auth/user/add/")
    admin.fill("[name=username]", role.lower())
    for name in ("password1", "password2"):
        admin.fill(f"[name={name}]", PASSWORD)
    admin.get_by_label(role, exact=True).check()
    admin.click("[name=_save]")
    admin.wait_for_url("**/change/")


def approve_all_sentences(interpreter):
    while "to review" in (count_text := interpreter.inner_text("#count")) and not count_text.startswith(
        "Nothing"
    ):
        interpreter.eval_on_selector(".stage video", "v => v.defaultPlaybackRate = v.playbackRate = 16")
        expect(interpreter.locator("#approve")).to_be_enabled(timeout=TIMEOUT_MS)
        interpreter.keyboard.press("Enter")
        if interpreter.locator("#reason:focus").count():
            interpreter.keyboard.type("Accepted for this test.")
            interpreter.keyboard.press("Enter")
        expect(interpreter.locator("#count")).not_to_have_text(count_text)


def test_a_page_goes_from_a_file_to_a_viewer_and_is_corrected_and_edited(real_site, browser, shared):
    site, admin = real_site, sign_in(browser, real_site)
    for role in ("Editor", "Interpreter"):
        add_user(admin, site, role)
    editor, interpreter = (sign_in(browser, site, name, PASSWORD) for name in ("editor", "interpreter"))

    editor.goto(site.url + "admin/pages/page/add/")
    editor.get_by_role("button", name="Import a page").click()
    story = (shared / "text/pages/pratham_rani-s-first-day-at-school.md").read_bytes()
    opening = b"##".join(story.split(b"##")[:3])  # its title and two scenes
    editor.get_by_label("File", exact=True).set_input_files(
        {"name": "story.md", "mimeType": "text/markdown", "buffer": opening}
    )
    expect(editor.get_by_label("Title")).not_to_have_value("", timeout=TIMEOUT_MS)
    editor.get_by_role("button", name="Save and go to signing").click()
    expect(editor.get_by_text("Video would run")).to_be_visible(timeout=TIMEOUT_MS)
    signing = editor.url
    editor.get_by_role("button", name="Request signed version").click()
    expect(editor.get_by_text("the request is with the interpreters")).to_be_visible(timeout=TIMEOUT_MS)

    interpreter.goto(signing)
    interpreter.get_by_role("button", name="Sign it anyway").click()
    interpreter.get_by_role("link", name="Review", exact=True).wait_for(timeout=TIMEOUT_MS)
    expect(interpreter.locator("[data-status]")).to_have_count(0, timeout=TIMEOUT_MS)
    interpreter.get_by_role("link", name="Review", exact=True).click()
    review, corrected = interpreter.url, interpreter.inner_text("#text")
    glosses = interpreter.locator("#tokens b")
    first, second, *rest = glosses.all_inner_texts()
    interpreter.keyboard.press("Shift+ArrowRight")
    interpreter.keyboard.press("a")
    interpreter.keyboard.type("doctor")
    interpreter.keyboard.press("Enter")
    expect(interpreter.locator("#review[aria-busy=false] .token.chosen")).to_contain_text(
        "Signer B", timeout=TIMEOUT_MS
    )
    expect(glosses).to_have_text([second, first, "DOCTOR", *rest])
    approve_all_sentences(interpreter)

    editor.goto(signing)
    editor.get_by_role("button", name="Publish the text now").click()
    viewer = browser.new_page()
    viewer.goto(
        site.url.rstrip("/") + editor.get_by_role("link", name="See the live page").get_attribute("href")
    )
    assert viewer.locator("main video").count() == 0
    for _ in "AB":
        admin.goto(signing)
        admin.get_by_role("link", name="Record it").first.click()
        admin.select_option("[name=permission]", "licence")
        admin.fill("[name=terms]", "For this test only")
        admin.click("[name=_save]")
    viewer.reload()
    sentence = viewer.locator(".passage", has_text=corrected).first
    sentence.click()
    expect(sentence).to_have_attribute("aria-current", "true")
    viewer.wait_for_function(
        "from => document.querySelector('video').currentTime > from + 0.3",
        arg=viewer.eval_on_selector("video", "v => v.currentTime"),
    )
    assert viewer.locator(".passage.gap").count() == 0
    old_video = viewer.eval_on_selector("video", "v => v.currentSrc")

    editor.get_by_role("link", name="Edit the text").click()
    editor.wait_for_load_state()  # the script fills the form
    editor.get_by_label("Title").fill("Where is the doctor?")
    editor.get_by_role("button", name="Save and go to signing").click()
    editor.wait_for_url(signing)
    assert "Where is the doctor?" not in viewer.reload().text()
    editor.get_by_role("button", name="Publish the text now").click()
    expect(editor.get_by_text("This text is live.")).to_be_visible()
    viewer.reload()
    expect(viewer.locator(".passage.gap")).to_contain_text(["Where is the doctor?"])
    assert viewer.locator(".passage.gap").count() == 1 and viewer.request.get(old_video).status == 404

    expect(editor.get_by_text("1 waiting for review")).to_be_visible(timeout=TIMEOUT_MS)
    interpreter.goto(review)
    assert interpreter.inner_text("#count").startswith("1 of")
    approve_all_sentences(interpreter)
    viewer.reload()
    assert viewer.locator(".passage.gap").count() == 0
    viewer.locator(".passage").last.click()
    viewer.eval_on_selector("video", "v => v.playbackRate = 8")
    viewer.wait_for_function("() => document.querySelector('video').ended", timeout=60_000)
