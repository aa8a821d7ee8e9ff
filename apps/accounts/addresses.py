"""Determines a request's client address, for lock-outs and rate limits."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest


def get_client_address(request: HttpRequest) -> str:
    """Return the client's IP address, or the /64 network address of an IPv6 client.

    Only the entries of X-Forwarded-For that our own proxies append are trusted: a client can forge the rest.
    """
    address = _parse_address(request.META.get("REMOTE_ADDR", ""))
    proxy_count = settings.PROXY_COUNT
    if proxy_count is None:
        # SANKETVAANI_URL implies a proxy. A peer with a public address is a visitor who has bypassed it.
        proxy_count = int(bool(settings.SECURE_PROXY_SSL_HEADER and address and not address.is_global))
    if proxy_count and (forwarded := request.headers.get("X-Forwarded-For")):
        address = _parse_address(forwarded.split(",")[-proxy_count:][0])
    if isinstance(address, IPv6Address):
        # One IPv6 customer has a whole /64 to choose from.
        return str(ip_network((address.packed, 64), strict=False).network_address)
    return str(address or "0.0.0.0")  # clients with no valid address share one limit


def is_public_request(request: HttpRequest) -> bool:
    """Return False only for a direct request from this machine to a site that has no public host name."""
    peer = _parse_address(request.META.get("REMOTE_ADDR", ""))
    return (
        bool(settings.PUBLIC_HOSTS) or "X-Forwarded-For" in request.headers or not (peer and peer.is_loopback)
    )


def _parse_address(text: str) -> IPv4Address | IPv6Address | None:
    """Parse an IP address, unwrapping an IPv4-mapped one. Return None if `text` is invalid."""
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
