"""FFmpeg's motion interpolation, as a baseline."""

from fractions import Fraction

import av
import av.filter
import numpy as np

from sanketvaani.engine.video.frames import Frame, get_planes


def run_minterpolate(first: Frame, last: Frame, count: int) -> list[Frame]:
    """Return `count` frames from FFmpeg's best mode, without scene detection, which would hold a frame."""
    graph, second = av.filter.Graph(), Fraction(1)
    height, width = get_planes(first)[0].shape
    graph.link_nodes(
        graph.add_buffer(width=width, height=height, format=av.VideoFormat("yuv420p"), time_base=second),
        graph.add("minterpolate", f"fps={count + 1}:mc_mode=aobmc:me_mode=bidir:vsbmc=1:scd=none"),
        graph.add("buffersink"),
    ).configure()
    # The filter answers only once it has seen the frame after a gap.
    for time, frame in enumerate([first, last, last]):
        video_frame = av.VideoFrame.from_ndarray(frame, "yuv420p")
        video_frame.pts, video_frame.time_base = time, second
        graph.vpush(video_frame)
    return [np.asarray(graph.vpull().to_ndarray(), np.uint8) for _ in range(count + 1)][1:]
