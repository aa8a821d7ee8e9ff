"""Invariants of the glosses of any text."""

import unicodedata

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from sanketvaani.engine.language.glosser import Glosser
from sanketvaani.engine.language.segmentation.validation import check_text
from sanketvaani.errors import InputError
from tests.support.strategies import token_sequences

TOKEN_TEXT = """
not no never don't can't if unless or and but before after than the a is are was have to do will may
take drink wash call doctor water tablets child I you who what where 's n't one two half lakh hundred
first dozen 0 1 2.5 007 108 1,00,000 1st 1990s 3-5 1/2 10:30 5/13/2020 999999999999999999999 ½ ² ₹ Rs.
mg ml % ° C pm x , . ? ! ; : ( ) - – / " + < = & * # @ www.example.org a@b.in B12 COVID-19 é पानी ५ 😀
"""
TOKENS = TOKEN_TEXT.split()


@pytest.fixture(scope="module")
def glosser(nlp):
    return Glosser(nlp)


def is_accepted(text):
    try:
        check_text(text)
    except InputError:
        return False
    return True


@given(token_sequences([*TOKENS, "\n", "\n\n", "\n- "], 14))
def test_every_character_is_glossed_or_dropped_by_a_rule(glosser, text):
    assume(is_accepted(text))
    for sentence in glosser.gloss_text(text):
        spans = [part.span for part in (*sentence.words, *sentence.drops)]
        assert all(0 <= start <= end <= len(sentence.text) for start, end in spans)
        covered = {index for span in spans for index in range(*span)}
        lost = [c for index, c in enumerate(sentence.text) if index not in covered and not c.isspace()]
        # That accent is what some keyboards give for an apostrophe.
        assert {unicodedata.category(character)[0] for character in lost if character != "´"} <= {"P"}
        assert sentence.words
        assert all(word.gloss.split() == [word.gloss] for word in sentence.words)
        assert all(drop.rule for drop in sentence.drops)


@given(st.lists(token_sequences(TOKENS, 6).map("Take {}".format), min_size=2, max_size=3))
def test_glosses_of_a_passage_do_not_depend_on_its_batch(glosser, texts):
    passages = [(" ".join(text.replace("\0", "").split()), "") for text in texts]
    alone = [glosser.gloss_passages([passage])[0].words for passage in passages]
    assert [sentence.words for sentence in glosser.gloss_passages(passages)] == alone


@given(
    st.sampled_from(["", "Do not ", "Never ", "You must not "]),
    st.sampled_from(["take", "give", "buy"]),
    st.integers(1, 10**7).map(str) | st.integers(1, 999).map("{}.5".format),
    st.sampled_from(["tablets", "mg", "ml of water"]),
    st.sampled_from(["", " before food", " after food", " if the child has fever"]),
)
def test_an_instruction_keeps_its_number_its_negation_and_its_condition(
    glosser, no, verb, number, thing, when
):
    (sentence,) = glosser.gloss_text(f"{no}{verb} {number} {thing}{when}.".capitalize())
    glosses = [word.gloss for word in sentence.words]
    assert [gloss for gloss in glosses if gloss[0].isdigit()] == [number]
    assert sum(gloss in ("NOT", "NEVER") for gloss in glosses) == bool(no)
    assert {"BEFORE", "AFTER", "IF"} & set(glosses) == set(when.upper().split()[:1])
