"""Training, running and comparing the learned interpolator."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from safetensors.numpy import load_file

from benchmarks.joins import baselines, similarity
from sanketvaani.engine.footage import practice
from sanketvaani.engine.footage.track import HANDS
from sanketvaani.engine.joins import baseline_engines
from sanketvaani.engine.joins.learned import inference
from sanketvaani.engine.joins.learned.bones import build_skeleton, choose_layer_anchors
from sanketvaani.engine.joins.learned.comparison import compare_interpolators, compute_seam_step
from sanketvaani.engine.joins.learned.examples import ExampleSampler
from sanketvaani.engine.joins.learned.interpolator import LearnedInterpolator
from sanketvaani.engine.joins.learned.runs import FrameRun, iter_moving_windows
from sanketvaani.engine.joins.learned.training import train_interpolator
from sanketvaani.engine.video.frames import RGB_TO_YUV, get_planes, resize_frame
from sanketvaani.errors import InputError

FADE = baseline_engines.BaselineInterpolator("fade", baseline_engines.cross_fade_frames)
HOLD = baseline_engines.BaselineInterpolator("hold", baseline_engines.hold_frames)


def build_practice_run(gloss):
    frames = [resize_frame(frame, 320, 240) for frame in practice._draw_frames(gloss)]
    return FrameRun(frames, practice.generate_practice_track(gloss).points)


@pytest.fixture(scope="module")
def run():
    return build_practice_run("WATER")


@pytest.fixture(scope="module")
def stroke(run):
    """Nine frames in which both hands are visible and move far."""
    step = slice(practice.REST + practice.TRAVEL - 1, practice.REST + practice.TRAVEL + practice.STROKE, 2)
    return FrameRun(run.frames[step], run.poses[step])


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path, reports = tmp_path_factory.mktemp("learned") / "model.safetensors", []
    train_interpolator(
        map(build_practice_run, ("HELP", "GO")),
        path,
        steps=12,
        progress=lambda *report: reports.append(report[:2]),
    )
    assert reports == [(step, 12) for step in range(1, 13)]
    return LearnedInterpolator(path, "test")


def find_hands(frame):
    """Return the centre (in frame heights) and area of each patch of hand colour, from right to left."""
    blue = get_planes(frame)[1].astype(float)
    mask = np.abs(blue - (RGB_TO_YUV @ (*practice.HAND_COLOUR, 1))[1]) < 12
    _, _, stats, middles = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    large = sorted(np.flatnonzero(stats[:, 4] > 30)[1:], key=lambda patch: -middles[patch, 0])
    return (middles[large] + 0.5) / len(blue), stats[large, 4]


def test_hands_travel_whole_where_a_cross_fade_leaves_ghosts(model, stroke):
    generated, (_, expected_areas) = stroke.reconstruct_inner_frames(model), find_hands(stroke.frames[0])
    assert [(frame.shape, frame.dtype) for frame in generated] == [(stroke.frames[0].shape, np.uint8)] * 7
    for frame, pose in zip(generated, stroke.poses[1:], strict=False):
        middles, areas = find_hands(frame)
        assert middles == pytest.approx(pose[HANDS].mean(axis=1), abs=0.02)
        assert areas == pytest.approx(expected_areas, rel=0.3)
    assert find_hands(stroke.reconstruct_inner_frames(FADE)[3])[1].sum() < 0.6 * expected_areas.sum()


def test_training_changes_the_zero_initialized_layers(model):
    weights = load_file(model.path)
    assert all(np.isfinite(values).all() for values in weights.values())
    assert weights["outlet.weight"].any() and weights["aligner.4.weight"].any()


def test_batches_and_threads_give_the_same_frames(model, stroke, monkeypatch):
    gap = stroke.slice_frames(2, 7)
    unbatched = np.array(gap.reconstruct_inner_frames(model), int)
    monkeypatch.setitem(inference._BATCH_SIZES, "cpu", 2)
    with ThreadPoolExecutor(2) as pool:
        for batched in pool.map(gap.reconstruct_inner_frames, [model] * 2):
            assert np.abs(batched - unbatched).mean() < 0.05
    assert stroke.slice_frames(0, 2).reconstruct_inner_frames(model) == []


def test_a_hand_below_the_frame_is_taken_from_the_other_anchor(run):
    resting, raised = build_skeleton(run.poses[0]), build_skeleton(run.poses[12])
    assert choose_layer_anchors(resting, raised, 0) == [0, 1, 1, 1]
    assert choose_layer_anchors(raised, raised, 0) == [0, 1, 0, 0]


def test_constructing_and_comparing_a_model_imports_no_torch():
    code = (
        f"import sys, {compare_interpolators.__module__}, {LearnedInterpolator.__module__} as module;"
        f"print(module.{LearnedInterpolator.__name__}('nowhere', 'name').key, 'torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "name False\n"


def test_footage_with_no_movement_is_refused(run, tmp_path):
    static_run = FrameRun(run.frames[:1] * 20, run.poses[:1].repeat(20, axis=0))
    with pytest.raises(InputError, match="no footage of moving hands"):
        train_interpolator([static_run, run.slice_frames(4, 6)], tmp_path / "model.safetensors", steps=1)
    assert not list(tmp_path.iterdir())
    with pytest.raises(InputError, match="no held-out footage"):
        compare_interpolators(FADE, HOLD, [static_run])


def test_much_footage_is_sampled_evenly_within_a_bound(run):
    shades = (FrameRun([np.full((24, 16), shade, np.uint8)] * 10, run.poses[:10]) for shade in range(100))
    sampled_shades = [interval.images.max() for interval in ExampleSampler(shades, most_frames=800).stretches]
    assert len(set(sampled_shades)) == len(sampled_shades) == 20
    assert 5 < sum(shade >= 50 for shade in sampled_shades) < 15


def test_moving_windows_do_not_overlap_and_skip_rest(run):
    waiting = FrameRun(
        range(20 + len(run.frames)), np.concatenate([run.poses[:1].repeat(20, axis=0), run.poses])
    )
    numbers = [number for window in iter_moving_windows(waiting, 9) for number in window.frames]
    assert numbers == sorted(set(numbers)) and len(numbers) >= 18 and numbers[0] > 12


def test_only_frames_that_are_both_accurate_and_sharp_win(run):
    indices = {id(frame): index for index, frame in enumerate(run.frames)}

    def get_real_frames(first, last, count):
        return run.frames[indices[id(first)] + 1 :][:count]

    truth = baseline_engines.BaselineInterpolator("truth", get_real_frames)
    blurred = baseline_engines.BaselineInterpolator(
        "blur", lambda *gap: [cv2.blur(frame, (15, 15)) for frame in get_real_frames(*gap)]
    )
    comparison = compare_interpolators(truth, FADE, [run] * 5)
    assert comparison.better and (comparison.engine.hand_error, comparison.engine.edge_error) == (0, 0)
    assert not compare_interpolators(truth, FADE, [run]).better  # too few moments to tell
    assert not compare_interpolators(FADE, FADE, [run] * 5).better
    assert not compare_interpolators(HOLD, FADE, [run] * 5).better
    blur = compare_interpolators(blurred, HOLD, [run] * 5)
    assert blur.engine.hand_error < blur.default.hand_error and not blur.better


def test_seam_step_is_relative_to_a_hard_cut(stroke):
    first, last = stroke.frames[0], stroke.frames[-1]
    assert compute_seam_step([first, *stroke.reconstruct_inner_frames(HOLD), last]) == 1
    assert compute_seam_step([first, *stroke.reconstruct_inner_frames(FADE), last]) == pytest.approx(
        1 / 8, abs=0.02
    )


def test_the_minterpolate_baseline_follows_a_small_movement(run):
    first, middle, last = (np.roll(run.frames[12], 4 * step, axis=1) for step in range(3))
    (moved,), (faded,) = (
        fill(first, last, 1) for fill in (baselines.run_minterpolate, baseline_engines.cross_fade_frames)
    )
    minterpolate_scores, fade_scores = (
        similarity.compare_frames(moved, middle),
        similarity.compare_frames(faded, middle),
    )
    assert (
        minterpolate_scores["PSNR"] > fade_scores["PSNR"] + 3
        and minterpolate_scores["GMSD"] < fade_scores["GMSD"]
    )
    assert similarity.compute_gmsd(middle, middle) == pytest.approx(0, abs=1e-6)
