"""Backdrop replacement, and tracking beside a bystander."""

from itertools import islice

import cv2
import numpy as np
import pytest

from sanketvaani.engine.footage import practice
from sanketvaani.engine.footage.matting import Matte
from sanketvaani.engine.footage.scene import measure_scene
from sanketvaani.engine.footage.source import read_images
from sanketvaani.engine.footage.track import HANDS, NOSE
from sanketvaani.engine.footage.tracking import track_clip, track_recording
from sanketvaani.engine.video.frames import from_rgb
from sanketvaani.engine.video.packets import encode_frames
from sanketvaani.engine.video.profile import Rendition
from sanketvaani.engine.video.splice import splice_packets
from sanketvaani.system.thread_pool import ignore_progress

OLD, NEW, SKIN = np.array([140.0, 128, 128]), np.array([180.0, 126, 122]), (135, 115, 140)


def write_video(path, images):
    size = Rendition("test", images[0].shape[1], len(images[0]), 18)
    splice_packets([encode_frames(map(from_rgb, images), size, 25)], path, size, 25, {})
    return path


def draw_figure(pose, background):
    """Return a figure with thin fingers, which differs from the old backdrop in chroma only."""
    image, pixels = background.copy(), pose.round().astype(int)
    cv2.rectangle(image, (165, 70), (235, 299), (40, 128, 128), -1)
    cv2.rectangle(image, (150, 165), (250, 299), (40, 128, 128), -1)
    cv2.rectangle(image, (185, 215), (215, 235), OLD.tolist(), -1)  # a print of the backdrop's own colour
    for shoulder, elbow, (hand, *_) in zip((11, 12), (13, 14), HANDS, strict=True):
        cv2.polylines(image, [pixels[[shoulder, elbow, hand]]], False, SKIN, 14)
        for finger in ((-16, -26), (0, -32), (16, -26)):
            cv2.line(image, pixels[hand], pixels[hand] + finger, SKIN, 3)
    return image


def test_matting_keeps_fingers_and_removes_logos_without_flicker():
    poses, rng = practice.generate_practice_track("WATER").points * 300, np.random.default_rng(1)
    clean_plate = np.full((300, 400, 3), OLD, np.uint8)
    background = clean_plate.copy()
    cv2.putText(background, "WORD", (5, 60), 0, 0.9, (235, 128, 128), 3)
    cv2.circle(background, (365, 260), 25, (90, 190, 60), -1)
    images = [
        (draw_figure(pose, background) + rng.integers(-1, 2, clean_plate.shape)).astype(np.uint8)
        for pose in poses
    ]
    for image in images[15:]:
        image[20:80, 330:390] = (200, 60, 170)  # a frame that appears part of the way through
    matte = Matte(list(zip(images, poses, strict=True))[::6], OLD, 120)
    for image, pose in zip(images, poses, strict=True):
        result, expected = (
            matte.replace_backdrop(image, pose, NEW),
            draw_figure(pose, np.full_like(clean_plate, NEW)),
        )
        assert np.abs(result.astype(int) - expected).max(axis=2)[(expected == SKIN).all(axis=2)].mean() < 8
        assert np.abs(result[225, 200] - OLD).max() <= 1
        assert (
            result[cv2.erode((expected == NEW).all(axis=2).astype(np.uint8), np.ones((5, 5))) > 0] == NEW
        ).all()


def test_the_signer_is_tracked_beside_a_bystander_and_out_of_frame(shared, tmp_path):
    signer = list(read_images(shared / "signs/signer-a/take.mp4", 25, height=180))
    bystander = next(read_images(shared / "signs/signer-b/doctor.mp4", 25, height=180))[:, 80:240]
    for side in (0, 1):
        pair = [np.hstack([image[:, 80:240], bystander][:: 1 - 2 * side]) for image in signer]
        empty = [np.full_like(pair[0], 240)] * 100
        track = track_recording(write_video(tmp_path / "pair.mp4", empty + pair), 60, ignore_progress)
        assert track.detected.tolist() == [False] * 100 + [True] * len(pair)
        assert track.points[100:, NOSE, 0] * 180 == pytest.approx(80 + 160 * side, abs=20)


@pytest.mark.parametrize(("name", "kept"), [("signs/signer-c/3.mp4", False), ("footage/hd/car.mp4", True)])
def test_an_inseparable_backdrop_is_kept_with_a_note(shared, tmp_path, name, kept):
    path = write_video(tmp_path / "start.mp4", list(islice(read_images(shared / name, 25, height=360), 8)))
    assert ("backdrop is kept" in measure_scene(path, track_clip(path, 60)).note) == kept
