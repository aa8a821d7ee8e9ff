"""Clips of ambiguous words that nothing describes. The encoder is replaced, so that each fit is known."""

import numpy as np
import pytest

from apps.dictionary import language
from tests.support.sense_factories import (
    create_approved_line,
    create_clip,
    get_chosen_sense,
    get_takes,
)

SEAT, FAECES = "Sit on the stool.", "Look for blood in the stool."


class _Encoder:
    """Gives sentences about blood one direction, and all others another, at a cosine of 0.3."""

    def embed_senses(self, uses):
        return [np.array([0.3, 0.954] if "blood" in text else [1.0, 0.0], np.float32) for text, _ in uses]


@pytest.fixture(autouse=True)
def encoder(monkeypatch, db):
    monkeypatch.setattr(language, "get_embedder", lambda model: _Encoder())


def test_a_plain_clip_of_an_ambiguous_word_goes_to_review():
    texts = {"COLD": "I have a cold.", "STOOL": "Check the stools.", "TEMPLE": "Rub your temple."}
    for gloss, text in texts.items():
        create_clip(gloss)
        assert get_chosen_sense(text, gloss) == ("", True)
    create_clip("WATER")
    assert get_chosen_sense("Drink water.", "WATER") == ("", False)


def test_one_approval_settles_that_meaning_and_no_other(people):
    clip = create_clip("STOOL")
    create_approved_line(people, FAECES, "STOOL", clip)
    assert get_chosen_sense("There is blood in his stool.", "STOOL") == ("", False)
    assert get_chosen_sense(SEAT, "STOOL") == ("", True)


def test_a_second_sense_takes_only_the_uses_that_fit_its_examples():
    create_clip("STOOL")
    create_clip("STOOL", "seat", "The stool has three legs.")
    assert get_chosen_sense(FAECES, "STOOL") == ("", True)
    assert get_chosen_sense(SEAT, "STOOL") == ("seat", True)


def test_a_new_gloss_does_not_take_over_a_word_that_another_sense_lists():
    create_clip("FAECES").sense.words.create(text="STOOL")
    assert get_chosen_sense(SEAT, "STOOL") == ("", True)
    create_clip("STOOL", "seat", "The stool has three legs.")
    assert [get_takes(text, "STOOL")[0].gloss for text in (FAECES, SEAT)] == ["FAECES", "STOOL"]
