"""Resolve a sentence's clip sequence to the packets to splice, and the frame range of each token."""

from collections.abc import Sequence
from dataclasses import dataclass

from sanketvaani.engine.joins.join import read_join
from sanketvaani.engine.joins.sequence import SequenceEntry
from sanketvaani.engine.video.clip_file import ClipFile
from sanketvaani.engine.video.packets import PacketRun
from sanketvaani.engine.video.profile import Rendition
from sanketvaani.storage.store import Store


@dataclass(frozen=True)
class EditList:
    """A sentence's packet runs in playback order, with its timing."""

    packet_runs: list[PacketRun]
    length: int  # frames
    tokens: list[tuple[int, int]]  # frames from each token's first core to the end of its last


def load_edit_list(entries: Sequence[SequenceEntry], store: Store, rendition: Rendition) -> EditList:
    """Read the packets of `entries` in `rendition`. Their joins must exist already."""
    packet_runs: list[PacketRun] = []
    spans: dict[int, tuple[int, int]] = {}
    length = core = 0
    for entry in entries:
        clip = ClipFile(store, entry.key)
        if entry.join:
            leave, lead_in = read_join(entry.join, store, clip, rendition)
            length -= len(packet_runs[-1]) - (core + leave)
            del packet_runs[-1][core + leave :]
        else:
            lead_in = [clip.read_lead_in(rendition)]
        start, core = length + sum(map(len, lead_in)), clip.core_length
        packet_runs += [*lead_in, clip.read_body(rendition)]
        length = start + len(packet_runs[-1])
        if entry.token is not None:
            spans[entry.token] = spans.get(entry.token, (start,))[0], start + core
    return EditList(packet_runs, length, list(spans.values()))
