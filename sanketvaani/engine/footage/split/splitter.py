"""Split a recording into sentences. Audio is analysed first, so that its errors precede slow tracking."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sanketvaani.engine.footage.split.activity import detect_signing, split_at_rests
from sanketvaani.engine.footage.split.audio import measure_levels
from sanketvaani.engine.footage.split.by_order import match_by_order
from sanketvaani.engine.footage.split.by_transcript import match_by_transcript
from sanketvaani.engine.footage.split.claps import Clap, find_claps
from sanketvaani.engine.footage.split.pairing import pair_claps
from sanketvaani.engine.footage.split.segments import Segment, SplitMethod
from sanketvaani.engine.footage.split.speech import extend_to_signing, find_speech
from sanketvaani.engine.footage.track import Track
from sanketvaani.engine.formats.script import Prompt
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import Progress


@dataclass(frozen=True)
class AudioCues:
    """The claps or transcribed utterances that were detected in a recording."""

    claps: Sequence[Clap] = ()
    speech: Sequence[Segment] = ()


def detect_audio_cues(
    path: Path, split: SplitMethod, speech_model: str, max_seconds: float, progress: Progress
) -> AudioCues:
    """Detect the cues that the method `split` needs. Raise `InputError` if there are none."""
    if split not in (SplitMethod.CLAPS, SplitMethod.SPEECH):
        return AudioCues()
    progress(0, 0, "Listening")
    levels = measure_levels(path, max_seconds)
    if split is SplitMethod.CLAPS:
        if claps := find_claps(levels):
            return AudioCues(claps=claps)
        raise InputError("No claps can be heard in it. Split it by speech or at rests.")
    if not (speech := find_speech(levels)):
        raise InputError("No speech can be heard in it. Split it by claps or at rests.")
    from sanketvaani.engine.footage.split.transcribing import transcribe_segments

    return AudioCues(speech=transcribe_segments(path, speech, speech_model, progress))


def split_recording(
    split: SplitMethod, audio_cues: AudioCues, track: Track, script: Sequence[Prompt]
) -> list[Segment]:
    """Return the recording's sentence segments by the method `split`, matched to `script`."""
    if split is SplitMethod.NONE:
        domains = {prompt.domain for prompt in script}
        text = " ".join(prompt.text for prompt in script)
        return [Segment(0, track.seconds, text, domains.pop() if len(domains) == 1 else "")]
    signing = detect_signing(track)
    if split is SplitMethod.SPEECH:
        return extend_to_signing(match_by_transcript(audio_cues.speech, script), signing)
    segments = (
        pair_claps(audio_cues.claps, signing) if split is SplitMethod.CLAPS else split_at_rests(signing)
    )
    return match_by_order(segments, script, track, signing) if script else segments
