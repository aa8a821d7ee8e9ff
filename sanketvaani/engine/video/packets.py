"""Encode, decode and store runs of H.264 packets that can be spliced in any order without re-encoding.

A run starts with its only key frame and has no B-frames, so any prefix of a run is also a valid run.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import accumulate, pairwise
from pathlib import Path

import av
import numpy as np
from av.video.codeccontext import VideoCodecContext
from av.video.reformatter import ColorRange
from safetensors import safe_open
from safetensors.numpy import save

from sanketvaani.engine.video.frames import Frame, resize_frame
from sanketvaani.engine.video.profile import PRESET, X264_PARAMS, Rendition
from sanketvaani.storage.store import write_atomically

PacketRun = list[bytes]  # one packet a frame

# Low-latency settings: a short motion search, with identical headers. Early block skipping is off,
# as it left faint trails behind the hands.
_FAST_X264_PARAMS = "subme=0:me=dia:partitions=i8x8:chroma-me=0:fast-pskip=0:dct-decimate=0"

_START_CODE = b"\0\0\1"
_SEI_NAL_TYPE = 6


class Encoder:
    """An incremental H.264 encoder of one packet run."""

    def __init__(self, rendition: Rendition, fps: int, **options: str) -> None:
        codec = av.CodecContext.create("libx264", "w")
        assert isinstance(codec, VideoCodecContext)
        codec.width, codec.height, codec.pix_fmt = rendition.width, rendition.height, "yuv420p"
        codec.time_base, codec.framerate = Fraction(1, fps), Fraction(fps)
        codec.color_range = ColorRange.MPEG
        codec.thread_count = 1  # runs are short, so they are encoded in parallel instead
        codec.options = {"preset": PRESET, "crf": str(rendition.crf), "x264-params": X264_PARAMS, **options}
        self._codec, self._frame_count = codec, 0
        self._packets: list[av.Packet] = []

    def add_frame(self, frame: Frame) -> None:
        sized = resize_frame(frame, self._codec.width, self._codec.height)
        video_frame = av.VideoFrame.from_numpy_buffer(sized, format="yuv420p")
        video_frame.pts = self._frame_count
        self._frame_count += 1
        self._packets += self._codec.encode(video_frame)

    def flush_packets(self) -> PacketRun:
        """Flush the encoder, and return all of the run's packets."""
        if not self._frame_count:
            return []
        first, *rest = map(bytes, self._packets + self._codec.encode(None))
        # Strip x264's 700-byte SEI of settings, which a spliced video would repeat twice a second.
        units = first.split(_START_CODE)
        return [_START_CODE.join(unit for unit in units if not unit or unit[0] & 31 != _SEI_NAL_TYPE), *rest]


def encode_frames(frames: Iterable[Frame], rendition: Rendition, fps: int, **options: str) -> PacketRun:
    """Encode `frames` as one packet run. A run encoded with other `options` cannot be spliced."""
    encoder = Encoder(rendition, fps, **options)
    for frame in frames:
        encoder.add_frame(frame)
    return encoder.flush_packets()


def encode_constant_qp(frames: Iterable[Frame], rendition: Rendition, fps: int, **options: str) -> PacketRun:
    """Encode `frames` quickly, with a constant quantizer, which needs no lookahead."""
    return encode_frames(
        frames,
        rendition,
        fps,
        **{"x264-params": f"{X264_PARAMS}:{_FAST_X264_PARAMS}:qp={rendition.crf + 1}"},
        **options,
    )


def decode_packets(packets: PacketRun, skip: int = 0) -> list[Frame]:
    """Decode `packets`, and return the frames after the first `skip`."""
    codec = av.CodecContext.create("h264", "r")
    assert isinstance(codec, VideoCodecContext)
    codec.thread_count = 1
    video_frames = [
        video_frame for packet in (*map(av.Packet, packets), None) for video_frame in codec.decode(packet)
    ]
    return [np.asarray(video_frame.to_ndarray(), np.uint8) for video_frame in video_frames[skip:]]


class PacketFile:
    """A safetensors file of named packet runs and metadata arrays, read lazily."""

    def __init__(self, path: Path) -> None:
        self._file = safe_open(path, "numpy")

    def read_array(self, name: str) -> np.ndarray:
        return self._file.get_tensor(name)

    def read_packets(self, name: str) -> PacketRun:
        data, sizes = self.read_array(name).tobytes(), self.read_array(f"{name}.sizes").tolist()
        return [data[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]

    @staticmethod
    def write_file(
        path: Path, packet_runs: Mapping[str, PacketRun], arrays: Mapping[str, np.ndarray]
    ) -> None:
        """Write `packet_runs` and `arrays` to `path` atomically."""
        content = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        for name, packets in packet_runs.items():
            content[name] = np.frombuffer(b"".join(packets), np.uint8)
            content[f"{name}.sizes"] = np.array([len(packet) for packet in packets], np.int32)
        with write_atomically(path) as temporary_path:
            temporary_path.write_bytes(save(content))
