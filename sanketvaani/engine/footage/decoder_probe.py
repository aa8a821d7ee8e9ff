"""Decode a file in a subprocess first, so that a decoder crash cannot terminate the caller."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Self

from sanketvaani.engine.footage.source import read_images
from sanketvaani.errors import InputError

_CRASH_SIGNALS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGFPE, signal.SIGILL)


class DecoderProbe:
    """A thread-safe pool of decoding subprocesses. Each is reused, and exits when its stdin closes."""

    def __init__(self, max_seconds: float) -> None:
        self._max_seconds = max_seconds
        self._idle: SimpleQueue[subprocess.Popen[str]] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        while not self._idle.empty():
            self._idle.get().communicate()

    def check_file(self, path: Path) -> None:
        """Raise `InputError` if decoding `path` crashes. Other errors are left to the actual read."""
        # Retry once, as the process may be killed externally, for example by the OOM killer.
        for _ in range(2):
            process = self._acquire_process()
            assert process.stdin and process.stdout
            with suppress(BrokenPipeError):
                print(json.dumps(str(path)), file=process.stdin, flush=True)
            if process.stdout.readline():
                return self._idle.put(process)
            process.communicate()
            if -process.returncode in _CRASH_SIGNALS:
                break
        if process.returncode >= 0:
            raise RuntimeError(f"The decoder probe exited with status {process.returncode}.")
        raise InputError(f"It crashes the video decoder ({signal.strsignal(-process.returncode)}).")

    def _acquire_process(self) -> subprocess.Popen[str]:
        """Return an idle subprocess, or start one."""
        with suppress(Empty):
            return self._idle.get_nowait()
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(self._max_seconds)],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )


def _serve_requests(max_seconds: float) -> None:
    """Decode each path read from stdin, and print an empty line after each."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # no traceback
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for line in sys.stdin:
        with suppress(Exception):
            # Every frame is decoded, though few are converted.
            for _ in read_images(Path(json.loads(line)), 1, height=90, end=max_seconds + 1):
                pass
        print(flush=True)


if __name__ == "__main__":
    _serve_requests(float(sys.argv[1]))
