"""Small PDF files, written operator by operator. Pages are 600 by 800 points, and y grows upwards."""

import json
from unittest.mock import patch

from sanketvaani.engine.documents.diff import format_body_lines
from sanketvaani.engine.documents.pdf import reader
from sanketvaani.engine.documents.reading import read_document
from sanketvaani.engine.documents.uncertainty import find_flags

FONTS = {
    "regular": "/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding",
    "bold": "/Subtype/Type1/BaseFont/Helvetica-Bold/Encoding/WinAnsiEncoding",
    "symbol": "/Subtype/Type1/BaseFont/Symbol",
    "windows_symbol": "/Subtype/TrueType/BaseFont/SymbolMT/Encoding/WinAnsiEncoding",
    "kruti": "/Subtype/TrueType/BaseFont/ABCDEF+KrutiDev010/Encoding/WinAnsiEncoding",
    "unnamed": "/Subtype/TrueType/BaseFont/TT1A2t00/Encoding/WinAnsiEncoding",
    "unmapped": "/Subtype/Type1/BaseFont/Courier/Encoding<</Differences[1/g17]>>",
}


def make_pdf(*contents, page_keys=""):
    """Return a PDF with one page for each of `contents`."""
    fonts = "".join(f"/{name}<</Type/Font{keys}>>" for name, keys in FONTS.items())
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(contents)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(contents)}/MediaBox[0 0 600 800]>>",
        f"<</Font<<{fonts}>>>>",
    ]
    for content in contents:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/Resources 3 0 R/Contents {len(objects) + 2} 0 R{page_keys}>>"
        )
        objects.append(f"<</Length {len(content)}>> stream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj {text} endobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer <</Root 1 0 R>>\n".encode("latin-1")


def build_text_operator(text, size=12, font="regular", rise=0):
    """Return the operators that draw `text` after the previous text."""
    escaped = text.replace("(", r"\(").replace(")", r"\)")
    return f"/{font} {size} Tf {rise} Ts ({escaped}) Tj "


def draw_line(x, y, *parts):
    """Return the operators that draw `parts`, each of which comes from `build_text_operator`, as one line."""
    return f"BT {x} {y} Td {''.join(parts)}ET "


def draw_text(x, y, text, size=12, font="regular"):
    """Return the operators that draw the lines of `text`, the first with its baseline at `y`."""
    lines = enumerate(text.split("\n"))
    return "".join(
        draw_line(x, y - 1.2 * size * index, build_text_operator(line, size, font))
        for index, line in lines
        if line
    )


def draw_table(x, top, rows, width=120, height=24, is_ruled=True):
    """Return the operators that draw `rows` of text, cell by cell."""
    operators = ""
    for row_index, row in enumerate(rows):
        for column_index, text in enumerate(row):
            left, y = x + width * column_index, top - height * row_index
            operators += f"{left} {y - height} {width} {height} re S " * is_ruled
            operators += draw_text(left + 3, y - 13, text, 10)
    return operators


def read_lines(data, pages=""):
    """Return the lines of the PDF `data`, the text of its flags, and its notes."""
    with patch.object(reader, "parse_in_subprocess", _parse_in_process):
        document = read_document(data, "a.pdf", pages=pages)
    flags = [flag.text for flag in find_flags(document.body)]
    return list(format_body_lines(_remove_flags(document.body))), flags, " ".join(document.notes)


def _parse_in_process(parse, data, description, error_message, *arguments):
    """Replace the sandbox, whose start would take most of each test's time."""
    return json.loads(json.dumps(parse(data, *arguments)))


def _remove_flags(value):
    if isinstance(value, dict):
        return {key: _remove_flags(item) for key, item in value.items() if key != "uncertain"}
    return [_remove_flags(item) for item in value] if isinstance(value, list) else value
