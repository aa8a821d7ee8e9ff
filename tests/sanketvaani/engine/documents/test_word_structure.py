"""A Word file's list numbers and table cells must keep their positions."""

import pytest

from sanketvaani.engine.documents.passages import find_passages
from tests.support import crafted_files
from tests.support.word_files import get_flagged_texts, get_lines, make_docx, read_in_process
from tests.support.word_files import make_paragraph as paragraph
from tests.support.word_files import make_run as run


def make_level(index, number_format, text, start=1, extra=""):
    values = {"start": start, "numFmt": number_format, "lvlText": text}
    properties = "".join(f'<w:{name} w:val="{value}"/>' for name, value in values.items())
    return f'<w:lvl w:ilvl="{index}">{properties}{extra}</w:lvl>'


DEFINITIONS = {
    1: make_level(0, "decimal", "%1.")
    + make_level(1, "lowerLetter", "%2)")
    + make_level(2, "decimal", "%1.%3"),
    2: make_level(0, "decimal", "Day %1:", start=3),
    3: make_level(0, "bullet", "\uf0b7", extra='<w:pPr><w:ind w:left="1080"/></w:pPr>'),
    4: make_level(0, "bullet", "\uf0fb", extra='<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr>'),
    5: make_level(0, "upperRoman", "%1.", start=4),
}
NUMBERING = "".join(
    f'<w:abstractNum w:abstractNumId="{number}">{levels}</w:abstractNum>'
    f'<w:num w:numId="{number}"><w:abstractNumId w:val="{number}"/></w:num>'
    for number, levels in DEFINITIONS.items()
) + (
    '<w:num w:numId="9"><w:abstractNumId w:val="1"/>'
    '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
)


@pytest.fixture
def read(monkeypatch):
    def read_body(*blocks, **parts):
        data = make_docx("".join(blocks), numbering=NUMBERING, **parts)
        return read_in_process(monkeypatch, data, lambda picture: 1)

    return read_body


def make_item(list_id, *pieces, level=0, properties=""):
    numbering = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return paragraph(*pieces, properties=numbering + properties)


def make_cell(content="", properties="", span=1):
    blocks = content if content.startswith("<") else paragraph(content)
    return f'<w:tc><w:tcPr><w:gridSpan w:val="{span}"/>{properties}</w:tcPr>{blocks}</w:tc>'


def make_table(*rows, properties=""):
    """Each row is a list of XML elements, or of the texts of plain cells."""
    written = ("".join(cell if cell.startswith("<") else make_cell(cell) for cell in row) for row in rows)
    return f"<w:tbl>{properties}{''.join(f'<w:tr>{row}</w:tr>' for row in written)}</w:tbl>"


def test_numbers_continue_restart_and_keep_their_words(read):
    document = read(
        *[make_item(1, "Wash"), make_item(1, "Rub", level=1), make_item(1, "Rinse", level=1)],
        *[
            paragraph("Then:"),
            make_item(1, "Dry"),
            make_item(1, "Wait", level=1),
            make_item(1, "Go", level=2),
        ],
        *[make_item(9, "Again"), make_item(0, "Plain"), make_item(2, "5 ml"), make_item(2, "10 ml")],
        make_item(5, "Care", properties='<w:pStyle w:val="Heading2"/>'),
    )
    assert get_lines(document) == [
        *["1. Wash", "  • (a) Rub", "  • (b) Rinse", "Then:", "2. Dry", "  • (a) Wait", "    • 2.1 Go"],
        *["1. Again", "Plain", "• Day 3: 5 ml", "• Day 4: 10 ml", "IV. Care"],
    ]


def test_hidden_and_deleted_items_take_no_number(read):
    document = read(
        make_item(1, "Wash"),
        make_item(1, run("Old", "<w:vanish/>"), properties="<w:rPr><w:vanish/></w:rPr>"),
        make_item(1, f"<w:del>{run('Older')}</w:del>", properties="<w:rPr><w:del/></w:rPr>"),
        make_item(1, "Dry"),
    )
    assert get_lines(document) == ["1. Wash", "2. Dry"]


def test_a_prohibition_reaches_every_item(read):
    picture = '<w:r><w:drawing><wp:anchor><a:blip r:embed="p"/></wp:anchor></w:drawing></w:r>'
    document = read(
        *[paragraph("Do not:"), make_item(1, "smoke", picture), make_item(1, run("run", "<w:strike/>"))],
        *[make_item(1, "give aspirin"), paragraph("Also")],
        *[make_item(9, "Never:"), make_item(3, "shout"), paragraph("And"), make_item(4, "Honey")],
        related=f'<Relationship Id="p" Type="{crafted_files.RELATED}/image" Target="media/a.png"/>',
    )
    assert [(p.text, p.lead_in) for p in find_passages("", "", document.body) if p.lead_in] == [
        *[("1. smoke", "Do not:"), ("3. give aspirin", "Do not:"), ("shout", "Never:")]
    ]
    assert get_lines(document)[-1] == "• ✗ Honey"


def test_merged_cells_stay_under_their_headings(read):
    restart, merged = make_cell("Age", '<w:vMerge w:val="restart"/>'), make_cell("", "<w:vMerge/>")
    table = make_table(
        [make_cell("Paracetamol", span=3)],
        [restart, make_cell("Dose", '<w:hMerge w:val="restart"/>'), make_cell("", "<w:hMerge/>")],
        [merged, "Day", "Night"],
        [restart.replace("Age", "Under 2"), "5 ml", "2 ml"],
        ["<w:trPr><w:del/></w:trPr>", "Over 2", "9 ml", "9 ml"],
        [merged, make_cell("1 drop", span=2)],
        [
            '<w:trPr><w:gridBefore w:val="2"/></w:trPr>',
            f"<w:sdt><w:sdtContent>{make_cell('3 ml')}</w:sdtContent></w:sdt>",
        ],
    )
    document = read(table)
    assert get_lines(document) == [
        "Paracetamol",
        "Age: Under 2 | Dose Day: 5 ml | Dose Night: 2 ml",
        "Age: Under 2 | Dose Day: 1 drop | Dose Night: 1 drop",
        "Dose Night: 3 ml",
    ]
    assert get_flagged_texts(document) == []


@pytest.mark.parametrize(
    ("middle_width", "expected", "flagged"),
    [(40, "Age: Under 2 | Dose: 5 ml", []), (900, "Age: Under 2 | Age: 5 ml | Dose: 5 ml", ["5 ml 5 ml"])],
)
def test_rows_whose_borders_differ(read, middle_width, expected, flagged):
    columns = "".join(f'<w:gridCol w:w="{width}"/>' for width in (2000, middle_width, 2000))
    rows = [make_cell("Age", span=2), "Dose"], ["Under 2", make_cell("5 ml", span=2)]
    document = read(make_table(*rows, properties=f"<w:tblGrid>{columns}</w:tblGrid>"))
    assert (get_lines(document), get_flagged_texts(document)) == ([expected], flagged)


def test_cells_keep_their_numbers_and_stacked_lines_are_flagged(read):
    ages, doses = (
        make_cell(paragraph(top) + paragraph(bottom)) for top, bottom in (("2 y", "5 y"), ("1", "1/2"))
    )
    serial = make_cell(make_item(1))
    steps = make_cell(make_item(9, "Shake") + make_item(9, "Pour"))
    document = read(make_table(["No", "Age", "Tablets"], [serial, ages, doses], [serial, "Any", steps]))
    assert get_lines(document) == [
        *["No: 1. | Age: 2 y 5 y | Tablets: 1; 1/2", "No: 2. | Age: Any | Tablets: 1. Shake; 2. Pour"]
    ]
    assert get_flagged_texts(document) == ["2 y 5 y 1; 1/2"]


def test_a_table_style_hides_a_row(read):
    condition = '<w:tblStylePr w:type="lastRow"><w:rPr><w:vanish/></w:rPr></w:tblStylePr>'
    properties = '<w:tblPr><w:tblStyle w:val="T"/><w:tblLook w:val="0060"/></w:tblPr>'
    table = make_table(["Age", "Dose"], ["Under 2", "5 ml"], ["Over 2", "50 ml"], properties=properties)
    document = read(table, styles=f'<w:style w:type="table" w:styleId="T">{condition}</w:style>')
    assert get_lines(document) == ["Age: Under 2 | Dose: 5 ml"]


def test_a_table_within_a_table_is_flagged(read):
    inner = make_cell(make_table(["Day", "Night"], ["5 ml", "2 ml"]) + paragraph())
    document = read(make_table(["Age", "Dose"], ["Under 2", inner]))
    assert get_lines(document) == ["Age", "Dose", "Under 2", "Day: 5 ml | Night: 2 ml"]
    assert "Under 2" in get_flagged_texts(document)


def test_a_wide_table_does_not_refuse_the_document(read):
    rows = ["Drug", *(f"{chr(65 + n)}{chr(97 + n)}" for n in range(24))], ["Zinc", *map(str, range(24))]
    lines = get_lines(read(make_table(*rows), paragraph("Rest.")))
    assert lines[1:] == ["Drug: Zinc | Tt: 19 | Uu: 20 | Vv: 21 | Ww: 22 | Xx: 23", "Rest."]
