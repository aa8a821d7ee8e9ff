"""Flags on uncertain text, from a body's runs to its passages and markup."""

import pytest

from sanketvaani.engine.documents.body import clean_body
from sanketvaani.engine.documents.document import build_document
from sanketvaani.engine.documents.passages import find_passages
from sanketvaani.engine.documents.runs import MAX_REASON_LENGTH, clean_runs
from sanketvaani.engine.documents.uncertainty import Flag, find_flags
from sanketvaani.errors import InputError


def make_flagged_run(text, reason="Check it."):
    return {"text": text, "uncertain": reason}


def get_reasons(*blocks):
    passages = find_passages("Title", "", clean_body(list(blocks)))
    return {passage.text: list(passage.uncertain) for passage in passages if passage.uncertain}


def test_cleaning_keeps_a_flag_and_bounds_its_reason():
    runs = clean_runs(["Tilt to ", make_flagged_run("450", " A  raised\0 zero. "), make_flagged_run("!", "")])
    assert runs == [{"text": "Tilt to "}, make_flagged_run("450", "A raised zero."), {"text": "!"}]
    runs = clean_runs([make_flagged_run("450", "long " * 1000)])
    assert len(runs[0]["uncertain"]) <= MAX_REASON_LENGTH
    assert clean_runs(runs) == runs
    with pytest.raises(InputError, match="“uncertain” must be a string"):
        clean_runs([make_flagged_run("450", True)])


def test_only_the_sentences_that_a_flag_overlaps_take_its_reason():
    text = [
        "Sit. Tilt to ",
        make_flagged_run("450. Wait", "A"),
        " here. Rest. ",
        make_flagged_run("Go.", "B"),
    ]
    assert get_reasons({"type": "paragraph", "text": text}) == {
        "Tilt to 450.": ["A"],
        "Wait here.": ["A"],
        "Go.": ["B"],
    }


def test_list_items_take_the_flag_of_their_lead_in():
    heading = {"type": "heading", "text": [make_flagged_run("Do not:", "A")]}
    nested = {"type": "list", "items": [[make_flagged_run("spit", "B")]]}
    items = {"type": "list", "items": ["smoke", {"text": "chew", "children": [nested]}]}
    assert get_reasons(heading, items, {"type": "paragraph", "text": "Rest."}) == {
        "Do not:": ["A"],
        "smoke": ["A"],
        "chew": ["A"],
        "spit": ["B", "A"],
    }


def test_table_rows_take_the_flags_of_their_cells_and_headers():
    rows = [["1 year", "5 ml"], ["2 years", ""], [[make_flagged_run("3 years", "B")], ""]]
    table = {"type": "table", "head": ["Age", [make_flagged_run("Dose", "A")]], "rows": rows}
    assert get_reasons(table) == {"1 year | 5 ml": ["A"], "3 years": ["B"]}


def test_a_flag_on_text_with_no_word_goes_to_the_previous_passage():
    paragraphs = [{"type": "paragraph", "text": text} for text in ("Fever.", [make_flagged_run("≥")], "38.")]
    assert get_reasons(*paragraphs) == {"Fever.": ["Check it."]}


def test_adjacent_runs_and_cells_with_one_reason_are_one_flag():
    text = [make_flagged_run("5") | {"bold": True}, make_flagged_run(" ml"), " or ", make_flagged_run("7")]
    table = {"type": "table", "rows": [[[make_flagged_run("a")], [make_flagged_run("b")]]]}
    assert find_flags(clean_body([{"type": "paragraph", "text": text}, table])) == [
        Flag(text, "Check it.") for text in ("5 ml", "7", "a b")
    ]


def test_a_flagged_heading_that_becomes_the_title_keeps_its_flag_in_the_body():
    heading = {"type": "heading", "level": 1, "text": [{"text": "Tilt to "}, make_flagged_run("450")]}
    document = build_document([heading], [])
    (flag,) = find_flags(document.body)
    assert (document.title, flag.text) == ("Tilt to 450", "450")
    assert flag.reason.startswith("The title was copied") and flag.reason.endswith("Check it.")
