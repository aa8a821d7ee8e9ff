"""Parse SubRip and WebVTT subtitles into timed plain text."""

import html
import re
from collections.abc import Sequence
from itertools import pairwise

from sanketvaani.engine.formats.non_speech import separate_speech
from sanketvaani.engine.video.captions import Cue
from sanketvaani.errors import InputError

MAX_BYTES = 1_000_000
MAX_LINE = 2000

_PAUSE_SECONDS = 1.5
_TIME = r"(?:(\d{1,3}):)?([0-5]?\d):([0-5]?\d)(?:[.,](\d{1,6}))?"
_TIMES = re.compile(rf"{_TIME}\s*[-–—]{{1,3}}>\s*{_TIME}(?:\s.*)?")
_MALFORMED_TIMES = re.compile(r"\W?\d+[:.]\d.*[-–—]\s?>|.*-->\s*\d+[:.]\d|\d+:\d+:\d+[.,]\d+\W+\d+:\d+:\d")
_NOT_A_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)(\s|$)")
_WORD_TIME = re.compile(r"<\d[\d:]+\.\d{3}>")
# Only the formats' own tags, since "<5 years and >2 kg" is text.
_TAG = re.compile(
    rf"</?[ibuc](\.[\w.-]+)?>|</?(v|lang|font|ruby|rt)([\s.][^<>]*)?>|\{{\\[^{{}}]*\}}|{_WORD_TIME.pattern}",
    re.IGNORECASE,
)
_BREAK = re.compile(r"<br\s?/?>|\\N")
_NEW_SPEAKER = re.compile(r"^(>>|[-–—](?!\s*[\d.]))\s*")
_SENTENCE_END = re.compile(r"[.!?।][\"'”’)]*$")


def read_subtitles(data: bytes) -> list[Cue]:
    """Return the non-empty cues of `data`, sorted by start time. Raises InputError for invalid subtitles."""
    if len(data) > MAX_BYTES:
        raise InputError(f"The subtitles are larger than the limit of {MAX_BYTES // 10**6} MB.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("The subtitles are not UTF-8 text. Save them as UTF-8.") from error
    if "\0" in text:
        raise InputError("The subtitles are not UTF-8 text. Save them as UTF-8.")
    is_rolling = bool(_WORD_TIME.search(text))
    cues: list[Cue] = []
    previous_lines: list[str] = []
    for start, end, raw in _split_cues([line.strip("\ufeff").strip() for line in text.splitlines()]):
        lines = [plain for line in raw if (plain := _strip_markup(line))]
        # Automatic captions scroll: each cue opens with the last line of the one before.
        new = lines[1:] if is_rolling and lines[:1] == previous_lines[-1:] else lines
        previous_lines = lines
        if new:
            cues.append((start, end, " ".join(new)))
    if not cues:
        raise InputError("No subtitles were found. The file must be SubRip (.srt) or WebVTT (.vtt).")
    return sorted(cues, key=lambda cue: cue[0])


def build_paragraphs(cues: Sequence[Cue]) -> list[str]:
    """Join the speech of `cues` into paragraphs, so that a sentence which spans several cues is
    contiguous.
    """
    speech = (each.speech for each in separate_speech([text for _, _, text in cues]))
    timed = ((start, end, text) for (start, end, _), text in zip(cues, speech, strict=True))
    spoken = [cue for cue in timed if any(map(str.isalnum, cue[2]))]
    is_punctuated = any(_SENTENCE_END.search(text) for _, _, text in spoken)
    runs = [[text] for _, _, text in spoken[:1]]
    for (_, end, before), (start, _, text) in pairwise(spoken):
        pause = start - end >= _PAUSE_SECONDS
        is_paragraph_end = (
            pause and _SENTENCE_END.search(before) if is_punctuated else pause or text[0].isupper()
        )
        if is_paragraph_end:
            runs.append([])
        runs[-1].append(text)
    return [" ".join(run) for run in runs]


def _split_cues(lines: list[str]) -> list[tuple[float, float, list[str]]]:
    """Return (start, end, text lines) for each cue.

    A timing line begins a cue. Blank lines do not, because edited files omit and add them.
    """
    is_vtt = next(filter(None, lines), "").startswith("WEBVTT")
    blocks: list[tuple[float, float, list[str]]] = []
    text: list[str] = []
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise InputError(f"Line {number} of the subtitles is longer than {MAX_LINE:,} characters.")
        if times := _TIMES.fullmatch(line):
            start, end = _parse_timestamp(*times.groups()[:4]), _parse_timestamp(*times.groups()[4:])
            if end < start:
                raise InputError(f"The subtitle at line {number} ends before it starts.")
            _remove_cue_label(text, is_vtt, len(blocks) + 1)
            text = []
            blocks.append((start, end, text))
        elif _MALFORMED_TIMES.match(line):
            raise InputError(
                f"Line {number} of the subtitles has times that cannot be read: “{line[:60]}”. "
                "Write them as 00:01:02,500 --> 00:01:04,000."
            )
        elif is_vtt and text[-1:] == [""] and _NOT_A_CUE.match(line):
            text = []
        else:
            text.append(line)
    return blocks


def _remove_cue_label(text: list[str], is_vtt: bool, cue_number: int) -> None:
    """Remove the next cue's number or identifier from the end of `text`. The first line is always kept."""
    last = max((index for index, line in enumerate(text) if line), default=0)
    if not last:
        return
    follows_blank, is_last_line = not text[last - 1], last == len(text) - 1
    numbered = text[last].isdecimal() and (follows_blank or (is_last_line and text[last] == str(cue_number)))
    if numbered or (is_vtt and follows_blank and is_last_line):
        del text[last:]


def _parse_timestamp(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    """Return the timestamp with these parts, in seconds."""
    return round(int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}"), 3)


def _strip_markup(line: str) -> str:
    words = html.unescape(_TAG.sub("", _BREAK.sub(" ", line))).split()
    return _NEW_SPEAKER.sub("", " ".join(words))
