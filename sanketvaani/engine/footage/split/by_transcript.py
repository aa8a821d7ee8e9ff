"""Match segments to script lines by the transcript of the voice-over."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sanketvaani.engine.footage.split.alignment import align_segments
from sanketvaani.engine.footage.split.segments import Segment
from sanketvaani.engine.footage.track import Floats
from sanketvaani.engine.formats.entries import normalize_gloss
from sanketvaani.engine.formats.script import MAX_TEXT, Prompt

_UNMATCHED_COST = _OMISSION_COST = 0.5  # a segment takes its line by order, however poor the transcript
_MAX_PAUSE_SECONDS = 2.0  # seconds for which a reader may pause within a sentence
_MATCH_SIMILARITY = 0.75  # similarity at which a segment matches a line regardless of order
_BUCKETS = 2048


def match_by_transcript(segments: Sequence[Segment], script: Sequence[Prompt]) -> list[Segment]:
    """Return `segments` with texts from `script`, or from their transcripts if it is empty.

    Inexact matches get warnings. Retakes and segments that match no line are dropped.
    """
    if not script:
        unchecked = "Its text is what the speech model heard, and nobody has confirmed it."
        return [
            replace(segment, text=(segment.transcript or "")[:MAX_TEXT]).add_warning(unchecked)
            for segment in segments
        ]
    texts = np.array([_embed_trigrams(prompt.text) for prompt in script])
    segments = _merge_adjacent_segments(segments, texts)
    similarity = np.array([texts @ _embed_trigrams(segment.transcript or "") for segment in segments])
    lines = align_segments(1 - similarity, np.full(len(segments), _UNMATCHED_COST), _OMISSION_COST)
    lines = [
        int(row.argmax())
        if row.max() > _MATCH_SIMILARITY and (line is None or row[line] < _MATCH_SIMILARITY)
        else line
        for line, row in zip(lines, similarity, strict=True)
    ]
    # Of several takes the last is kept, unless it was misread and an earlier one was not.
    exact = [
        line is not None and _matches_exactly(segment, script[line])
        for segment, line in zip(segments, lines, strict=True)
    ]
    best = {lines[index]: index for index in sorted(range(len(segments)), key=exact.__getitem__)}
    matched = []
    for index, (segment, line) in enumerate(zip(segments, lines, strict=True)):
        message = f"It was heard as “{segment.transcript}”"
        if line is None:
            matched.append(segment.mark_dropped(f"{message}, which is not in the script."))
            continue
        segment = replace(segment, text=script[line].text, domain=script[line].domain)
        segment = segment if exact[index] else segment.add_warning(f"{message}.")
        matched.append(
            segment if best[line] == index else segment.mark_dropped("There is another take of it.")
        )
    return matched


def _merge_adjacent_segments(segments: Sequence[Segment], texts: Floats) -> list[Segment]:
    """Merge adjacent segments that together match a script line better than either does alone."""
    joined = [segments[0]]
    for segment in segments[1:]:
        last = joined[-1]
        merged = replace(last, end=segment.end, transcript=f"{last.transcript} {segment.transcript}")
        merged_similarity, *parts = (
            (texts @ _embed_trigrams(each.transcript or "")).max() for each in (merged, last, segment)
        )
        if segment.start - last.end < _MAX_PAUSE_SECONDS and merged_similarity > max(
            _MATCH_SIMILARITY, max(parts) + 0.02
        ):
            joined[-1] = merged
        else:
            joined.append(segment)
    return joined


def _matches_exactly(segment: Segment, prompt: Prompt) -> bool:
    """Return whether the transcript has exactly the prompt's words. One differing word may be NOT, or a
    dose.
    """
    return _normalize_words(segment.transcript or "") == _normalize_words(prompt.text)


def _normalize_words(text: str) -> list[str]:
    """Return the words and numbers of `text` as gloss names, without articles."""
    words = re.findall(r"\d+(?:[.,]\d+)*|[^\W\d]+", re.sub("['’]", "", text))
    return [normalize_gloss(word) for word in words if word.lower() not in ("a", "an", "the")]


def _embed_trigrams(text: str) -> Floats:
    """Return a unit vector of hashed character trigrams, which tolerates transcription errors."""
    letters = f" {' '.join(_normalize_words(text))} "
    triples = [
        zlib.crc32(letters[index : index + 3].encode()) % _BUCKETS for index in range(len(letters) - 2)
    ]
    counts = np.bincount(np.array(triples, int), minlength=_BUCKETS).astype(np.float32)
    return counts / max(1.0, float(np.linalg.norm(counts)))
