"""Actions and constants that browser tests share."""

from playwright.sync_api import expect

from tests.support.jobs import run_jobs

WIDE, NARROW = {"width": 1280, "height": 800}, {"width": 360, "height": 640}
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "resultTypes": ["violations"]}


def click_button(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def press_keys(tab, keys):
    for key in keys.split():
        tab.keyboard.press(key)


def run_queued_job(page):
    expect(page.get_by_text("Waiting for a worker")).to_be_visible(timeout=15_000)
    run_jobs()
