"""No upload can make us open another file or address. Each names a file and a server of the test's own."""

import io
import json
import socket
import tarfile
import zipfile

import av
import pytest

from apps.studio.exchange.sign_uploads import import_upload
from sanketvaani.engine.documents.reading import read_document
from sanketvaani.engine.footage.source import read_declared_duration, read_images
from sanketvaani.engine.footage.split.audio import read_audio
from sanketvaani.engine.formats.annotation_files import read_annotation_file
from sanketvaani.engine.formats.script import Prompt, read_script, write_script_workbook
from sanketvaani.engine.formats.shards import unpack_shard
from sanketvaani.engine.formats.subtitles import read_subtitles
from sanketvaani.engine.lesson_video import measure_lesson_duration
from sanketvaani.errors import InputError
from sanketvaani.system.thread_pool import ignore_progress
from tests.support import crafted_files

SECRET = "Confidential"
VIDEO_READERS = [lambda path: next(read_images(path, 25, height=48)), lambda path: next(read_audio(path))]
VIDEO_READERS.append(measure_lesson_duration)


@pytest.fixture
def server():
    """Its address. Any connection to it fails the test."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/secret"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.fixture
def secret(tmp_path):
    (path := tmp_path / "secret.txt").write_text(SECRET)
    return path


@pytest.fixture
def upload(tmp_path):
    (tmp_path / "upload").mkdir()

    def write_file(name, content):
        (path := tmp_path / "upload" / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return path

    return write_file


def decode_without_guard(path, **options):
    with av.open(str(path), container_options=options) as container:
        return len(list(container.decode(video=0)))


def test_playlists_and_scripts_are_not_video(upload, server):
    other = crafted_files.write_video(upload("other.ts", b""), codec="mpeg2video", frames=50)
    playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
    local = {"a.m3u8": playlist.format(other.name), "b.mp4": f"ffconcat version 1.0\nfile {other.name}\n"}
    assert [decode_without_guard(upload(*file)) for file in local.items()] == [50, 50]
    remote = {
        "c.m3u8": playlist.format(f"{server}.ts"),
        "d.mp4": playlist.format(f"{server}.ts"),
        "e.mkv": f"ffconcat version 1.0\nfile {server}\n",
        "f.mp4": f'<MPD profiles="urn:mpeg:dash:profile:full:2011"><BaseURL>{server}</BaseURL></MPD>',
    }
    for file in (local | remote).items():
        for read in [*VIDEO_READERS, read_declared_duration]:
            with pytest.raises(InputError, match="not a video"):
                read(upload(*file))


def test_a_movie_cannot_borrow_the_pictures_of_another(upload):
    path = upload(
        "a.mov", crafted_files.build_reference_movie(crafted_files.write_video(upload("other.mov", b"")))
    )
    assert decode_without_guard(path, enable_drefs="1") == 5
    for read in VIDEO_READERS:
        with pytest.raises(InputError):
            read(path)


def test_a_name_is_not_a_protocol(upload, monkeypatch):
    monkeypatch.chdir(crafted_files.write_video(upload("other.mp4", b"")).parent)
    path = upload("concat:other.mp4", b"not video")
    with pytest.raises(InputError, match="not a video"):
        read_declared_duration(path.relative_to(path.parent))


def test_word_files(secret, server):
    def build_picture_xml(link):
        return (
            '<w:r><w:pict><v:shape xmlns:v="urn:schemas-microsoft-com:vml"/></w:pict><w:drawing>'
            '<p:inline xmlns:p="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" '
            'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
            'xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/picture"><p:docPr/><a:graphic><a:graphicData>'
            f'<c:pic><c:blipFill><a:blip r:link="{link}"/></c:blipFill></c:pic>'
            "</a:graphicData></a:graphic></p:inline></w:drawing></w:r>"
        )

    links = "".join(
        f'<Relationship Id="r{n}" Type="{crafted_files.RELATED}/image"'
        f' Target="{target}" TargetMode="External"/>'
        for n, target in enumerate([secret.as_uri(), server])
    )
    body = f"<w:p><w:r><w:t>Water.</w:t></w:r>{build_picture_xml('r0')}{build_picture_xml('r1')}</w:p>"
    kept = []
    document = read_document(
        crafted_files.build_docx(body, f'<!DOCTYPE a SYSTEM "{server}">', links), "a.docx", kept.append
    )
    assert (document.body, kept) == ([{"type": "paragraph", "text": [{"text": "Water."}]}], [])
    assert sum("external" in note for note in document.notes) == 2
    with pytest.raises(InputError, match="entities"):
        read_document(
            crafted_files.build_docx(
                "<w:p><w:r><w:t>&a;&b;</w:t></w:r></w:p>", build_entity_declarations(secret, server)
            ),
            "a.docx",
        )


def build_entity_declarations(secret, server):
    declared = f'<!ENTITY a SYSTEM "{secret.as_uri()}"><!ENTITY b SYSTEM "{server}">'
    return f'<!DOCTYPE x SYSTEM "{server}" [{declared}]>'


def test_workbooks(upload, secret, server):
    book = crafted_files.edit_zip_member(
        write_script_workbook([Prompt("Water.")]),
        "xl/worksheets/sheet1.xml",
        lambda xml: build_entity_declarations(secret, server) + xml.replace("</row>", "&a;&b;</row>"),
    )
    with pytest.raises(InputError, match="entities"):
        read_script(upload("a.xlsx", book))


def test_pdf_files(secret, server):
    with pytest.raises(InputError, match="cannot be read"):
        read_document(crafted_files.build_pdf(b"q Q", f"/F({secret})".encode()), "a.pdf")
    actions = f"/OpenAction<</S/URI/URI({server})>>/Metadata<</FS/URL/F({server})>>".encode()
    document = read_document(
        crafted_files.build_pdf(b"BT /F 12 Tf 50 400 Td (Water.) Tj ET", b"", actions), "a.pdf"
    )
    assert document.body == [{"type": "paragraph", "text": [{"text": "Water."}]}]


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_web_pages_and_markdown(secret, server, name):
    embedded = "".join(
        f'<img src="{place}"><iframe src="{place}"></iframe><link rel="stylesheet" href="{place}">'
        for place in (secret.as_uri(), server)
    )
    text = f"{build_entity_declarations(secret, server)}\n\n<p>Water &a; &b;{embedded}</p>\n\n![]({server})"
    body = json.dumps(read_document(text.encode(), name).body)
    assert "Water &a; &b;" in body
    assert SECRET not in body


def test_annotation_files_and_subtitles(upload, secret, server):
    with pytest.raises(InputError, match="DOCTYPE"):
        read_annotation_file(
            upload("a.eaf", crafted_files.build_eaf("&a;&b;", build_entity_declarations(secret, server)))
        )
    (vocabulary := secret.with_suffix(".ecv")).write_text(
        f'<CV_RESOURCE><CV_ENTRY_ML CVE_ID="c"><CVE_VALUE>{SECRET}</CVE_VALUE></CV_ENTRY_ML></CV_RESOURCE>'
    )
    places = [vocabulary.as_uri(), f"../{vocabulary.name}", f"{server}.ecv"]
    linked = crafted_files.build_eaf(
        f'WATER<i:include xmlns:i="http://www.w3.org/2001/XInclude" href="{secret.as_uri()}" parse="text"/>',
        header=f'<MEDIA_DESCRIPTOR MEDIA_URL="{server}"/>',
        end="".join(f'<EXTERNAL_REF TYPE="ecv" VALUE="{place}"/>' for place in places),
    )
    for file in [
        ("a.eaf", linked),
        ("a.json", json.dumps(crafted_files.build_via_project(video_url=server))),
    ]:
        (video,) = read_annotation_file(upload(*file)).videos
        assert (video.name, [span.text for span in video.tiers["gloss"].spans]) == ("secret", ["WATER"])
    styled = f"WEBVTT\n\nSTYLE\n@import url({server});\n\n00:01.000 --> 00:02.000\nWater."
    assert read_subtitles(styled.encode()) == [(1, 2, "Water.")]


def test_a_zip_and_its_sign_list_stay_in_their_directory(db, upload, tmp_path, server):
    outside = crafted_files.write_video(tmp_path / "outside.mp4")
    link = zipfile.ZipInfo("link.mp4")
    link.external_attr = 0o120777 << 16
    rows = [f"{name},WATER" for name in (outside, "../outside.mp4", f"{server}.mp4", "link.mp4")]
    parts = {"signs.csv": "\n".join(["file,gloss", *rows]), link: str(outside), "../escaped.txt": "x"}
    report = import_upload(upload("a.zip", crafted_files.build_zip(parts)).parent, "Asha", ignore_progress)
    reasons = [failure["reason"] for failure in report.to_json()["failed"]]
    assert reasons == ["It is not among the uploaded files."] * 3 + [
        "It is not a video, or it is damaged or cut short."
    ]
    assert not (tmp_path / "escaped.txt").exists()


def test_a_shard_gives_only_its_own_files(upload, secret):
    with tarfile.open(shard := upload("a.tar", b""), "w") as archive:
        for key, kind in [("../up", tarfile.REGTYPE), ("soft", tarfile.SYMTYPE), ("hard", tarfile.LNKTYPE)]:
            member = tarfile.TarInfo(f"{key}.mp4")
            member.type, member.linkname = kind, str(secret)
            archive.addfile(member, io.BytesIO())
            archive.addfile(tarfile.TarInfo(f"{key}.json"), io.BytesIO())
    (entry,) = unpack_shard(shard, shard.parent)
    assert (entry.path, entry.path.read_bytes()) == (shard.with_name("0.mp4"), b"")
    assert not secret.with_name("up.mp4").exists()
