"""Planning the same sentences with 1,000 clips and with 100,000. The rows are made up, and have no video.

python -m benchmarks.planning_scale [--rounds N]
"""

import argparse
import random
import statistics
import string
import time
from itertools import islice, product
from typing import Any

from django.core.management import call_command
from django.db import connections

from benchmarks import harness
from benchmarks.synthetic_data.clips import TAKES_PER_GLOSS, add_clips, generate_gloss_names
from benchmarks.synthetic_data.databases import create_database

SMALL, LARGE = 1_000, 100_000
SENTENCES = [
    "Wash your hands with soap and clean water before you eat.",
    "Take 2 tablets after food every morning.",
    "Go to the hospital if the child has a fever and a cough.",
    "The teacher reads a story to the students in the classroom.",
    "Do not drink water from the river.",
    "Mosquitoes spread malaria and dengue during the monsoon.",
    "Where is the doctor today?",
    "Give the baby milk and let her sleep under a net.",
]
UNRECORDED = {"DENGUE", "MONSOON"}  # so that spelling is measured too


def collect_glosses() -> list[str]:
    """Return the glosses to record: those of `SENTENCES` except `UNRECORDED`, and letters and digits."""
    from apps.dictionary import language

    glosses = {
        word.gloss for each in language.get_glosser().gloss_text(" ".join(SENTENCES)) for word in each.words
    }
    return sorted(glosses - UNRECORDED | {*string.ascii_uppercase, *string.digits})


def time_planning(database: Any, text: str) -> float:
    """Return the seconds to plan `text` on `database`: the stage that `sign` reports as `plan`."""
    from apps.dictionary.lexicon import Dictionary
    from apps.signing.planning import Wording, plan_wordings
    from apps.signing.rendering import build_shot_lists

    connections["default"] = database
    started = time.perf_counter()
    dictionary = Dictionary()
    dictionary.require_signs()
    build_shot_lists(plan_wordings([Wording(text)], dictionary, None, None), dictionary)
    return time.perf_counter() - started


def create_databases() -> dict[str, Any]:
    """Create the three synthetic dictionaries, and return their connections by label."""
    rng, words = random.Random(0), collect_glosses()
    others = generate_gloss_names(words, rng)
    first = [*words, *islice(others, SMALL // TAKES_PER_GLOSS - len(words))]
    with create_database("scale_small", "template0") as small:
        call_command("migrate", verbosity=0)
        add_clips(first, SMALL, rng)
    with create_database("scale_wide", "scale_small") as wide:
        add_clips(list(islice(others, (LARGE - SMALL) // TAKES_PER_GLOSS)), LARGE - SMALL, rng)
    with create_database("scale_deep", "scale_small") as deep:
        add_clips(first, 9 * SMALL, rng)
        add_clips(list(islice(others, 9 * len(first))), LARGE - 10 * SMALL, rng)
    return {
        "1,000 clips": small,
        "100,000, of 100 times the glosses": wide,
        "100,000, of 10 times the glosses": deep,
    }


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--rounds", type=int, default=15)
    rounds = max(2, arguments.parse_args().rounds)
    harness.configure_django()
    from sanketvaani.runtime import database

    with database.prepare_database(should_migrate=False):
        first, sizes = connections["default"], create_databases()
        times: dict[tuple[str, str], list[float]] = {pair: [] for pair in product(sizes, SENTENCES)}
        # In turn, and by each sentence's quickest run, as other work on the machine can only add time.
        for _, text, name in product(range(rounds), SENTENCES, sizes):
            times[name, text].append(time_planning(sizes[name], text))
        for each in sizes.values():
            each.close()
        connections["default"] = first
    means = {name: statistics.mean(min(times[name, text]) for text in SENTENCES) for name in sizes}
    for name, seconds in means.items():
        print(f"{name:36}{seconds * 1000:7.1f} ms a sentence, {seconds / means['1,000 clips']:.2f} times")
    print("The aim is at most 1.10 times.")


if __name__ == "__main__":
    main()
