"""The dictionary of the recognition benchmarks: the test data's, or a seeded subset."""

import csv
import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import harness

CLIPS = 300  # by default; each takes seconds to import and index


def select_sign_rows(signs: Path, clips: int | None) -> list[dict[str, str]]:
    """Return `clips` rows: core signs and glosses that two signers share first, then others at random."""
    everyday = {row["file"] for row in _read_csv_rows(signs / "core.csv")}
    rows, signers = _read_csv_rows(signs / "signs.csv"), defaultdict(set)
    for row in rows:
        signers[row["gloss"]].add(row["signer"])
    random.Random(0).shuffle(rows)
    rows.sort(key=lambda row: row["file"] not in everyday and len(signers[row["gloss"]]) == 1)
    return [row | {"file": str(signs / row["file"])} for row in rows[:clips]]


@contextmanager
def open_indexed_dictionary(clips: int | None) -> Iterator[Path]:
    """Start the database, import and index `clips` clips, and yield a temporary directory."""
    from django.conf import settings

    from apps.recognition.indexing import index_clips
    from sanketvaani.runtime.console import show_progress_bar

    rows, listed = (
        select_sign_rows(settings.TEST_DATA / "signs", clips),
        harness.DATA_DIRECTORY / "reading.csv",
    )
    with listed.open("w") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    with harness.open_site_with_signs(listed) as directory:
        with show_progress_bar() as progress:
            index_clips(progress)
        yield directory


def _read_csv_rows(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file))
