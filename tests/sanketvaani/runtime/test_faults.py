"""A short run of the fault-injection benchmark."""

import subprocess
import sys

from sanketvaani.system.paths import PROJECT_ROOT


def test_a_short_fault_run_loses_and_repeats_nothing():
    command = [sys.executable, "-m", "benchmarks.faults", "--kills", "5", "--pause", "0.3", "--plain"]
    run = subprocess.run(command, cwd=PROJECT_ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "5 kills" in run.stdout and "files limited" in run.stdout
    assert "Nothing was lost, repeated or served in part." in run.stdout
