"""The rule glosser and the meaning check over every real page and all of ISLTranslate's sentences.

python -m benchmarks.meaning
"""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from sanketvaani.engine.documents.passages import find_passages
from sanketvaani.engine.documents.reading import read_document
from sanketvaani.engine.language.checks.meaning import check_meaning
from sanketvaani.engine.language.glosser import Glosser
from sanketvaani.engine.language.records import Drop, GlossedSentence, Kind, PartOfSpeech, Word
from sanketvaani.engine.problems import Code
from sanketvaani.runtime import environment
from sanketvaani.system import downloads

OPPOSITES = {"BEFORE": "AFTER", "AFTER": "BEFORE"}
# Plain patterns, so that this count shares nothing with the glosser or the check.
NEGATION = re.compile(r"(?i)\b(not|no|never|cannot|neither|nor|without)\b|n['’]t\b")
LIST_NUMBER = "list-marker"
FIGURE = re.compile(r"\d+(?:,\d{2,3})*(?:\.\d+)?")


def inject_faults(words: Sequence[Word]) -> Iterator[tuple[str, list[str]]]:
    """Yield (fault kind, glosses) for each way of corrupting `words`."""
    glosses = [word.gloss for word in words]
    numbers = [index for index, word in enumerate(words) if word.kind is Kind.NUMBER]
    for index, gloss in enumerate(glosses):
        before, after = glosses[:index], glosses[index + 1 :]
        if gloss in OPPOSITES:
            yield "before for after", [*before, OPPOSITES[gloss], *after]
        if gloss == "NOT":
            yield "dropped NOT", before + after
            for verb, word in enumerate(words):
                # In BRING DOWN CAN NOT, BRING is the negator's own verb.
                if word.part_of_speech is PartOfSpeech.VERB and not 0 < index - verb <= 3:
                    moved = [*glosses[: verb + 1], "NOT", *glosses[verb + 1 :]]
                    del moved[index + (verb < index)]
                    yield "moved NOT", moved
    for first, second in itertools.pairwise(numbers):
        if glosses[first] != glosses[second]:
            swapped = list(glosses)
            swapped[first], swapped[second] = glosses[second], glosses[first]
            yield "swapped numbers", swapped


def count_caught_faults(sentences: Sequence[GlossedSentence]) -> tuple[Counter[str], Counter[str]]:
    """Return the counts, by kind, of the faults injected into `sentences` and of those that the check
    detects.
    """
    injected, caught = Counter[str](), Counter[str]()
    for sentence in (sentence for sentence in sentences if not sentence.problems):
        for kind, glosses in inject_faults(sentence.words):
            injected[kind] += 1
            caught[kind] += bool(check_meaning(sentence.meaning, glosses))
    return injected, caught


def find_lost_text(sentence: GlossedSentence) -> list[str]:
    """Return the negations and numbers of `sentence` that no gloss covers, apart from list markers."""
    covered: list[Word | Drop] = [
        *sentence.words,
        *(drop for drop in sentence.drops if drop.rule == LIST_NUMBER),
    ]
    return [
        match[0]
        for pattern in (NEGATION, FIGURE)
        for match in pattern.finditer(sentence.text)
        if not any(word.span[0] < match.end() and match.start() < word.span[1] for word in covered)
    ]


def main() -> int:
    import spacy

    glosser, directory = (
        Glosser(spacy.load(downloads.fetch_english_parser())),
        environment.get_test_data_directory() / "text",
    )
    pages: list[GlossedSentence] = []
    for path in sorted(path for path in (directory / "pages").iterdir() if path.suffix in (".md", ".html")):
        document = read_document(path.read_bytes(), path.name)
        passages = find_passages(document.title, document.summary, document.body)
        pages += glosser.gloss_passages([(passage.wording, passage.lead_in) for passage in passages])
    with (directory / "isltranslate.csv").open(encoding="utf-8", newline="") as file:
        texts = [(" ".join(row[1].split()), "") for row in csv.reader(file) if row[1].strip()][1:]
    school = [
        each
        for offset in range(0, len(texts), 2000)
        for each in glosser.gloss_passages(texts[offset : offset + 2000])
    ]

    has_met_targets = True
    for name, sentences in {"pages": pages, "ISLTranslate": school}.items():
        failing = sum(any(problem.code is Code.MEANING for problem in s.problems) for s in sentences)
        silent = [(s.text, find_lost_text(s)) for s in sentences if not s.problems and find_lost_text(s)]
        print(f"{name}: {len(sentences)} sentences, {failing / len(sentences):.2%} with a meaning problem")
        print(
            f"  negations or figures lost with no problem raised: {len(silent)}", *silent[:40], sep="\n    "
        )
        swapped = [s.text for s in sentences if any("roles" in problem.message for problem in s.problems)]
        print(f"  said to swap subject and object: {len(swapped)}", *swapped[:20], sep="\n    ")
        print(f"  list numbers dropped: {sum(d.rule == LIST_NUMBER for s in sentences for d in s.drops)}")
        has_met_targets &= not silent and failing < 0.05 * len(sentences)
    injected, caught = count_caught_faults(pages + school)
    for kind in injected:
        print(f"{kind}: {caught[kind]} of {injected[kind]} caught")
    print(f"all planted faults: {caught.total() / injected.total():.2%} caught (aim 99%)")
    return int(not has_met_targets or caught.total() < 0.99 * injected.total())


if __name__ == "__main__":
    raise SystemExit(main())
