"""Splitting recordings into sentences by claps, rests and speech."""

import shutil

import numpy as np
import pytest

from benchmarks.long_recordings import (
    AUDIO_SAMPLE_RATE,
    join_tracks,
    mix_audio,
    synthesize_clap,
    synthesize_room_noise,
    synthesize_speech,
    write_recording,
)
from sanketvaani.engine.footage.practice import generate_practice_track
from sanketvaani.engine.footage.split.activity import detect_signing
from sanketvaani.engine.footage.split.by_transcript import match_by_transcript
from sanketvaani.engine.footage.split.claps import Clap
from sanketvaani.engine.footage.split.pairing import pair_claps
from sanketvaani.engine.footage.split.segments import Segment, SplitMethod
from sanketvaani.engine.footage.split.speech import extend_to_signing
from sanketvaani.engine.footage.split.splitter import AudioCues, detect_audio_cues, split_recording
from sanketvaani.engine.footage.track import HANDS, SAMPLE_RATE, compute_shoulder_width
from sanketvaani.engine.formats.script import Prompt
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import ignore_progress

TEXTS = ["Wash your hands.", "Drink clean water.", "Read the book.", "Call the doctor.", "Go to school."]
SCRIPT = [Prompt(text, "health") for text in TEXTS]

needs_voice = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="No espeak-ng on PATH to speak with")


def build_signing_track(texts):
    """Return a practice track that signs `texts` between rests, and each text's span."""
    takes = [
        join_tracks([generate_practice_track(word) for word in text.split()], [0] * 4)[0] for text in texts
    ]
    return join_tracks(takes, [2.5] * (len(texts) + 1))


def split_by_claps(track, times):
    return split_recording(
        SplitMethod.CLAPS, AudioCues([Clap(time, 1) for time in sorted(times)]), track, SCRIPT
    )


def detect_cues(path, split):
    return detect_audio_cues(path, split, "openai/whisper-tiny", 600, ignore_progress)


@needs_voice
def test_uneven_claps_are_distinguished_from_louder_speech_on_the_video_timeline(tmp_path):
    rng = np.random.default_rng(0)
    audio = synthesize_room_noise(14, 0.004, rng)
    for time, loudness in [(1, 0.9), (5, 0.2), (9.5, 0.5), (13, 0.3)]:
        mix_audio(audio, time, synthesize_clap(rng, loudness))
    mix_audio(audio, 2, synthesize_speech("Take two tablets at ten, Pat."))
    mix_audio(audio, 6, synthesize_speech("Stop. Cut. Take it back."))
    write_recording(tmp_path / "a.mkv", audio, np.zeros((400, 16, 16, 3), np.uint8), sound_starts=1.5)
    times = [detected.time for detected in detect_cues(tmp_path / "a.mkv", SplitMethod.CLAPS).claps]
    assert times == pytest.approx([2.5, 6.5, 11, 14.5], abs=0.06)


@pytest.mark.parametrize("split", [SplitMethod.CLAPS, SplitMethod.SPEECH])
def test_audio_with_only_noise_is_rejected(tmp_path, split):
    write_recording(tmp_path / "a.mp4", synthesize_room_noise(5, 0.01, np.random.default_rng(0)))
    with pytest.raises(InputError, match="can be heard"):
        detect_cues(tmp_path / "a.mp4", split)


def test_regular_claps_or_rests_give_no_warning():
    track, spans = build_signing_track(TEXTS)
    for segments in (
        split_by_claps(track, np.ravel(spans)),
        split_recording(SplitMethod.REST, AudioCues(), track, SCRIPT),
    ):
        assert [(p.text, p.domain, p.doubt) for p in segments] == [(text, "health", "") for text in TEXTS]
        assert np.abs(np.array([(p.start, p.end) for p in segments]) - spans).max() < 0.2


@pytest.mark.parametrize("place", range(10))
@pytest.mark.parametrize("fault", ["missed", "extra"])
def test_one_missed_or_extra_clap_is_noticed_and_shifts_nothing(place, fault):
    track, spans = build_signing_track(TEXTS)
    times = np.ravel(spans).tolist()
    times = times[:place] + times[place + 1 :] if fault == "missed" else [*times, times[place] + 1.2]
    segments = split_by_claps(track, times)
    assert [segment.text for segment in segments] == TEXTS
    assert np.abs(np.array([(p.start, p.end) for p in segments]) - spans).max() < 0.2
    flagged = {index for index, segment in enumerate(segments) if segment.doubt}
    assert place // 2 in flagged and len(flagged) <= 2


def test_a_missed_clap_flags_every_segment_when_the_hands_never_rest():
    claps = [Clap(time, 1) for time in (1, 5, 7, 13, 17, 19, 23)]
    segments = pair_claps(claps, np.ones(24 * SAMPLE_RATE, bool))
    assert segments and all(segment.doubt for segment in segments)


def test_the_earlier_of_two_takes_is_dropped():
    track, spans = build_signing_track([*TEXTS[:2], *TEXTS[1:]])
    segments = split_by_claps(track, np.ravel(spans))
    assert [segment.dropped for segment in segments] == [False, True, False, False, False, False]
    assert [segment.text for segment in segments if not segment.dropped] == TEXTS


def test_a_retake_with_a_displaced_hand_path_gets_a_warning_when_it_hides_an_omission():
    track, spans = build_signing_track([TEXTS[index] for index in (0, 1, 2, 2, 4)])
    start, end = (round(seconds * SAMPLE_RATE) for seconds in spans[3])
    track.points[start:end, HANDS[0], 0] += 0.14 * compute_shoulder_width(track.points[start])
    segments = split_by_claps(track, np.ravel(spans))
    assert not any(segment.dropped for segment in segments)
    assert "If it is a retake" in segments[3].doubt


@pytest.mark.parametrize("order", [[0, 1, 3, 4], [0, 0, 1, 2, 4], [1, 2, 3, 4, 4]])
def test_an_omitted_sentence_never_gives_a_wrong_text_without_a_warning(order):
    texts = [TEXTS[index] for index in order]
    track, spans = build_signing_track(texts)
    segments = split_by_claps(track, np.ravel(spans))
    assert all(segment.doubt or segment.text == text for segment, text in zip(segments, texts, strict=True))


def test_transcripts_find_their_lines_through_retakes_pauses_and_chatter():
    transcripts = ["Are we rolling?", "Wash your", "hands", "Drink clean water", "drink clean water!"]
    transcripts += ["Do not call the doctor.", "Go to school."]
    segments = match_by_transcript(
        [Segment(2 * index, 2 * index + 1, transcript=h) for index, h in enumerate(transcripts)], SCRIPT
    )
    active = [(p.start, p.end, p.text, bool(p.doubt)) for p in segments if not p.dropped]
    assert active == [
        (2, 5, TEXTS[0], False),
        (8, 9, TEXTS[1], False),
        (10, 11, TEXTS[3], True),
        (12, 13, TEXTS[4], False),
    ]


def test_a_segment_extends_over_signing_that_outlasts_the_voice():
    track, spans = build_signing_track(TEXTS[:2])
    segments = extend_to_signing([Segment(start + 1, start + 2) for start, _ in spans], detect_signing(track))
    assert np.abs(np.array([(p.start, p.end) for p in segments]) - spans).max() < 0.2


@needs_voice
def test_a_voice_over_is_cut_at_its_pauses_and_its_text_awaits_confirming(tmp_path):
    audio, words = (
        synthesize_room_noise(8, 0.003, np.random.default_rng(0)),
        ["Good morning.", "What is your name?"],
    )
    spans = []
    for time, text in zip((1, 4), words, strict=True):
        mix_audio(audio, time, voice := synthesize_speech(text))
        spans.append((time, time + len(voice) / AUDIO_SAMPLE_RATE))
    write_recording(tmp_path / "a.mp4", audio)
    segments = match_by_transcript(detect_cues(tmp_path / "a.mp4", SplitMethod.SPEECH).speech, [])
    assert np.abs(np.array([(p.start, p.end) for p in segments]) - spans).max() < 0.2
    assert "morning" in segments[0].text.lower() and "name" in segments[1].text.lower()
    assert all("nobody has confirmed" in segment.doubt for segment in segments)
