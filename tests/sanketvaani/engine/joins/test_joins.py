"""Choosing cuts, and generating transitions with the default interpolator."""

import cv2
import numpy as np
import pytest

from sanketvaani.engine.footage.easing import ease_margin
from sanketvaani.engine.footage.track import ELBOWS, EYES, HANDS, POINT_COUNT, SHOULDERS
from sanketvaani.engine.joins.cuts import Link, choose_cut, get_core_to_core_cut
from sanketvaani.engine.joins.join import DEFAULT_INTERPOLATOR, render_transition
from sanketvaani.engine.video.clip_file import Margin
from sanketvaani.engine.video.frames import PosedFrame, create_thumbnail, from_rgb, get_planes

ROWS = 360
DOWN = 1.15  # frame heights


def draw_figure(hand, other=(0.9, DOWN), lean=0.0):
    """Return a head, a shirt and two forearms, with shoulders 0.4 frame heights apart."""
    pose = np.zeros((POINT_COUNT, 2), np.float32)
    pose[EYES], pose[SHOULDERS] = (0.66 + lean, 0.25), [(0.86 + lean, 0.5), (0.46 + lean, 0.5)]
    pose[ELBOWS], pose[HANDS[0]], pose[HANDS[1]] = [(0.92, 0.9), (0.4, 0.9)], other, hand
    pixels = (pose * ROWS).round().astype(int)
    image = np.full((ROWS, 480, 3), 200, np.uint8)
    cv2.rectangle(image, pixels[SHOULDERS[1]], (pixels[SHOULDERS[0], 0], ROWS), (60, 110, 170), -1)
    cv2.circle(image, pixels[EYES[0]], 45, (20, 20, 20), -1)
    for elbow, (wrist, *_) in zip(ELBOWS, HANDS, strict=True):
        cv2.line(image, pixels[elbow], pixels[wrist], (170, 90, 50), 22)
    return PosedFrame(from_rgb(cv2.GaussianBlur(image, (5, 5), 0)), pose)


def build_margin(posed_frames):
    return Margin(
        np.array([s.pose for s in posed_frames]), np.array([create_thumbnail(s.frame) for s in posed_frames])
    )


def build_falling_margin(height, both=False):
    """Return a margin in which the hand falls from `height` to rest."""
    heights = np.append(np.arange(height, DOWN, 0.05), DOWN)
    return build_margin([draw_figure((0.55, y), (0.8, y) if both else (0.9, DOWN)) for y in heights])


def count_frames(cut):
    return cut.leave + cut.between + cut.enter


def find_head_column(frame):
    return np.nonzero(get_planes(frame)[0][:140] < 60)[1].mean()


def test_a_join_cuts_where_the_movements_meet():
    high, low = build_falling_margin(0.4), build_falling_margin(0.8)
    cut = choose_cut(high, low, Link.FLOW, 25)
    assert cut.enter == 0 and 4 <= cut.leave <= 8
    assert choose_cut(high, low, Link.REST, 25).leave == high.length


def test_a_join_takes_longer_the_further_a_hand_must_go():
    near, far = (
        choose_cut(build_falling_margin(0.4), build_falling_margin(height), Link.FLOW, 25)
        for height in (0.45, 0.9)
    )
    assert count_frames(near) <= 6 and 9 <= count_frames(far) <= 13
    # 1.25 shoulder widths take 0.47 s, which is 12 steps.
    assert count_frames(get_core_to_core_cut(build_falling_margin(0.4), build_falling_margin(0.9), 25)) == 11


def test_a_hand_that_both_signs_use_stays_up_while_the_other_comes_from_rest():
    one, two = build_falling_margin(0.5), build_falling_margin(0.5, both=True)
    cut = choose_cut(one, two, Link.FLOW, 25)
    assert max(one.poses[cut.leave, HANDS[1][0], 1], two.poses[cut.enter, HANDS[1][0], 1]) <= 0.75


def test_letters_run_together_but_a_doubled_one_dips_and_a_pause_lasts():
    same = build_falling_margin(0.5)
    spelled, apart, pause = (
        choose_cut(same, same, link, 25) for link in (Link.SPELL, Link.APART, Link.PAUSE)
    )
    assert (spelled.leave, spelled.enter) == (0, 0)
    assert min(apart.leave, apart.enter) >= 2
    assert count_frames(pause) >= count_frames(apart) + 4


def test_a_far_moving_arm_stays_opaque_without_ghosting():
    frames = DEFAULT_INTERPOLATOR.interpolate_frames(draw_figure((0.2, 0.55)), draw_figure((0.6, 0.55)), 7)
    for step, frame in enumerate(frames, 1):
        redness = get_planes(frame)[2][round(0.62 * ROWS / 2)].astype(int) - 128
        skin = np.flatnonzero(redness > 18) * 2 / ROWS
        assert np.ptp(skin) < 0.1
        assert skin.mean() == pytest.approx(0.4 + 0.8 * (0.05 * step - 0.2), abs=0.02)


def test_a_head_offset_is_interpolated_over_the_whole_join():
    leaving, entering = draw_figure((0.5, 0.8)), [draw_figure((0.5, 0.8), lean=0.04)] * 5
    frames = [
        leaving.frame,
        *render_transition(leaving, entering, 2, DEFAULT_INTERPOLATOR),
        entering[0].frame,
    ]
    steps = np.diff([find_head_column(frame) for frame in frames])
    assert len(steps) == 7 and steps.min() > 1 and steps.max() < 3


def test_only_quick_steps_next_to_the_core_are_slowed():
    posed_frames = [draw_figure((0.5, 0.7), lean=lean) for lean in (0, 0.001, 0.03, 0.06, 0.09)]
    positions = [posed_frame.pose[EYES[0], 0] - 0.66 for posed_frame in ease_margin(posed_frames, 3)]
    assert positions == pytest.approx([0, 0.001, 0.0155, 0.03, 0.06, 0.09], abs=1e-4)
