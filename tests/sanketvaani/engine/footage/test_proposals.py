"""Proposed boundaries, on hand trajectories whose signs are known."""

from dataclasses import replace

import numpy as np

from sanketvaani.engine.footage.practice import REST, STROKE, TRAVEL, generate_practice_track
from sanketvaani.engine.footage.proposals import propose_cores
from sanketvaani.engine.footage.track import HANDS

FIGURE = generate_practice_track("A")
DOWN, CHEST, FACE, SIDE = (0.45, 1.3), (0.1, 0.2), (0.2, -0.7), (1.1, -0.1)


def build_track(*waypoints):
    """Return a track whose left hand visits each (position in shoulder widths, sample count)."""
    path, anchor = [np.array(DOWN)], FIGURE.compute_anchor()
    for position, samples in waypoints:
        eased = (1 - np.cos(np.pi * np.arange(1, samples + 1) / samples)) / 2
        path += list(path[-1] + eased[:, None] * (position - path[-1]))
    track = FIGURE.select_samples(np.zeros(len(path), int))
    points = track.points.copy()
    points[:, HANDS[0]] = (np.array(path) * anchor.width + (anchor.x, anchor.y))[:, None]
    return replace(track, points=points)


def matches_within_two_samples(cores, expected_cores):
    return len(cores) == len(expected_cores) and np.abs(np.subtract(cores, expected_cores)).max() <= 2


def test_a_transition_belongs_to_neither_sign():
    track = build_track(
        (DOWN, 9), (CHEST, 6), (CHEST, 20), (FACE, 6), (FACE, 20), (SIDE, 6), (SIDE, 20), (DOWN, 6)
    )
    assert matches_within_two_samples(propose_cores(track), [(15, 36), (41, 62), (67, 88)])


def test_a_repeated_movement_stays_one_sign():
    taps = [((0.1, -0.1), 4), (CHEST, 4)] * 3
    track = build_track((DOWN, 9), (CHEST, 6), (CHEST, 3), *taps, (SIDE, 6), (SIDE, 20), (DOWN, 6), (DOWN, 5))
    assert matches_within_two_samples(propose_cores(track), [(15, 43), (48, 69)])


def test_rests_separate_signs_regardless_of_the_expected_count():
    one = generate_practice_track("B")
    track = one.select_samples(np.tile(np.arange(len(one.points)), 50))
    expected_cores = [
        (start, start + STROKE) for start in range(REST + TRAVEL, len(track.points), len(one.points))
    ]
    assert matches_within_two_samples(propose_cores(track, expected=1), expected_cores)


def test_the_gloss_count_resolves_an_ambiguous_boundary():
    track = build_track(
        (DOWN, 9), (CHEST, 6), (CHEST, 14), ((0.5, 0.1), 5), ((0.5, 0.1), 14), (DOWN, 6), (DOWN, 5)
    )
    assert [len(propose_cores(track, expected)) for expected in (1, 2)] == [1, 2]


def test_the_shortest_track_has_no_sign():
    assert propose_cores(FIGURE.select_samples(slice(2))) == []
