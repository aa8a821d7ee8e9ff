"""HTML and Markdown must read as a browser shows them."""

import pytest

from sanketvaani.engine.documents.reading import read_document
from sanketvaani.engine.documents.web_page import get_declared_encoding
from tests.support.word_files import get_flagged_texts, get_lines

WORD_ITEM = "<p style='mso-list:l0 level1'><![if !supportLists]>{}<![endif]>{}</p>"


def parse_document(text, name="a.html"):
    return read_document(text.encode(), name)


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Keep at 2<sup>0</sup>-8<sup>0</sup>C or 45<sup>o</sup>", "Keep at 2°-8°C or 45°"),
        ("Give 1<sup>1</sup>&frasl;<sub>2</sub> cups of H<sub>2</sub>O", "Give 1 1⁄2 cups of H2O"),
        ("Per m<span style='vertical-align: super'>2</span>", "Per m²"),
        ("Rest.<sup><a href='#note'>1,2</a></sup>", "Rest.[1,2]"),
        ("Give <span hidden>1</span><span style='DISPLAY: none'>0</span>5 ml", "Give 5 ml"),
        ("Give <span style='visibility:hidden'>1</span><b style='mso-hide:all'>0</b>5 ml", "Give 5 ml"),
        ("Give <span style='text-decoration:line-through'>1</span><s>0</s><ins>5</ins> ml", "Give 5 ml"),
        ("Give 50 <span style='font-family:Symbol;mso-ascii-font-family:Calibri'>m</span>g", "Give 50 µg"),
        ("If <font face='Symbol'>&sup3;</font> 2 or <u>&lt;</u> 5", "If ≥ 2 or ≤ 5"),
        ("Give 1<math> <mfrac> <mn>1</mn> <mn>2</mn> </mfrac> </math> cups", "Give 1 1/2 cups"),
        (
            "Give <math><semantics><msup><mn>10</mn><mn>3</mn></msup>"
            "<annotation>10^3</annotation></semantics></math>",
            "Give 10³",
        ),
        ("Give <ruby>5<rp>(</rp><rt>five</rt><rp>)</rp></ruby> ml", "Give 5 (five) ml"),
        ("Give 2*5 or 3*5", "Give 2*5 or 3*5"),
    ],
)
def test_clear_text_is_read_without_a_flag(source, expected, name):
    document = parse_document(source, name)
    assert (get_lines(document), get_flagged_texts(document)) == ([expected], [])


@pytest.mark.parametrize(
    ("source", "name", "expected", "flagged"),
    [
        ("Give 5<sup>2</sup> ml", "a.html", ["Give 5² ml"], ["5²"]),
        ("Give 5[^1] ml\n\n[^1]: Daily", "a.md", ["Give 5[1] ml", "[1] Daily"], ["5[1]"]),
        ("<img src=a>Give <img src=half.gif> tablet", "a.html", ["Give [picture] tablet"], ["[picture]"]),
        (
            "<table><tr style='font-family:\"DevLys 010\"'><th>mez<th>5</table>",
            "a.html",
            ["[Hindi text] | 5"],
            ["[Hindi text]"],
        ),
        ("cPps dks fnu esa nks ckj nok nsa", "a.txt", ["[Hindi text]"], ["[Hindi text]"]),
    ],
)
def test_doubtful_text_is_flagged_in_place(source, name, expected, flagged):
    document = parse_document(source, name)
    assert (get_lines(document), get_flagged_texts(document)) == (expected, flagged)


def test_style_sheets_apply_and_closed_panels_stay():
    document = parse_document(
        """<style><!-- /* { */ p > .old, .wide {display:none} span.c3 {vertical-align:super}
        body {display:none} div .old {display:none} #now {display:inline}
        @media (min-width:9em) {.wide {display:block}}
        @media print {.c3 {display:none}} --></style>
        <p>Give <b class=old>10</b><b class=old id=now>5</b> ml per m<span class=c3>2</span>
        <p class=wide>Rest.</p><i class=old>Drink.</i>
        <button aria-expanded=false aria-controls=more>More</button><div id=more hidden>Call 108.</div>"""
    )
    assert get_lines(document) == ["Give 5 ml per m²", "Rest.", "Drink. More", "Call 108."]
    assert document.notes == ["Left out hidden text: “10”."]


@pytest.mark.parametrize(
    ("source", "name", "expected"),
    [
        ("<ol start=' 4'><li hidden>a<li>b<li>c</ol>", "a.html", ["4. b", "5. c"]),
        ("<ol><li><del>a</del><li>b<li value=7><p>c</ol>", "a.html", ["• 2. b", "• 7. c"]),
        (
            "<ol reversed><li>a<li>b</ol><ol type=i start=4><li>c</ol>",
            "a.html",
            ["• 2. a", "• 1. b", "• (iv) c"],
        ),
        (WORD_ITEM.format("3.", "a") + WORD_ITEM.format("Day 4", "b"), "a.html", ["3. a", "• Day 4 b"]),
        ("3. a\n4. b\n\nThen\n\n1. c\n1. d", "a.md", ["3. a", "4. b", "Then", "1. c", "2. d"]),
        ("1. a\n3. b", "a.txt", ["• 1. a", "• 3. b"]),
    ],
)
def test_list_numbers(source, name, expected):
    assert get_lines(parse_document(source, name)) == expected


def test_hidden_and_struck_cells_do_not_shift_the_others():
    document = parse_document(
        "<table><tr><th>Age<th hidden>Id<th>Old<th>New<tr hidden><td>1<td>2<td>3"
        "<tr><td rowspan=0>2 y<td hidden>7<td style='text-decoration:line-through'>9 ml<td>5 ml"
        "<tr><td>3 ml<td>4 ml</table>"
    )
    assert get_lines(document) == ["Age: 2 y | New: 5 ml", "Age: 2 y | Old: 3 ml | New: 4 ml"]


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_a_wide_table_is_split_and_keeps_every_cell(name):
    head, row = ["Drug", *(f"D{n}" for n in range(1, 31))], ["Zinc", *(f"{n} mg" for n in range(1, 31))]
    source = {
        "a.html": f"<table><tr><th>{'<th>'.join(head)}<tr><td>{'<td>'.join(row)}</table>Rest.",
        "a.md": f"{'|'.join(head)}\n{'|'.join('-' * 31)}\n{'|'.join(row)}\n\nRest.",
    }[name]
    document = parse_document(source, name)
    first, second, last = get_lines(document)
    assert [*first.split(" | "), *second.split(" | ")[1:]] == [
        f"{a}: {b}" for a, b in zip(head, row, strict=True)
    ]
    assert (second.split(" | ")[0], last) == ("Drug: Zinc", "Rest.")
    assert get_flagged_texts(document)[0].startswith("Zinc 20 mg")
    assert "31 columns" in document.notes[0]


def test_a_table_too_large_to_split_is_left_out_with_a_flag():
    document = parse_document(f"<table><tr>{'<th>a' * 5000}{'<tr><td>b<td>c' * 9}</table>Rest.")
    assert (get_lines(document), get_flagged_texts(document)) == (["[table]", "Rest."], ["[table]"])


def test_notes_are_limited_per_kind():
    pictures = "".join(f"<p><img src={n}.png>" for n in range(100))
    struck = "".join(f"<p>a <del>dose {n}</del>" for n in range(100))
    notes = parse_document(f"{pictures}{struck}<table><tr><td>Age<td>Dose<tr><td>1<td>2</table>").notes
    assert "Check a table: its first row, “Age | Dose”, was taken as column headings." in notes
    assert [sum(kind in note for note in notes) for kind in ("a picture", "struck", "90 more")] == [10, 10, 2]


def test_a_meta_tag_names_the_encoding_of_a_saved_page():
    page = '<meta http-equiv=Content-Type content="text/html; charset=windows-1252">38°C'
    assert [get_declared_encoding(page.encode(name)) for name in ("cp1252", "utf-8")] == ["windows-1252", ""]
