"""WebVTT captions."""

import html
from collections.abc import Iterable

Cue = tuple[float, float, str]  # start and end in seconds, and plain text


def format_webvtt(cues: Iterable[Cue]) -> str:
    """Return a WebVTT document of `cues`, with their text escaped."""
    # Cues are positioned at the top, where they cover no hand.
    # Escaping covers "-->" too, and a cue on one line cannot end early or begin another.
    blocks = (
        f"{_format_timestamp(start)} --> {_format_timestamp(end)} "
        f"line:0\n{html.escape(' '.join(text.split()), quote=False)}\n"
        for start, end, text in cues
    )
    return "\n".join(["WEBVTT\n", *blocks])


def _format_timestamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
