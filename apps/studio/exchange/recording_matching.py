"""Match the videos of an annotation file to recordings."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from unicodedata import normalize
from urllib.parse import unquote

from django.db.models import Q, QuerySet

from apps.dictionary.models import Recording
from sanketvaani.engine.formats.tiers import AnnotationFile, Video, get_file_name
from sanketvaani.engine.formats.video_suffixes import VIDEO_SUFFIXES
from sanketvaani.errors import InputError

MAX_RECORDING_CHOICES = 200


def get_available_recordings() -> QuerySet[Recording]:
    """Return the recordings whose signer has not withdrawn."""
    return Recording.objects.filter(signer__withdrawn_at=None).select_related("signer").defer("track")


def get_recording_choices(recordings: QuerySet[Recording], selected_id: int | None) -> QuerySet[Recording]:
    """Return the newest `MAX_RECORDING_CHOICES` of `recordings`, and the one with `selected_id`.

    Older recordings are selected through links in the Recordings list.
    """
    selected = Q(pk=selected_id) if selected_id else Q()
    newest = Q(pk__in=recordings.values("pk")[:MAX_RECORDING_CHOICES])
    return recordings.filter(newest | selected).defer("scene", "script")


def find_recording(name: str) -> Recording:
    """Return the recording with the name `name`, or else that id. Raise InputError unless there is
    exactly one.
    """
    matches = list(get_available_recordings().filter(name=name))
    if not matches and name.isdecimal():
        matches = list(get_available_recordings().filter(pk=name))
    if len(matches) > 1:
        raise InputError(f"Give the id of {name}: one of {', '.join(str(each.pk) for each in matches)}.")
    if not matches:
        raise InputError(f"There is no recording with the name or id {name}.")
    return matches[0]


def get_archive_name(recording: Recording) -> str:
    """Return a file name for `recording` that is unique and valid on any file system."""
    suffix = PurePosixPath(recording.name).suffix.lower()
    return recording.digest[:16] + (suffix if suffix in VIDEO_SUFFIXES else ".mp4")


def match_recordings(
    file: AnnotationFile, recording: Recording | None = None, video: str = ""
) -> list[tuple[Video, Recording]]:
    """Return (video, recording) pairs for `file`, restricted to `recording` and the video named `video`.

    Whichever is not given is found by export id or file name. Raises InputError if there is no match.
    """
    videos = [each for each in file.videos if not video or each.name == video]
    if not videos:
        raise InputError(f"The file has no video named {video}. It has {_format_video_names(file.videos)}.")
    if not recording and (file.one_scene or len(videos) == 1) and (export_id := videos[0].find_export_id()):
        recording = (
            get_available_recordings()
            .filter(annotation_snapshots__export_id=export_id, annotation_snapshots__is_export=True)
            .first()
        )
    pairs = _match_by_name(videos, [recording] if recording else list(get_available_recordings()))
    if recording and not pairs:
        if len({each.origin for each in videos}) > 1 or (len(videos) > 1 and not file.one_scene):
            raise InputError(
                f"The file annotates {len(videos)} videos ({_format_video_names(videos)}), "
                f"and {recording} is not the name "
                "of just one. Choose the video on the import screen, or with import_annotations --video."
            )
        return [(videos[0], recording)]
    if not pairs:
        raise InputError(
            f"No single recording has the name of {_format_video_names(videos)}. Choose the recording."
        )
    # Two cameras' recordings would put every sign into the dictionary twice.
    return pairs[:1] if file.one_scene else pairs


def _match_by_name(videos: Sequence[Video], recordings: Sequence[Recording]) -> list[tuple[Video, Recording]]:
    """Return the (video, recording) pairs whose file names match one to one."""
    recordings_by_stem, videos_by_recording = defaultdict(list), defaultdict(list)
    for recording in recordings:
        for name in {_normalize_stem(recording.name), _normalize_stem(get_archive_name(recording))}:
            recordings_by_stem[name].append(recording)
    for video in videos:
        if len(candidates := recordings_by_stem[_normalize_stem(video.name)]) == 1:
            videos_by_recording[candidates[0]].append(video)
    return [
        (matched_videos[0], recording)
        for recording, matched_videos in videos_by_recording.items()
        if len(matched_videos) == 1
    ]


def _normalize_stem(name: str) -> str:
    """Return the decoded, case-folded file name in `name`, without a video suffix."""
    path = PurePosixPath(normalize("NFC", get_file_name(unquote(name))).casefold())
    return path.stem if path.suffix in VIDEO_SUFFIXES else path.name


def _format_video_names(videos: Sequence[Video]) -> str:
    """Return the names of the first three `videos`, for an error message."""
    return ", ".join(video.name for video in videos[:3]) + (", …" if len(videos) > 3 else "")
