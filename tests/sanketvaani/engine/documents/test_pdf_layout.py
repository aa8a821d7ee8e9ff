"""Reading order, tables, running heads and the choice of pages in a PDF."""

import pytest

from sanketvaani.engine.documents.page_ranges import format_page_ranges, parse_page_ranges
from sanketvaani.engine.documents.reading import read_document
from sanketvaani.errors import InputError
from tests.support.pdf_files import draw_table, draw_text, make_pdf, read_lines

DOSES = [["Age", "Dose"], ["1 year", "5 ml"], ["2 years", "10 ml"]]
DOSE_LINES = ["Table: ", "Headings: Age | Dose", "1 year | 5 ml", "2 years | 10 ml"]


def draw_medicine(x, top, name, size, dose, is_boxed, is_ruled):
    box = f"{x - 8} {top - 110} 250 135 re S " * is_boxed
    table = draw_table(x, top - 20, [["Age", "Dose"], ["1 year", dose]], 100, is_ruled=is_ruled)
    return box + draw_text(x, top, name, size, "bold") + table


@pytest.mark.parametrize("is_boxed", [True, False])
@pytest.mark.parametrize("is_ruled", [True, False])
def test_each_dose_stays_under_its_own_heading(is_boxed, is_ruled):
    content = draw_medicine(50, 600, "Zinc", 18, "5 ml", is_boxed, is_ruled)
    content += draw_medicine(300, 600, "Iron", 14, "2 ml", is_boxed, is_ruled)
    assert read_lines(make_pdf(content))[:2] == (
        [
            *["Heading 2: Zinc", "Table: ", "Headings: Age | Dose", "1 year | 5 ml"],
            *["Heading 2: Iron", "Table: ", "Headings: Age | Dose", "1 year | 2 ml"],
        ],
        [],
    )


@pytest.mark.parametrize("is_drawn_across", [True, False])
def test_three_columns_are_read_in_order(is_drawn_across):
    texts = [[f"give {column}{row} ml of it to them and" for row in range(5)] for column in (1, 2, 3)]
    positions = [(column, row) for column in range(3) for row in range(5)]
    if is_drawn_across:
        positions.sort(key=lambda position: position[1])
    content = "".join(draw_text(40 + 175 * x, 600 - 14 * y, texts[x][y]) for x, y in positions)
    assert read_lines(make_pdf(content))[0] == [" ".join(text for column in texts for text in column)]


@pytest.mark.parametrize("baseline", [620, 640])
def test_headings_drawn_in_one_line_stay_with_their_tables(baseline):
    content = draw_text(50, baseline, "Zinc", 14, "bold") + draw_text(320, baseline, "Iron", 14, "bold")
    content += draw_table(50, 610, DOSES, 100) + draw_table(320, 610, DOSES, 100)
    assert read_lines(make_pdf(content))[0] == [
        "Heading 2: Zinc",
        *DOSE_LINES,
        "Heading 2: Iron",
        *DOSE_LINES,
    ]


def test_tables_that_touch_are_flagged():
    content = draw_table(50, 610, DOSES, 100) + draw_table(250, 610, DOSES, 100)
    assert read_lines(make_pdf(content))[1] == ["Age Dose Age Dose"]


def test_first_row_of_doses_is_not_a_heading():
    content = draw_table(50, 600, [["Zinc", "Give 5 ml"], ["Iron", "Give 10 ml"]])
    assert read_lines(make_pdf(content))[0] == ["Table: ", "Zinc | Give 5 ml", "Iron | Give 10 ml"]


def test_table_with_other_headings_on_the_next_page_is_separate():
    pages = draw_table(50, 100, DOSES), draw_table(50, 780, [["Weight", "Tablets"], ["5 kg", "1"]])
    assert read_lines(make_pdf(*pages))[0] == [
        *DOSE_LINES,
        "Table: ",
        "Headings: Weight | Tablets",
        "5 kg | 1",
    ]


def test_values_drawn_after_their_labels_are_a_table():
    content = draw_text(50, 600, "Age\n1 year\n2 years") + draw_text(200, 600, "Dose\n5 ml\n10 ml")
    assert read_lines(make_pdf(content))[0] == DOSE_LINES


def test_row_with_a_gap_in_an_unruled_table_is_flagged():
    rows = [["Age", "Day", "Night"], ["1 year", "", "5 ml"], ["2 years", "5 ml", "10 ml"]]
    lines, flags, _ = read_lines(make_pdf(draw_table(50, 600, rows, is_ruled=False)))
    assert lines[2:] == ["1 year |  | 5 ml", "2 years | 5 ml | 10 ml"]
    assert flags == ["1 year 5 ml"]


def test_values_stacked_in_one_ruled_row_are_split_and_flagged():
    content = draw_table(50, 600, DOSES[:1]) + draw_table(
        50, 576, [["1 year\n2 years", "5 ml\n10 ml"]], height=40
    )
    assert read_lines(make_pdf(content))[:2] == (DOSE_LINES, ["5 ml", "10 ml"])


def test_merged_cell_is_repeated_in_each_row():
    content = draw_table(50, 600, [["Drug", "Age", "Dose"]]) + draw_table(50, 576, [["Zinc"]], height=48)
    content += draw_table(170, 576, DOSES[1:])
    assert read_lines(make_pdf(content))[0][2:] == ["Zinc | 1 year | 5 ml", "Zinc | 2 years | 10 ml"]


def test_table_with_no_outer_border():
    rules = "170 600 m 170 528 l 50 576 m 290 576 l 50 552 m 290 552 l S "
    assert read_lines(make_pdf(rules + draw_table(50, 600, DOSES, is_ruled=False)))[0] == DOSE_LINES


def test_table_with_shaded_rows():
    stripes = "0.8 g 50 576 240 24 re f 50 528 240 24 re f 0 g "
    assert read_lines(make_pdf(stripes + draw_table(50, 600, DOSES, is_ruled=False)))[0] == DOSE_LINES


def test_heading_separates_two_unruled_tables():
    tables = [draw_table(50, top, DOSES, is_ruled=False) for top in (600, 500)]
    content = draw_text(50, 510, "Iron", 14, "bold").join(tables)
    assert read_lines(make_pdf(content))[0] == [*DOSE_LINES, "Heading 2: Iron", *DOSE_LINES]


def test_rotated_heading_stays_in_its_cell():
    heading = "q 0 1 -1 0 200 552 cm " + draw_text(0, 0, "Dose", 10) + "Q "
    content = draw_table(50, 600, [["Age", ""]], height=50) + heading + draw_table(50, 550, DOSES[1:])
    assert read_lines(make_pdf(content))[0] == DOSE_LINES


def test_table_continues_on_the_next_page():
    pages = draw_table(50, 100, DOSES[:2]), draw_table(50, 780, [DOSES[0], DOSES[2]])
    assert read_lines(make_pdf(*pages))[:2] == (DOSE_LINES, [])


def test_wide_table_is_split_with_a_note_naming_its_page():
    table = draw_table(20, 600, [list("ABCDEFGHIJKLMNOPQRSTUVWX"), list(map(str, range(24)))], width=22)
    lines, _, notes = read_lines(make_pdf(draw_text(50, 600, "Rest."), table))
    assert (lines[0], lines[-1]) == ("Rest.", "0 | 20 | 21 | 22 | 23")
    assert "table on page 2 has more than 20 columns" in notes


def make_leaflet():
    texts = ["Wash your hands.", "If the fever lasts all day, give the child", "5 ml of syrup.", "Rest."]
    footers = [draw_text(50, 40, f"Fever leaflet {number + 200}", 9) for number in range(4)]
    return make_pdf(*(draw_text(50, 400, text) + footer for text, footer in zip(texts, footers, strict=True)))


def test_running_head_stays_out_of_a_sentence():
    assert read_lines(make_leaflet())[0][1] == "If the fever lasts all day, give the child 5 ml of syrup."


@pytest.mark.parametrize(
    ("pages", "expected"),
    [("4", ["Rest."]), (" 4, 1", ["Wash your hands.", "Rest."]), ("3-", ["5 ml of syrup.", "Rest."])],
)
def test_choice_of_pages(pages, expected):
    assert read_lines(make_leaflet(), pages)[0] == expected


def test_doses_at_the_edge_of_each_page_are_no_running_head():
    pages = [
        draw_text(50, 760, f"Give {number} tablets.") + draw_text(50, 400, "Rest.") for number in (1, 2, 3)
    ]
    assert read_lines(make_pdf(*pages))[0][::2] == ["Give 1 tablets.", "Give 2 tablets.", "Give 3 tablets."]


def test_printed_list_numbers_are_kept():
    content = draw_text(50, 600, "1. Wash.\n2. Dry.\n5. Rest.")
    assert read_lines(make_pdf(content))[0] == ["1. Wash.", "2. Dry.", "5. Rest."]


@pytest.mark.parametrize(
    ("pages", "message"),
    [("9", "no page 9.*1 to 4"), ("0-2", "no page 0"), ("3-2", "reversed"), ("two", "“two” is not a page")],
)
def test_bad_choice_of_pages(pages, message):
    with pytest.raises(InputError, match=message):
        parse_page_ranges(pages, 4)


def test_page_with_no_text_is_named():
    data = make_pdf(draw_text(50, 400, "Rest."), "q Q")
    assert "No text was found on page 2" in read_lines(data)[2]
    with pytest.raises(InputError, match="no text was found on page 2"):
        read_lines(data, "2")


def test_page_ranges_are_formatted():
    assert [format_page_ranges([7]), format_page_ranges([7, 2, 1, 3])] == ["page 7", "pages 1-3, 7"]


def test_pages_are_chosen_only_from_a_pdf():
    with pytest.raises(InputError, match="only from a PDF"):
        read_document(b"Rest.", "a.txt", pages="1")


def test_long_pdf_asks_for_a_choice_of_pages():
    data = make_pdf(*[draw_text(50, 400, "Rest.")] * 501)
    with pytest.raises(InputError, match=r"has 501 pages.*Choose fewer pages"):
        read_lines(data)
    assert read_lines(data, "501")[0] == ["Rest."]
