"""The `browser` fixture fails any test in which the policy blocks something, on any screen."""

from playwright.sync_api import expect

from tests.support.staff import Staff


def parse_policy(response):
    return {
        name: set(allowed)
        for name, *allowed in map(str.split, response["Content-Security-Policy"].split(";"))
    }


def test_only_the_admin_has_exceptions_and_only_the_embedded_player_can_be_framed(db, client):
    strict = parse_policy(client.get("/"))
    assert strict["default-src"] == strict["script-src"] == strict["style-src"] == {"'self'"}
    assert strict["frame-ancestors"] == strict["object-src"] == strict["base-uri"] == {"'none'"}
    for url in ("/accounts/login/", "/api/v1/docs/", "/dictionary/", "/nowhere/"):
        assert parse_policy(client.get(url)) == strict
    assert parse_policy(client.get("/admin/login/")) == strict | {
        "script-src": {"'self'", "'unsafe-eval'"},
        "style-src": {"'self'", "'unsafe-inline'"},
        "media-src": {"'self'", "blob:"},
    }
    del strict["frame-ancestors"]
    assert parse_policy(client.get("/pages/any/embed/")) == strict


def test_the_screens_of_other_libraries_work_under_it(open_tab):
    staff = Staff()
    tab = open_tab(staff.administrator)
    tab.goto("/api/v1/docs/")
    tab.get_by_text("List the sections").click()
    expect(tab.get_by_role("button", name="Try it out")).to_be_visible(timeout=30_000)
    tab.goto("/admin/dictionary/sense/add/")
    tab.locator(".field-gloss .select2-selection").click()
    expect(tab.get_by_text("No results found")).to_be_visible(timeout=30_000)
