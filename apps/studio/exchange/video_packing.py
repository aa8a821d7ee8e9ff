"""Add a recording's video to an archive, redacting the parts that must not be exported."""

import math
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_STORED, ZipFile

from apps.core.file_integrity import compute_checksum
from apps.core.storage import get_media_store
from apps.dictionary.models import Clip, Recording
from apps.studio.exchange.recording_matching import get_archive_name
from sanketvaani.engine.footage.redaction import TimeRange, needs_redaction, subtract_ranges, write_redacted
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress


@dataclass
class VideoPacker:
    archive: ZipFile
    scratch_directory: Path
    with_sound: bool
    with_dropped_takes: bool

    def pack_recording(self, recording: Recording, directory: str, progress: Progress) -> tuple[str, str]:
        """Add the video of `recording` under `directory`, and return its member name and SHA-256."""
        hidden, name = self._find_hidden_ranges(recording), Path(directory, get_archive_name(recording))
        redacted = self.scratch_directory / "redacted-video"
        try:
            with get_media_store().fetch_uncached(recording.path) as original:
                if not needs_redaction(original, hidden, self.with_sound):
                    self.archive.write(original, name, ZIP_STORED)
                    return name.as_posix(), recording.digest
                write_redacted(original, redacted, hidden, self.with_sound, progress)
        except InputError as error:
            raise InputError(f"The stored original of {recording} cannot be read. {error}") from error
        name = name.with_suffix(".mp4")
        self.archive.write(redacted, name, ZIP_STORED)
        return name.as_posix(), compute_checksum(redacted)

    def _find_hidden_ranges(self, recording: Recording) -> list[TimeRange]:
        """Return the time ranges to black out: recalled cores, and dropped footage unless it is requested."""
        recalled = recording.clips.filter(status=Clip.Status.WRONG)
        hidden = list(recalled.values_list("core_start", "core_end"))
        if self.with_dropped_takes or not recording.sentences.exists():
            return hidden
        kept = [
            *recording.sentences.filter(dropped=False).values_list("start", "end"),
            *recording.clips.filter_in_use().values_list("start", "end"),
        ]
        # The last frame of a video may end a little after `recording.seconds`.
        kept = [(start, math.inf if end >= recording.seconds else end) for start, end in kept]
        return hidden + subtract_ranges((0, math.inf), kept)
