"""Runs one of the supervisor's programs, and leaves none of its processes behind.

Started as `python -m sanketvaani.runtime.process_guard PROGRAM...`, leading a process group.
Its standard input is a pipe from the supervisor, which closes when the supervisor stops it or is killed.
If the program exits by itself, its return code is written to standard output: the guard's own is always
that of SIGKILL.
"""

import os
import select
import signal
import subprocess
import sys
import traceback
from contextlib import nullcontext, suppress

from sanketvaani.runtime import environment, postgres

STOP_TIMEOUT_SECONDS = 5


def run_guarded(command: list[str]) -> None:
    """Run `command` until it exits or standard input closes, and then kill this whole process group."""
    try:
        # A killed supervisor cannot stop the database, so the last of its guards does.
        with postgres.share_server() if environment.is_database_embedded() else nullcontext():
            _wait_for_program(
                subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, close_fds=False)
            )
    except Exception:
        traceback.print_exc()  # the interpreter is killed before it could print it
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


def _wait_for_program(program: subprocess.Popen[bytes]) -> None:
    """Print the return code once `program` exits, or terminate it if standard input closes first."""
    while program.poll() is None:
        if select.select([sys.stdin], [], [], 0.2)[0]:
            program.terminate()
            with suppress(subprocess.TimeoutExpired):
                program.wait(STOP_TIMEOUT_SECONDS)
            return
    with suppress(BrokenPipeError):
        print(program.returncode, flush=True)


if __name__ == "__main__":
    run_guarded(sys.argv[1:])
