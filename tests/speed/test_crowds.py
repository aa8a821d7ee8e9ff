"""Many requests for one file do not block other requests."""

import threading
from concurrent.futures import ThreadPoolExecutor

from sanketvaani.runtime.concurrency_limit import MAX_THREADS_PER_PATH, VIEW_THREADS, ConcurrencyLimiter
from tests.support.sites import wait_until


def test_many_requests_for_one_path_leave_threads_for_other_paths():
    spliced, waiting, threads = threading.Event(), [], set()

    def serve_request(environ, start_response):
        threads.add(threading.current_thread())
        if environ["PATH_INFO"] == "/video":
            waiting.append(environ)
            assert spliced.wait(60)
        return [environ["PATH_INFO"].encode()]

    turns = ConcurrencyLimiter(serve_request)

    def send_request(path):
        return turns({"REQUEST_METHOD": "GET", "PATH_INFO": path}, None)

    with ThreadPoolExecutor(5 * VIEW_THREADS) as visitors:
        crowd = visitors.map(send_request, ["/video"] * 3 * VIEW_THREADS)
        wait_until(lambda: len(waiting) >= MAX_THREADS_PER_PATH)
        others = [f"/{number}" for number in range(40)]
        assert list(visitors.map(send_request, others)) == [[path.encode()] for path in others]
        assert len(waiting) == MAX_THREADS_PER_PATH
        spliced.set()
        assert list(crowd) == [[b"/video"]] * 3 * VIEW_THREADS
    assert len(threads) <= VIEW_THREADS  # each keeps a connection to the database


def test_a_popular_path_keeps_its_queue_position(monkeypatch):
    monkeypatch.setattr("sanketvaani.runtime.concurrency_limit.VIEW_THREADS", 1)
    opened, served = threading.Event(), []
    turns = ConcurrencyLimiter(lambda environ, _: opened.wait(60) and served.append(environ["PATH_INFO"]))
    paths = ["/popular"] * (MAX_THREADS_PER_PATH + 2) + ["/other", "/popular"]
    with ThreadPoolExecutor(len(paths)) as visitors:
        for ahead, path in enumerate(paths):
            visitors.submit(turns, {"REQUEST_METHOD": "GET", "PATH_INFO": path}, None)
            wait_until(lambda ahead=ahead: len(turns._waiting) + len(turns._running) > ahead)
        opened.set()
    assert served == paths
