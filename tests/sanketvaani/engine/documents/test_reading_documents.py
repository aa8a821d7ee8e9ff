import io
import re
import zipfile
from collections import Counter
from html import unescape

import docx
import pytest
from PIL import Image

from sanketvaani.engine.documents.diff import format_body_lines
from sanketvaani.engine.documents.passages import find_passages
from sanketvaani.engine.documents.reading import read_document
from sanketvaani.errors import InputError

LONG = "Give your child small sips of clean water through the whole day, and watch for signs of trouble. " * 3
RUN_ON = "and then give some more sips of clean water to the child, " * 10 + "and so on."
DOSES = "<tr><th>Age</th><th>How much</th></tr><tr><td>1 to 3 years</td><td>5ml</td></tr>"
DOSE_LINES = ["Table: ", "Headings: Age | How much", "1 to 3 years | 5ml"]


def read_lines(text, name):
    return list(format_body_lines(read_document(text.encode(), name).body))


def split_words(text):
    return Counter(re.findall(r"[^\W_]+", text))


def test_every_real_page_keeps_all_its_words(shared):
    files = [file for file in (shared / "text/pages").iterdir() if file.suffix in (".md", ".html")]
    assert len(files) > 30
    for file in files:
        source = file.read_text()
        if file.suffix == ".html":
            source = re.sub(r"(?s)<!--.*?-->|<[^>]+>", " ", source[source.index("<h1") :])
        else:
            source = re.sub(r"(?m)\]\((?:[^()]|\([^()]*\))*\)|\{[.\w=-]+\}|^ *\d+\. ", " ", source)
        page = read_document(file.read_bytes(), file.name)
        signed = " ".join(passage.wording for passage in find_passages(page.title, page.summary, page.body))
        assert not split_words(unescape(source)) - split_words(signed), file.name
        assert not re.search(r"[{}]|\]\(|COVID-19\) Get", signed), file.name


def test_markdown_from_a_site_generator():
    text = (
        '\ufeff---\r\ntitle: "Flu"\r\ndescription: >\r\n  In short.\r\nlayout: page\r\n---\r\n'
        "{% include top %}\n\n##\n[Find help]({{ base }}help){rel=help} for <your name>\n{.wide}\n\n"
        "> 38C is a fever\n\n• rest\n\n![A map](map.png)\n\n| A |\n|-|\n| 1 | extra |"
    )
    page = read_document(text.encode(), "a.MD")
    assert (page.title, page.summary) == ("Flu", "In short.")
    assert list(format_body_lines(page.body)) == [
        *["Find help for <your name>", "> 38C is a fever", "• rest"],
        *["Table: ", "Headings: A | ", "1 | extra"],
    ]
    assert all(name in " ".join(page.notes) for name in ("layout", "include top", "A map"))


def test_plain_text_keeps_short_lines_apart_and_joins_wrapped_ones():
    wrapped = "If your child is still unwell after three whole days, call the"
    assert read_lines(f"Signs\nFever\n\n{wrapped}\nHealth Centre.", "a.txt") == [
        *["Signs", "Fever", f"{wrapped} Health Centre."]
    ]


def test_web_page_boilerplate_is_omitted_with_notes():
    page = read_document(
        b"""<header>Site name</header><ul class="menu"><li>Home</ul>
        <div id="cookie-banner">We use cookies</div><div><a href="/a">Jobs</a> | <a href="/b">News</a></div>
        <form><div class="with-sidebar"><main><header><h1>Flu</h1></header><script>code()</script>
        <aside>Call 108.</aside><div class="menu">Rice and dal.</div></main></div></form>
        <footer>Contact</footer>""",
        "a.html",
    )
    assert (page.title, list(format_body_lines(page.body))) == ("Flu", ["Call 108.", "Rice and dal."])
    assert re.findall("“(.*?)”", " ".join(page.notes)) == [
        "Site name",
        "Home",
        "We use cookies",
        "Jobs | News",
        "Contact",
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p>10<sup>3</sup> cells <del>5ml</del> <a href='javascript:x'>here</a>", ["10³ cells here"]),
        ("<p>Wait<br>for it<br>Then go", ["Wait for it", "Then go"]),
        ("<b style='font-weight:normal'><p>A <span style='font-weight:700'>b</span></p></b>", ["A **b**"]),
        ("<ul>loose<li>a</li><ul><li>b</li></ul>end</ul>", ["• loose", "• a", "    • b", "    end"]),
        (f"<ol><li>a<table>{DOSES}</table>after<li>b</ol>", ["1. a", *DOSE_LINES, "after", "2. b"]),
        (f"<table><tr><td>Side<td><table>{DOSES}</table></table>", ["Side", *DOSE_LINES]),
        (
            "<table><tr><th rowspan=2>Age<th colspan=2>Dose<tr><th>Day<th>Night"
            "<tr><td rowspan=2>1<td>2<td>3<tr><td colspan=2>4</table>",
            ["Table: ", "Headings: Age | Dose Day | Dose Night", "1 | 2 | 3", "1 | 4 | 4"],
        ),
        (
            "<p style='mso-list:l0 level1'><![if !supportLists]>1.<![endif]>a</p>"
            "<p style='mso-list:l0 level2'><![if !supportLists]>o<![endif]>b</p>",
            ["1. a", "    • b"],
        ),
    ],
)
def test_awkward_html(source, expected):
    assert read_lines(source, "a.html") == expected


def test_word():
    written, png, file = docx.Document(), io.BytesIO(), io.BytesIO()
    written.sections[0].header.paragraphs[0].text = "Running head"
    written.add_heading("Fever", 0)
    written.add_heading("Care", 1)
    written.add_paragraph("Rest", "List Bullet")
    written.add_paragraph("In bed", "List Bullet 2")
    table = written.add_table(2, 2)
    for index, text in enumerate(["Age", "How much", "1 to 3 years", "5ml"]):
        table.cell(*divmod(index, 2)).text = text
    Image.new("RGB", (8, 8)).save(png, "PNG")
    written.add_picture(png)
    written.save(file)
    page = read_document(file.getvalue(), "a.docx", {png.getvalue(): 9}.get)
    assert page.title == "Fever"
    assert list(format_body_lines(page.body)) == [
        "Heading 2: Care",
        "• Rest",
        "    • In bed",
        *DOSE_LINES,
        "Picture 9: ",
    ]
    assert "Left out a picture" in read_document(file.getvalue(), "a.docx").notes[-1]


def test_pdf(browser):
    tab = browser.new_page()
    tab.set_content(
        f"""<h1>Fever</h1><p>{LONG}</p><h2>Do not</h2><ul><li>smoke<li>shout<ul><li>at night</ul></ul>
        <ol><li>Rest<li>Drink</ol><table border style="border-collapse:collapse">{DOSES}</table>
        <p>Or:</p><table cellpadding=14>{DOSES}</table>
        <div style="break-before:page;columns:2"><p style="margin:0">{RUN_ON}</p></div>"""
    )
    edge = '<p style="font-size:9px">Clinic leaflet, page <span class="pageNumber"></span></p>'
    margin = dict.fromkeys(["top", "bottom", "left", "right"], "2cm")
    pdf = tab.pdf(display_header_footer=True, header_template=edge, footer_template=edge, margin=margin)
    page = read_document(pdf, "a.pdf")
    assert page.title == "Fever"
    assert list(format_body_lines(page.body)) == [
        *[LONG.strip(), "Heading 2: Do not", "• smoke", "• shout", "    • at night", "1. Rest", "2. Drink"],
        *[*DOSE_LINES, "Or:", *DOSE_LINES, RUN_ON],
    ]
    assert "Clinic leaflet" in " ".join(page.notes)


def make_zip(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", content)
    return file.getvalue()


def make_scanned_pdf():
    file = io.BytesIO()
    Image.new("RGB", (50, 50)).save(file, "PDF")
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "name", "complaint"),
    [
        (lambda: make_zip(b"<a>" * 5_000_000), "a.docx", "too large once unpacked"),
        (lambda: make_zip('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'.encode("utf-16")), "a.docx", "entities"),
        (lambda: make_zip(b"<a/>"), "a.docx", "not a Word file"),
        (lambda: b"\xd0\xcf\x11\xe0", "a.docx", "old format"),
        (make_scanned_pdf, "a.pdf", "scan"),
        (lambda: b"words", "a.pdf", "damaged"),
        (lambda: b"words", "a.exe", "Choose a Word"),
        (lambda: "café".encode("cp1252"), "a.md", "not UTF-8"),
        (lambda: b" ", "a.html", "No text"),
        (lambda: b"<div>" * 5000 + b"deep", "a.html", "too deeply"),
    ],
)
def test_an_invalid_file_raises_a_one_line_error(make, name, complaint):
    with pytest.raises(InputError, match=complaint):
        read_document(make(), name)
