"""Renders a sentence's joins without its signs, at half speed."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from sanketvaani.engine.joins.cuts import Link
from sanketvaani.engine.joins.edit_list import load_edit_list
from sanketvaani.engine.joins.sequence import SequenceEntry
from sanketvaani.engine.video.frames import Frame, from_rgb
from sanketvaani.engine.video.packets import PacketRun, decode_packets, encode_frames
from sanketvaani.engine.video.profile import Profile
from sanketvaani.storage.store import Store

MAX_JOINS = 8  # a rater cannot compare more than this

_SLOWDOWN_FACTOR = 2
_HOLD_SECONDS = 0.4
_BLANK_SECONDS = 0.32  # so that the cut to the next join is not mistaken for part of this one


def get_join_pairs(shots: Sequence[SequenceEntry]) -> list[list[SequenceEntry]]:
    """Return the two shots around each generated join between signs, evenly sampled to `MAX_JOINS`."""
    pairs = [
        [SequenceEntry(first.key, 0), SequenceEntry(second.key, 1, second.join)]
        for first, second in pairwise(shots)
        if second.join and second.join.link not in (Link.REST, Link.REAL)
    ]
    return pairs[:: math.ceil(len(pairs) / MAX_JOINS) or 1]


def render_slow_join(pair: Sequence[SequenceEntry], store: Store, profile: Profile) -> PacketRun:
    """Encode the first core's last frame, the join at half speed, the second core's first frame and a
    blank.
    """
    rendition = profile.full
    edit_list = load_edit_list(pair, store, rendition)
    (_, join_start), (join_end, _) = edit_list.tokens
    first, *join, last = _decode_range(edit_list.packet_runs, join_start - 1, join_end + 1)
    blank = from_rgb(np.full((rendition.height, rendition.width, 3), profile.backdrop, np.uint8))
    hold_frames, blank_frames = (round(seconds * profile.fps) for seconds in (_HOLD_SECONDS, _BLANK_SECONDS))
    slow = [frame for frame in join for _ in range(_SLOWDOWN_FACTOR)]
    return encode_frames(
        [first] * hold_frames + slow + [last] * hold_frames + [blank] * blank_frames, rendition, profile.fps
    )


def _decode_range(pieces: Sequence[PacketRun], start: int, end: int) -> Iterator[Frame]:
    """Yield the decoded frames from index `start` up to `end` of the concatenated `pieces`."""
    for piece in pieces:
        if piece and start < len(piece) and end > 0:
            yield from decode_packets(piece[:end], skip=max(start, 0))
        start, end = start - len(piece), end - len(piece)
