import pytest

from sanketvaani.engine.language.records import Kind, PartOfSpeech
from sanketvaani.engine.problems import Code

PHRASES = [
    "WASH-HANDS",
    "TAKE-A-BATH",
    "BLOOD-PRESSURE",
    "HOW-MANY",
    "WAKE-UP",
    "X-RAY",
    "WATER-FALL",
    "NEXT-TO",
    "OLD-AGE",
    "UNITED-STATES-OF-AMERICA",
]


@pytest.mark.parametrize(
    ("english", "gloss", "forms"),
    [
        ("The children sang.", "CHILD", ("CHILDREN", "CHILD")),
        ("I am tired.", "TIRED", ("TIRED",)),
        ("The leaves are green.", "LEAF", ("LEAVES", "LEAF")),
        ("She'd gone home.", "GO", ("GO",)),
        ("He left.", "LEAVE", ("LEAVE",)),
        ("He has drunk the milk.", "DRINK", ("DRINK",)),
        ("My left leg hurts.", "LEFT", ("LEFT",)),
        ("She feels better.", "BETTER", ("BETTER",)),
        ("Older people need it.", "OLDER", ("OLDER",)),
        ("It is the biggest.", "BIGGEST", ("BIGGEST",)),
        ("I like this color.", "COLOR", ("COLOR", "COLOUR")),
        ("He has measles.", "MEASLES", ("MEASLES",)),
        ("GIVE ORS NOW", "ORS", ("ORS",)),
        ("He lives in the US.", "US", ("USA", "UNITED-STATES")),
        ("We met at a café.", "CAFE", ("CAFE",)),
    ],
)
def test_dictionary_forms(word, english, gloss, forms):
    assert word(english, gloss).forms == forms


@pytest.mark.parametrize(
    ("english", "part"),
    [
        ("YOU MAY GO HOME", PartOfSpeech.MODAL),
        ("Side Effects May Occur", PartOfSpeech.MODAL),
        ("May I come in?", PartOfSpeech.MODAL),
        ("Children under 5 may need it.", PartOfSpeech.MODAL),
        ("EXAMS END IN MAY", PartOfSpeech.NAME),
        ("May is a hot month.", PartOfSpeech.NAME),
        ("come on 5 may", PartOfSpeech.NAME),
        ("April and May Holidays", PartOfSpeech.NAME),
    ],
)
def test_may_the_modal_and_may_the_month(word, english, part):
    assert word(english, "MAY").part_of_speech is part


def test_letters_are_not_words(sentence):
    kinds = {word.gloss: word.kind for word in sentence("I take vitamin A and vitamin B daily.").words}
    assert (kinds["I"], kinds["A"], kinds["B"]) == (Kind.WORD, Kind.LETTER, Kind.LETTER)


def test_negators_conditions_and_units_are_critical(sentence):
    words = sentence("If it hurts, do not take 5 mg without food.").words
    assert {word.gloss for word in words if word.critical} == {"IF", "NOT", "MILLIGRAM", "WITHOUT"}


def test_spans_point_at_the_english(sentence):
    glossed = sentence("She washed her hands two hundred times.", PHRASES)
    english = {word.gloss: glossed.text[slice(*word.span)] for word in glossed.words}
    assert english == {"SHE": "She", "WASH-HANDS": "washed her hands", "200": "two hundred", "TIME": "times"}


def test_other_scripts_and_emoji_are_reported(sentence):
    glossed = sentence("Drink पानी daily 👍🏽")
    assert [word.gloss for word in glossed.words if word.kind is Kind.FOREIGN] == ["पानी", "👍🏽"]
    assert [problem.code for problem in glossed.problems] == [Code.MISSING] * 2


def test_a_sentence_of_droppable_words_keeps_them(sentence):
    glossed = sentence("The.")
    assert ([word.gloss for word in glossed.words], glossed.drops) == (["THE"], ())


@pytest.mark.parametrize(
    ("english", "glosses"),
    [
        ("Wash your hands.", "WASH-HANDS"),
        ("Do not wash your hands.", "WASH-HANDS NOT"),
        ("He took a bath.", "HE TAKE-A-BATH"),
        ("Wake the baby up.", "BABY WAKE-UP"),
        ("He has high blood pressure.", "HE BLOOD-PRESSURE HIGH HAVE"),
        ("How many X-rays do I need?", "X-RAY I NEED HOW-MANY"),
        ("Sit next to me.", "NEXT-TO ME SIT"),
        ("the United States of America", "UNITED-STATES-OF-AMERICA"),
        ("Look after your teeth.", "YOUR TOOTH LOOK-AFTER"),
        ("Wash your child's hands.", "YOUR CHILD HAND WASH"),
        ("at an older age", "AT AGE OLDER"),
        ("Wash his hands.", "HIS HAND WASH"),
        ("Wash your hands and face.", "YOUR HAND AND FACE WASH"),
        ("Wash the hand towels.", "HAND TOWEL WASH"),
        ("The water falls slowly.", "WATER SLOWLY FALL"),
        ("If you see blood, pressure helps.", "IF YOU BLOOD SEE PRESSURE HELP"),
    ],
)
def test_phrases_match_only_where_they_keep_the_meaning(line, english, glosses):
    assert line(english, PHRASES) == glosses


@pytest.mark.parametrize(
    ("gloss", "example", "english", "part"),
    [
        ("MARCH", "Our term ends in March.", "March", PartOfSpeech.NAME),
        ("BREAK", "She broke a cup.", "broke", PartOfSpeech.VERB),
        ("COLD", "My son has a bad cold.", "cold", PartOfSpeech.NOUN),
        ("IRON", "Iron the sheets.", "Iron", PartOfSpeech.VERB),
        ("tooth", "Her teeth hurt.", "teeth", PartOfSpeech.NOUN),
        ("TEETH", "One tooth hurts.", "tooth", PartOfSpeech.NOUN),
        ("COLOUR", "I like these colors.", "colors", PartOfSpeech.NOUN),
        ("wash hands", "He is washing his hands.", "washing his hands", PartOfSpeech.VERB),
        ("TAKE-A-BATH", "We took a bath.", "took a bath", PartOfSpeech.VERB),
    ],
)
def test_locate(glosser, gloss, example, english, part):
    span, result = glosser.locate_word(gloss, example)
    assert (example[slice(*span)], result) == (english, part)


@pytest.mark.parametrize(("gloss", "example"), [("COLD", "She scolded him."), ("COLD", ""), ("", "Sit.")])
def test_locate_finds_nothing(glosser, gloss, example):
    assert glosser.locate_word(gloss, example) is None
