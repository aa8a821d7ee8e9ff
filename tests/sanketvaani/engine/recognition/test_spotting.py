"""Sign spotting, matching, and comparison with a plan."""

import numpy as np
import pytest

from sanketvaani.engine.footage.source import read_images
from sanketvaani.engine.recognition import landmarks as rows
from sanketvaani.engine.recognition.discrepancies import PlannedSign, find_discrepancies
from sanketvaani.engine.recognition.embedding import DIMENSION, embed_sign
from sanketvaani.engine.recognition.glosses import RecognizedSign, Sign, group_into_glosses
from sanketvaani.engine.recognition.landmark_detection import find_landmarks
from sanketvaani.engine.recognition.landmarks import Landmarks, interpolate_gaps
from sanketvaani.engine.recognition.matching import compute_dtw_distances, extract_core
from sanketvaani.engine.recognition.spotting import Spotter
from sanketvaani.engine.selection.lexicon import Role
from sanketvaani.engine.selection.numbers import join_number_parts, split_number
from sanketvaani.engine.video.frames import from_rgb
from sanketvaani.engine.video.packets import encode_frames
from sanketvaani.engine.video.profile import Rendition
from sanketvaani.engine.video.splice import splice_packets
from tests.support.synthetic_poses import change_speed, generate_rest, generate_sentence, generate_sign

SIGNS = [generate_sign(seed) for seed in range(30)]
NAMED = [Sign(seed, f"S{seed}", Role.WORD, each.seconds) for seed, each in enumerate(SIGNS)]


@pytest.mark.parametrize("speed", [0.8, 1, 1.25])
@pytest.mark.parametrize("hand", [lambda signing: signing, Landmarks.mirror_horizontally])
def test_signs_are_spotted_in_order_at_any_pace_and_in_either_hand(speed, hand):
    signing = hand(change_speed(generate_sentence(*(SIGNS[number] for number in (7, 3, 3, 21))), speed))
    detections = Spotter(SIGNS).spot_signs(signing)
    assert [detection.sign for detection in detections] == [7, 3, 3, 21]
    assert detections[0].start == pytest.approx(7 / 12.5 / speed, abs=0.17)


def test_rest_and_an_unknown_sign_give_no_detection():
    assert (
        Spotter(SIGNS).spot_signs(generate_rest(40))
        == Spotter(SIGNS).spot_signs(generate_sentence(generate_sign(99)))
        == []
    )


@pytest.mark.parametrize(
    ("shown", "doubts"),
    [
        (SIGNS[:3], []),
        ([SIGNS[0], SIGNS[9], SIGNS[2]], [("wrong", 1)]),
        ([SIGNS[0], generate_sign(99), SIGNS[2]], [("missing", 1)]),
        ([SIGNS[0], SIGNS[1], change_speed(SIGNS[2], 2)], [("short", 2)]),
        ([SIGNS[0], SIGNS[9], SIGNS[1], SIGNS[2]], [("extra", None)]),
    ],
)
def test_each_kind_of_fault_is_a_discrepancy_for_its_own_gloss(shown, doubts):
    recognized = [
        RecognizedSign(NAMED[detection.sign], detection.start, detection.end)
        for detection in Spotter(SIGNS).spot_signs(generate_sentence(*shown))
    ]
    plan = [PlannedSign(NAMED[token], token, 0, 0) for token in range(3)]
    assert [(doubt.kind, doubt.token) for doubt in find_discrepancies(plan, recognized)] == doubts


def test_letters_make_words_and_digits_numbers_until_a_pause():
    def build_recognized(glosses, role, start):
        times = start + 0.5 * np.arange(len(glosses))
        return [
            RecognizedSign(Sign(0, gloss, role, 0.25), time, time + 0.25)
            for gloss, time in zip(glosses, times, strict=True)
        ]

    spelled = build_recognized("ASHA", Role.LETTER, 0) + build_recognized("RAO", Role.LETTER, 3)
    others = build_recognized("24", Role.NUMBER, 4.5) + build_recognized(["TAKE", "TAKE"], Role.WORD, 5.5)
    assert group_into_glosses(spelled + others) == ["ASHA", "RAO", "24", "TAKE", "TAKE"]


@pytest.mark.parametrize("number", ["7", "24", "108", "007", "2.5", "2500", "250000", "1200000000"])
def test_a_number_is_read_as_it_was_signed(number):
    for recorded in [*"0123456789"], [*"0123456789", "20", "HUNDRED", "THOUSAND", "LAKH", "CRORE"]:
        assert join_number_parts(split_number(number, recorded)) == number


def test_a_slower_mirrored_performance_from_rest_is_nearest_to_its_own_sign():
    performance = extract_core(change_speed(generate_sentence(SIGNS[4]), 0.7).mirror_horizontally())
    assert compute_dtw_distances(performance, SIGNS).argmin() == 4
    assert embed_sign(performance).shape == (DIMENSION,)


def test_only_short_gaps_are_interpolated():
    values = np.array([0, np.nan, 2, np.nan, np.nan, np.nan, 6])
    np.testing.assert_equal(interpolate_gaps(values, longest=2), [0, 1, 2, np.nan, np.nan, np.nan, 6])


def test_a_real_signer_has_a_face_and_a_hand_that_a_mirror_does_not_change(shared, tmp_path):
    original, rendition = shared / "signs/signer-b/doctor.mp4", Rendition("copy", 320, 180, 20)
    flipped = [from_rgb(image[:, ::-1].copy()) for image in read_images(original, 25, height=180)]
    splice_packets([encode_frames(flipped, rendition, 25)], tmp_path / "flipped.mp4", rendition, 25, {})
    own, mirrored = (extract_core(find_landmarks(path, 5)) for path in (original, tmp_path / "flipped.mp4"))

    downwards = [rows.BROWS[0], rows.EYE_CORNERS[0], rows.NOSE, rows.UPPER_LIP, rows.CHIN, rows.SHOULDERS[0]]
    assert (np.diff(own.points[:, downwards, 1]) > 0).all()
    right_wrist = own.points[:, rows.HANDS.start + 21, :2] - own.points[:, rows.WRISTS[1], :2]
    assert np.nanmax(np.abs(right_wrist)) < 0.25
    assert compute_dtw_distances(mirrored, [own])[0] < 0.5


def test_a_word_that_ends_early_is_flagged_and_the_next_is_not():
    recognized = [
        RecognizedSign(NAMED[0], 0, 1),
        RecognizedSign(NAMED[1], 1.2, 2.2),
        RecognizedSign(NAMED[2], 2.4, 3.4),
    ]
    for lost, doubts in (0, []), (0.2, [("short", 0)]):
        plan = [PlannedSign(NAMED[0], 0, 0, 1 + lost), PlannedSign(NAMED[1], 1, 1.2, 2.2 + lost)]
        plan.append(PlannedSign(NAMED[2], 2, 2.4, 3.4 + lost))
        assert [(doubt.kind, doubt.token) for doubt in find_discrepancies(plan, recognized)] == doubts
