from types import SimpleNamespace

import pytest

from sanketvaani.engine.language.proposals import ProposedSentence, apply_proposals
from sanketvaani.engine.language.records import Kind
from sanketvaani.engine.problems import Code
from sanketvaani.errors import InputError


def apply_proposal(by_rules, line):
    (result,) = apply_proposals([by_rules], "llm", lambda: SimpleNamespace(propose=lambda _: [line.split()]))
    return result


def format_glosses(result):
    return " ".join(word.gloss for word in result.words)


def test_a_proposal_orders_the_rules_words(sentence):
    by_rules = sentence("Call 108 if the children faint.")
    result = apply_proposal(by_rules, "108 CALL IF CHILDREN FAINT")
    assert (format_glosses(result), result.glosser, result.problems) == ("108 CALL IF CHILD FAINT", "llm", ())
    assert (result.words[0].kind, result.words[0].span) == (Kind.DIGITS, (5, 8))
    assert [word.gloss for word in result.words if word.ends_clause] == ["CALL", "FAINT"]


def test_the_dictionary_decides_what_is_a_phrase(sentence):
    by_rules = sentence("Wash your hands daily.", {"WASH-HANDS"})
    assert format_glosses(apply_proposal(by_rules, "HAND WASH DAILY")) == "WASH-HANDS DAILY"
    assert (
        format_glosses(apply_proposal(sentence("Drink clean water."), "DRINK CLEAN-WATER"))
        == "DRINK CLEAN WATER"
    )


def test_drops_follow_the_proposal(sentence):
    result = apply_proposal(sentence("She will sleep in the tent."), "SHE TENT SLEEP WILL")
    assert format_glosses(result) == "SHE TENT SLEEP WILL"
    assert {result.text[slice(*drop.span)]: drop.rule for drop in result.drops} == {
        "the": "article",
        "in": "linking-word",
    }


@pytest.mark.parametrize(
    ("english", "line", "reason"),
    [
        ("Drink clean water.", "WATER DRINK", "lost CLEAN"),
        ("Drink clean water.", "WATER DIRTY DRINK", "DIRTY, which has no source"),
        ("Drink clean water.", "WATER CLEAN DRINK DRINK", "repeated DRINK"),
        ("Drink clean water.", "", "no answer"),
        ("Drink clean water.", "-", "lost"),
        ("Rest for 3 days.", "3 DAY REST", "lost FOR"),
        ("Where is the doctor?", "DOCTOR", "lost WHERE"),
        ("Do not swim.", "SWIM", "meaning check"),
        ("Take 2 tablets for 5 days.", "5 TABLET FOR 2 DAY TAKE", "meaning check"),
        ("Rest if you cough.", "IF REST YOU COUGH", "another clause|meaning check"),
        ("Mosquitoes spread malaria.", "MALARIA SPREAD MOSQUITO", "swap their roles"),
        ("She helps him.", "HIM SHE HELP", "swap their roles"),
        ("Drink पानी daily.", "DAILY DRINK", "lost"),
    ],
)
def test_an_invalid_proposal_falls_back_with_its_reason(sentence, english, line, reason):
    by_rules = sentence(english)
    result = apply_proposal(by_rules, line)
    *others, problem = result.problems
    assert (result.words, tuple(others)) == (by_rules.words, by_rules.problems)
    assert (problem.code, problem.code.blocking) == (Code.FALLBACK, False)
    assert "llm" in problem.message
    assert any(each in problem.message for each in reason.split("|"))


def test_a_proposal_keeps_the_problems_of_the_english(sentence):
    by_rules = sentence("Do not lie down and eat.")
    result = apply_proposal(by_rules, format_glosses(by_rules))
    assert isinstance(result, ProposedSentence)
    assert result.problems == by_rules.doubts != ()


@pytest.mark.parametrize(("error", "reason"), [(InputError("Untrained."), "Untrained."), (KeyError(), "Key")])
def test_a_load_error_falls_back_to_the_rules(sentence, error, reason):
    def load():
        raise error

    (result,) = apply_proposals([sentence("Drink water.")], "trained", load)
    assert format_glosses(result) == "WATER DRINK"
    assert reason in result.problems[0].message
