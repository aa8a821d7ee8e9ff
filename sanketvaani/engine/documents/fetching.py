"""Fetch a page from an allowed host.

http.client is used because it follows no redirect, and reads no proxy or password from the environment.
"""

import socket
import threading
import time
from collections.abc import Collection
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPMessage, HTTPSConnection
from pathlib import PurePosixPath
from urllib.parse import SplitResult, quote, urljoin, urlsplit

from sanketvaani.engine.documents.reading import MAX_BYTES
from sanketvaani.errors import InputError

TIMEOUT_SECONDS = 15  # for the page and all its redirects
MAX_REDIRECTS = 5
_PORTS = {"http": 80, "https": 443}
_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/markdown": ".md",
    "text/plain": ".txt",
    "application/pdf": ".pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
}


@dataclass(frozen=True)
class FetchedPage:
    data: bytes
    name: str
    address: str  # after redirects
    encoding: str


def parse_host(url: str) -> str:
    """Return the host of `url` as the allowlist has it: lower case, with any non-default port. Raises
    InputError if invalid.
    """
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError as error:
        raise InputError("That is not a web address.") from error
    if parts.scheme not in _PORTS or not host or not host.isprintable() or " " in host:
        raise InputError("The address must start with https:// or http://, and name a site.")
    if "@" in parts.netloc:
        raise InputError("The address must not hold a user name or password.")
    host = f"[{host}]" if ":" in host else host
    return host if port in (None, _PORTS[parts.scheme]) else f"{host}:{port}"


def fetch_page(url: str, allowed_hosts: Collection[str]) -> FetchedPage:
    """Download `url`, following redirects only within `allowed_hosts`. Raises InputError on any failure."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    url = url.strip()
    for redirects in range(MAX_REDIRECTS + 1):
        if (host := parse_host(url)) not in allowed_hosts:
            subject = f"The page redirects to {host}, which" if redirects else host
            raise InputError(f"{subject} is not an allowed host. An administrator can allow it.")
        parts = urlsplit(url)
        try:
            status, headers, data = _send_get_request(parts, host, deadline)
            if status in (301, 302, 303, 307, 308) and "Location" in headers:
                url = urljoin(url, headers["Location"])
                continue
        except (OSError, HTTPException, ValueError) as error:
            has_timed_out = time.monotonic() >= deadline
            reason = (
                f"took more than {TIMEOUT_SECONDS} seconds"
                if has_timed_out
                else "could not be reached, or closed the connection early"
            )
            raise InputError(f"{host} {reason}.") from error
        if status != 200:
            raise InputError(f"{host} answered with HTTP error {status}.")
        suffix = _SUFFIXES.get(headers.get_content_type()) or PurePosixPath(parts.path).suffix
        return FetchedPage(data, f"page{suffix}", url, headers.get_content_charset(""))
    raise InputError(f"The page redirects more than {MAX_REDIRECTS} times.")


def _send_get_request(parts: SplitResult, host: str, deadline: float) -> tuple[int, HTTPMessage, bytes]:
    """Return the status, headers and body of one GET request that must finish by `deadline`
    (`time.monotonic`).
    """
    connection_class = HTTPSConnection if parts.scheme == "https" else HTTPConnection
    target = quote((parts.path or "/") + (f"?{parts.query}" if parts.query else ""), "%/?&=+:;,@!$'()*")
    with closing(connection_class(host, timeout=max(0.01, deadline - time.monotonic()))) as connection:
        connection.connect()
        # A socket's timeout restarts at each byte, so it cannot stop a slow stream.
        watchdog = threading.Timer(deadline - time.monotonic(), _shut_down_socket, [connection.sock])
        watchdog.start()
        try:
            connection.request("GET", target, headers={"User-Agent": "SanketVaani"})
            with connection.getresponse() as response:
                data = response.read(MAX_BYTES + 1) if response.status == 200 else b""
                if len(data) > MAX_BYTES:
                    raise InputError(f"The page is larger than the limit of {MAX_BYTES // 10**6} MB.")
                if time.monotonic() >= deadline or (response.status == 200 and response.length):
                    raise ConnectionError("The response body is incomplete.")
                return response.status, response.headers, data
        finally:
            watchdog.cancel()


def _shut_down_socket(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
