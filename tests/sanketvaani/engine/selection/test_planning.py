import math
import random
import string
from dataclasses import replace
from itertools import count, pairwise, product

import pytest

from sanketvaani.engine.language.glosser import Glosser
from sanketvaani.engine.language.records import Word
from sanketvaani.engine.selection.lexicon import Role, Sense, Signer, Take
from sanketvaani.engine.selection.numbers import get_possible_parts, split_number
from sanketvaani.engine.selection.options import Option
from sanketvaani.engine.selection.plan import Source
from sanketvaani.engine.selection.planner import plan_sentences
from sanketvaani.engine.selection.takes import (
    _HAND_TRAVEL_COST,
    _OTHER_SIGNER_COST,
    _PREFERRED_COST,
    _REAL_JOIN_COST,
    _SIGNER_CHANGE_COST,
    choose_takes,
)

A, B = Signer(1, "A"), Signer(2, "B")
ids = count(1)


class Lexicon:
    """A fake lexicon that has the alphabet by signer A, and a fixed fit for each sense."""

    def __init__(self, letters=string.ascii_uppercase):
        self.known, self.fit, self.asked = {}, {}, []
        for letter in letters:
            self.add(letter, role=Role.LETTER, label="letter")

    def add(self, gloss, *signers, role=Role.WORD, label="", part="", fit=None, hands=(0.0,), recorded=True):
        takes = tuple(
            Take(next(ids), f"{gloss}{hand}", gloss, label, role, signer, (hand,), (hand,), True, True)
            for signer in signers or (A,)
            for hand in hands
        )
        sense = Sense(next(ids), gloss, label, part, fit is not None, takes if recorded else ())
        self.known.setdefault(gloss, []).append(sense)
        self.fit[sense.id] = fit
        return self

    def get_senses(self, keys):
        return {key: self.known[key] for key in keys if key in self.known}

    def compute_fits(self, questions):
        self.asked += [text[start:end] for (text, (start, end)), _ in questions]
        return [[self.fit[sense.id] for sense in senses] for _, senses in questions]


@pytest.fixture
def plan(nlp):
    def plan(text, lexicon):
        plans = plan_sentences(Glosser(nlp).gloss_text(text), lexicon)
        tokens = {token.word.gloss: token for plan in plans for token in plan.tokens}
        return tokens, [problem.code.value for plan in plans for problem in plan.problems]

    return plan


def get_take_glosses(token):
    return [take.gloss for take in token.takes]


def test_a_word_is_signed_by_its_lemma_and_the_rest_is_spelled(plan):
    tokens, problems = plan("Wash the tablets.", Lexicon().add("TABLET"))
    assert (tokens["TABLET"].source, get_take_glosses(tokens["TABLET"])) == ("sign", ["TABLET"])
    assert (tokens["WASH"].source, get_take_glosses(tokens["WASH"])) == ("spelled", list("WASH"))
    assert problems == ["spelled"]


def test_a_letter_never_signs_a_word_nor_a_word_a_letter(plan):
    assert plan("I sleep.", Lexicon())[0]["I"].source == "spelled"
    tokens, _ = plan("I sit.", Lexicon().add("I"))
    assert tokens["I"].takes[0].role is Role.WORD
    assert {take.role for take in tokens["SIT"].takes} == {Role.LETTER}


@pytest.mark.parametrize("part", ["name", ""])
def test_the_month_may_never_signs_the_modal(plan, part):
    lexicon = Lexicon().add("MAY", part=part)
    assert plan("You may go.", lexicon)[0]["MAY"].source == "spelled"
    assert plan("School closes in May.", lexicon)[0]["MAY"].source == "sign"


@pytest.mark.parametrize(("part", "has_problem"), [("", True), ("noun", False)])
def test_a_clip_that_may_be_the_modal_signs_the_noun_only_with_a_problem(plan, part, has_problem):
    _, problems = plan("Open the can.", Lexicon().add("CAN", part=part))
    assert ("sense" in problems) == has_problem


def test_the_best_fitting_sense_wins_even_from_another_signer(plan):
    lexicon = Lexicon().add("COLD", A, label="weather", fit=0.5).add("COLD", B, label="illness", fit=0.6)
    tokens, problems = plan("She has a cold.", lexicon)
    assert tokens["COLD"].takes[0].sense == "illness"
    assert lexicon.asked == ["cold"]
    assert "signer-change" in problems and "sense" not in problems


def test_a_near_tie_between_senses_is_a_problem(plan):
    lexicon = Lexicon().add("COLD", label="weather", fit=0.6).add("COLD", label="illness", fit=0.605)
    assert "sense" in plan("She has a cold.", lexicon)[1]


def test_a_sense_with_no_example_is_used_only_if_it_is_the_only_one(plan):
    sole = Lexicon().add("BANK", label="river")
    assert plan("Find a bank.", sole)[0]["BANK"].source == "sign"
    assert not sole.asked
    tokens, problems = plan("Find a bank.", sole.add("BANK", label="money"))
    assert tokens["BANK"].source == "spelled" and "sense" in problems
    tokens, problems = plan("Find a bank.", sole.add("BANK", label="blood", fit=0.7))
    assert tokens["BANK"].takes[0].sense == "blood" and "sense" in problems


def test_a_word_is_spelled_when_the_sense_it_means_has_no_clip(plan):
    lexicon = Lexicon().add("COLD", label="weather", fit=0.4)
    lexicon.add("COLD", label="illness", fit=0.7, recorded=False)
    assert plan("She has a cold.", lexicon)[0]["COLD"].source == "spelled"


def test_a_text_prefers_the_signer_with_the_most_words(plan):
    lexicon = Lexicon("").add("CHILD", A, B).add("READ", B).add("BOOK", A, B).add("SLEEP", A, B)
    tokens, problems = plan("The child reads a book. Sleep.", lexicon)
    assert {take.signer for token in tokens.values() for take in token.takes} == {B}
    assert problems == []


def test_takes_are_chosen_for_the_whole_sentence(plan):
    # By itself the first word's take is a toss-up; only the last word's hands decide it.
    lexicon = Lexicon().add("CHILD", hands=(0.0, 1.0)).add("BOOK", hands=(0.0, 1.0)).add("READ", hands=(1.0,))
    tokens, _ = plan("The child reads a book.", lexicon)
    assert [token.takes[0].key for token in tokens.values()] == ["CHILD1.0", "BOOK1.0", "READ1.0"]


def test_a_word_or_number_with_a_missing_part_is_omitted_entirely(plan):
    lexicon = Lexicon("CAL").add("1", role=Role.NUMBER).add("8", role=Role.NUMBER)
    tokens, problems = plan("Call 108 now.", lexicon)
    assert [(tokens[gloss].source, tokens[gloss].takes) for gloss in ("108", "NOW")] == [("missing", ())] * 2
    assert problems.count("missing") == 2


def test_another_script_is_missing_and_a_spelled_negator_blocks(plan):
    tokens, problems = plan("Do not drink पानी.", Lexicon())
    assert [token.source for token in tokens.values()].count("missing") == 1
    assert {"missing", "critical-spelled"} <= set(problems)


def test_a_decimal_point_is_spelled_where_it_has_no_sign(plan):
    lexicon = Lexicon().add("2", role=Role.NUMBER).add("5", role=Role.NUMBER)
    assert get_take_glosses(plan("Give 2.5 ml.", lexicon)[0]["2.5"]) == ["2", *"POINT", "5"]
    assert get_take_glosses(plan("Give 2.5 ml.", lexicon.add("POINT"))[0]["2.5"]) == ["2", "POINT", "5"]


@pytest.mark.parametrize(
    ("number", "parts"),
    [
        ("10", "10"),
        ("24", "2 4"),
        ("108", "1 HUNDRED 8"),
        ("110", "1 HUNDRED 10"),
        ("500", "500"),
        ("2.05", "2 POINT 0 5"),
        ("0.5", "0 POINT 5"),
        ("200020", "2 LAKH 20"),
        ("250000", "2 5 0 0 0 0"),  # there is no THOUSAND
    ],
)
def test_numbers_are_made_of_the_signs_there_are(number, parts):
    recorded = {*string.digits, "10", "20", "500", "HUNDRED", "LAKH"} & get_possible_parts(number)
    assert split_number(number, recorded) == parts.split()


def add_take_variants(lexicon, gloss, *changes):
    """Replace the only take of `gloss` with one copy for each of `changes`, whose key is its index."""
    (sense,) = lexicon.known[gloss]
    takes = (sense.takes[0]._replace(clip=next(ids), key=n, **change) for n, change in enumerate(changes))
    lexicon.known[gloss] = [replace(sense, takes=tuple(takes))]
    return lexicon


def test_the_preferred_take_and_the_pages_region_win(nlp):
    lexicon = add_take_variants(
        Lexicon().add("WATER"), "WATER", {}, {"preferred": True}, {"region": 7, "signer": B}
    )
    sentences = Glosser(nlp).gloss_text("Water.")
    chosen = [plan_sentences(sentences, lexicon, A, region=r)[0].tokens[0].takes[0].key for r in (None, 3, 7)]
    assert chosen == [1, 1, 2]


def test_facial_grammar_is_used_where_the_clause_needs_it_and_nowhere_else(plan):
    lexicon = add_take_variants(
        Lexicon().add("DRINK"), "DRINK", {"face": "negation"}, {"face": "question"}, {}
    )
    texts = ["Do not drink.", "Do you drink?", "Drink.", "If you are not well, drink."]
    assert [plan(text, lexicon)[0]["DRINK"].takes[0].key for text in texts] == [0, 1, 2, 2]
    assert "meaning" in plan("Drink.", add_take_variants(lexicon, "DRINK", {"face": "negation"}))[1]


def test_viterbi_search_matches_exhaustive_search():
    rng = random.Random(0)

    def compute_cost(path):
        total = sum(
            _OTHER_SIGNER_COST * (take.signer != A) + _PREFERRED_COST * take.preferred for take in path
        )
        for first, second in pairwise(path):
            travel = _HAND_TRAVEL_COST * math.dist(first.exit, second.entry)
            join = travel if first.signer == second.signer else _SIGNER_CHANGE_COST
            total += _REAL_JOIN_COST if second.previous == first.clip else join
        return total

    def make_take(clip):
        hands = [(rng.uniform(0, 9),) for _ in range(2)]
        signer, previous = rng.choice([A, B, Signer(3, "C")]), rng.randrange(20)
        preferred = rng.random() < 0.3
        return Take(clip, "", "X", "", Role.WORD, signer, *hands, True, True, preferred, previous=previous)

    for _ in range(50):
        slots = [[make_take(4 * index + n) for n in range(4)] for index in range(4)]
        options = [Option(Word("X", (0, 1)), Source.SIGN, ([(t, 0.0) for t in slot],)) for slot in slots]
        chosen = tuple(only for (only,) in choose_takes(options, [set()] * 4, A, None))
        assert chosen == min(product(*slots), key=compute_cost)
