"""Parsing subtitles, and timing the signing against them."""

import random

import pytest

from apps.lessons.timing import find_first_cue_indexes, plan_timeline, retime_cues
from sanketvaani.engine.formats.subtitles import build_paragraphs, read_subtitles
from sanketvaani.errors import InputError

SRT = "1\n00:00:01,000 --> 00:00:02,500\nIf it hurts,\ncall\n\n2\n00:00:02,500 --> 00:00:04,000\n108\n"
CUES = [(1.0, 2.5, "If it hurts, call"), (2.5, 4.0, "108")]
VTT = """WEBVTT - A lesson
Kind: captions

STYLE
::cue { color: red }

opening
00:01.000 --> 00:02.500 line:0 align:start
<v.loud A teacher>If it <c.yellow>hurts</c>,&nbsp;call

NOTE check
this number

00:02.500 --> 00:04.000
108

NOTE the end
"""
ROLLING = """WEBVTT

00:00:01.000 --> 00:00:02.500
If<00:00:01.200><c> it hurts, call</c>

00:00:02.500 --> 00:00:02.500
If it hurts, call

00:00:02.500 --> 00:00:04.000
If it hurts, call
108
"""


@pytest.mark.parametrize(
    "text",
    [
        SRT,
        VTT,
        ROLLING,
        "\ufeff" + SRT.replace("\n", "\r\n"),
        SRT.replace("\n", " \r"),
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n", "\n\n"),
        SRT.replace(",500", ".5").replace("00:00:", "0:0:").replace(" --> ", "->"),
        SRT.replace("If it", '{\\an8}- <font color="red"><i>If</i></font> it'),
        "\n\n".join(reversed(SRT.split("\n\n"))),
    ],
)
def test_common_subtitle_variants_are_parsed(text):
    assert read_subtitles(text.encode()) == CUES


def test_comparison_and_minus_signs_are_text():
    text = "-5 degrees, if <5 years and >2 kg"
    assert read_subtitles(f"00:01,000 --> 00:02,000\n{text}".encode())[0][2] == text


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (SRT.encode("utf-16"), "UTF-8"),
        (b"Only words.", "No subtitles"),
        (SRT.replace("04,000", "4s").encode(), "Line 7"),
        (SRT.replace("04,000", "02,000").encode(), "line 7 ends before"),
        (b"\n" * 1_000_001, "limit"),
    ],
    ids=range(5),
)
def test_bad_subtitles_are_refused(data, reason):
    with pytest.raises(InputError, match=reason):
        read_subtitles(data)


def test_cues_are_merged_into_sentences():
    cues = [(0, 1, "[music]"), (1, 2, "Do not"), (5, 6, "run. Go."), (6, 7, "♪"), (9, 10, "Go.")]
    assert build_paragraphs(cues) == ["Do not run. Go.", "Go."]
    assert find_first_cue_indexes(["Do not run.", "Go.", "Go."], cues) == [1, 2, 4]
    assert build_paragraphs([(0, 1, "Wash your"), (1, 2, "hands"), (2, 3, "Eat")]) == [
        "Wash your hands",
        "Eat",
    ]


@pytest.mark.parametrize("seed", range(30))
def test_signing_starts_with_its_subtitle_and_is_never_cut(seed):
    rng = random.Random(seed)
    starts = sorted(rng.sample(range(200), 8))
    cues = [(start / 10, start / 10 + rng.uniform(0.1, 4), "Words") for start in starts]
    signing = [(cue, rng.randint(10, 200)) for cue in sorted(rng.choices(range(8), k=6))]
    timeline = plan_timeline(cues, signing, 21, 25)
    moved, end, previous = retime_cues(cues, timeline), 0, None
    for (cue, frames), start in zip(signing, timeline.starts, strict=True):
        assert end <= start == (end if cue == previous else round(moved[cue][0] * 25))
        end, previous = start + frames, cue
    assert (
        end <= timeline.total == sum(stop - start + hold for start, stop, hold in timeline.iter_intervals())
    )
