"""The sandbox limits CPU time, so a busy machine does not refuse a readable file."""

import time

import pytest

from sanketvaani.errors import InputError
from sanketvaani.system import sandbox


def sleep_past_limit(data):
    time.sleep(2.5)
    return len(data)


def loop_forever(data):
    while True:
        pass


def test_only_cpu_time_counts_against_the_limit(monkeypatch):
    monkeypatch.setattr(sandbox, "CPU_SECONDS", 2)
    assert sandbox.parse_in_subprocess(sleep_past_limit, b"abc", "The file", "Damaged.") == 3
    with pytest.raises(InputError, match="The file took more than 2 CPU seconds"):
        sandbox.parse_in_subprocess(loop_forever, b"", "The file", "Damaged.")
