"""Keeps slow clients and bursts of requests from occupying the threads that run views.

The web server has a thread for each connection, which may block for as long as a video plays. Views run on a
small pool of other threads, and only those hold database connections.
"""

import json
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from tempfile import SpooledTemporaryFile
from typing import IO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings

CONNECTION_THREADS = 256
VIEW_THREADS = 8
MAX_THREADS_PER_PATH = 2  # of the view threads, so that many requests for one file leave the others free
_BLOCK_BYTES = 64 * 1024


class ConcurrencyLimiter:
    """WSGI middleware that runs at most VIEW_THREADS views at once, in order of arrival."""

    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        self._executor = ThreadPoolExecutor(VIEW_THREADS, "view")
        self._lock = threading.Lock()
        self._waiting: dict[threading.Event, object] = {}  # each with its path, in order of arrival
        self._running: list[object] = []

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with SpooledTemporaryFile(_BLOCK_BYTES) as body:
            if refusal := _buffer_body(environ, body):
                status, reason = refusal
                start_response(status, [("Content-Type", "application/json")])
                return [json.dumps({"detail": reason}).encode()]
            return self._run_view(environ, start_response)

    def _run_view(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        """Block until the request is admitted, then run the application on a view thread."""
        path_key = environ["PATH_INFO"] if environ["REQUEST_METHOD"] in ("GET", "HEAD") else object()
        admitted = threading.Event()
        with self._lock:
            self._waiting[admitted] = path_key
            self._admit_requests()
        admitted.wait()
        try:
            return self._executor.submit(self._application, environ, start_response).result()
        finally:
            with self._lock:
                self._running.remove(path_key)
                self._admit_requests()

    def _admit_requests(self) -> None:
        """Admit waiting requests while view threads are free, skipping those whose path is at its limit.

        A skipped request keeps its position, or the most popular page would be the slowest.
        """
        for admitted, path_key in list(self._waiting.items()):
            if len(self._running) == VIEW_THREADS:
                return
            if self._running.count(path_key) < MAX_THREADS_PER_PATH:
                self._running.append(self._waiting.pop(admitted))
                admitted.set()


def _buffer_body(environ: WSGIEnvironment, buffer: IO[bytes]) -> tuple[str, str] | None:
    """Read the request's body into `buffer`, and return a status line and a reason if it is refused.

    The proxy passes bodies on as they arrive, so a slow sender would otherwise hold a view thread. A body
    that declares more than DATA_UPLOAD_MAX_MEMORY_SIZE is left unread: views accept one only from staff.
    """
    limit, declared_size = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, int(environ.get("CONTENT_LENGTH") or 0)
    if declared_size > limit or not (declared_size or "HTTP_TRANSFER_ENCODING" in environ):
        return None
    while buffer.tell() <= limit:
        try:
            block = environ["wsgi.input"].read(_BLOCK_BYTES)
        except OSError:
            return "400 Bad Request", "The request's body is incomplete, or its chunks are malformed."
        if not block:
            break
        buffer.write(block)
    size = buffer.tell()
    if size > limit:
        return "413 Content Too Large", f"A body without Content-Length is limited to {limit:,} bytes."
    if size < declared_size:
        return "400 Bad Request", f"Received {size:,} bytes, but Content-Length declared {declared_size:,}."
    buffer.seek(0)
    environ.update({"wsgi.input": buffer, "CONTENT_LENGTH": str(size)})
    return None
