"""Parse a file in a subprocess, with memory and time limits.

A small PDF, Word file or workbook can decompress to any size, inside libraries that set no limit.
"""

import json
import os
import resource
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from sanketvaani.errors import InputError

CPU_SECONDS = 25
TIMEOUT_SECONDS = 240  # of wall time, which a busy machine stretches; under the documented proxy timeout
MEMORY_LIMIT_BYTES = 10**9


def parse_in_subprocess(
    parse: Callable[..., Any], data: bytes, description: str, error_message: str, *arguments: Any
) -> Any:
    """Return `parse(data, *arguments)`, run in a subprocess.

    `parse` is a module-level function whose `arguments` and result are JSON values. Raise `InputError` if it
    fails: with `description` as the subject if a limit was exceeded, and with `error_message` if it crashed.
    """
    try:
        process = subprocess.run(
            [sys.executable, "-m", __name__, parse.__module__, parse.__name__, str(CPU_SECONDS)],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread reserves memory
            input=json.dumps(arguments).encode() + b"\n" + data,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(
            f"{description} took more than {TIMEOUT_SECONDS} seconds to read. Split it."
        ) from error
    except subprocess.CalledProcessError as error:
        if error.returncode == -signal.SIGXCPU:
            raise InputError(
                f"{description} took more than {CPU_SECONDS} CPU seconds to read. Split it."
            ) from error
        raise InputError(error_message) from error
    if "refusal" in (response := json.loads(process.stdout)):
        raise InputError(response["refusal"] or f"{description} is too large once unpacked. Split it.")
    return response["result"]


def _handle_request(parse: Callable[..., Any], cpu_seconds: int) -> dict[str, Any]:
    """In the subprocess, set the limits, call `parse` on stdin, and return the JSON response."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # SIGXCPU would dump the document to disk
    resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds + 1))
    with suppress(ValueError):  # macOS refuses this limit
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
    try:
        arguments = json.loads(sys.stdin.buffer.readline())
        return {"result": parse(sys.stdin.buffer.read(), *arguments)}
    except InputError as error:
        return {"refusal": str(error)}
    except MemoryError:
        return {"refusal": ""}


if __name__ == "__main__":
    json.dump(_handle_request(getattr(import_module(sys.argv[1]), sys.argv[2]), int(sys.argv[3])), sys.stdout)
