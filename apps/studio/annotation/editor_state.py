"""Build the JSON that the annotation editor loads. All times are frames of the original."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db.models import Count, Min, Q
from django.db.models.functions import Coalesce

from apps.dictionary.labels import resolve_sign_type
from apps.dictionary.marks import MAX_MARKS, get_marks
from apps.dictionary.models import Clip, Sense, Sentence, SignType
from apps.dictionary.models.clips import SHOWS_WRONG_SIGN
from apps.studio.annotation.sentences import get_unfinished_sentences, is_finished
from apps.studio.annotation.video import get_frame_range, get_video_path
from sanketvaani.engine.footage.proposals import Core, compute_speed_curve, propose_cores
from sanketvaani.engine.footage.track import SAMPLE_RATE, Track
from sanketvaani.engine.formats.marks import Mark


def describe_sentence(sentence: Sentence) -> dict[str, Any]:
    """Return the editor's initial state: marks, frame range, hand speeds, proposed cores and choices."""
    frames, track = get_frame_range(sentence), load_sentence_track(sentence)
    return describe_marks(sentence, get_marks(sentence)) | {
        "rate": SAMPLE_RATE,
        "first": frames.start,
        "end": frames.stop,
        "speeds": (compute_speed_curve(track) * 100).round().astype(int).tolist(),
        "cores": propose_sentence_cores(sentence, track),
        "types": list(SignType.objects.values("name", "tag")),
        "faces": Clip.Face.values,
    }


def describe_marks(sentence: Sentence, marks: Sequence[Mark]) -> dict[str, Any]:
    """Return the editor's JSON for `marks`, with the version, recalls and progress of `sentence`."""
    types = list(SignType.objects.all())
    blocked_statuses = dict(sentence.clips.filter(SHOWS_WRONG_SIGN).values_list("pk", "status"))
    recalls = {
        pk: "recalled" if status == Clip.Status.WRONG else "overlapping"
        for pk, status in blocked_statuses.items()
    }
    serialized_marks = [
        asdict(mark)
        | {"start": round(mark.start * SAMPLE_RATE), "end": round(mark.end * SAMPLE_RATE)}
        | {"type": get_explicit_type(mark.gloss, mark.sense, mark.type, types)}
        for mark in marks
    ]
    return {
        "version": sentence.version,
        "marks": serialized_marks,
        "recalls": recalls,
        "cut": get_video_path(sentence).stem,
        "finished": is_finished(sentence),
        "unfinishedCount": get_unfinished_sentences().filter(recording=sentence.recording_id).count(),
    }


def get_explicit_type(gloss: str, sense: str, type: str, types: Sequence[SignType]) -> str:
    """Return `type`, or "" if `gloss` and `sense` imply it, so that it follows a later change of gloss."""
    return "" if type == resolve_sign_type(gloss, sense, "", types).name else type


def describe_senses() -> list[tuple[str, str, int, int | None]]:
    """Return (gloss, label, take count, id of the clip to preview) for every sense."""
    preview_clip = Coalesce(Min("pk", filter=Q(preferred=True)), Min("pk"))
    take_counts = (
        Clip.objects.filter_in_use().values_list("sense").annotate(takes=Count("pk"), shown=preview_clip)
    )
    takes = {sense: (count, clip) for sense, count, clip in take_counts}
    senses = Sense.objects.order_by("gloss__name", "label").values_list("pk", "gloss__name", "label")
    return [(gloss, label, *takes.get(pk, (0, None))) for pk, gloss, label in senses]


def load_sentence_track(sentence: Sentence) -> Track:
    """Return the part of the recording's pose track that `sentence` covers."""
    return Track.from_bytes(sentence.recording.track).slice_by_time(sentence.start, sentence.end)


def propose_sentence_cores(sentence: Sentence, track: Track, expected_count: int = 0) -> list[Core]:
    """Return the frame ranges of the likely signs in `track`. `expected_count` is 0 if it is unknown."""
    first_frame = get_frame_range(sentence).start
    return [
        (first_frame + start, first_frame + end)
        for start, end in propose_cores(track, expected_count)[:MAX_MARKS]
    ]
