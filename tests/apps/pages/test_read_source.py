"""Reading pages from URLs. Every server here is the test's own."""

import pytest
from django.core.exceptions import PermissionDenied

from apps.pages.actions.read_source import read_url
from sanketvaani.engine.documents import fetching
from sanketvaani.errors import InputError


def test_fetching_follows_a_redirect_and_ignores_proxy_and_netrc_settings(
    document_servers, people, monkeypatch, tmp_path
):
    allowed, other = document_servers
    (tmp_path / "netrc").write_text("default login me password made-up")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("http_proxy", f"http://{other.host}")
    monkeypatch.setenv("no_proxy", "")
    page = read_url(people.editor, f"http://{allowed.host}/go?/health/flu")
    assert page.title == "Café"
    assert page.body[0]["text"][0]["href"] == f"http://{allowed.host}/health/more"
    assert not other.received_headers
    assert [headers["Authorization"] for headers in allowed.received_headers] == [None, None]
    with pytest.raises(PermissionDenied):
        read_url(people.interpreter, f"http://{allowed.host}/")


def test_a_disallowed_or_failing_url_raises_input_error(document_servers, people, monkeypatch):
    allowed, other = (site.host for site in document_servers)
    monkeypatch.setattr(fetching, "TIMEOUT_SECONDS", 1)
    monkeypatch.setattr(fetching, "MAX_BYTES", 2000)
    for url, expected_message in {
        f"http://{other}/": "not an allowed host",
        f"http://{allowed}/go?http://{other}/": "redirects to .* not an allowed host",
        f"http://{allowed}/go?//{other}/": "not an allowed host",
        f"http://{allowed}/go?ftp://{allowed}/": "must start with",
        f"http://{allowed}@{other}/": "user name or password",
        f"http://{allowed}/loop": "more than 5 times",
        f"http://{allowed}/gone": "error 404",
        f"http://{allowed}/short": "closed the connection early",
        f"http://{allowed}/large": "larger than",
        f"http://{allowed}/slow": "took more than",
        "http://[": "not a web address",
        "": "must start with",
    }.items():
        with pytest.raises(InputError, match=expected_message):
            read_url(people.editor, url)
    assert not document_servers[1].received_headers
