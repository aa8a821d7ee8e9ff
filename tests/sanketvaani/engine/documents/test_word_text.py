"""A Word file's text must read as Word shows it."""

import pytest

from sanketvaani.engine.documents.reading import read_document
from tests.support import crafted_files
from tests.support.word_files import get_flagged_texts, get_lines, make_docx, read_in_process
from tests.support.word_files import make_paragraph as paragraph
from tests.support.word_files import make_run as run

SYMBOL = '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'
KRUTI = '<w:rFonts w:ascii="Kruti Dev 010" w:hAnsi="Kruti Dev 010"/>'
HIDDEN, UNDERLINED = "<w:vanish/>", '<w:u w:val="single"/>'
RAISED, LOWERED = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'


@pytest.fixture
def read(monkeypatch):
    return lambda body, **parts: read_in_process(monkeypatch, make_docx(body, **parts))


def make_field(instruction, *result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    code = (
        instruction if instruction.startswith("<") else f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    )
    return begin + code + (separate + "".join(result) if result else "") + end


def make_symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def make_math(tag, **operands):
    content = "".join(f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>" for name, text in operands.items())
    return f"<m:oMath><m:{tag}><m:{tag}Pr/>{content}</m:{tag}></m:oMath>"


def make_style(kind, style_id, properties, extra=""):
    return f'<w:style w:type="{kind}" w:styleId="{style_id}">{extra}<w:rPr>{properties}</w:rPr></w:style>'


@pytest.mark.parametrize(
    ("name", "dose"),
    [("symbolfont", "Give 50 µg"), ("hidden", "Give 5 ml"), ("fldsimple", "Warning: Do not give aspirin")],
)
def test_reported_files(shared, name, dose):
    document = read_document((shared / f"cases/inputs/{name}.docx").read_bytes(), "a.docx")
    assert get_lines(document) == [f"Age: Under 2 | Dose: {dose}"]
    assert get_flagged_texts(document) == []


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        (["50 ", run("m", SYMBOL), "g"], "50 µg"),
        (["50 ", run("\uf06d", SYMBOL), "g ", run("³", SYMBOL), " 2"], "50 µg ≥ 2"),
        ([make_symbol("Symbol", "F0A3"), "38", make_symbol("Symbol", "00B0"), "C"], "≤38°C"),
        ([run("ü", '<w:rFonts w:ascii="Wingdings" w:hAnsi="Wingdings"/>'), " Rest"], "✓ Rest"),
        ([run("5 mg", '<w:rFonts w:ascii="Segoe UI Symbol" w:cs="Symbol"/>')], "5 mg"),
        (["Give ", run("10", HIDDEN), run("5 ml", '<w:vanish w:val="0"/>')], "Give 5 ml"),
        (["Give ", run("10", "<w:strike/>"), run("20", "<w:dstrike/>"), "5 ml"], "Give 5 ml"),
        (["Give ", run("5", f"<w:rPrChange><w:rPr>{HIDDEN}</w:rPr></w:rPrChange>"), " ml"], "Give 5 ml"),
        ([f"<w:del>{run('10')}</w:del><w:ins>{run('5')}</w:ins>", " ml"], "5 ml"),
        (
            [f"<w:moveFrom>{run('2')}</w:moveFrom>", "5 ml for ", f"<w:moveTo>{run('2')}</w:moveTo>"],
            "5 ml for 2",
        ),
        (["Give ", make_field("REF dose", run("5")), " ml", make_field('XE "dose"')], "Give 5 ml"),
        ([make_field(make_field("REF age", run("12")), run("5 ml"))], "5 ml"),
        (["50 ", make_field('SYMBOL 109 \\f "Symbol" \\s 10'), "g"], "50 µg"),
        (["1", make_field("EQ \\f(1,2)"), "tablets"], "1 1/2 tablets"),
        ([f'<w:fldSimple w:instr="DOCPROPERTY dose">{run("5")}</w:fldSimple>', " ml"], "5 ml"),
        (
            ["10", run("3", RAISED), " per m", run("2", RAISED), " on the 1", run("st", RAISED)],
            "10³ per m² on the 1st",
        ),
        (["2 x 10", run("-", RAISED), run("2", RAISED + "<w:b/>")], "2 x 10⁻²"),
        (["2", run("0", RAISED), " to 8", run("0", RAISED), "C, 45", run("o", RAISED)], "2° to 8°C, 45°"),
        (["38", run("0", '<w:position w:val="8"/>'), "C"], "38°C"),
        (["1", run("1", RAISED), "/", run("2", LOWERED), " tablets"], "1 1/2 tablets"),
        (["Vitamin B", run("12", LOWERED), " and SpO", run("2", LOWERED), "90%"], "Vitamin B12 and SpO2 90%"),
        (
            [run("&gt;", UNDERLINED), " 38, ", run("&lt;", UNDERLINED), "5 ", run("+", UNDERLINED), "1"],
            "≥ 38, ≤5 ±1",
        ),
        ([run("Children &lt; 5 years", UNDERLINED)], "Children < 5 years"),
        (["Give 1", make_math("f", num="1", den="2"), " tablets"], "Give 1 1/2 tablets"),
        ([make_math("f", num="age + 4", den="2")], "(age + 4)/2"),
        ([make_math("sSup", e="10", sup="6"), " and ", make_math("rad", e="9")], "10⁶ and √(9)"),
        (
            [f"<w:sdt><w:sdtPr/><w:sdtContent><w:smartTag>{run('5 ml')}</w:smartTag></w:sdtContent></w:sdt>"],
            "5 ml",
        ),
        ([f"<w:customXml>{run('Do ')}</w:customXml><w:dir>{run('not')}</w:dir>"], "Do not"),
        (
            [
                f"<w:r><w:ruby><w:rt>{run('five')}</w:rt><w:rubyBase>{run('5')}</w:rubyBase></w:ruby></w:r>",
                " ml",
            ],
            "5 (five) ml",
        ),
        (
            ["2", "<w:r><w:noBreakHyphen/></w:r>", "3 tab", "<w:r><w:softHyphen/></w:r>", "lets"],
            "2-3 tablets",
        ),
        (
            ["1", "<w:r><w:tab/></w:r>", "1/2", "<w:r><w:br/></w:r>", "3", "<w:r><w:tab/></w:r>", "ml"],
            "1; 1/2; 3 ml",
        ),
        (["&lt;b&gt;5 &amp;amp; 6"], "<b>5 &amp; 6"),
    ],
)
def test_clear_text_is_read_without_a_flag(read, pieces, expected):
    document = read(paragraph(*pieces))
    assert (get_lines(document), get_flagged_texts(document)) == ([expected], [])


@pytest.mark.parametrize(
    ("pieces", "expected", "flagged"),
    [
        (["Tilt it to 45", run("0", RAISED), " now"], "Tilt it to 45° now", "45°"),
        (["Give 5", run("1", RAISED), " ml"], "Give 5¹ ml", "5¹"),
        (["Give 5", run("a", RAISED), " ml"], "Give 5[a] ml", "5[a]"),
        (["Give 5 ml", run("2", RAISED)], "Give 5 ml²", "ml²"),
        (["If ", run("&gt; 38", UNDERLINED)], "If > 38", "> 38"),
        (["50 ", run("mg", SYMBOL)], "50 µγ", "µγ"),
        (["50 \uf06d", "g"], "50 µg", "µ"),
        (["Give ", make_symbol("MT Extra", "F03E"), " 5"], "Give \ufffd 5", "\ufffd"),
        (["Give ", make_field("MERGEFIELD dose"), " ml"], "Give [MERGEFIELD field] ml", "[MERGEFIELD field]"),
        (
            ["Give ", '<w:r><w:object><o:OLEObject ProgID="Equation.3"/></w:object></w:r>'],
            "Give [equation]",
            "[equation]",
        ),
        ([make_math("m", e="1", mr="2")], "1 2", "1 2"),
        (["Give ", run("10", '<w:color w:val="FFFFFF"/>'), " ml"], "Give 10 ml", "10"),
        (
            [
                f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Dose')}</w:sdtContent></w:sdt>"
            ],
            "Dose",
            "Dose",
        ),
        (
            ["Water: ", run("ikuh", KRUTI), " ", run("fi,a", KRUTI), run(" 5", KRUTI)],
            "Water: [Hindi text] 5",
            "[Hindi text]",
        ),
    ],
)
def test_doubtful_text_is_flagged_in_place(read, pieces, expected, flagged):
    document = read(paragraph(*pieces))
    assert (get_lines(document), get_flagged_texts(document)) == ([expected], [flagged])


def test_styles_hide_text_and_set_fonts(read):
    styles = (
        make_style("character", "Secret", HIDDEN)
        + make_style("character", "Derived", "", '<w:basedOn w:val="Secret"/>')
        + make_style("character", "Greek", SYMBOL)
        + make_style("character", "Power", RAISED)
        + make_style("paragraph", "Draft", HIDDEN)
    )
    secret, derived, greek, power = (
        f'<w:rStyle w:val="{name}"/>' for name in ("Secret", "Derived", "Greek", "Power")
    )
    document = read(
        paragraph(run("1", secret), run("0", derived), "5 ", run("m", greek), "g per m", run("2", power))
        + paragraph(
            *["Old", run("Shown", '<w:vanish w:val="false"/>'), run(" twice hidden", secret)],
            properties='<w:pStyle w:val="Draft"/>',
        ),
        styles=styles,
    )
    assert get_lines(document) == ["5 µg per m²", "Shown twice hidden"]
    assert document.notes == ["Left out hidden text: “10”.", "Left out hidden text: “Old”."]


def test_default_and_theme_fonts(read):
    defaults = f"<w:docDefaults><w:rPrDefault><w:rPr>{SYMBOL}</w:rPr></w:rPrDefault></w:docDefaults>"
    theme = '<a:fontScheme><a:majorFont><a:latin typeface="Kruti Dev 010"/></a:majorFont></a:fontScheme>'
    major, minor = (f'<w:rFonts w:asciiTheme="{kind}HAnsi"/>' for kind in ("major", "minor"))
    body = paragraph("50 m", run("g", minor)) + paragraph(run("ikuh", major)) + paragraph(run("पानी", KRUTI))
    document = read(body, styles=defaults, theme=theme)
    assert get_lines(document) == ["50 µg", "[Hindi text]", "पानी"]
    assert "Hindi in a legacy font (Kruti Dev 010)" in document.notes[0]


def test_a_deleted_paragraph_mark_joins_two_paragraphs(read):
    document = read(paragraph("Do not ", properties="<w:rPr><w:del/></w:rPr>") + paragraph("give aspirin."))
    assert get_lines(document) == ["Do not give aspirin."]
    assert "tracked changes" in document.notes[0]


def test_fields_keep_their_links_and_form_values(read):
    entries = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="5"/><w:listEntry w:val="10"/></w:ddList>'
    dropdown = make_field("FORMDROPDOWN").replace(
        '"begin"/>', f'"begin"><w:ffData>{entries}</w:ffData></w:fldChar>'
    )
    link = make_field('HYPERLINK "https://example.org/" \\l "dose" \\o "Tip"', run("Give"))
    unclosed = '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
    document = read(paragraph(link, " ", dropdown, " ml", unclosed) + paragraph("Rest."))
    assert get_lines(document) == ["Give 10 ml", "Rest."]
    assert document.body[0]["text"][0] == {"text": "Give", "href": "https://example.org/#dose"}


def test_a_text_box_is_read_once_after_its_paragraph(read):
    content = f"<w:txbxContent>{paragraph('At most 4 doses')}</w:txbxContent>"
    box = (
        f'<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:anchor><wps:txbx>{content}'
        f"</wps:txbx></wp:anchor></w:drawing></mc:Choice><mc:Fallback><w:pict><v:shape><v:textbox>{content}"
        "</v:textbox></v:shape></w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )
    document = read(paragraph("Give 1", box, "5 ml"))
    assert get_lines(document) == ["Give 15 ml", "At most 4 doses"]
    assert get_flagged_texts(document) == ["At most 4 doses"]


def test_footnotes_follow_the_text_and_headers_get_a_note(read):
    mark = f'<w:r><w:rPr>{RAISED}</w:rPr><w:footnoteReference w:id="7"/></w:r>'
    document = read(
        paragraph("Give 5", mark, " ml"),
        footnotes=f'<w:footnote w:id="7">{paragraph("Not under 2 years.")}</w:footnote>',
        related=f'<Relationship Id="h" Type="{crafted_files.RELATED}/header" Target="hdr.xml"/>',
        hdr=paragraph("For adults only"),
    )
    assert get_lines(document) == ["Give 5[1] ml", "[1] Not under 2 years."]
    assert get_flagged_texts(document) == ["5[1]"]
    assert document.notes == ["Left out the header: “For adults only”."]
