"""Read any supported file format as a Document."""

from pathlib import PurePosixPath

from sanketvaani.engine.documents.document import Document
from sanketvaani.engine.documents.markdown import read_markdown, read_plain_text
from sanketvaani.engine.documents.pdf.reader import read_pdf
from sanketvaani.engine.documents.web_page import get_declared_encoding, read_web_page
from sanketvaani.engine.documents.word import StorePicture, read_word
from sanketvaani.errors import InputError

MAX_BYTES = 20_000_000
MAX_TEXT_BYTES = 5_000_000
_HTML = (".html", ".htm", ".xhtml")
_TEXT = (".md", ".markdown", ".txt")
SUFFIXES = (".docx", ".pdf", *_HTML, *_TEXT)


def read_document(
    data: bytes,
    name: str,
    store_picture: StorePicture | None = None,
    address: str = "",
    encoding: str = "",
    pages: str = "",
) -> Document:
    """Parse `data` in the format that the suffix of `name` gives. Raises InputError if it is unsupported
    or invalid.

    `store_picture` stores a Word file's picture and returns its id. `address` and `encoding` are the URL and
    charset of a fetched page. `pages` selects pages of a PDF ("1-3, 7"; blank for all).
    """
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".doc" or data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This Word file is in the old format, or has a password. Save it as a plain .docx.")
    if suffix not in SUFFIXES:
        raise InputError("Choose a Word (.docx), PDF, HTML, Markdown (.md) or text (.txt) file.")
    if len(data) > (limit := MAX_TEXT_BYTES if suffix in _HTML + _TEXT else MAX_BYTES):
        raise InputError(f"The file is larger than the limit of {limit // 10**6} MB.")
    if pages.strip() and suffix != ".pdf":
        raise InputError("Pages can be chosen only from a PDF. Leave the choice of pages blank.")
    if suffix == ".docx":
        document = read_word(data, store_picture)
    elif suffix == ".pdf":
        document = read_pdf(data, pages)
    elif suffix in _HTML:
        document = read_web_page(_decode_text(data, encoding or get_declared_encoding(data)), address)
    else:
        document = (read_plain_text if suffix == ".txt" else read_markdown)(_decode_text(data, encoding))
    if not (document.title or document.summary or document.body):
        raise InputError("No text was found in it.")
    return document


def _decode_text(data: bytes, encoding: str) -> str:
    decode_error = InputError(
        f"This is not {encoding or 'UTF-8'} text. Save it as UTF-8, and import it again."
    )
    try:
        text = data.decode(encoding or "utf-8-sig")
    except (UnicodeError, LookupError) as error:
        raise decode_error from error
    if "\0" in text or text.startswith("%PDF-"):
        raise decode_error
    return text
