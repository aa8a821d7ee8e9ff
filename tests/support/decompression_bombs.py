"""Small files that expand to exhaust memory. As a script, read each under a memory limit."""

import io
import json
import resource
import struct
import sys
import zipfile
import zlib
from pathlib import Path

import django
from PIL import Image

from sanketvaani.engine.documents.body import clean_body
from sanketvaani.engine.documents.reading import read_document
from sanketvaani.engine.footage.source import read_images
from sanketvaani.engine.formats.annotation_files import read_annotation_file
from sanketvaani.engine.formats.script import Prompt, read_script, write_script_workbook
from sanketvaani.engine.formats.sign_list import read_entries
from sanketvaani.engine.formats.subtitles import read_subtitles
from sanketvaani.errors import InputError
from tests.support import crafted_files

HEADROOM = 300 * 10**6  # bytes, above what the imports take
NESTED_ENTITIES = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10 if n else "ha"}">' for n in range(10))


def build_png_header(side):
    """Return a one-pixel PNG whose header claims `side` pixels a side."""
    Image.new("1", (1, 1)).save(data := io.BytesIO(), "PNG")
    small = data.getvalue()
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


def build_nested_list(depth):
    return {
        "type": "list",
        "items": [{"text": "a", "children": [build_nested_list(depth - 1)] if depth else []}],
    }


def generate_cases(directory):
    """Yield pairs of a function that reads one file and the text expected in its error."""
    from apps.pages.actions.add_picture import _decode_image as read_picture
    from apps.studio.exchange.sign_uploads import import_upload

    def write_file(name, content):
        (path := directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def make_document_reader(name, content):
        return lambda: read_document(content.encode() if isinstance(content, str) else content, name)

    def make_annotation_reader(name, content):
        return lambda: read_annotation_file(write_file(name, content))

    def make_sign_importer(content):
        return lambda: import_upload(write_file("a.zip", content).parent, "", print)

    def make_video_reader(name, **shape):
        return lambda: list(read_images(crafted_files.write_video(directory / name, **shape), 25, height=720))

    small, large = (
        crafted_files.write_video(
            directory / "part.ts", size=size, frames=frames, codec="mpeg2video"
        ).read_bytes()
        for size, frames in [((64, 48), 200), ((4608, 4608), 1)]
    )

    yield (
        make_document_reader(
            "a.docx", crafted_files.build_zip_of_zeros("word/document.xml", 2000, 2 * 10**9)
        ),
        "too large once unpacked",
    )
    yield (
        make_document_reader("a.docx", crafted_files.build_zip_of_zeros("word/document.xml", 2000, 10)),
        "not a Word file",
    )
    yield (
        make_document_reader(
            "a.pdf",
            crafted_files.build_pdf(b"x\x9c" + crafted_files.deflate_zeros(2000), b"/Filter/FlateDecode"),
        ),
        "The PDF",
    )
    yield make_document_reader("a.html", "<div>" * 100_000), "nested too deeply"
    yield make_document_reader("a.html", "<br>" * 1_000_000), "200,000 tags"
    yield make_document_reader("a.html", f"<table><tr><th>{'a ' * 99_000}{'<tr><td>b' * 30}"), "headings"
    yield make_document_reader("a.md", "<div>" * 1000), "nested too deeply"
    yield make_document_reader("a.md", "- " * 5000 + "a"), "nested"
    yield make_document_reader("a.md", "![" * 100_000), "50,000 marks"
    yield make_document_reader("a.md", "> " * 5000 + "a"), "nested"
    yield make_document_reader("a.md", f"[a]: /{'b' * 100_000}\n\n{'[a] ' * 5000}"), "links are too long"
    yield lambda: clean_body([build_nested_list(200)]), "nested 6 deep"
    yield lambda: read_picture(build_png_header(8000)), "50 megapixels"
    yield lambda: read_picture(build_png_header(100_000)), "50 megapixels"
    yield (
        make_annotation_reader("a.eaf", crafted_files.build_eaf("&e9;", f"<!DOCTYPE a [{NESTED_ENTITIES}]>")),
        "a.eaf",
    )
    yield make_annotation_reader("a.eaf", crafted_files.build_eaf("<a>" * 100_000)), "not well-formed XML"
    yield make_annotation_reader("a.eaf", crafted_files.build_eaf("<a/>" * 4_000_000)), "3,000,000 items"
    yield make_annotation_reader("a.json", "[" * 100_000), "cannot be read"
    yield make_annotation_reader("a.json", f"[{'[],' * 4_000_000}[]]"), "3,000,000 items"
    yield (
        make_annotation_reader("a.json", json.dumps(crafted_files.build_via_project("a" * 20_000))),
        "10,000 characters",
    )
    yield lambda: read_entries(write_file("a.csv", "file,gloss\n" + "a,b\n" * 2_000_000)), "1,000,000 lines"
    yield lambda: read_entries(write_file("a.csv", "file,gloss\n" + "a," * 100_000)), "16,384 cells"
    yield lambda: read_entries(write_file("a.csv", "file,gloss\n" + "a" * 10**6)), "field larger"
    yield lambda: read_script(write_file("a.txt", "a\n" * 900_000)), "too long at line 30,001"
    yield (
        lambda: read_script(write_file("a.xlsx", crafted_files.build_zip_of_zeros("a", 100, 10**8))),
        "too large once unpacked",
    )
    shared = ("<row>" + '<c t="s"><v>0</v></c>' * 50 + "</row>") * 100
    yield (
        lambda: read_script(write_file("a.xlsx", build_shared_string_workbook("a" * 10**6, shared))),
        "text is larger",
    )
    yield lambda: read_subtitles(b"0:01 --> 0:02\n" + b"a" * 900_000), "longer than 2,000"
    yield (
        make_sign_importer(crafted_files.build_zip_of_zeros("a.mp4", 500, 5 * 10**8)),
        "too large once unpacked",
    )
    yield make_sign_importer(crafted_files.build_zip({"a.mp4": "a"}, zipfile.ZIP_BZIP2)), "unusual method"
    yield make_sign_importer(crafted_files.build_zip({"a/" * 1500 + "a.mp4": "a"})), "nested more than 20"
    yield make_video_reader("a.mov", aspect=40), "8 times the other"
    yield make_video_reader("a.mov", rate=10_000, frames=700), "300 frames a second"
    yield make_video_reader("a.mov", sound_rate=1), "4,000 samples"
    yield lambda: list(read_images(write_file("a.mts", small + large), 25, height=48)), "damaged"
    yield lambda: list(read_images(write_file("a.mts", large), 25, height=48)), "the limit is 4096x2304"


def build_shared_string_workbook(text, rows):
    with zipfile.ZipFile(io.BytesIO(write_script_workbook([Prompt("a")]))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", listed)
    parts["xl/sharedStrings.xml"] = f"<sst {space}><si><t>{text}</t></si></sst>"
    parts["xl/worksheets/sheet1.xml"] = f"<worksheet {space}><sheetData>{rows}</sheetData></worksheet>"
    return crafted_files.build_zip(parts)


if __name__ == "__main__":
    django.setup()
    cases = list(generate_cases(Path(sys.argv[1])))
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + HEADROOM, resource.RLIM_INFINITY))
    results = []
    for read, expected in cases:
        try:
            results.append((expected, f"It was read: {read()!r:.100}"))
        except InputError as error:
            results.append((expected, str(error)))
    print(
        json.dumps(
            {"said": results, "children": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024}
        )
    )
