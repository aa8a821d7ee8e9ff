"""Submitting a form as a browser does."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection
from django.test import Client


def get_form_token(client: Client, url: str) -> dict[str, str]:
    """Open the form at `url`, and return its `csrfmiddlewaretoken` field."""
    match = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(url).text)
    assert match
    return {"csrfmiddlewaretoken": match[1]}


def run_twice_concurrently[T](send_request: Callable[[], T]) -> list[T]:
    """Call `send_request` from two threads at once. The test needs `transaction=True`."""
    barrier = Barrier(2)

    def run_in_thread(index: int) -> T:
        try:
            barrier.wait()
            return send_request()
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(run_in_thread, range(2)))
