"""Mux packet runs into one MP4 without decoding."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path

import av

from sanketvaani.engine.video.packets import PacketRun
from sanketvaani.engine.video.profile import Rendition
from sanketvaani.storage.store import write_atomically


def splice_packets(
    packet_runs: Iterable[PacketRun], path: Path, rendition: Rendition, fps: int, metadata: Mapping[str, str]
) -> None:
    """Mux `packet_runs`, in order, into an MP4 that is written atomically to `path`."""
    time_base, frame_index = Fraction(1, fps), 0
    with (
        write_atomically(path) as temporary_path,
        av.open(f"file:{temporary_path}", "w", "mp4", container_options={"movflags": "+faststart"}) as output,
    ):
        output.metadata.update(metadata)
        stream = output.add_mux_stream(
            "h264", fps, width=rendition.width, height=rendition.height, time_base=time_base
        )
        for packets in packet_runs:
            for index, data in enumerate(packets):
                packet = av.Packet(data)
                packet.stream, packet.time_base = stream, time_base
                packet.pts = packet.dts = frame_index
                packet.duration, packet.is_keyframe = 1, index == 0
                output.mux_one(packet)
                frame_index += 1
