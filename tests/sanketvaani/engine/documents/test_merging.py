"""Three-way merges of page bodies."""

import pytest

from sanketvaani.engine.documents.body import clean_body
from sanketvaani.engine.documents.diff import format_body_lines
from sanketvaani.engine.documents.merging import Merger
from tests.support.page_bodies import TABLE, parse_body


def merge_texts(*texts):
    merger = Merger()
    body = clean_body(merger.merge_bodies(*map(parse_body, texts)))
    return list(format_body_lines(body)), [(conflict.theirs, conflict.mine) for conflict in merger.conflicts]


CLEAN_MERGES = {
    "adjacent paragraphs": (
        "Give 5 ml. / Wait a day.",
        "Give 7 ml. / Wait a day.",
        "Give 5 ml. / Wait a week.",
        "Give 7 ml. / Wait a week.",
    ),
    "an insertion beside an edit": (
        "Give 5 ml.",
        "Shake the bottle. / Give 6 ml.",
        "Give 5 ml. / Rest.",
        "Shake the bottle. / Give 6 ml. / Rest.",
    ),
    "a deletion beside an edit": ("Rest. / Give 5 ml.", "Give 5 ml.", "Rest. / Give 7 ml.", "Give 7 ml."),
    "the same insertion": ("Rest.", "Rest. / Eat.", "Rest. / Eat. / Sleep.", "Rest. / Eat. / Sleep."),
    "list items": (
        "- eat\n- drink",
        "- eat rice\n- drink",
        "- eat\n- drink\n- rest",
        "- eat rice\n- drink\n- rest",
    ),
    "a split list": (
        "- eat\n- drink",
        "- eat / Then: / - drink",
        "- eat\n- drink milk",
        "- eat / Then: / - drink milk",
    ),
    "nesting and text": ("- eat\n- rice", "- eat\n  - rice", "- eat\n- rice daily", "- eat\n  - rice daily"),
    "table rows": (
        TABLE,
        TABLE.replace("5 ml", "6 ml").replace("Dose", "Amount"),
        TABLE.replace("7 ml", "8 ml") + "| 3 years | 9 ml |",
        TABLE.replace("5 ml", "6 ml").replace("Dose", "Amount").replace("7 ml", "8 ml")
        + "| 3 years | 9 ml |",
    ),
    "a move and an edit": (
        "Give 5 ml. / Rest. / Eat.",
        "Rest. / Eat. / Give 5 ml.",
        "Give 7 ml. / Rest. / Eat.",
        "Rest. / Eat. / Give 7 ml.",
    ),
    "two moves": ("A. / B. / C. / D.", "B. / A. / C. / D.", "A. / B. / D. / C.", "B. / A. / D. / C."),
    "a dose stays under its heading": (
        "## Zinc / Crush it.",
        "## Zinc / Crush it. / ## Iron / Give daily.",
        "## Zinc / Crush it. / Give daily.",
        "## Zinc / Crush it. / Give daily. / ## Iron / Give daily.",
    ),
    "an item stays out of a prohibition": (
        "- rest",
        "- rest / Do not: / - smoke",
        "- rest\n- drink",
        "- rest\n- drink / Do not: / - smoke",
    ),
    "a new section does not take a moved paragraph": (
        "## Zinc / A. / B. / C.",
        "## Zinc / C. / A. / B.",
        "## Zinc / A. / B. / C. / ## Iron / D.",
        "## Zinc / C. / A. / B. / ## Iron / D.",
    ),
    "a paragraph moves with its section": (
        "## Zinc / A. / ## Iron / B.",
        "## Iron / B. / ## Zinc / A.",
        "## Zinc / A. / Give 5 ml. / ## Iron / B.",
        "## Iron / B. / ## Zinc / A. / Give 5 ml.",
    ),
}


@pytest.mark.parametrize("name", CLEAN_MERGES)
def test_edits_to_different_blocks_merge_in_either_order(name):
    base, first, second, expected = CLEAN_MERGES[name]
    expected_lines = list(format_body_lines(parse_body(expected)))
    assert merge_texts(base, first, second) == (expected_lines, [])
    assert merge_texts(base, second, first) == (expected_lines, [])


def test_a_conflict_keeps_my_block_and_their_other_edits():
    assert merge_texts("Give 5 ml. / Rest.", "Give 6 ml. / Rest well.", "Give 7 ml. / Rest.") == (
        ["Give 7 ml.", "Rest well."],
        [(["Give 6 ml."], ["Give 7 ml."])],
    )


def test_two_rewrites_of_one_paragraph_conflict():
    assert merge_texts("Give 5 ml.", "Ask a nurse.", "Two spoons") == (
        ["Two spoons"],
        [(["Ask a nurse."], ["Two spoons"])],
    )


def test_a_deletion_conflicts_with_an_edit():
    assert merge_texts("Rest. / Give 5 ml.", "Rest. / Give 6 ml.", "Rest.") == (
        ["Rest."],
        [(["Give 6 ml."], [])],
    )


def test_text_under_a_deleted_heading_does_not_join_the_previous_section():
    base, deleted, extended = "## Zinc / A. / ## Iron", "## Zinc / A.", "## Zinc / A. / ## Iron / Give 5 ml."
    assert merge_texts(base, deleted, extended) == (
        list(format_body_lines(parse_body(extended))),
        [([], ["Heading 2: Iron"])],
    )
    assert merge_texts(base, extended, deleted) == (["Heading 2: Zinc", "A."], [(["Give 5 ml."], [])])


def test_an_item_keeps_its_deleted_lead_in():
    lines, conflicts = merge_texts("Rest. / Do not: / - smoke", "Rest.", "Rest. / Do not: / - smoke\n- drive")
    assert (lines, conflicts) == (["Rest.", "Do not:", "• drive"], [([], ["Do not:"])])


@pytest.mark.parametrize(
    ("base", "theirs", "mine"),
    [
        ("Shake it well. Give 5 ml.", "Shake it well. / Give 5 ml.", "Shake it well. Give 7 ml."),
        ("Shake it well. / Give 5 ml.", "Shake it well. Give 5 ml.", "Shake it well. / Give 7 ml."),
    ],
)
def test_saving_over_a_split_or_a_join_does_not_keep_the_old_dose(base, theirs, mine):
    lines, conflicts = merge_texts(base, theirs, mine)
    assert (lines, len(conflicts)) == (list(format_body_lines(parse_body(mine))), 2)


def test_a_new_row_conflicts_with_swapped_columns():
    swapped = "| Dose | Age |\n|---|---|\n| 5 ml | 1 year |\n| 7 ml | 2 years |"
    lines, conflicts = merge_texts(TABLE, swapped, TABLE + "| 3 years | 9 ml |")
    assert (lines[1], lines[-1], len(conflicts)) == ("Headings: Age | Dose", "3 years | 9 ml", 1)


def test_two_orders_of_the_same_blocks_conflict():
    assert merge_texts("A. / B. / C.", "B. / A. / C.", "C. / B. / A.") == (
        ["C.", "B.", "A."],
        [(["B.", "A.", "C."], ["C.", "B.", "A."])],
    )
