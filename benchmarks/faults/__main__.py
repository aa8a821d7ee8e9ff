"""Kill a real site's processes, fill its disk and stop its bucket, then check that nothing was lost.

python -m benchmarks.faults [--kills N] [--pause SECONDS] [--seed N] [--plain]
"""

import argparse
import os
import shutil
import signal
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import django

from benchmarks.faults import disk
from benchmarks.faults.site import run_site


@contextmanager
def stop_temporarily(server: Any) -> Iterator[None]:
    """Kill `server` on entry and restart it on exit."""
    server.kill()
    yield
    server.start()


def isolate_environment(data_directory: Path) -> None:
    """Point the environment at `data_directory`, unsetting any real site's database and bucket."""
    for name in list(os.environ):
        if name == "DATABASE_URL" or (name.startswith("SANKETVAANI_") and name != "SANKETVAANI_CACHE"):
            del os.environ[name]
    os.environ.update(
        SANKETVAANI_DATA=str(data_directory), DJANGO_SETTINGS_MODULE="benchmarks.faults.settings"
    )
    os.environ.update(OMP_NUM_THREADS="1", no_proxy="127.0.0.1")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200, choices=range(2, 10**4), metavar="N")
    parser.add_argument("--pause", type=float, default=0.7, help="Seconds of work between faults.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--plain", action="store_true", help="With no bucket, and mounting nothing.")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    directory, started = Path(tempfile.mkdtemp(prefix="sanketvaani-faults-")), time.monotonic()
    print(f"The site's log is {directory / 'log'}. It is kept if a check fails.", flush=True)
    isolate_environment(data := directory / "data")
    outages: dict[str, Any] = {}
    with ExitStack() as stack:
        stack.enter_context(disk.create_small_disk(data, mount=not options.plain))
        if not options.plain:
            from tests.support.s3_server import run_s3_server

            server = stack.enter_context(run_s3_server(directory / "bucket"))
            os.environ.update(server.create_bucket())
            outages["bucket stopped"] = partial(stop_temporarily, server)
        site = stack.enter_context(run_site(directory / "log"))
        outages["disk full" if data.is_mount() else "files limited"] = partial(
            disk.simulate_full_disk, data, site
        )
        django.setup()
        from benchmarks.faults.run import run_faults

        ledger = run_faults(site, outages, directory, options.kills, options.pause, options.seed)
    print(f"{(time.monotonic() - started) / 60:.1f} minutes")
    if not ledger.violations:
        shutil.rmtree(directory)
    return int(bool(ledger.violations))


if __name__ == "__main__":
    raise SystemExit(main())
