"""The band under a lesson's video."""

import numpy as np

from sanketvaani.engine.lesson_video import _create_canvas


def test_a_credit_in_another_script_is_transliterated():
    assert np.array_equal(_create_canvas("Signed by आशा, José"), _create_canvas("Signed by asa, Jose"))
