"""Run work on every core. Threads suffice, as the codecs, OpenCV and MediaPipe release the GIL."""

import ctypes
import os
import platform
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import cache
from itertools import islice

Progress = Callable[[int, int, str], None]  # completed count, total count, description

_thread_count = os.cpu_count() or 1


def set_thread_count(count: int) -> None:
    """Use `count` threads instead of one per core. This also limits torch, if it is imported later."""
    global _thread_count
    _thread_count = count
    if count != os.cpu_count():
        os.environ["OMP_NUM_THREADS"] = str(count)


def get_thread_count() -> int:
    return _thread_count


def ignore_progress(done: int, total: int, note: str) -> None:
    """Discard a progress report. This is the default `Progress` callback."""
    pass


def map_in_threads[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[tuple[Item, Future[Result]]]:
    """Run `function` on `items` in a thread pool, and yield each item and future on completion.

    Only one item more than the thread count is submitted at a time, so stopping early is fast.
    """
    _configure_process()
    thread_count, pending = _thread_count, iter(items)
    with ThreadPoolExecutor(thread_count) as pool:
        running: dict[Future[Result], Item] = {}
        while True:
            for item in islice(pending, thread_count + 1 - len(running)):
                running[pool.submit(function, item)] = item
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future


@cache
def _configure_process() -> None:
    """Disable OpenCV's threading and raise glibc's malloc thresholds, once per process."""
    import cv2

    cv2.setNumThreads(1)  # OpenCV's thread pool would compete with this one
    # glibc hands each freed frame back to the kernel, and faulting it in again took a sixth of a join's time.
    if platform.libc_ver()[0] == "glibc":
        mmap_threshold, trim_threshold = -3, -1
        ctypes.CDLL(None).mallopt(mmap_threshold, 32 << 20)
        ctypes.CDLL(None).mallopt(trim_threshold, 128 << 20)
