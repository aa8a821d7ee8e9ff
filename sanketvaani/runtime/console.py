"""Shows a command's progress on stderr."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from sanketvaani.system.thread_pool import Progress


@contextmanager
def show_progress_bar() -> Iterator[Progress]:
    """Yield a progress callback that draws a bar after one second. A log file gets a line every five."""
    with tqdm(
        delay=1, mininterval=0.1 if sys.stderr.isatty() else 5, miniters=0, leave=False, unit=""
    ) as bar:

        def update_bar(done: int, total: int, note: str) -> None:
            bar.total, bar.desc = total, note
            bar.update(done - bar.n)

        yield update_bar
