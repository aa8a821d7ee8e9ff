"""A simulated viewer that opens pages and fetches their video as a browser would."""

import gzip
import hashlib
import random
import re
import socket
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException, HTTPResponse

RANGE_BYTES = 256 * 1024  # requested once a second, which is faster than the video plays
RANGES_PER_VISIT = 15  # of a page's video, before the next page
SLOW_BYTES_PER_SECOND = 16 * 1024
TIMEOUT_SECONDS = 60


class UnexpectedResponseError(Exception):
    pass


@dataclass(frozen=True)
class ReceivedRange:
    """A byte range of a video that a viewer received."""

    slug: str
    rendition: str
    start: int
    length: int
    size: int  # of the whole file, from Content-Range
    digest: bytes


@dataclass
class Results:
    seconds: list[tuple[str, float]] = field(default_factory=list)  # by the kind of request
    received: list[ReceivedRange] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


@dataclass
class Viewer:
    port: int
    choose_page: Callable[[random.Random], tuple[str, str]]  # a page's slug, and a rendition
    is_slow: bool  # requests the whole video at once, and reads it slowly
    rng: random.Random
    results: Results
    stop_event: threading.Event

    def visit_pages(self) -> None:
        while not self.stop_event.wait(self.rng.uniform(0, 2)):
            with closing(HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT_SECONDS)) as self._site:
                try:
                    self._visit_page(*self.choose_page(self.rng))
                except (OSError, HTTPException, UnexpectedResponseError) as error:
                    self.results.errors.append(f"{type(error).__name__}: {error}")

    def _visit_page(self, slug: str, rendition: str) -> None:
        page = gzip.decompress(
            self._send_get("Page", f"/pages/{slug}/", {"Accept-Encoding": "gzip"})[1]
        ).decode()
        match = re.search(
            f'(?s)data-{rendition}="(.+?)".+?poster="(.+?)".+?<track .+?src="(.+?)".+</html>', page
        )
        if not match:
            raise UnexpectedResponseError(f"{slug} has no player")
        video, poster, captions = match.groups()
        if self._send_get("Poster", poster, {})[1][8:12] != b"WEBP":
            raise UnexpectedResponseError(f"{slug} has no poster")
        if not self._send_get("Captions", captions, {})[1].startswith(b"WEBVTT"):
            raise UnexpectedResponseError(f"{slug} has no captions")
        (self._stream_slowly if self.is_slow else self._fetch_ranges)(slug, rendition, video)

    def _fetch_ranges(self, slug: str, rendition: str, video: str) -> None:
        """Fetch one range of the video each second, with occasional seeks."""
        start = 0
        for part in range(RANGES_PER_VISIT):
            kind = "Later range" if part else "First range"
            response, data = self._send_get(
                kind, video, {"Range": f"bytes={start}-{start + RANGE_BYTES - 1}"}
            )
            size = self._record_range(slug, rendition, response, start, data)
            if len(data) != min(RANGE_BYTES, size - start):
                raise UnexpectedResponseError(f"A range of {slug} has {len(data)} bytes")
            start += RANGE_BYTES
            if start >= size or self.rng.random() < 0.2:
                start = self.rng.randrange(size)
            if self.stop_event.wait(1):
                return

    def _stream_slowly(self, slug: str, rendition: str, video: str) -> None:
        """Request the whole video, and read it at `SLOW_BYTES_PER_SECOND`."""
        self._site.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 * SLOW_BYTES_PER_SECOND)
        response, data = self._send_get("First range", video, {"Range": "bytes=0-"}, SLOW_BYTES_PER_SECOND)
        while not self.stop_event.wait(1) and (more := response.read(SLOW_BYTES_PER_SECOND)):
            data += more
        if not self.stop_event.is_set() and response.length:
            raise UnexpectedResponseError(f"The video of {slug} was truncated")
        self._record_range(slug, rendition, response, 0, data)

    def _send_get(
        self, kind: str, path: str, headers: dict[str, str], max_bytes: int | None = None
    ) -> tuple[HTTPResponse, bytes]:
        """Send a GET, check its status, and record its duration under `kind`. Read up to `max_bytes`."""
        started = time.perf_counter()
        self._site.request("GET", path, headers=headers)
        response = self._site.getresponse()
        data = response.read(max_bytes)
        if response.status != (206 if "Range" in headers else 200):
            raise UnexpectedResponseError(f"{kind} returned {response.status}")
        self.results.seconds.append((kind, time.perf_counter() - started))
        return response, data

    def _record_range(
        self, slug: str, rendition: str, response: HTTPResponse, start: int, data: bytes
    ) -> int:
        """Record the digest of a received range, and return the size of the whole file."""
        size = int(response.headers["Content-Range"].rpartition("/")[2])
        digest = hashlib.sha256(data).digest()
        self.results.received.append(ReceivedRange(slug, rendition, start, len(data), size, digest))
        return size
