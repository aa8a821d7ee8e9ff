"""Properties that hold over the test data's pages and school sentences."""

import csv
import random
import unicodedata

import pytest

from benchmarks.meaning import count_caught_faults
from sanketvaani.engine.problems import Code


@pytest.fixture(scope="module")
def pages(glosser, shared):
    paths = sorted(path for path in (shared / "text/pages").iterdir() if path.suffix in (".md", ".html"))
    return {path: glosser.gloss_text(path.read_text(encoding="utf-8")) for path in paths}


@pytest.fixture(scope="module")
def prose(pages):
    return [sentence for path, page in pages.items() if path.suffix == ".md" for sentence in page]


@pytest.fixture(scope="module")
def school(glosser, shared):
    with (shared / "text/isltranslate.csv").open(encoding="utf-8", newline="") as file:
        texts = [row[1] for row in csv.reader(file)][1:]
    return glosser.gloss_text("\n\n".join(random.Random(0).sample(texts, 2000)))


def find_uncovered_characters(sentence):
    covered = {index for part in (*sentence.words, *sentence.drops) for index in range(*part.span)}
    return [
        character
        for index, character in enumerate(sentence.text)
        if index not in covered and not character.isspace() and unicodedata.category(character)[0] != "P"
    ]


def test_every_word_is_glossed_or_dropped_by_a_rule(pages, school):
    sentences = [*school, *(sentence for page in pages.values() for sentence in page)]
    assert [s.text for s in sentences if find_uncovered_characters(s) or not s.words] == []
    assert all(drop.rule for sentence in sentences for drop in sentence.drops)


def test_no_word_is_lost_in_random_token_sequences(glosser):
    pieces = 'not if or and , . ? ( ) - / : " 1 2.5 ½ one lakh a is have to do take ₹ mg % ° C May I who by'
    pieces += " 's 10:30 + < पानी 😀 ® | * ~ ^ é ² & 5/13/2020 www.example.org"
    rng = random.Random(0)
    texts = ("".join(p + rng.choice(["", " "]) for p in rng.choices(pieces.split(), k=8)) for _ in range(300))
    sentences = glosser.gloss_text("\n\n".join(texts))
    assert [s.text for s in sentences if find_uncovered_characters(s) or not s.words] == []


def test_few_page_sentences_need_their_meaning_reviewed(prose):
    flagged = sum(any(problem.code is Code.MEANING for problem in sentence.problems) for sentence in prose)
    assert flagged < 0.05 * len(prose)


def test_the_check_detects_injected_faults(prose, school):
    injected, caught = count_caught_faults(prose + school)
    assert len(injected) == 4
    assert caught.total() >= 0.99 * injected.total()
