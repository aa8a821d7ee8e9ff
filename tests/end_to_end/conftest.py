"""A real site with real footage, which stops when this package's tests end."""

import csv
import json
import string

import pytest

from sanketvaani.engine.video.frames import from_rgb
from sanketvaani.engine.video.packets import encode_frames
from sanketvaani.engine.video.profile import Rendition
from sanketvaani.engine.video.splice import splice_packets
from tests.support.sites import build_site_env, copy_migrated_database, run_command, run_site
from tests.support.videos import decode_frames

UNTRIMMED_LETTERS = "FOOD I"  # those whose pace or sense a test checks


def write_middle_frames(source, target):
    """Write the six middle frames of a letter's clip to `target`, as finding poses takes seconds a clip."""
    frames = list(decode_frames(source))
    size = Rendition("trimmed", frames[0].shape[1], len(frames[0]), 15)
    packets = encode_frames(map(from_rgb, frames[len(frames) // 2 - 3 :][:6]), size, 25)
    splice_packets([packets], target, size, 25, {})
    return target


@pytest.fixture(scope="package")
def real_signs(shared, tmp_path_factory):
    """Return the environment of a site that has a few real signs and the alphabet."""
    glosses = {*string.ascii_uppercase, "COLD", "TAKE", "2", "TABLET", "AFTER", "WHERE", "DOCTOR"}
    directory = tmp_path_factory.mktemp("real")
    with (shared / "signs/core.csv").open() as core, (directory / "signs.csv").open("w") as subset:
        rows = csv.DictReader(core)
        writer = csv.DictWriter(subset, rows.fieldnames)
        writer.writeheader()
        for row in (row for row in rows if row["gloss"] in glosses):
            path = shared / "signs" / row["file"]
            if row["gloss"].isalpha() and len(row["gloss"]) == 1 and row["gloss"] not in UNTRIMMED_LETTERS:
                path = write_middle_frames(path, directory / path.name)
            writer.writerow(row | {"file": path})
    env = build_site_env(
        copy_migrated_database(directory / "data"), DJANGO_SETTINGS_MODULE="tests.end_to_end.settings"
    )
    result = run_command(env, "import_signs", directory / "signs.csv", "--json")
    assert json.loads(result.stdout) == {"imported": 35, "unchanged": 0, "failed": []}
    assert "Traceback" not in result.stderr and "Warning" not in result.stderr
    return env


@pytest.fixture(scope="package")
def real_site(real_signs):
    with run_site(real_signs) as site:
        yield site
