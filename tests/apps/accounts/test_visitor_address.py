"""X-Forwarded-For counts only when a proxy is known to have written it."""

import pytest

from apps.accounts.addresses import get_client_address

HTTPS_PROXY_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")


def test_by_default_a_forged_header_lifts_neither_lock_out_nor_throttle(db, client, settings):
    settings.API_RATES = {"anonymous": 4}
    headers = [{"X-Forwarded-For": f"198.51.100.{index}"} for index in range(5)]
    credentials = {"username": "admin", "password": "guess"}
    expected = [200, 200, 200, 200, 429]
    assert [client.post("/accounts/login/", credentials, headers=h).status_code for h in headers] == expected
    assert [client.get("/api/v1/sections/", headers=h).status_code for h in headers] == expected


@pytest.mark.parametrize(
    ("proxy_count", "https_header", "peer", "expected"),
    [
        (None, None, "127.0.0.1", "127.0.0.1"),
        (None, HTTPS_PROXY_HEADER, "127.0.0.1", "192.0.2.3"),
        (None, HTTPS_PROXY_HEADER, "::ffff:10.0.0.1", "192.0.2.3"),
        (None, HTTPS_PROXY_HEADER, "100.128.0.1", "100.128.0.1"),  # a public address
        (0, HTTPS_PROXY_HEADER, "10.0.0.1", "10.0.0.1"),
        (2, None, "100.128.0.1", "192.0.2.2"),
    ],
)
def test_the_address_depends_on_the_proxies(rf, settings, proxy_count, https_header, peer, expected):
    settings.PROXY_COUNT, settings.SECURE_PROXY_SSL_HEADER = proxy_count, https_header
    request = rf.get("/", REMOTE_ADDR=peer, headers={"X-Forwarded-For": "192.0.2.1, 192.0.2.2, 192.0.2.3"})
    assert get_client_address(request) == expected
