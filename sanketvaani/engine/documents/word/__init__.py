"""Word's .docx files. Each is converted to HTML in a subprocess, and then read as any other HTML is."""

from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import closing

from sanketvaani.engine.documents.document import Document, build_document
from sanketvaani.engine.documents.html_blocks import BlockReader, parse_html
from sanketvaani.engine.documents.word.converter import Converter
from sanketvaani.engine.documents.word.package import MAX_XML_BYTES, TOO_LARGE, Package
from sanketvaani.errors import InputError
from sanketvaani.system.sandbox import parse_in_subprocess

StorePicture = Callable[[bytes], int]


def read_word(data: bytes, store_picture: StorePicture | None) -> Document:
    """Read `data` as Word shows it, with its tracked changes accepted."""
    damaged = "This is not a Word file that can be read. Save it again as .docx."
    markup, notes, encoded_pictures = parse_in_subprocess(_convert_to_html, data, "The Word file", damaged)
    pictures = {}
    for number, picture in enumerate(encoded_pictures if store_picture else [], 1):
        try:
            assert store_picture
            pictures[f"picture {number}"] = store_picture(b64decode(picture))
        except InputError as error:
            notes.append(f"Picture {number}: {error}")
    reader = BlockReader(pictures)
    blocks = reader.read_page(parse_html(markup))
    return build_document(blocks, notes + reader.notes)


def _convert_to_html(data: bytes) -> tuple[str, list[str], list[str]]:
    """Return the document's HTML, its notes, and its pictures in base64."""
    with closing(Package(data)) as package:
        converter = Converter(package)
        markup = converter.convert_document()
    if len(markup) > MAX_XML_BYTES:
        raise InputError(TOO_LARGE)
    return markup, converter.notes, [b64encode(picture).decode() for picture in converter.pictures]
