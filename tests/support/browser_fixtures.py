"""Chromium, and tabs on the test's own web server."""

import asyncio
import os
import shutil

import pytest
from django.conf import settings
from django.db import connections
from django.test import Client
from playwright.sync_api import expect, sync_playwright

# The headless shell has the same engine and codecs, but draws no browser interface for each window.
PROGRAMS = ("chromium-headless-shell", "chromium")
# Without a GPU, Chromium would emulate one, which is slower than its software compositor.
FLAGS = ("--disable-gpu", "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")
EXPECT_TIMEOUT_MS = 30_000  # another test process may occupy every core


@pytest.fixture(scope="session")
def chromium_and_loop():
    names = [os.environ["SANKETVAANI_CHROMIUM"]] if "SANKETVAANI_CHROMIUM" in os.environ else PROGRAMS
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        fail_or_skip = pytest.fail if os.environ.get("CI") else pytest.skip
        fail_or_skip(f"No {' or '.join(names)} on PATH: install it, or set SANKETVAANI_CHROMIUM")
    expect.set_options(timeout=EXPECT_TIMEOUT_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=FLAGS)
        # Playwright needs its event loop to stay set as running, but Django refuses queries while one is.
        loop = asyncio.get_running_loop()
        asyncio._set_running_loop(None)
        yield chromium, loop
        asyncio._set_running_loop(loop)
        chromium.close()


@pytest.fixture
def browser(chromium_and_loop, monkeypatch):
    """Yield Chromium with no context open. Fail the test if the content security policy blocks anything."""
    chromium, loop = chromium_and_loop
    asyncio._set_running_loop(loop)
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    violations = []

    def record_violation(message):
        if "Content Security Policy" in message.text:
            violations.append(f"{message.page.url}: {message.text}")

    def watch_context(context):
        context.on("console", record_violation)

    chromium.on("context", watch_context)
    yield chromium
    for context in chromium.contexts:
        context.close()
    chromium.remove_listener("context", watch_context)
    connections.close_all()  # those made under the event loop
    asyncio._set_running_loop(None)
    assert not violations


@pytest.fixture
def open_tab(live_server, db, browser):
    """Return a function that opens a tab, signed in as `user` if given. A script error fails the test."""
    errors = []

    def open_tab(user=None, **context_options):
        context = browser.new_context(base_url=live_server.url, **context_options)
        if user:
            (client := Client()).force_login(user)
            cookie = client.cookies[settings.SESSION_COOKIE_NAME]
            context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": live_server.url}])
        tab = context.new_page()
        tab.on("pageerror", lambda error: errors.append(error.stack))
        return tab

    yield open_tab
    assert not errors
