"""Word files written as XML, and what the tests read from them."""

from sanketvaani.engine.documents import word
from sanketvaani.engine.documents.plain_text import format_plain_text
from sanketvaani.engine.documents.uncertainty import find_flags
from tests.support import crafted_files

NAMESPACES = " ".join(
    f'xmlns:{prefix}="{uri}"'
    for prefix, uri in {
        "w": crafted_files.WORD,
        "r": crafted_files.RELATED,
        "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
        "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
        "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
        "wps": "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
        "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
        "v": "urn:schemas-microsoft-com:vml",
        "o": "urn:schemas-microsoft-com:office:office",
    }.items()
)


def make_run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def make_paragraph(*pieces, properties=""):
    """A piece that is not XML becomes a plain run."""
    content = "".join(piece if piece.startswith("<") else make_run(piece) for piece in pieces)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def make_docx(body, related="", **parts):
    """`parts` gives the content of each other part's root element, such as `styles`."""
    files = {
        f"word/{name}.xml": f"<w:{name} {NAMESPACES}>{content}</w:{name}>"
        for name, content in (parts | {"document": f"<w:body>{body}</w:body>"}).items()
    }
    links = f'<Relationships xmlns="{crafted_files.PACKAGE}/relationships">{related}</Relationships>'
    return crafted_files.build_zip(files | {"word/_rels/document.xml.rels": links})


def read_in_process(monkeypatch, data, keep_picture=None):
    """Skips the subprocess, whose start would take most of each test's time."""
    monkeypatch.setattr(word, "parse_in_subprocess", lambda read, content, *messages: read(content))
    return word.read_word(data, keep_picture)


def get_lines(document):
    return format_plain_text("", "", document.body).splitlines()


def get_flagged_texts(document):
    return [flag.text for flag in find_flags(document.body)]
