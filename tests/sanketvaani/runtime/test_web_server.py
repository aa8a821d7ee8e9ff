"""The real web server, with slow visitors and with bodies that no proxy has buffered."""

import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest

from sanketvaani.runtime.concurrency_limit import VIEW_THREADS
from tests.support.sites import (
    LIGHT_SITE_ENV,
    build_site_env,
    copy_migrated_database,
    run_site,
)

FORM_HEADERS = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": f"csrftoken={'a' * 32}"}


@pytest.fixture(scope="module")
def live_site(tmp_path_factory):
    data_directory = copy_migrated_database(tmp_path_factory.mktemp("site"))
    with run_site(build_site_env(data_directory, TEST_CLUSTERS="", **LIGHT_SITE_ENV)) as site:
        yield site


@pytest.fixture
def open_connection(live_site):
    address = urlsplit(live_site.url)
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(HTTPConnection(address.hostname, address.port, timeout=30)))


def test_slow_bodies_hold_no_view_thread(open_connection, settings):
    senders = [open_connection() for _ in range(2 * settings.WEB_PROCESSES * VIEW_THREADS)]
    for sender in senders:
        sender.request("POST", "/accounts/login/", b"a=", FORM_HEADERS | {"Content-Length": "100"})
    visitor = open_connection()
    visitor.request("GET", "/accounts/login/")
    assert visitor.getresponse().status == 200
    senders[0].sock.shutdown(socket.SHUT_WR)
    assert b"Received 2 bytes, but Content-Length declared 100." in senders[0].getresponse().read()


@pytest.mark.parametrize(("padding_bytes", "expected_status"), [(10, 200), (2_621_440, 413)])
def test_a_chunked_body_is_read_up_to_the_limit(open_connection, padding_bytes, expected_status):
    connection = open_connection()
    chunks = iter([b"padding=" + b"x" * padding_bytes, b"&csrfmiddlewaretoken=" + b"a" * 32])
    connection.request("POST", "/accounts/login/", chunks, FORM_HEADERS)
    assert connection.getresponse().status == expected_status


def test_the_site_answers_while_many_slow_visitors_are_connected(live_site):
    address = urlsplit(live_site.url)
    with ExitStack() as slow:
        visitors = [
            slow.enter_context(socket.create_connection((address.hostname, address.port), 60))
            for _ in range(6 * VIEW_THREADS)
        ]
        for visitor in visitors:
            visitor.sendall(b"GET /static/mark.svg HTTP/1.1\r\n")
        with urlopen(live_site.url, timeout=60) as answer:
            assert answer.status == 200
        for visitor in visitors:
            visitor.sendall(b"Host: localhost\r\n\r\n")
            assert visitor.recv(12) == b"HTTP/1.1 200"


def test_the_administrator_signs_in_and_nothing_comes_from_another_host(live_site, browser):
    page = browser.new_page()
    responses = []
    page.on("response", lambda response: responses.append(response))
    page.goto(f"{live_site.url}admin/jobs/job/")
    page.fill("[name=username]", live_site.username)
    page.fill("[name=password]", live_site.password)
    page.click("[type=submit]")
    page.wait_for_url(f"{live_site.url}admin/jobs/job/")
    assert all(response.url.startswith(live_site.url) for response in responses)
    assert all(response.status < 400 for response in responses if "/static/" in response.url)
