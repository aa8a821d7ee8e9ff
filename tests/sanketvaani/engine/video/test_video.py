"""Encoding, splicing, flow interpolation, captions and atomic writes."""

import numpy as np
import pytest

from sanketvaani.engine.video.captions import format_webvtt
from sanketvaani.engine.video.flow import interpolate_with_flow
from sanketvaani.engine.video.frames import from_rgb, get_planes
from sanketvaani.engine.video.packets import encode_constant_qp, encode_frames
from sanketvaani.engine.video.profile import Rendition
from sanketvaani.engine.video.splice import splice_packets
from sanketvaani.storage.store import write_atomically
from tests.support.videos import decode_frames

SMALL = Rendition("small", 320, 240, 23)


def create_solid_frame(*colour):
    return from_rgb(np.full((240, 320, 3), colour, np.uint8))


def test_packet_runs_and_their_prefixes_splice_in_any_order_with_true_colours(tmp_path):
    reds, blues = [(40 + 20 * n, 30, 30) for n in range(8)], [(30, 90, 40 + 20 * n) for n in range(8)]
    red, blue = (
        encode_frames([create_solid_frame(*colour) for colour in colours], SMALL, 25)
        for colours in (reds, blues)
    )
    splice_packets([blue[:3], red, blue[:1], red[:2]], tmp_path / "out.mp4", SMALL, 25, {})
    colours_shown = [image[120, 160] for image in decode_frames(tmp_path / "out.mp4")]
    assert np.array(colours_shown) == pytest.approx(np.array(blues[:3] + reds + blues[:1] + reds[:2]), abs=5)
    data = (tmp_path / "out.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_constant_qp_encoding_has_the_default_headers():
    def extract_headers(packets):
        return [unit for unit in packets[0].split(b"\0\0\1") if unit and unit[0] & 31 in (7, 8)]

    frames = [create_solid_frame(40 * n, 30, 30) for n in range(3)]
    assert len(default_headers := extract_headers(encode_frames(frames, SMALL, 25))) == 2
    assert extract_headers(encode_constant_qp(frames, SMALL, 25)) == default_headers


def test_generated_frames_move_a_shape_rather_than_fade_it():
    def draw_spot(x):
        rows, columns = np.mgrid[:720, :960]
        grey = 230 - 200 * np.exp(-((((columns - x) ** 2 + (rows - 360) ** 2) / 70**2) ** 2))
        return from_rgb(np.dstack([grey.astype(np.uint8)] * 3))

    (middle,) = interpolate_with_flow(draw_spot(440), draw_spot(490), 1)
    faded = (draw_spot(440).astype(int) + draw_spot(490)) / 2
    expected = get_planes(draw_spot(465))[0].astype(int)
    assert np.abs(get_planes(middle)[0] - expected).sum() < np.abs(faded[:720] - expected).sum() / 2


def test_caption_text_is_escaped():
    text = "a <b>bold</b> & x\n\n00:00:09.000 --> 00:00:10.000\nNOTE"
    assert format_webvtt([(3599.9996, 3725.04, text)]) == (
        "WEBVTT\n\n01:00:00.000 --> 01:02:05.040 line:0\n"
        "a &lt;b&gt;bold&lt;/b&gt; &amp; x 00:00:09.000 --&gt; 00:00:10.000 NOTE\n"
    )


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(ZeroDivisionError), write_atomically(tmp_path / "file") as temporary_path:
        temporary_path.write_text("half")
        raise ZeroDivisionError
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
