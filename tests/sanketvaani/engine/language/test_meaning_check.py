import pytest

from sanketvaani.engine.language.checks.meaning import check_meaning
from sanketvaani.engine.problems import Code

DOSES = "Take 1 tablet before lunch and 2 tablets after dinner."
AWAKE = "Ring 112 if the child is not awake."


@pytest.mark.parametrize(
    ("english", "glosses"),
    [
        (AWAKE, "IF CHILD AWAKE NOT 112 RING"),
        (AWAKE, "RING 112 IF CHILD AWAKE NOT"),
        (DOSES, "LUNCH BEFORE TABLET 1 DINNER AFTER TABLET 2 TAKE"),
        (DOSES, "AFTER DINNER 2 TABLET BEFORE LUNCH 1 TABLET TAKE"),
        ("Do not take it if you take aspirin.", "IF YOU ASPIRIN TAKE IT TAKE NOT"),
        ("You cannot swim.", "YOU SWIM CANNOT"),
        ("Do not crush or chew it.", "IT CRUSH NOT OR CHEW NOT"),
        ("He is older.", "HE OLD MORE"),
        ("The boy was bitten by a dog.", "DOG BOY BITE"),
        ("The boy was bitten by a dog.", "BOY BITE BY DOG"),
        ("I read a book.", "BOOK I READ"),
        ("Give more than two litres.", "MORE-THAN 2 LITER GIVE"),
    ],
)
def test_any_faithful_order_passes(english, glosses):
    assert check_meaning(english, glosses.split()) == []


@pytest.mark.parametrize(
    ("english", "glosses", "fault"),
    [
        (AWAKE, "IF CHILD AWAKE 112 RING", "negation"),
        (AWAKE, "IF CHILD AWAKE 112 RING NOT", "negation"),
        (AWAKE, "CHILD AWAKE NOT 112 RING", "“if” is lost"),
        (AWAKE, "IF CHILD AWAKE NOT 121 RING", "112 is lost"),
        ("If you feel ill, do not swim.", "IF YOU ILL FEEL NOT SWIM", "negation"),
        ("Do not crush or chew.", "CRUSH NOT OR CHEW", "does not reach"),
        ("Do not take it if you take aspirin.", "IF YOU ASPIRIN TAKE NOT IT TAKE", "negation"),
        ("Swim here.", "HERE SWIM NOT", "NOT that is not in the English"),
        (DOSES, "2 TABLET BEFORE LUNCH AND 1 TABLET AFTER DINNER TAKE", "changed places"),
        (DOSES, "1 TABLET AFTER LUNCH AND 2 TABLET BEFORE DINNER TAKE", "“before”"),
        ("Eat before noon.", "AFTER NOON EAT", "“before” is lost"),
        ("Give 5 mg every 8 hours.", "8 MILLIGRAM EVERY 5 HOUR GIVE", "parted"),
        ("Give 5 mg.", "5 GRAM GIVE", "unit"),
        ("You must rest.", "YOU REST MAY", "“must” is lost"),
        ("Eat less salt.", "MORE SALT EAT", "“less” is lost"),
        ("He is older.", "HE OLD", "comparison"),
        ("The dog did not bite the boy.", "BOY DOG BITE NOT", "roles"),
        ("The boy was bitten by a dog.", "BOY DOG BITE", "roles"),
        ("Smoking can cause cancer.", "CANCER SMOKE CAUSE CAN", "roles"),
        ("Ask Farida today.", "TODAY ASK", "Farida"),
    ],
)
def test_faults_are_named(english, glosses, fault):
    problems = check_meaning(english, glosses.split())
    assert any(fault in problem.message for problem in problems)
    assert {problem.code for problem in problems} == {Code.MEANING}
