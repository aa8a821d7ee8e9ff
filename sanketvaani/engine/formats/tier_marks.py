"""Convert a video's tiers to sentences and marks."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from sanketvaani.engine.formats.entries import normalize_gloss
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.engine.formats.tier_roles import Use
from sanketvaani.engine.formats.tiers import EXPORTED_KEY, Annotation, Span, Utterance, Video
from sanketvaani.errors import InputError

MAX_SPANS = 20_000


@dataclass
class _Sign:
    mark: Mark
    tiers: set[str]
    key: str


def build_annotation(video: Video, uses: Mapping[str, Use], tags: Collection[str] = ()) -> Annotation:
    """Return the sentences and marks of `video`, reading each tier as `uses` specifies.

    `tags` are the tags of the site's sign types. Any word after an asterisk also counts as a tag.
    """
    annotation = Annotation(video.name, faults=list(video.faults))
    spans_by_use: dict[Use, list[tuple[str, Span]]] = {use: [] for use in Use}
    for name, tier in video.tiers.items():
        use = uses.get(name, Use.NONE)
        spans_by_use[use] += [(name, span) for span in tier.spans]
        if use != Use.NONE:
            annotation.faults += tier.faults
        if use in (Use.GLOSS, Use.COMBINED, Use.SENTENCE) and tier.estimated:
            annotation.notes.append(
                f"{tier.estimated} on the tier {name} are not aligned: their times are estimates."
            )
    keys = {span.key for use in (Use.GLOSS, Use.COMBINED, Use.SENTENCE) for _, span in spans_by_use[use]}
    if Use.GLOSS in uses.values() or not video.tiers:
        spans_by_use[Use.GLOSS] += [("", span) for span in video.segments if span.key not in keys]
    if sum(len(spans) for use, spans in spans_by_use.items() if use != Use.NONE) > 4 * MAX_SPANS or (
        len(spans_by_use[Use.GLOSS]) + len(spans_by_use[Use.COMBINED]) + len(spans_by_use[Use.SENTENCE])
        > MAX_SPANS
    ):
        raise InputError(f"{video.name} has more than the limit of {MAX_SPANS:,} annotations.")
    sense, kind, face, domain = (
        _DetailTier(spans_by_use[use], keys) for use in (Use.SENSE, Use.TYPE, Use.FACE, Use.DOMAIN)
    )
    # In VIA every segment may carry every attribute, most of them blank.
    keys_with_text = {
        span.key
        for use in (Use.GLOSS, Use.COMBINED, Use.SENTENCE)
        for _, span in spans_by_use[use]
        if span.text
    }
    segments = {span.key for span in video.segments}
    consumed_keys = keys_with_text & segments

    signs, tag = [], _compile_tag_pattern(tags)
    for use in (Use.GLOSS, Use.COMBINED):
        for name, span in spans_by_use[use]:
            if span.text or span.key not in consumed_keys:
                consumed_keys |= {span.key} & segments
                gloss, label_sense, label_tags = _parse_label(span.text, tag)
                if len(label_tags) > 1:
                    annotation.notes.append(f"“{span.text}” has several tags: only {label_tags[0]} is kept.")
                mark = Mark(
                    span.start + video.origin,
                    span.end + video.origin,
                    gloss,
                    label_sense or sense.get_value(span),
                    label_tags[0] if label_tags else kind.get_value(span),
                    use == Use.COMBINED,
                    face.get_value(span).lower(),
                )
                signs.append(_Sign(mark, {name}, span.key))
    sentence_keys = {
        Utterance(
            span.start + video.origin, span.end + video.origin, span.text, domain.get_value(span)
        ): span.key
        for _, span in spans_by_use[Use.SENTENCE]
        if span.text or span.key not in consumed_keys
    }
    annotation.sentences = sorted(sentence_keys, key=lambda sentence: sentence.start)
    annotation.sentence_keys = [sentence_keys[sentence] for sentence in annotation.sentences]
    signs = _merge_duplicate_signs(signs, annotation.notes)
    annotation.mark_keys = [sign.key for sign in signs]
    explicit = {Use.COMBINED, Use.TYPE} & set(uses.values())
    annotation.marks = [sign.mark for sign in signs] if explicit else _detect_combined_marks(signs)
    return annotation


class _DetailTier:
    """A tier that adds a value to a span, either by referring to its key or by overlapping it."""

    def __init__(self, spans: list[tuple[str, Span]], keys: set[str]) -> None:
        self.keyed = {span.key: span.text for _, span in spans if span.text}
        self.unkeyed = sorted(
            (span for _, span in spans if span.key not in keys), key=lambda span: span.start
        )

    def get_value(self, span: Span) -> str:
        """Return the text that refers to `span`, or else the text that covers its midpoint, or ""."""
        middle = (span.start + span.end) / 2
        index = bisect_right(self.unkeyed, middle, key=lambda span: span.start)
        overlapping_text = (
            self.unkeyed[index - 1].text if index and middle < self.unkeyed[index - 1].end else ""
        )
        return self.keyed.get(span.key, overlapping_text)


def _compile_tag_pattern(tags: Collection[str]) -> re.Pattern[str]:
    patterns = [
        r"(?<!\w)" * tag[0].isalnum() + re.escape(tag) + r"(?![^\W_])" * tag[-1].isalnum()
        for tag in sorted(tags, key=len, reverse=True)
        if tag and not tag.isalnum()  # a plain word could be a gloss
    ]
    return re.compile("|".join([*patterns, r"\*[a-z]+"]), re.IGNORECASE)


def _parse_label(text: str, tag_pattern: re.Pattern[str]) -> tuple[str, str, list[str]]:
    """Return the gloss, sense and tags of a label such as `cold (illness) *P`."""
    tags = tag_pattern.findall(text)
    if tags:
        text = re.sub(r"[(\[]\s*[)\]]", "", tag_pattern.sub(" ", text)).strip(" :")
        text = re.sub(r"^\((.*)\)$", r"\1", text)
    if text != normalize_gloss(text) and (match := re.fullmatch(r"([^(]+)\((.+)\)", text)):
        return normalize_gloss(match[1]), match[2].strip().lower(), tags
    return normalize_gloss(text), "", tags


def _merge_duplicate_signs(signs: list[_Sign], notes: list[str]) -> list[_Sign]:
    """Merge repeated rows, and signs with the same gloss that overlap on different tiers (one tier per
    hand).
    """
    merged: list[_Sign] = []
    latest: dict[tuple[str, bool], list[_Sign]] = {}
    seen: set[tuple[Mark, frozenset[str], str]] = set()
    for sign in sorted(signs, key=lambda sign: (sign.mark.start, sign.mark.end)):
        mark = sign.mark
        # Two exported marks are two stored clips, even if they are equal.
        exported_key = sign.key if EXPORTED_KEY.fullmatch(sign.key) else ""
        if (row := (mark, frozenset(sign.tiers), exported_key)) in seen:
            continue
        seen.add(row)
        same_gloss_signs = latest.setdefault((mark.gloss, mark.combined), [])
        for other in same_gloss_signs[-2:]:
            first = other.mark
            shorter = min(first.end - first.start, mark.end - mark.start)
            if not other.tiers & sign.tiers and min(first.end, mark.end) - mark.start >= shorter / 2:
                details = {
                    name: getattr(first, name) or getattr(mark, name) for name in ("sense", "type", "face")
                }
                other.mark = replace(first, end=max(first.end, mark.end), **details)
                other.tiers |= sign.tiers
                break
        else:
            same_gloss_signs.append(sign)
            merged.append(sign)
    if repeated := len(signs) - len(seen):
        notes.append(f"Repeated annotations, taken once: {repeated}.")
    return merged


def _detect_combined_marks(signs: list[_Sign]) -> list[Mark]:
    """Return the marks of `signs`, with `combined` set on each that spans two others on its own tier.

    A mark that spans marks on another tier is a held hand, and is not combined.
    """
    tolerance, marks = 0.1, []
    for sign in signs:
        mark = sign.mark
        first, last = (
            bisect_left(signs, time, key=lambda sign: sign.mark.start)
            for time in (mark.start - tolerance, mark.end)
        )
        parts = [
            other
            for other in signs[first : min(last, first + 20)]
            if other.tiers & sign.tiers
            and mark.start < (other.mark.start + other.mark.end) / 2 < mark.end
            and other.mark.end <= mark.end + tolerance
            and other.mark.end - other.mark.start < mark.end - mark.start
        ]
        marks.append(replace(mark, combined=len(parts) > 1))
    return marks
