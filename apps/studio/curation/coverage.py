"""Compute the dashboard's statistics, each with a fixed number of queries."""

from collections import defaultdict
from dataclasses import dataclass
from string import ascii_uppercase, digits
from typing import Any

from django.db.models import Count, F, Func, IntegerField, Q, Sum, Value
from django.db.models.functions import Floor, Least, Lower

from apps.dictionary.annotation_status import filter_usable_sentences
from apps.dictionary.models import Clip, Sentence, Signer
from apps.pages.models import Line
from apps.pages.review_status import get_current_lines
from apps.pages.wanted_list import get_wanted_signs
from sanketvaani.engine.selection.lexicon import Role

MAX_ROWS = 12
_BIN_COUNT = 8


@dataclass(frozen=True)
class Coverage:
    """Counts of word occurrences in the sentences of requested pages that have a video."""

    words: int
    signed: int
    recorded_since: int  # spelled in the video, but now in the dictionary
    wanted: list[dict[str, Any]]

    @property
    def lacking(self) -> int:
        return self.words - self.signed - self.recorded_since

    @property
    def percent(self) -> int:
        """The share of words that have a sign, rounded down so that 100 means all."""
        return 100 * (self.words - self.lacking) // max(1, self.words)


@dataclass(frozen=True)
class AlphabetGaps:
    """The letters and digits that `signer` has no clip for."""

    signer: Signer
    letters: list[str]
    digits: list[str]


def compute_word_coverage() -> Coverage:
    """Count the signed and unsigned words in the current lines that have a video."""
    rendered_lines = Line.objects.filter(video__isnull=False)
    current_keys = get_current_lines(rendered_lines.values("page"))
    line_counts = rendered_lines.values_list("page", "key", "video__words", "video__signed_words")
    rows = [row[2:] for row in line_counts if row[:2] in current_keys]
    words, signed = sum(row[0] for row in rows), sum(row[1] for row in rows)
    missing_signs = get_wanted_signs()
    missing_count = missing_signs.filter(line__video__isnull=False).aggregate(all=Sum("total", default=0))[
        "all"
    ]
    return Coverage(words, signed, max(0, words - signed - missing_count), list(missing_signs[:MAX_ROWS]))


def find_alphabet_gaps() -> list[AlphabetGaps]:
    """Return the missing letters and digits of the named signers with the most clips.

    Unnamed signers are skipped, as each has a single clip.
    """
    signers = Signer.objects.filter(withdrawn_at=None, is_practice=False).exclude(name="")
    clip_counts = dict(Clip.objects.values_list("recording__signer").annotate(count=Count("*")))
    top_signers = sorted(signers, key=lambda signer: -clip_counts.get(signer.pk, 0))[:MAX_ROWS]
    letter = Q(type__role=Role.LETTER, sense__gloss__name__in=list(ascii_uppercase))
    clips = Clip.objects.filter_in_use().filter(letter | Q(sense__gloss__name__in=list(digits)))
    recorded_glosses = defaultdict(set)
    for signer, name in clips.values_list("recording__signer", "sense__gloss__name").distinct():
        recorded_glosses[signer].add(name)
    return [
        AlphabetGaps(
            signer,
            *(sorted(set(wanted) - recorded_glosses[signer.pk]) for wanted in (ascii_uppercase, digits)),
        )
        for signer in top_signers
    ]


def count_sentences_by_domain() -> list[tuple[str, int]]:
    """Return (domain, sentence count), largest first. Domains past `MAX_ROWS` are summed in one row."""
    domain_counts = (
        filter_usable_sentences(Sentence.objects.all())
        .values_list(Lower("domain"))
        .annotate(count=Count("pk"))
    )
    rows = sorted(
        ((name or "No domain", count) for name, count in domain_counts), key=lambda r: (-r[1], r[0])
    )
    other_count = sum(count for _, count in rows[MAX_ROWS:])
    return rows[:MAX_ROWS] + ([("All others", other_count)] if other_count else [])


def build_word_count_histogram() -> list[tuple[str, int]]:
    """Return (bin label, sentence count) for sentence length, in bins of 3 words."""
    separators = Func("text", Value(r"\S+"), function="regexp_split_to_array", output_field=IntegerField())
    word_count = Func(separators, function="cardinality", output_field=IntegerField()) - 1
    counts = _count_by_bin((word_count - 1) / 3, Q(text__regex=r"\S"))
    names = [f"{3 * band + 1} to {3 * band + 3}" for band in range(_BIN_COUNT)] + [f"Over {3 * _BIN_COUNT}"]
    return list(zip(names, counts, strict=False))


def build_duration_histogram() -> list[tuple[str, int]]:
    """Return (bin label, sentence count) for sentence duration, in bins of 2 seconds."""
    counts = _count_by_bin(Floor((F("end") - F("start")) / 2), Q())
    names = [f"{2 * band} to {2 * band + 2} s" for band in range(_BIN_COUNT)] + [f"Over {2 * _BIN_COUNT} s"]
    return list(zip(names, counts, strict=False))


def _count_by_bin(bin_expression: Any, condition: Q) -> list[int]:
    """Count the kept sentences that match `condition` in each bin, up to the last non-empty bin."""
    sentences = filter_usable_sentences(Sentence.objects.filter(condition)).order_by()
    capped = Least(bin_expression, _BIN_COUNT, output_field=IntegerField())
    counts = dict(sentences.annotate(band=capped).values_list("band").annotate(count=Count("pk")))
    return [counts.get(bin_expression, 0) for bin_expression in range(max(counts, default=-1) + 1)]
