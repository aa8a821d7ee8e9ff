"""Choosing a word's sense from three examples of each, beside the paper's method.

    python -m benchmarks.word_senses [--split train] [--per-sense N] [--bfloat16]

The data is CoarseWSD-20 (Loureiro, Rezaee, Pilehvar and Camacho-Collados, 2021). Examples are drawn from its
training sentences. Every sense weighs the same, in the share sent to review too. Tune with `--split train`.
"""

import argparse
import inspect
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import spacy
import torch
from django.conf import settings

from benchmarks import harness
from sanketvaani.engine.selection import embedding
from sanketvaani.engine.selection.fit import compute_sense_fit, find_top_indexes
from sanketvaani.engine.selection.lexicon import WordUse
from sanketvaani.storage.store import compute_fingerprint
from sanketvaani.system import downloads

EXAMPLES, DRAWS = 3, 10
WINDOW = 10  # glosses on each side, in the paper's method
CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"}

Outcome = tuple[
    float, bool, bool, bool
]  # its weight; ours is right; ours goes to review; the paper's is right


def read_senses(directory: Path, split: str) -> list[list[WordUse]]:
    """Return the uses of each sense of the word whose data is in `directory`."""
    lines, golds = ((directory / f"{split}.{kind}.txt").read_text().splitlines() for kind in ("data", "gold"))
    senses: dict[int, list[WordUse]] = defaultdict(list)
    for line, gold in zip(lines, golds, strict=True):
        index, text = line.split("\t")
        *before, word = text.split(" ")[: int(index) + 1]
        start = sum(len(other) + 1 for other in before)
        senses[int(gold)].append((text, (start, start + len(word))))
    return [senses[gold] for gold in sorted(senses)]


@cache
def load_parser() -> spacy.Language:
    return spacy.load(downloads.fetch_english_parser(), exclude=["parser", "ner"])


def build_gloss_windows(uses: Sequence[WordUse]) -> list[WordUse]:
    """Return each of `uses` with its neighbouring glosses as its context, as in section 3.1 of the paper."""
    windows = []
    for (text, (start, end)), parsed in zip(uses, load_parser().pipe(text for text, _ in uses), strict=True):
        content = [token for token in parsed if token.pos_ in CONTENT]
        before = "".join([f"{token.lemma_} " for token in content if token.idx < start][-WINDOW:])
        after = "".join([f" {token.lemma_}" for token in content if token.idx >= end][:WINDOW])
        windows.append((before + text[start:end] + after, (len(before), len(before) + end - start)))
    return windows


def load_or_embed(
    embed: Callable[[list[WordUse]], np.ndarray], uses: list[WordUse], *recipe: object
) -> dict[WordUse, np.ndarray]:
    """Return the vector of each of `uses`, from a disk cache keyed by `recipe` and the embedder's source."""
    path = (
        harness.DATA_DIRECTORY
        / "word-senses"
        / f"{compute_fingerprint(inspect.getsource(embedding), uses, *recipe)}.npy"
    )
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, embed(uses))
    return dict(zip(uses, np.load(path), strict=True))


def evaluate_word(
    directory: Path, options: argparse.Namespace, embedder: embedding.Embedder
) -> list[list[Outcome]]:
    """Return the outcomes for one word's test sentences, for each draw of examples."""
    rng, train = random.Random(directory.name), read_senses(directory, "train")
    draws = [[rng.sample(sense, EXAMPLES) for sense in train] for _ in range(DRAWS)]
    test_uses = [
        rng.sample(sense, min(len(sense), options.per_sense or len(sense)))
        for sense in read_senses(directory, options.split)
    ]
    uses = sorted({use for senses in (test_uses, *draws) for sense in senses for use in sense})
    recipe = settings.EMBEDDING_MODEL, options.bfloat16
    ours = load_or_embed(embedder.embed_senses, uses, "ours", recipe)
    papers = load_or_embed(
        lambda uses: embedder.embed_words(build_gloss_windows(uses)), uses, "paper", WINDOW, recipe
    )
    outcomes: list[list[Outcome]] = []
    for draw in draws:
        our_examples, paper_examples = (
            [np.array([vectors[use] for use in sense]) for sense in draw] for vectors in (ours, papers)
        )
        outcomes.append([])
        for gold, sense in enumerate(test_uses):
            unseen = [use for use in sense if options.split == "test" or use not in draw[gold]]
            for use in unseen:
                best, *close = find_top_indexes(
                    [compute_sense_fit(ours[use], examples) for examples in our_examples]
                )
                nearest = int(np.argmax([(examples @ papers[use]).max() for examples in paper_examples]))
                outcomes[-1].append((1 / len(unseen), best == gold, bool(close), nearest == gold))
    return outcomes


def summarize_outcomes(outcomes: list[Outcome]) -> list[float]:
    """Return percentages: the paper's accuracy, ours, the share sent to review, and our accuracy on the
    rest.
    """
    weights, right, sent, papers = np.array(outcomes).T
    shares = [(papers, weights), (right, weights), (sent, weights), (right, weights * (1 - sent))]
    return [100 * float(np.average(values, weights=weighting)) for values, weighting in shares]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--split", choices=["test", "train"], default="test")
    arguments.add_argument("--per-sense", type=int, help="a seeded sample of each sense's sentences")
    arguments.add_argument("--bfloat16", action="store_true", help="quicker, where the processor has it")
    options = arguments.parse_args()
    harness.configure_django()
    embedder = embedding.Embedder(
        settings.EMBEDDING_MODEL, torch.bfloat16 if options.bfloat16 else torch.float32
    )
    draws: list[list[Outcome]] = [[] for _ in range(DRAWS)]
    for labels in sorted((settings.TEST_DATA / "text" / "coarsewsd20").glob("*/classes_map.txt")):
        print(labels.parent.name, end=" ", file=sys.stderr, flush=True)
        for draw, outcomes in zip(draws, evaluate_word(labels.parent, options, embedder), strict=True):
            draw += outcomes
    if not draws[0]:
        sys.exit(f"CoarseWSD-20 is not in {settings.TEST_DATA}: set SANKETVAANI_TEST_DATA.")
    table = np.array([summarize_outcomes(draw) for draw in draws])
    print(f"\n{len(draws[0])} {options.split} sentences; mean and deviation over {DRAWS} draws")
    names = "Right, the paper's method", "Right, ours", "Sent to review (aim: 20)", "Right, unsent (aim: 98)"
    for name, column in zip(names, table.T, strict=True):
        print(f"{name:28}{column.mean():6.2f}% ± {column.std():.2f}")
    papers, ours = 100 - table.mean(axis=0)[:2]
    print(f"Our errors are {ours / papers:.2f} of the paper's (aim: 0.50)")


if __name__ == "__main__":
    main()
