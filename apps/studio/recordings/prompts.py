"""Build the prompt sheet: a small set of page sentences that covers the most wanted signs."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from apps.dictionary.models import Sentence
from apps.pages.models import SpelledWord
from apps.pages.wanted_list import get_wanted_signs
from sanketvaani.engine.formats.script import MAX_DOMAIN

MAX_PROMPT_LENGTH = 300  # characters; a longer sentence cannot be memorised and signed in one take


@dataclass(frozen=True)
class SheetRow:
    text: str
    domain: str
    glosses: list[str]


def build_prompt_sheet(sign_count: int) -> list[SheetRow]:
    """Return sentences that cover the `sign_count` most used wanted signs.

    Signs in a sentence that is already recorded are skipped, as they need only annotation.
    """
    use_counts = {row["gloss"]: row["total"] for row in get_wanted_signs()[:sign_count]}
    glosses_by_text, domains = defaultdict(set), {}
    words = SpelledWord.objects.filter(gloss__in=use_counts)
    for gloss, text, domain in words.values_list("gloss", "line__wording", "line__page__section__name"):
        if len(text) <= MAX_PROMPT_LENGTH:
            glosses_by_text[text].add(gloss)
            domains[text] = domain.lower()[:MAX_DOMAIN]
    recorded = Sentence.objects.filter(
        text__in=glosses_by_text, dropped=False, recording__signer__withdrawn_at=None
    )
    recorded_glosses = {
        gloss for text in recorded.values_list("text", flat=True) for gloss in glosses_by_text[text]
    }
    missing_by_text = {text: glosses - recorded_glosses for text, glosses in glosses_by_text.items()}
    return [
        SheetRow(text, domains[text], sorted(missing_by_text[text]))
        for text in select_covering_texts(missing_by_text, use_counts)
    ]


def select_covering_texts(
    glosses_by_text: Mapping[str, set[str]], use_counts: Mapping[str, int]
) -> list[str]:
    """Return texts that together contain every gloss, the most useful first.

    This is a greedy set cover, followed by removal of the texts that later ones made redundant.
    """
    uncovered, selected = {gloss for glosses in glosses_by_text.values() for gloss in glosses}, []

    def score_text(text: str) -> tuple[int, int, int, str]:
        new_glosses = glosses_by_text[text] & uncovered
        return len(new_glosses), sum(use_counts[gloss] for gloss in new_glosses), -len(text), text

    # Scores only decrease, so a popped text whose score is unchanged is the best remaining one.
    queue = sorted(map(score_text, glosses_by_text))
    while uncovered:
        best = queue.pop()
        if (current_score := score_text(best[-1])) == best:
            selected.append(best[-1])
            uncovered -= glosses_by_text[best[-1]]
        elif current_score[0]:
            insort(queue, current_score)
    cover_counts = Counter(gloss for text in selected for gloss in glosses_by_text[text])
    for text in selected[::-1]:
        if all(cover_counts[gloss] > 1 for gloss in glosses_by_text[text]):
            selected.remove(text)
            cover_counts.subtract(glosses_by_text[text])
    return selected
