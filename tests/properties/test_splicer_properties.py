"""Splicing any prefixes of encoded pieces, in any order, decodes to exactly those frames."""

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sanketvaani.engine.video.frames import from_rgb
from sanketvaani.engine.video.packets import decode_packets, encode_constant_qp, encode_frames
from sanketvaani.engine.video.profile import Rendition
from sanketvaani.engine.video.splice import splice_packets

RENDITION, FRAMES = Rendition("tiny", 64, 48, 23), 20  # more than H.264 counts before its frame number wraps


@pytest.fixture(scope="module")
def pieces():
    noise = np.random.default_rng(0).integers(0, 256, (FRAMES, 48, 64, 3), np.uint8)
    scenes = [noise, [np.roll(noise[0], step, axis=1) for step in range(FRAMES)], noise * 0]
    return [
        way(map(from_rgb, scene), RENDITION, 25)
        for scene in scenes
        for way in (encode_frames, encode_constant_qp)
    ]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, FRAMES)), max_size=8), st.integers(0, 5))
def test_a_splice_holds_its_pieces_frames_at_a_steady_rate(pieces, saved, cuts, last):
    chosen = [pieces[number][:length] for number, length in [*cuts, (last, 1)]]
    splice_packets(chosen, path := saved("a.mp4", b""), RENDITION, 25, {})
    with av.open(str(path)) as container:
        container.streams.video[0].codec_context.options = {"err_detect": "explode+bitstream+buffer"}
        frames = list(container.decode(video=0))
        assert container.duration == len(frames) * av.time_base // 25
    assert np.array_equal(
        [f.to_ndarray() for f in frames], [f for piece in chosen for f in decode_packets(piece)]
    )
    assert [frame.time * 25 for frame in frames] == pytest.approx(range(len(frames)))
    assert [frame.key_frame for frame in frames] == [not n for piece in chosen for n in range(len(piece))]
