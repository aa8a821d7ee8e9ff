"""Boundaries, pace, framing, colour matching, decoding and tracking of footage."""

from dataclasses import replace

import numpy as np
import pytest

from sanketvaani.engine.footage import practice
from sanketvaani.engine.footage.boundaries import Boundaries, detect_rest_samples, find_boundaries
from sanketvaani.engine.footage.colour import ColourProfile, compute_colour_correction
from sanketvaani.engine.footage.framing import find_framing
from sanketvaani.engine.footage.pace import SIGN_PACE, select_core_frames
from sanketvaani.engine.footage.source import read_images
from sanketvaani.engine.footage.track import SAMPLE_RATE
from sanketvaani.engine.footage.tracking import track_clip
from sanketvaani.errors import InputError
from tests.support.videos import compute_mean_difference

STROKE = slice(practice.REST + practice.TRAVEL, practice.REST + practice.TRAVEL + practice.STROKE)


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    path = tmp_path_factory.mktemp("drawn") / "water.mp4"
    practice.write_practice_clip("WATER", path)
    return path


@pytest.mark.parametrize("gloss", ["A", "7", "WATER", "DOCTOR", "SCHOOL", "HELP"])
def test_the_core_holds_the_whole_stroke_and_the_margins_reach_rest(gloss):
    track = practice.generate_practice_track(gloss)
    boundaries = find_boundaries(track)
    assert practice.REST < boundaries.core_start * SAMPLE_RATE <= STROKE.start
    assert STROKE.stop <= boundaries.core_end * SAMPLE_RATE < STROKE.stop + practice.TRAVEL
    assert detect_rest_samples(track)[
        [round(boundaries.start * SAMPLE_RATE), round(boundaries.end * SAMPLE_RATE) - 1]
    ].all()


def test_a_clip_without_rest_poses_is_all_core():
    track = practice.generate_practice_track("WATER").select_samples(STROKE)
    assert find_boundaries(track) == Boundaries(0, 0, track.seconds, track.seconds)


def test_a_hold_is_shortened_and_movement_never():
    samples = np.r_[np.arange(12, 20), np.full(50, 20), np.arange(21, 24)]
    track = practice.generate_practice_track("WATER").select_samples(samples)
    track.hand_motion[9:58] = 0
    keep = select_core_frames(track, np.arange(len(samples)), SIGN_PACE, SAMPLE_RATE)
    assert set(samples[keep]) == set(samples)
    assert keep.sum() < 26
    # Fingers that flutter while the hand stays put are movement too.
    assert select_core_frames(
        replace(track, hand_motion=track.hand_motion + 30), np.arange(len(samples)), SIGN_PACE, SAMPLE_RATE
    ).all()


def test_framing_follows_the_shoulders_wherever_the_signer_stands():
    near = practice.generate_practice_track("WATER")
    far = replace(near, points=near.points * 0.5 + (0.9, 0.2))
    one, other = find_framing(near), find_framing(far)
    assert (other.top, other.bottom) == pytest.approx((one.top * 0.5 + 0.2, one.bottom * 0.5 + 0.2))
    assert other.anchor.x == pytest.approx(one.anchor.x * 0.5 + 0.9)


def test_colour_is_matched_but_another_shirt_is_left_alone():
    target = ColourProfile((245, 245, 245), (80, 140, 200), (110, 100, 80), (20, 20, 20))
    dull = ColourProfile((232, 228, 230), (70, 145, 180), (100, 98, 90), (25, 22, 25))
    matrix = compute_colour_correction(dull, target)
    for name in ("backdrop", "clothes", "skin"):
        assert matrix @ (*getattr(dull, name), 1) == pytest.approx(getattr(target, name), abs=5)
    red = replace(target, clothes=(200, 30, 30))
    assert compute_colour_correction(red, target) @ (*red.clothes, 1) == pytest.approx(red.clothes, abs=1)


def test_an_interval_decodes_to_the_same_frames_as_the_full_video(shared):
    path = shared / "signs/signer-a/f.mp4"
    all_images = list(read_images(path, 25, height=90))
    assert np.array_equal(list(read_images(path, 25, height=90, start=3.0, end=3.6)), all_images[75:90])
    assert len(list(read_images(path, 50, height=90))) == 2 * len(all_images)


@pytest.mark.parametrize("name", ["rotated.mov", "webm-named-mp4.mp4"])
def test_a_resaved_video_reads_like_the_others(shared, name):
    one, other = (
        list(read_images(shared / "footage/awkward" / n, 25, height=180)) for n in (name, "hevc-10bit.mov")
    )
    assert len(one) == len(other)
    assert compute_mean_difference(one[40], other[40]) < 3


def test_wide_pixels_are_made_square(shared):
    image = next(read_images(shared / "footage/awkward/wide-pixels-Bank.mp4", 25, height=180))
    assert image.shape == (180, 320, 3)


def test_a_truncated_video_is_rejected(drawn, tmp_path):
    (tmp_path / "half.mp4").write_bytes(drawn.read_bytes()[: drawn.stat().st_size // 2])
    with pytest.raises(InputError, match="cut short"):
        list(read_images(tmp_path / "half.mp4", 25, height=90))


def test_a_playlist_cannot_open_another_file(drawn):
    playlist = drawn.with_name("playlist.mp4")
    playlist.write_text(f"ffconcat version 1.0\nfile {drawn.name}\n")
    with pytest.raises(InputError, match="not a video"):
        list(read_images(playlist, 25, height=90))


def test_tracking_is_independent_of_the_previous_clip_and_logs_nothing(shared, capfd):
    first = track_clip(shared / "signs/signer-b/doctor.mp4", 60)
    assert np.array_equal(track_clip(shared / "signs/signer-b/doctor.mp4", 60).points, first.points)
    assert capfd.readouterr().err == ""
    with pytest.raises(InputError, match="longer than 1 seconds"):
        track_clip(shared / "signs/signer-b/doctor.mp4", 1)
