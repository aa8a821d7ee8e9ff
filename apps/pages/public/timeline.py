"""Compute the times of a playlist's sentences and signs, for the player and caption files."""

from itertools import groupby
from typing import Any

from django.db.models import Func, JSONField, Value
from django.db.models.functions import JSONArray

from apps.pages.playlist import PlaylistItem
from apps.pages.public.playback import PagePlayback
from sanketvaani.engine.video.captions import Cue

GAP_CAPTION = "Not signed yet: read the page's text."


def build_timeline(playback: PagePlayback) -> list[dict[str, Any]]:
    """Return the player's JSON: one entry for each sentence video, and one for each run of gaps."""
    tokens = playback.playlist.load_video_values(
        JSONArray(_select_token_values("gloss"), _select_token_values("start"))
    )
    return [
        {
            "passages": [item.index for item in run],
            "key": run[0].key if run[0].video else None,
            "start": run[0].start,
            "end": run[0].end,
            "text": _get_caption(playback, run[0]),
            "signs": _get_sign_times(run[0], tokens),
        }
        for run in _group_items(playback)
    ]


def build_english_cues(playback: PagePlayback) -> list[Cue]:
    """Return a caption cue of English text for each timeline entry."""
    return [(item.start, item.end, _get_caption(playback, item)) for item, *_ in _group_items(playback)]


def build_gloss_cues(playback: PagePlayback) -> list[Cue]:
    """Return a caption cue of glosses for each timeline entry."""
    return [
        (entry["start"], entry["end"], " ".join(gloss for gloss, _ in entry["signs"]) or entry["text"])
        for entry in build_timeline(playback)
    ]


def format_duration(seconds: float) -> str:
    """Format `seconds` as M:SS."""
    minutes, remaining_seconds = divmod(round(seconds), 60)
    return f"{minutes}:{remaining_seconds:02}"


def _group_items(playback: PagePlayback) -> list[list[PlaylistItem]]:
    """Group the playlist's items by start time, so that adjacent gaps form one group."""
    return [list(run) for _, run in groupby(playback.playlist.items, lambda item: item.start)]


def _get_caption(playback: PagePlayback, item: PlaylistItem) -> str:
    """Return the item's caption, with its column headings or lead-in, since a caption is read alone."""
    passage = playback.revision.passages[item.index]
    return f"{passage['lead_in']} {passage['own_wording']}".strip() if item.video else GAP_CAPTION


def _select_token_values(name: str) -> Func:
    """Return an SQL expression for the array of the key `name` of every token in a video's plan."""
    path = Value(f"$.tokens[*].{name}")
    return Func("plan", path, function="jsonb_path_query_array", output_field=JSONField())


def _get_sign_times(item: PlaylistItem, tokens: dict[int, Any]) -> list[tuple[str, float]]:
    """Return each gloss of `item` with its start, in seconds from the start of the page's video."""
    glosses, starts = tokens[item.video.pk] if item.video else ([], [])
    return [(gloss, round(item.start + start, 2)) for gloss, start in zip(glosses, starts, strict=True)]
