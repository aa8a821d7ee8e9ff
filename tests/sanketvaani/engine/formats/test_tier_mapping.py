"""Which tiers of an annotation file are read as glosses and sentences."""

import pytest

from apps.studio.exchange.importing import require_unambiguous_tiers
from sanketvaani.engine.formats.elan import read_elan
from sanketvaani.engine.formats.tier_marks import build_annotation
from sanketvaani.engine.formats.tier_roles import guess_uses
from sanketvaani.engine.formats.tiers import AnnotationFile, Span, Tier, Video
from sanketvaani.errors import InputError

SENTENCE = "Wash your hands now."


def build_tiers(values):
    return [Tier(name, spans=[Span(0, 1, text, name)]) for name, text in values.items()]


@pytest.mark.parametrize(
    ("name", "expected_glosses"),
    [
        ("auslan", "WATER DRINK BOOK"),
        ("ngt-two-signers", "WATER DRINK BOOK"),
        ("hindi-comment", "WATER DRINK"),
        ("hindi-two-hands", "WATER DRINK BOOK"),
        ("gloss-en-hi", "WATER DRINK"),
    ],
)
def test_corpus_conventions_give_one_mark_a_sign(shared, name, expected_glosses):
    file = read_elan(shared / f"cases/inputs/{name}.eaf")
    annotation = build_annotation(file.videos[0], guess_uses(file.merge_tiers()))
    assert [mark.gloss for mark in annotation.marks] == expected_glosses.split()
    assert [sentence.text for sentence in annotation.sentences] == ["Drink some water now."]


@pytest.mark.parametrize(
    ("values", "expected_names"),
    [
        ({"Signer 2 gloss": "A", "Signer 1 gloss": "B"}, ["Signer 1 gloss"]),
        ({"RH_gloss_A": "A", "LH_gloss_A": "A", "RH_gloss_B": "B"}, ["RH_gloss_A", "LH_gloss_A"]),
        ({"Gloss (Tamil)": "நீர்", "Gloss": "WATER"}, ["Gloss"]),
        ({"gloss_hi": "PAANI", "gloss_en": "WATER"}, ["gloss_en"]),
        ({"Dominant hand": "A", "Non-dominant hand": "B"}, ["Dominant hand", "Non-dominant hand"]),
        ({"Literal translation": "hands you wash", "Translation": SENTENCE}, ["Translation"]),
        ({"Translation 1": "अभी अपने हाथ धोइए।", "Translation 2": SENTENCE}, ["Translation 2"]),
    ],
)
def test_other_conventions_select_one_signer_and_language(values, expected_names):
    assert [name for name, use in guess_uses(build_tiers(values)).items() if use != "none"] == expected_names


@pytest.mark.parametrize(
    ("values", "use"),
    [
        ({"குறி": "WATER", "கருத்து": "blurry"}, "gloss"),
        ({"Gloss Asha": "WATER", "Gloss Ravi": "YES"}, "gloss"),
        ({"Translation 1": SENTENCE, "Translation 2": "Clean both of them."}, "sentence"),
    ],
)
def test_ambiguous_tiers_need_a_mapping(values, use):
    file = AnnotationFile([Video("a.mp4", tiers={tier.name: tier for tier in build_tiers(values)})])
    first, second = values
    with pytest.raises(InputError, match=f"“{first}”, “{second}” could be the {use} tier"):
        require_unambiguous_tiers(file, {})
    require_unambiguous_tiers(file, {first: use})
