"""The file format of a prepared clip: its encoded packets, and the data that joins need."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from sanketvaani.engine.video.frames import Frame, PosedFrame, create_thumbnail
from sanketvaani.engine.video.packets import (
    Encoder,
    PacketFile,
    PacketRun,
    decode_packets,
    encode_constant_qp,
    encode_frames,
)
from sanketvaani.engine.video.profile import Profile, Rendition
from sanketvaani.storage.store import Store

Side = Literal["in", "out"]

_MARGIN_CRF = 15  # margins are decoded and encoded again in joins


@dataclass(frozen=True)
class Margin:
    """Poses and thumbnails of a margin. Row 0 is the core's outermost frame; row n is n frames beyond."""

    poses: np.ndarray  # [frame, point, xy] in frame heights
    thumbnails: np.ndarray

    @property
    def length(self) -> int:
        return len(self.poses) - 1


def get_clip_path(store: Store, key: str) -> Path:
    return store.get_path("clips", key)


class ClipFile(PacketFile):
    """A reader of the prepared clip `key`."""

    def __init__(self, store: Store, key: str) -> None:
        super().__init__(store.get_local_path(get_clip_path(store, key)))

    @property
    def core_length(self) -> int:
        return int(self.read_array("core")[0])

    def read_lead_in(self, rendition: Rendition) -> PacketRun:
        """Return the packets of the entire margin before the core."""
        return self.read_packets(f"{rendition.name}.lead-in")

    def read_body(self, rendition: Rendition) -> PacketRun:
        """Return the packets of the core and the margin after it.

        A join can truncate them at any frame of that margin without re-encoding.
        """
        return self.read_packets(f"{rendition.name}.body")

    def read_margin(self, side: Side) -> Margin:
        return Margin(self.read_array(f"{side}.poses"), self.read_array(f"{side}.thumbnails"))

    def decode_margin_frames(self, side: Side, first: int, last: int) -> list[PosedFrame]:
        """Decode frames `first` to `last` inclusive of a margin, indexed outwards from the core."""
        frames = decode_packets(self.read_packets(side)[: last + 1], skip=first)
        return list(map(PosedFrame, frames, self.read_array(f"{side}.poses")[first:], strict=False))


def write_clip(
    path: Path,
    before: Iterable[PosedFrame],
    core: Iterable[PosedFrame],
    after: Iterable[PosedFrame],
    profile: Profile,
    retimed: Callable[[list[PosedFrame]], list[PosedFrame]] = list,
    detail: float = math.inf,
) -> None:
    """Encode a clip in every rendition of `profile`, and write it to `path`.

    `before`, `core` and `after` are consumed in that order. `retimed` receives each margin outwards from the
    core's edge frame, which it must keep. `detail` is the number of source rows that a frame spans; margins
    are stored in the smallest rendition that has as many.
    """
    margins = {"in": list(before)[::-1]}
    encoders = [Encoder(rendition, profile.fps) for rendition in profile.renditions]
    for length, edge in enumerate(core, 1):
        for encoder in encoders:
            encoder.add_frame(edge.frame)
        if length == 1:
            margins["in"] = retimed([edge, *margins["in"]])
    margins["out"] = retimed([edge, *after])
    frames = {side: [posed_frame.frame for posed_frame in margin] for side, margin in margins.items()}

    size = [profile.full, *(each for each in profile.renditions if each.height >= detail)][-1]
    source = replace(size, crf=_MARGIN_CRF)
    packet_runs = {
        side: encode_constant_qp(margin, source, profile.fps, tune="fastdecode")
        for side, margin in frames.items()
    }
    for rendition, encoder in zip(profile.renditions, encoders, strict=True):
        for frame in frames["out"][1:]:
            encoder.add_frame(frame)
        packet_runs[f"{rendition.name}.lead-in"] = encode_frames(frames["in"][:0:-1], rendition, profile.fps)
        packet_runs[f"{rendition.name}.body"] = encoder.flush_packets()
    arrays = {f"{side}.thumbnails": _create_thumbnails(margin) for side, margin in frames.items()}
    arrays |= {
        f"{side}.poses": np.array([posed_frame.pose for posed_frame in margin])
        for side, margin in margins.items()
    }
    PacketFile.write_file(path, packet_runs, arrays | {"core": np.array([length])})


def _create_thumbnails(frames: Sequence[Frame]) -> np.ndarray:
    return np.array([create_thumbnail(frame) for frame in frames])
