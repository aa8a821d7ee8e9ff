"""Computes when each sentence is signed, and where the lesson pauses for the signer."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from sanketvaani.engine.formats.non_speech import separate_speech
from sanketvaani.engine.lesson_video import Timeline
from sanketvaani.engine.video.captions import Cue


def find_first_cue_indexes(sentences: Sequence[str], cues: Sequence[Cue]) -> list[int]:
    """Return the index of the cue in which each sentence begins. `sentences` must come from `cues`."""
    letters = [_extract_alphanumerics(each.speech) for each in separate_speech([text for _, _, text in cues])]
    all_letters, ends = "".join(letters), list(accumulate(map(len, letters)))
    indexes, position = [], 0
    for sentence in map(_extract_alphanumerics, sentences):
        position = all_letters.index(sentence, position)
        indexes.append(min(bisect_right(ends, position), len(cues) - 1))
        position += len(sentence)
    return indexes


def plan_timeline(
    cues: Sequence[Cue], signing: Sequence[tuple[int, int]], seconds: float, fps: int
) -> Timeline:
    """Return the start frame of each sentence's signing, and the pauses that let it finish.

    `signing` has each sentence's first cue index and frame count; `seconds` is the lesson's duration. The
    lesson pauses only at the end of a cue, where no word is being spoken.
    """
    length = max(1, round(seconds * fps))
    frames = [(min(round(start * fps), length), min(round(end * fps), length)) for start, end, _ in cues]
    spoken_until = list(accumulate((end for _, end in frames), max))
    holds: dict[int, int] = {}
    starts: list[int] = []
    delay = signing_end = previous = 0
    for cue, frame_count in [*signing, (len(cues), 0)]:
        cue_start = frames[cue][0] if cue < len(cues) else length
        if cue != previous and (overrun := signing_end - cue_start - delay) > 0:
            hold_frame = max(1, min(spoken_until[cue - 1], cue_start))
            holds[hold_frame] = holds.get(hold_frame, 0) + overrun
            delay += overrun
        starts.append(max(signing_end, cue_start + delay))
        signing_end, previous = starts[-1] + frame_count, cue
    return Timeline(fps, length, holds, starts[:-1])


def retime_cues(cues: Sequence[Cue], timeline: Timeline) -> list[Cue]:
    """Return `cues` delayed by the timeline's pauses. A cue stays visible during a pause at its end."""
    hold_frames = sorted(timeline.holds)
    delays = list(accumulate((timeline.holds[hold_frame] for hold_frame in hold_frames), initial=0))

    def shift_time(seconds: float) -> float:
        frame = min(round(seconds * timeline.fps), timeline.length)
        return (frame + delays[bisect_right(hold_frames, frame)]) / timeline.fps

    return [(shift_time(start), shift_time(end), text) for start, end, text in cues]


def _extract_alphanumerics(text: str) -> str:
    return "".join(filter(str.isalnum, text))
