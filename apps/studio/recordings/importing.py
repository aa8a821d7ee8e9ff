"""Import a recording and split it into sentences. A repeated import preserves manual edits."""

import os
from collections.abc import Sequence
from pathlib import Path

from django.db import transaction

from apps.dictionary.marks import discard_clips
from apps.dictionary.models import Clip, Recording, Sentence, Signer
from apps.dictionary.recordings import MAX_SECONDS, add_recording, require_not_withdrawn, set_sentence_range
from apps.studio.models import Cut
from sanketvaani.engine.footage.split.segments import Segment, SplitMethod
from sanketvaani.engine.footage.split.splitter import detect_audio_cues, split_recording
from sanketvaani.engine.footage.track import SAMPLE_RATE, Track
from sanketvaani.engine.formats.script import Prompt
from sanketvaani.errors import InputError
from sanketvaani.storage.hashing import from_stored_json, to_stored_json
from sanketvaani.storage.store import compute_fingerprint
from sanketvaani.system.thread_pool import Progress

_CUE_TOLERANCE = 0.3  # seconds by which the last cue may end after the video
_MIN_OVERLAP_RATIO = 0.5  # of the shorter duration, for a segment to match a stored sentence


def import_recording(
    path: Path,
    name: str,
    signer: Signer,
    split: SplitMethod,
    script: Sequence[Prompt],
    progress: Progress,
    *,
    cues: Sequence[Segment] = (),
    annotated: bool = False,
) -> Recording:
    """Add the video at `path` as a recording of `signer`, split it into sentences, and return it.

    `cues` are sentences with known times, which replace splitting. `annotated` means that an annotation file
    follows, which may supply the sentences.
    """
    require_not_withdrawn(signer)
    model = os.environ.get("SANKETVAANI_SPEECH_MODEL", "openai/whisper-base")
    audio_analysis = detect_audio_cues(path, split, model, MAX_SECONDS, progress)
    recording = add_recording(path, name, signer, progress)
    if split is SplitMethod.NONE and not cues:
        sentence_count = recording.sentences.count()
        if not script and (sentence_count or annotated):
            return recording
        if sentence_count > 1:
            raise InputError(
                f"The recording already has {sentence_count} sentences. "
                "Choose a split method for this script."
            )
    recording.script = [to_stored_json(prompt) for prompt in script] or recording.script
    track = Track.from_bytes(recording.track)
    if cues and cues[-1].end > recording.seconds + _CUE_TOLERANCE:
        doubt = "The video ends before the last key press, so frames were lost and the cuts may be wrong."
        cues = [cue.add_warning(doubt) for cue in cues]
    segments = cues or split_recording(
        split, audio_analysis, track, [from_stored_json(Prompt, line) for line in recording.script]
    )
    if not segments:
        raise InputError(f"No sentences were found with the split method “{split.value}”. Choose another.")
    recording.save(update_fields=["script"])
    _store_segments(recording, segments, track, progress)
    return recording


def _store_segments(
    recording: Recording, segments: Sequence[Segment], track: Track, progress: Progress
) -> None:
    """Save `segments` as sentences, and delete the unedited sentences that no segment matches.

    Each has its own transaction, so locks are short and an interrupted import can resume.
    """
    stored_ids: set[int] = set()
    for index, segment in enumerate(segments):
        progress(index, len(segments), "Framing each sentence")
        has_frames = (
            min(segment.end, recording.seconds) - segment.start > 2 / SAMPLE_RATE
        )  # audio may outlast the video
        if has_frames and (sentence := _store_segment(recording, segment, track, stored_ids)):
            stored_ids.add(sentence.pk)
    with transaction.atomic():
        for sentence in recording.sentences.exclude(pk__in=stored_ids).select_for_update():
            if _is_unedited(sentence) and not sentence.clips.exists():
                sentence.delete()


@transaction.atomic
def _store_segment(
    recording: Recording, segment: Segment, track: Track, stored_ids: set[int]
) -> Sentence | None:
    """Create or update the sentence for `segment`. Return None if that would overwrite manual work."""
    overlapping = recording.sentences.filter(start__lt=segment.end, end__gt=segment.start).exclude(
        pk__in=stored_ids
    )
    matches = [
        sentence
        for sentence in overlapping.select_for_update()
        if _compute_overlap_ratio(sentence, segment) >= _MIN_OVERLAP_RATIO
    ]
    for sentence in matches:
        if not _is_unedited(sentence) or (
            sentence.clips.exists() and not _has_same_boundaries(sentence, segment)
        ):
            return None
    sentence = matches[0] if matches else Sentence(recording=recording)
    if matches and sentence.text != segment.text:
        discard_clips(sentence.clips.filter(extent=Clip.Extent.SENTENCE))
    sentence.text, sentence.domain = segment.text, segment.domain
    sentence.doubt, sentence.dropped = segment.doubt, segment.dropped
    has_marks = matches and sentence.clips.exists()
    start, end = (sentence.start, sentence.end) if has_marks else (segment.start, segment.end)
    try:
        track.slice_by_time(start, end).require_signer()
        set_sentence_range(sentence, start, end, track)
    except InputError as error:
        sentence.start, sentence.end = (
            round(min(t, recording.seconds) * SAMPLE_RATE) / SAMPLE_RATE for t in (start, end)
        )
        sentence.doubt, sentence.dropped = str(error), True
        sentence.save()
    Cut.objects.update_or_create(sentence=sentence, defaults={"fingerprint": compute_sentence_hash(sentence)})
    return sentence


def compute_sentence_hash(sentence: Sentence) -> str:
    """Hash the editable fields of `sentence`."""
    times = float(sentence.start), float(sentence.end)
    return compute_fingerprint(sentence.text, sentence.domain, times, sentence.dropped, sentence.doubt)


def _is_unedited(sentence: Sentence) -> bool:
    """Return whether `sentence` is unchanged since an import stored it."""
    return Cut.objects.filter(sentence=sentence, fingerprint=compute_sentence_hash(sentence)).exists()


def _compute_overlap_ratio(sentence: Sentence, segment: Segment) -> float:
    """Return the overlap of the two as a fraction of the shorter one's duration."""
    overlap_seconds = min(sentence.end, segment.end) - max(sentence.start, segment.start)
    return overlap_seconds / min(sentence.end - sentence.start, segment.end - segment.start)


def _has_same_boundaries(sentence: Sentence, segment: Segment) -> bool:
    """Return whether the starts and the ends each differ by less than 0.5 s."""
    return max(abs(sentence.start - segment.start), abs(sentence.end - segment.end)) < 0.5
