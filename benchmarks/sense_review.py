"""How many real sentences get a `sense` problem from a dictionary that has labels but no examples.

    python -m benchmarks.sense_review

No encoder runs, so the figures leave out uses that fit an example badly once there is one.
"""

import csv
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import spacy
from django.conf import settings

from benchmarks import harness
from sanketvaani.engine.formats.entries import split_label
from sanketvaani.engine.language.glosser import Glosser
from sanketvaani.engine.selection.lexicon import Role, Sense, Signer, Take, WordUse
from sanketvaani.engine.selection.senses import select_senses
from sanketvaani.system import downloads


class LabelLexicon:
    """A dictionary with one clip for each gloss and label."""

    def __init__(self, labels: Iterable[tuple[str, str]]) -> None:
        self.senses_by_key: dict[str, list[Sense]] = defaultdict(list)
        for index, (gloss, label) in enumerate(sorted(set(labels))):
            take = Take(index, "", gloss, label, Role.WORD, Signer(1, ""), (), (), True, True)
            self.senses_by_key[gloss].append(Sense(index, gloss, label, "", False, (take,)))

    def get_senses(self, keys: Collection[str]) -> Mapping[str, Sequence[Sense]]:
        return self.senses_by_key

    def compute_fits(self, questions: Sequence[tuple[WordUse, Sequence[Sense]]]) -> list[list[float]]:
        raise AssertionError("No sense has an example.")

    def load_recipe_keys(self, clips: Collection[int]) -> Mapping[int, str]:
        return {}


def read_dictionaries() -> dict[str, LabelLexicon]:
    with (settings.TEST_DATA / "signs/signs.csv").open() as file:
        signs = [(row["gloss"], "") for row in csv.DictReader(file) if row["type"] != "letter"]
    with (settings.TEST_DATA / "dictionaries/starter-labels.tsv").open() as file:
        starter = [split_label(row["label"]) for row in csv.DictReader(file, delimiter="\t")]
    return {"signs.csv, with no labels": LabelLexicon(signs), "starter": LabelLexicon(starter)}


def main() -> None:
    harness.configure_django()
    glosser = Glosser(spacy.load(downloads.fetch_english_parser()))
    paths = sorted((settings.TEST_DATA / "text/pages").glob("*.md"))
    sentences = [sentence for path in paths for sentence in glosser.gloss_text(path.read_text())]
    print(f"{len(sentences):,} sentences of {len(paths)} pages")
    for name, lexicon in read_dictionaries().items():
        seen_glosses: set[str] = set()
        flagged_count = first_use_count = 0
        for sentence in sentences:
            selections = select_senses(
                [(sentence.text, word) for word in sentence.words], lexicon.senses_by_key, lexicon
            )
            glosses = {
                word.gloss
                for word, selection in zip(sentence.words, selections, strict=True)
                if selection.problem
            }
            flagged_count += bool(glosses)
            first_use_count += bool(glosses - seen_glosses)
            seen_glosses |= glosses
        print(
            f"{name}: {flagged_count / len(sentences):.1%} flagged, for {len(seen_glosses)} words; "
            f"{first_use_count / len(sentences):.1%} hold a word's first use"
        )


if __name__ == "__main__":
    main()
