import pytest

from sanketvaani.engine.language.glosser import Glosser
from sanketvaani.engine.language.rules.grammar_options import Grammar
from sanketvaani.engine.problems import Code


def test_text_is_glossed_sentence_by_sentence(glosser):
    sentences = glosser.gloss_text("I have a cold. Take two tablets after food. Where is the doctor?")
    lines = [" ".join(word.gloss for word in sentence.words) for sentence in sentences]
    assert lines == ["I COLD HAVE", "TABLET 2 AFTER FOOD TAKE", "DOCTOR WHERE"]


@pytest.mark.parametrize(
    ("english", "glosses"),
    [
        ("The results will be announced next week.", "NEXT WEEK RESULT ANNOUNCE"),
        ("Water the plants every morning.", "PLANT EVERY MORNING WATER"),
        ("Book an appointment online.", "APPOINTMENT ONLINE BOOK"),
        ("Do not panic, call 112.", "PANIC NOT 112 CALL"),
        ("If you can't breathe, don't wait.", "IF YOU BREATHE CAN NOT WAIT NOT"),
        ("See a doctor if the pain does not stop.", "IF PAIN STOP NOT DOCTOR SEE"),
        ("Never shake or hit a baby.", "SHAKE NEVER OR HIT NEVER BABY"),
        ("Do not ride a bike or use machines.", "BIKE RIDE NOT OR MACHINE USE NOT"),
        ("The test isn't painful.", "TEST PAINFUL NOT"),
        ("Antibiotics do not always work.", "ANTIBIOTIC NOT ALWAYS WORK"),
        ("I am not afraid of dogs.", "I AFRAID NOT OF DOG"),
        ("You have to wear a mask.", "YOU MASK WEAR MUST"),
        ("You don't have to pay.", "YOU PAY NEED NOT"),
        ("Patients who cannot walk should not come alone.", "PATIENT WHO WALK CAN NOT ALONE COME NOT SHOULD"),
        ("Dengue is spread by mosquitoes.", "MOSQUITO DENGUE SPREAD"),
        ("He was hit by a bus yesterday.", "YESTERDAY BUS HE HIT"),
        ("Classes begin on January 5, 2026.", "JANUARY 5 2026 CLASS BEGIN"),
        ("Why didn't you come to school?", "YOU SCHOOL COME NOT WHY"),
        ("Where do you want to go?", "YOU WANT GO WHERE"),
        ("Is the water safe?", "WATER SAFE QUESTION"),
        ("How to treat a burn", "BURN TREAT HOW"),
        ('"I am not hungry," said Meena.', "I HUNGRY NOT MEENA SAY"),
        ("He's gone home and she'll come back soon.", "HE HOME GO AND SHE SOON COME BACK"),
        ("DO NOT TAKE MORE THAN 8 TABLETS", "MORE THAN 8 TABLET TAKE NOT"),
        ("Turn the gas off before you leave.", "GAS TURN-OFF BEFORE YOU LEAVE"),
        ("It is going to rain tomorrow.", "TOMORROW IT RAIN"),
        ("Should you feel ill, stop.", "IF YOU ILL FEEL STOP"),
        ("Should the rash not fade, call us.", "IF RASH FADE NOT US CALL"),
        ("You had better not drive.", "YOU DRIVE NOT SHOULD"),
        ("Should I stop?", "I STOP SHOULD QUESTION"),
        ("Drink nothing but water.", "DRINK NOTHING EXCEPT WATER"),
        ("Your sugar is not between 4 and 7.", "YOUR SUGAR BETWEEN 4 AND 7 NOT"),
        # Tense is marked only where no time word carries it.
        ("He had tuberculosis.", "PAST HE TUBERCULOSIS HAVE"),
        ("She was ill but she is well.", "PAST SHE ILL BUT NOW SHE WELL"),
        ("The clinic will not be open.", "FUTURE CLINIC OPEN NOT"),
        ("You had to pay.", "PAST YOU PAY MUST"),
        ("Did you take the tablet?", "PAST YOU TABLET TAKE QUESTION"),
        ("Tell us if you have had a stroke.", "IF PAST YOU STROKE HAVE US TELL"),
        ("Come if you have had a cough for 3 weeks.", "IF YOU COUGH FOR 3 WEEK HAVE COME"),
        ("He was ill yesterday.", "YESTERDAY HE ILL"),
        ("She said that he was ill.", "SHE SAY HE ILL"),
        # The English order stays where a move would mislead.
        ("Avoid foods that contain sugar.", "AVOID FOOD THAT SUGAR CONTAIN"),
        ("Use water, not soap.", "USE WATER NOT SOAP"),
        ("Stop taking the pills immediately.", "STOP TAKE PILL IMMEDIATELY"),
        ("Rest and drink water.", "REST AND DRINK WATER"),
        ("Check if you have a fever.", "CHECK IF YOU FEVER HAVE"),
        ("Stop if you do not feel well.", "STOP IF YOU WELL FEEL NOT"),
        ("The form must be signed by Monday.", "FORM SIGN MUST BY MONDAY"),
        ("Children under 5 need 2 doses.", "CHILD UNDER 5 NEED 2 DOSE"),
    ],
)
def test_order(sentence, english, glosses):
    glossed = sentence(english)
    assert " ".join(word.gloss for word in glossed.words) == glosses
    assert glossed.problems == ()


def test_subject_and_object_questions_differ(line):
    assert line("Who helped the nurse?") != line("Who did the nurse help?")


@pytest.mark.parametrize(
    ("grammar", "glosses"),
    [
        (Grammar(), "IF YOU COUGH YOU MASK WEAR SHOULD"),
        (Grammar(modal_place="before"), "IF YOU COUGH YOU MASK SHOULD WEAR"),
        (Grammar(condition_place="as-written"), "YOU MASK WEAR SHOULD IF YOU COUGH"),
    ],
)
def test_disputed_orders_are_settings(nlp, grammar, glosses):
    (glossed,) = Glosser(nlp, grammar).gloss_text("You should wear a mask if you cough.")
    assert " ".join(word.gloss for word in glossed.words) == glosses


def test_each_clause_marks_its_last_gloss(sentence):
    words = sentence("Cover your mouth when you sneeze.").words
    assert [word.gloss for word in words if word.ends_clause] == ["COVER", "SNEEZE"]
    words = sentence("Avoid eating raw eggs.").words
    assert [word.ends_clause for word in words] == [False, False, False, True]
    words = sentence("You are not allowed to smoke.").words
    assert [word.gloss for word in words if word.ends_clause] == ["SMOKE"]


@pytest.mark.parametrize(
    "english",
    [
        "Do not lie down and eat.",
        "Do not wait, call or visit us.",
        "You were bitten.",
        "It is too hot to drink.",
        "Dilute it at 1:10.",
    ],
)
def test_ambiguous_english_gets_a_meaning_problem(sentence, english):
    assert [problem.code for problem in sentence(english).problems] == [Code.MEANING]


def test_items_under_a_prohibition_are_signed_with_not(glosser):
    text = "## Don't\n\n- share combs\n- pick the scab\n\n## Do\n\n- wash towels"
    _, first, second, _, allowed = glosser.gloss_text(text)
    assert [word.gloss for word in first.words] == ["COMB", "SHARE", "NOT"]
    assert [word.gloss for word in second.words] == ["SCAB", "PICK", "NOT"]
    assert [problem.code for problem in first.problems] == [Code.MEANING]
    assert "NOT" not in [word.gloss for word in allowed.words]
