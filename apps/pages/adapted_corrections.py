"""Adapt an approved correction to another line of the same sentence, and to its signer and region."""

from dataclasses import replace

from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Clip
from apps.dictionary.sentence_clips import find_sentence_clips
from apps.dictionary.takes import load_sense_takes
from apps.pages.models import Line
from apps.pages.models.signing import PROHIBITION_PREFIX
from apps.signing.models import SentenceVideo
from apps.signing.planning import Edit, extract_edit
from sanketvaani.engine.language.records import Span


def adapt_correction(
    video: SentenceVideo, line: Line, signer_id: int | None, region_id: int | None, dictionary: Dictionary
) -> Edit:
    """Return the edit that gives `line` the glosses and senses of `video`."""
    signer_id = signer_id or video.signer_id
    keeps_takes = (signer_id, region_id) == (video.signer_id, video.region_id)
    return [
        (
            replace(word, span=_map_span(word.span, video, line)),
            _choose_clip(choice, signer_id, region_id, dictionary)
            if isinstance(choice, int) and not keeps_takes
            else choice,
        )
        for word, choice in extract_edit(video)
    ]


def _map_span(span: Span, video: SentenceVideo, line: Line) -> Span:
    """Map a span of `video.wording` to `line.wording`. A gloss that has no word there spans all of it."""
    offset = len(PROHIBITION_PREFIX) * (bool(video.lead_in) - bool(line.lead_in))
    start, end = span[0] + offset, span[1] + offset
    if span == (0, len(video.wording)) or start < 0 or end > len(line.wording):
        return 0, len(line.wording)
    return start, end


def _choose_clip(clip_id: int, signer_id: int | None, region_id: int | None, dictionary: Dictionary) -> int:
    """Return the take of the same sense, or of the same recorded sentence, that best suits the page."""
    clip = Clip.objects.select_related("sentence").get(pk=clip_id)
    if clip.sense_id is None:
        texts = [clip.sentence.text] if clip.sentence else []
        return next(filter(None, find_sentence_clips(texts, dictionary.practice, signer_id)), clip_id)
    ranked = [
        (
            take.face != clip.face,
            take.region not in (None, region_id),
            take.region != region_id,
            take.signer.id != signer_id,
            take.clip != clip_id,
            not take.preferred,
            take.clip,
        )
        for _, take in load_sense_takes({clip.sense_id: ("", "")}, dictionary.practice)
    ]
    return min(ranked)[-1] if ranked else clip_id
