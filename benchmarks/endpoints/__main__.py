"""Time each feature's command, admin screen, API route and public page, on a small and a large site.

python -m benchmarks.endpoints [--only PATTERN] [--profile]
"""

import argparse
import cProfile
import pstats
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.db import connection, transaction

from benchmarks import harness, synthetic_data

MAX_RUNS, TIME_BUDGET_SECONDS = 5, 1.0  # per endpoint
SLOW_ENDPOINTS = {"`gloss`, the page", "Planning", "Estimating"}  # run only once on the large site

Queries = list[tuple[float, str]]  # each query's seconds and SQL


def time_once(endpoint: Callable[[], object]) -> tuple[float, Queries]:
    """Call `endpoint` in a transaction that is rolled back. Return its seconds and its queries."""
    queries: Queries = []

    def record_query(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        started = time.perf_counter()
        result = execute(sql, *rest)
        if "SAVEPOINT" not in sql:
            queries.append((time.perf_counter() - started, sql))
        return result

    with transaction.atomic():
        with connection.execute_wrapper(record_query):
            started = time.perf_counter()
            endpoint()
            seconds = time.perf_counter() - started
        transaction.set_rollback(True)
    return seconds, queries


def time_fastest_run(endpoint: Callable[[], object]) -> tuple[float, Queries]:
    """Return the fastest of several runs of `endpoint`.

    Other work on the machine can only add time, and the first run may load a model or splice a file.
    """
    runs = [time_once(endpoint), time_once(endpoint)]
    while len(runs) < MAX_RUNS and sum(seconds for seconds, _ in runs[1:]) < TIME_BUDGET_SECONDS:
        runs.append(time_once(endpoint))
    return min(runs)


def print_profile(endpoint: Callable[[], object]) -> None:
    """Print the costliest functions and the three slowest queries of one call of `endpoint`."""
    with cProfile.Profile() as profiler:
        _, queries = time_once(endpoint)
    pstats.Stats(profiler).sort_stats("cumulative").print_stats("/apps/|/sanketvaani/", 12)
    for seconds, sql in sorted(queries, reverse=True)[:3]:
        print(f"{seconds * 1000:.0f} ms: {re.sub(r'(%s, )+', '', sql)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="A regular expression for “group: endpoint”.")
    parser.add_argument("--profile", action="store_true", help="Show where the large site's time goes.")
    options = parser.parse_args()
    harness.configure_django(synthetic_data.SITES_DIRECTORY)
    from benchmarks.endpoints.endpoints import SiteEndpoints
    from benchmarks.synthetic_data.databases import use_database
    from benchmarks.synthetic_data.sites import LARGE, SMALL, ensure_sites

    cells: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    with ensure_sites(SMALL, LARGE), tempfile.TemporaryDirectory() as scratch:
        for site in (SMALL, LARGE):
            with use_database(site.database), transaction.atomic():
                for group, endpoints in SiteEndpoints(site, Path(scratch)).build_groups().items():
                    for name, endpoint in endpoints.items():
                        if re.search(options.only, f"{group}: {name}"):
                            seconds, queries = (
                                time_once if site is LARGE and name in SLOW_ENDPOINTS else time_fastest_run
                            )(endpoint)
                            cells[group][name] += [f"{seconds * 1000:,.0f}", str(len(queries) or "")]
                            if options.profile and site is LARGE:
                                print_profile(endpoint)
                transaction.set_rollback(True)
    print("| | Small, ms | Large, ms | Small, queries | Large, queries |\n|---|--:|--:|--:|--:|")
    for group, rows in cells.items():
        print(f"| **{group}** | | | | |")
        for name, row in rows.items():
            print(f"| {' | '.join([name, *row[::2], *row[1::2]])} |")


if __name__ == "__main__":
    main()
