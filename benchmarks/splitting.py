"""How well long recordings are cut into sentences: python -m benchmarks.splitting

The takes are real, and each is tracked once. Claps, noise and voice are synthetic, and go through AAC.
"""

import argparse
import tempfile
import tracemalloc
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.harness import DATA_DIRECTORY
from benchmarks.long_recordings import (
    AUDIO_SAMPLE_RATE,
    join_tracks,
    mix_audio,
    synthesize_clap,
    synthesize_room_noise,
    synthesize_speech,
    write_recording,
)
from sanketvaani.engine.footage.split.audio import measure_levels
from sanketvaani.engine.footage.split.claps import find_claps
from sanketvaani.engine.footage.split.segments import Segment, SplitMethod
from sanketvaani.engine.footage.split.speech import find_speech
from sanketvaani.engine.footage.split.splitter import AudioCues, detect_audio_cues, split_recording
from sanketvaani.engine.footage.track import Track
from sanketvaani.engine.footage.tracking import track_recording
from sanketvaani.engine.formats.script import Prompt
from sanketvaani.runtime.environment import get_test_data_directory
from sanketvaani.storage.store import write_atomically
from sanketvaani.system.thread_pool import ignore_progress

TOLERANCE = 0.2
CLAP_CASES = (
    "claps",
    "claps, talk between",
    "claps, 5% missed, 5% extra",
    "claps, 2 retakes",
    "claps, 1 left out",
    "claps, 1 retake, 1 left out",
)
SPOKEN = [
    f"{first} {second}."
    for first in (
        "Wash your hands",
        "Take two tablets",
        "Do not drink water",
        "Call the doctor",
        "Read the book",
    )
    for second in ("before you eat", "in the morning", "after school", "if you feel sick", "every day")
]

Truth = Sequence[tuple[float, float, str]]


def load_real_takes() -> dict[str, Track]:
    """Return the tracks of the sentence recordings by file stem, which is their text without spaces."""
    takes = {}
    for path in sorted((get_test_data_directory() / "footage" / "sentences").glob("*.mp4")):
        cache_path = DATA_DIRECTORY / "tracks" / path.stem
        if not cache_path.exists():
            with write_atomically(cache_path) as temporary_path:
                temporary_path.write_bytes(track_recording(path, 60, ignore_progress).to_bytes())
        takes[path.stem] = Track.from_bytes(cache_path.read_bytes())
    return takes


def run_clap_case(case: str, takes: dict[str, Track], seed: int, path: Path) -> Counter[str]:
    """Synthesize a recording with claps for `case`, split it, and return the score counts."""
    rng = np.random.default_rng(seed)
    script = [str(name) for name in rng.permutation(list(takes))]
    signed = list(script)
    for index in rng.choice(len(script), 2 if "retakes" in case else int("retake" in case), replace=False):
        signed.insert(index, signed[index])
    if "left out" in case:
        del signed[rng.integers(len(signed))]
    # A retake is never the same frames again: it has another pace, and the hands go a little elsewhere.
    varied = [_perturb_take(takes[name], rng) for name in signed]
    track, spans = join_tracks(varied, rng.uniform(1, 4, len(signed) + 1).tolist())
    audio = synthesize_room_noise(track.seconds, rng.uniform(0.002, 0.012), rng)
    faults = 0.05 if "missed" in case else 0
    times = [time for span in spans for time in span if rng.random() >= faults]
    for time in [*times, *rng.uniform(0, track.seconds, round(faults * len(times)))]:
        mix_audio(audio, time, synthesize_clap(rng, rng.uniform(0.2, 1)))
    for (_, end), (start, _) in zip(spans, spans[1:] if "talk" in case else [], strict=False):
        words = synthesize_speech(str(rng.choice(SPOKEN)))[: round((start - end - 0.6) * AUDIO_SAMPLE_RATE)]
        mix_audio(audio, end + 0.3, rng.uniform(0.2, 0.8) * words)
    write_recording(path, audio)
    audio_cues = AudioCues(find_claps(measure_levels(path, 3600)))
    segments = split_recording(SplitMethod.CLAPS, audio_cues, track, [Prompt(name) for name in script])
    return score_segments(segments, [(*span, name) for span, name in zip(spans, signed, strict=True)])


def _perturb_take(take: Track, rng: np.random.Generator) -> Track:
    """Return `take` with a random change of speed and position."""
    count = len(take.points)
    part = take.select_samples(
        np.linspace(0, count - 1, round(count * rng.uniform(0.9, 1.1))).round().astype(int)
    )
    return replace(part, points=part.points + rng.normal(0, 0.005, part.points.shape[1:]))


def run_speech_case(seed: int, path: Path, model: str | None) -> Counter[str]:
    """Synthesize a voice-over, split it, and score the cuts against the voice's own start and end."""
    from sanketvaani.engine.footage.split.by_transcript import match_by_transcript

    rng = np.random.default_rng(seed)
    script = [str(text) for text in rng.permutation(SPOKEN)]
    voice = str(rng.choice(["en-us", "en-gb", "en-us+f3"]))
    audio, truth, time = synthesize_room_noise(8 * len(script), rng.uniform(0.002, 0.012), rng), [], 1.0
    for text in [*script[:5], *script[4:]] if model else script:
        words = synthesize_speech(text, voice, int(rng.integers(130, 180)))
        mix_audio(audio, time, rng.uniform(0.3, 0.9) * words)
        truth.append((time, time + len(words) / AUDIO_SAMPLE_RATE, text if model else ""))
        time = truth[-1][1] + rng.uniform(0.8, 3)
    write_recording(path, audio[: round(time * AUDIO_SAMPLE_RATE)])
    if not model:
        return score_segments(find_speech(measure_levels(path, 3600)), truth)
    speech = detect_audio_cues(path, SplitMethod.SPEECH, model, 3600, ignore_progress).speech
    return score_segments(match_by_transcript(speech, [Prompt(text) for text in script]), truth)


def score_segments(segments: Sequence[Segment], truth: Truth) -> Counter[str]:
    """Count the accurate cuts, warnings and wrong texts of `segments` against `truth`."""
    counts = Counter(sentences=len(truth))
    for segment in segments:
        start, end, text = max(
            truth, key=lambda real: min(real[1], segment.end) - max(real[0], segment.start)
        )
        counts["cut"] += max(abs(segment.start - start), abs(segment.end - end)) <= TOLERANCE
        if not segment.dropped:
            counts["doubted"] += bool(segment.doubt)
            counts["wrong text"] += segment.text != text
            counts["wrong text, no doubt"] += segment.text != text and not segment.doubt
    return counts


def measure_peak_memory(minutes: int, path: Path) -> float:
    """Return the peak megabytes that Python and NumPy allocate to detect claps in `minutes` of audio."""
    rng = np.random.default_rng(0)
    minute = synthesize_room_noise(60, 0.005, rng)
    for time in range(1, 60, 4):
        mix_audio(minute, time, synthesize_clap(rng, 0.7))
    write_recording(path, np.tile(minute, minutes))
    tracemalloc.start()
    detect_audio_cues(path, SplitMethod.CLAPS, "", 3600, ignore_progress)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="*", default=range(300, 308))
    parser.add_argument("--whisper", metavar="MODEL", help="Also transcribe the first seed's recording.")
    parser.add_argument("--memory", action="store_true", help="Also compare 3 minutes with 30.")
    options, takes = parser.parse_args(), load_real_takes()
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "long.mp4")
        for seed in options.seeds:
            for case in CLAP_CASES:
                totals[case].update(run_clap_case(case, takes, seed, path))
            totals["speech"].update(run_speech_case(seed, path, None))
        if options.whisper:
            totals["speech, transcribed, 1 retake"] = run_speech_case(options.seeds[0], path, options.whisper)
        for case, counts in totals.items():
            fraction = counts.pop("cut") / counts["sentences"]
            print(f"{case}: {fraction:.1%} cut within {TOLERANCE} s; {dict(counts)}", flush=True)
        for minutes in (3, 30) if options.memory else ():
            print(f"Listening to {minutes} minutes: {measure_peak_memory(minutes, path):.1f} MB")


if __name__ == "__main__":
    main()
