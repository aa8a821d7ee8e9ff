"""The benchmark's sentences and poses, in one file, so that a machine with only torch can train on them."""

import csv
import pickle
import random
import re
from dataclasses import dataclass
from pathlib import Path

from sanketvaani.engine.ml.data_split import hash_sentence
from sanketvaani.engine.recognition.translation.corpus import (
    Example,
    Poses,
    exclude_overlapping,
    select_held_out,
)

SENTENCES = 20_000

_SHORT = re.compile(r"""[\w'",.?!-]+( [\w'",.?!-]+){2,11}""", re.ASCII)  # most words have to be spelled


@dataclass(frozen=True)
class Data:
    poses: dict[int, Poses]
    training: list[Example]
    stitched: dict[str, list[Example]]  # for "test" and "tuning"
    filmed: dict[str, list[Example]]

    def save_pickle(self, path: Path) -> None:
        path.write_bytes(pickle.dumps(self))

    @staticmethod
    def load_pickle(path: Path) -> Data:
        return pickle.loads(path.read_bytes())


def build_dataset(count: int) -> Data:
    """Build the data splits from up to `count` sentences. The site's database must be running."""
    from django.conf import settings

    from apps.recognition import translator_examples as site
    from benchmarks.recognition import sentences
    from sanketvaani.runtime.console import show_progress_bar

    with (settings.TEST_DATA / "text" / "isltranslate.csv").open() as file:
        short = [text for row in csv.DictReader(file) if _SHORT.fullmatch(text := row["text"].strip())]
    texts = list({hash_sentence(text): text for text in short}.values())
    random.Random(0).shuffle(texts)
    filmed = {
        split: [site.build_example(sentences.plan_text(text)) for text in chosen]
        for split, chosen in (
            ("test", sentences.get_test_sentences()),
            ("tuning", sentences.get_tuning_sentences()),
        )
    }
    poses, unseen = site.load_clip_poses(), filmed["test"] + filmed["tuning"]
    with show_progress_bar() as progress:
        rest = [each for each in site.iter_planned_examples(texts[:count], progress) if each.is_usable(poses)]
    test = select_held_out(rest := exclude_overlapping(unseen, rest))
    tuning = select_held_out(rest := exclude_overlapping(test, rest))
    training = exclude_overlapping(unseen + test + tuning, rest + site.get_single_sign_examples())
    return Data(poses, training, {"test": test, "tuning": tuning}, filmed)
