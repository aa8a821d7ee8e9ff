import pytest

from sanketvaani.engine.documents.markdown import read_markdown
from sanketvaani.engine.documents.passages import find_passages
from sanketvaani.engine.language.glosser import Glosser

FOODS = ", ".join(["sweet milk", "cold rice", "fried fish"] * 80)


def _is_blocked(sentence):
    return any(
        problem.code == "meaning" and "part of a sentence" in problem.message for problem in sentence.problems
    )


@pytest.mark.parametrize(
    "text", [f"Do not give {FOODS} or aspirin.", f"Give {FOODS} only if a doctor agrees."], ids=["not", "if"]
)
def test_each_part_of_a_cut_sentence_is_a_meaning_problem(nlp, text):
    sentences = Glosser(nlp).gloss_text(f"Rest. {text} Drink water.")
    assert list(map(_is_blocked, sentences)) == [False, True, True, True, False]


def test_the_parts_of_a_long_prohibition_are_blocked_on_a_page(nlp, shared):
    text = (shared / "cases/inputs/long-prohibition.txt").read_text()
    passages = find_passages("Food", "", read_markdown(f"# Food\n\n{text}").body)
    sentences = Glosser(nlp).gloss_passages([(passage.wording, passage.lead_in) for passage in passages])
    assert list(map(_is_blocked, sentences)) == [False, True, True]
